"""A ticker as a Series: which bars to ask for, where to get them, and how to label them."""

import re
import time
from dataclasses import replace

import pandas as pd

from tsterm.data.calendar.ranges import bounds
from tsterm.errors import DataError, UsageError
from tsterm.sources.files.layout.table import Origin, SourceTable
from tsterm.sources.typed import typed_table
from tsterm.sources.yahoo.bar_cache import store, stored
from tsterm.sources.yahoo.download import COLUMNS, BarSize, PriceBars, download
from tsterm.spec.data import DataSpec
from tsterm.wording import counted

BAR_SIZES = {
    size.name: size
    for size in (
        BarSize("1m", pd.Timedelta(minutes=1), reach=7),
        *(BarSize(f"{n}m", pd.Timedelta(minutes=n), reach=59) for n in (2, 5, 15, 30, 90)),
        BarSize("1h", pd.Timedelta(hours=1), reach=729),
        BarSize("1d", pd.DateOffset(days=1)),
        BarSize("1wk", pd.DateOffset(weeks=1), period="W-SUN"),
        BarSize("1mo", pd.DateOffset(months=1), period="M"),
        BarSize("3mo", pd.DateOffset(months=3), period="Q"),
    )
}
_OTHER_NAMES = {
    "60m": "1h",
    "hourly": "1h",
    "daily": "1d",
    "1w": "1wk",
    "weekly": "1wk",
    "monthly": "1mo",
    "quarterly": "3mo",
}
_DEFAULT_SPAN = pd.DateOffset(years=10)
_MOST_YEARS = 98
"""Whole years before this one. For some symbols Yahoo refuses a range of over a century."""
_RECENT_BARS = 30
"""Daily bars that show whether a market trades at weekends."""
_OF_A_LONGER_BAR = dict(zip(COLUMNS, ("first", "max", "min", "last", "last", "sum"), strict=True))
_DAY_SECONDS = 86_400

# Each exchange-calendars code, with Yahoo's codes for the markets that keep its holidays.
_MARKETS = (
    "XNYS NYQ NMS NGM NCM NAS NIM NYS ASE PCX BTS PNK OQB OQX SNP DJI WCB CXI CGI, "
    "CMES CME CBT CMX NYM, IEPA NYB, XTSE TOR VAN CNQ NEO, XMEX MEX, BVMF SAO, XBUE BUE, XSGO SGO, "
    "XLON LSE IOB FGI, XETR GER, XFRA FRA, XSTU STU, XDUS DUS, XHAM HAM, XPAR PAR, XAMS AMS, "
    "XBRU BRU, XLIS LIS, XDUB ISE, XMAD MCE, XMIL MIL, XSWX EBS ZRH, XWBO VIE, XSTO STO, "
    "XCSE CPH, XHEL HEL, XOSL OSL, XICE ICE, XWAR WSE, XPRA PRA, XBUD BUD, ASEX ATH, XIST IST, "
    "XTAE TLV, XSAU SAU, XJSE JNB, XBOM BSE NSI, XTKS JPX OSA, XHKG HKG, XSHG SHH SHZ, "
    "XKRX KSC KOE, XTAI TAI TWO, XSES SES, XKLS KLS, XBKK SET, XIDX JKT, XASX ASX, XNZE NZE"
)
EXCHANGES = {
    code: market for market, *codes in map(str.split, _MARKETS.split(",")) for code in codes
}


def read_ticker(symbol: str, source: DataSpec) -> SourceTable:
    """Return a ticker's bars: by default, ten years of daily ones."""
    symbol = symbol.strip().upper()
    if not re.fullmatch(r"\^?[A-Z0-9][A-Z0-9.=&_-]{0,23}", symbol):
        raise DataError(f"{symbol!r} is not a ticker symbol.", "Write it as AAPL, ^GSPC or VOD.L.")
    size = _bar_size(source.interval)
    start, end = bounds(source)
    served = BAR_SIZES["1d"] if size.period else size
    bars, notes = _fresh_or_stored(symbol, served, _since(size, start, end))
    if bars.mended:
        notes.append(
            f"Repaired {counted(bars.mended, 'close')} that Yahoo gave in another unit, "
            "or had not adjusted for a split or a dividend."
        )
    if size.period:
        bars = _longer_bars(bars, size.period)
    frame = bars.frame
    if start is None and not size.reach:
        last = frame.index[-1] if end is None else min(frame.index[-1], end.tz_localize(None))
        frame = frame[frame.index > last - _DEFAULT_SPAN]
    column = "Close" if size.reach else "Adj Close"
    if bars.unfinished and (
        end is None or end.timestamp() > frame.index[-1].timestamp() + _DAY_SECONDS
    ):
        notes.append("Left out the latest bar, which is unfinished.")
    if size.reach and start and start.timestamp() < bars.since - _DAY_SECONDS:
        notes.append(f"Yahoo keeps {size.name} bars for only {size.reach} days.")
    origin = Origin(
        names={name: f"{symbol} {_label(name)}" for name in frame.columns},
        defaults={"column": column, "time_column": "date"},
        exchange=EXCHANGES.get(bars.exchange),
        is_ticker=True,
    )
    table = typed_table(frame.rename_axis("date"), origin)
    label = _label(table.named(source.column or column)[0].name)
    return replace(table, notes=(_provenance(label, size, bars), *notes))


def _longer_bars(daily: PriceBars, period: str) -> PriceBars:
    """Build weeks, months or quarters. Yahoo's own start on whatever day the request does."""
    days = pd.DatetimeIndex(daily.frame.index)
    periods = days.to_period(period)
    frame = daily.frame.groupby(periods.to_timestamp()).agg(_OF_A_LONGER_BAR)
    today = pd.Timestamp(daily.fetched, unit="s", tz=daily.exchange_zone).tz_localize(None)
    to_come = pd.date_range(
        max(days[-1] + pd.DateOffset(days=1), today.normalize()), periods[-1].end_time
    )
    open_days = {*range(5), *days[-_RECENT_BARS:].day_of_week}
    is_forming = not open_days.isdisjoint(to_come.day_of_week)
    if len(frame) <= is_forming:
        raise DataError("There is no finished bar of that size yet.", "Try a shorter --interval.")
    frame = frame.iloc[: len(frame) - is_forming]
    return replace(daily, frame=frame, unfinished=is_forming or daily.unfinished)


def _label(column: str) -> str:
    return "adjusted close" if column == "Adj Close" else column.lower()


def _bar_size(interval: str | None) -> BarSize:
    name = (interval or "1d").strip().replace("min", "m")
    # 1M could be a minute or a month.
    name = name if name.endswith("M") else name.lower()
    if (size := BAR_SIZES.get(_OTHER_NAMES.get(name, name))) is None:
        raise UsageError(f"{interval!r} is not a bar size.", f"Use one of {', '.join(BAR_SIZES)}.")
    return size


def _since(size: BarSize, start: pd.Timestamp | None, end: pd.Timestamp | None) -> float:
    """Return where the download begins. It always runs to now, so one serves many ranges."""
    now = pd.Timestamp(time.time(), unit="s")
    if size.reach:
        first = now - pd.Timedelta(days=size.reach)
        if end is not None and end.tz_localize(None) < first:
            raise DataError(
                f"Yahoo keeps {size.name} bars for only {size.reach} days.",
                "Choose a later range or a longer --interval.",
            )
        return first.timestamp()
    start = start or min(now, (end or now).tz_localize(None)) - _DEFAULT_SPAN
    # From a New Year, so that weekly and monthly bars begin whole whatever the range.
    year = (min(start.tz_localize(None), now) - pd.Timedelta(days=14)).year
    return (
        pd.Timestamp(max(year, now.year - _MOST_YEARS), 1, 1) - pd.Timedelta(hours=14)
    ).timestamp()


def _fresh_or_stored(symbol: str, size: BarSize, since: float) -> tuple[PriceBars, list[str]]:
    kept = stored(symbol, size)
    if kept and kept.since <= since and kept.fetched <= time.time() < kept.expires:
        return kept, []
    try:
        # Never narrower than the copy that it replaces, which may be needed offline.
        bars = download(symbol, size, min(since, kept.since) if kept and not size.reach else since)
    except DataError as error:
        if kept is None:
            raise
        notes = [f"{error.cause} These prices were saved {_age(time.time() - kept.fetched)} ago."]
        if kept.since > since:
            notes.append(f"The saved prices go back only to {kept.frame.index[0].date()}.")
        return kept, notes
    store(symbol, size, bars)
    return bars, []


def _age(seconds: float) -> str:
    for unit, length in (("day", _DAY_SECONDS), ("hour", 3600)):
        if seconds >= 2 * length:
            return counted(int(seconds // length), unit)
    return counted(max(1, int(seconds // 60)), "minute")


def _provenance(label: str, size: BarSize, bars: PriceBars) -> str:
    unit = f" in {bars.currency}" if bars.currency and label != "volume" else ""
    adjusted = ", adjusted for splits and dividends" if label == "adjusted close" else ""
    return f"This is the {label.split()[-1]}{unit} of Yahoo Finance's {size.name} bars{adjusted}."
