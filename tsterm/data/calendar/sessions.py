"""Data that stops for weekends, holidays and nights. Its closed times are not gaps."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.calendar.rows import Rows
from tsterm.data.calendar.steps import DAY, HOUR, WEEK, YEAR, Stamps, Step, to_stamps, to_times
from tsterm.data.series import Calendar, Series
from tsterm.wording import counted

_WEEKDAYS = (True,) * 5 + (False,) * 2
_FEASTS = ((1, 1), (12, 25))
_LONGEST_CLOSURE = 14 * DAY
_ALL_DAY = (0, DAY)
_ROUND_THE_CLOCK = 20 * HOUR
"""A market that is open this long each day has a week that starts and ends within a day."""
_RECENT_WEEKS = 8
_FEWEST_ALIKE = 3
"""Times that a weekday must have been seen for its hours to be its own, and no early close."""
_ALWAYS_OPEN = 0.97
"""Rows in this share of all steps leave no room for even an hour's closure a night."""
_AT_USUAL_HOURS = 0.6
"""The share of rows at the usual times of day, below which there are no opening hours."""
_MANY_DAYS, _LONG_NIGHT = 10, 6 * HOUR
"""Over fewer days, an outage may pass for a night, so only a long one counts."""
_QUIET_WEEKEND, _QUIET_WEEKDAY = 0.4, 0.15
"""A day with under this share of the busiest one's rows is closed. Weekends need less proof."""
_LEAP_SHARE = 0.75
"""A break of over two years and this share of the whole span is a mistyped date."""


@dataclass(frozen=True)
class Timetable:
    """When a market or a business is open. Called, it gives the open times after a time."""

    week: tuple[bool, ...] = _WEEKDAYS
    """Whether each day is open, from Monday."""
    hours: tuple[int, ...] = ()
    """Microseconds after midnight of each bar; none for one bar a day."""
    feasts: tuple[tuple[int, int], ...] = ()
    """The month and day of each yearly closure."""
    exchange: str | None = None
    """An exchange-calendars code, whose holidays and early closes then apply."""
    spans: tuple[tuple[int, int], ...] = (_ALL_DAY,) * 7
    """The first and the last bar of each day, from Monday: futures stop on Friday afternoon."""

    @property
    def _evening(self) -> int:
        """When the next day's session begins, for a market that opens on Sunday evening."""
        opens = self.spans[6][0]
        return opens if self.week[6] and not self.week[5] and opens > DAY / 2 else DAY

    def __call__(self, last: pd.Timestamp, count: int) -> pd.DatetimeIndex:
        now = int(to_stamps(pd.DatetimeIndex([last.tz_localize(None)]))[0])
        hours = np.array(self.hours or (now % DAY,))
        reach = 40 + 14 * count // (len(hours) * sum(self.week))
        days = now // DAY + np.arange(reach)
        trades = self._trades(np.append(days, days[-1] + 1))
        is_open = np.where(hours >= self._evening, trades[1:, None], trades[:-1, None])
        first, final = np.array(self.spans)[_weekday(days)].T[:, :, None]
        stamps = (days[:, None] * DAY + hours)[is_open & (first <= hours) & (hours <= final)]
        times = to_times(stamps[stamps > now])
        if last.tz is not None:
            times = times.tz_localize(last.tz, ambiguous="NaT", nonexistent="NaT").dropna()
            if self.exchange and (schedule := _schedule(self.exchange, last.year)):
                for close in schedule.closes[schedule.early_closes]:
                    reopens = close.tz_convert(last.tz).normalize() + pd.Timedelta(
                        self._evening, "us"
                    )
                    times = times[(times < close) | (times >= reopens)]
        return times[:count]

    def _trades(self, days: Stamps) -> NDArray[np.bool_]:
        dates = to_times(days * DAY)
        is_open = np.array(self.week)[_weekday(days)] & ~_on_feasts(days, self.feasts)
        if self.exchange and (schedule := _schedule(self.exchange, dates[0].year)):
            known = (dates >= schedule.first_session) & (dates <= schedule.last_session)
            is_open = np.where(known, dates.isin(schedule.sessions), is_open)
        return np.asarray(is_open)


@lru_cache(maxsize=16)
def _schedule(exchange: str, year: int) -> Any:
    """Return an exchange's calendar from that year on, or None if its holidays are not known."""
    import exchange_calendars

    # Some exchanges' holidays are recorded only a year or so ahead.
    for years in (3, 1, 0):
        try:
            return exchange_calendars.get_calendar(
                exchange, start=f"{year}-01-01", end=f"{year + years}-12-31"
            )
        except ValueError:
            continue
    return None


def on_exchange(series: Series, exchange: str | None) -> Series:
    """Make the future of trading data skip an exchange's holidays."""
    timetable = series.calendar.following
    if exchange is None or series.times is None:
        return series
    if not isinstance(timetable, Timetable):
        wall = to_stamps(series.times.tz_localize(None))
        if not 0 < wall[-1] - wall[0] < WEEK:
            return series
        # Too short to have met a night or a weekend, though the exchange has both.
        timetable = Timetable(hours=tuple(np.unique(wall % DAY).tolist()))
    calendar = replace(series.calendar, following=replace(timetable, exchange=exchange))
    return replace(series, calendar=calendar)


def days(rows: Rows, blanks: Stamps, is_price: bool) -> tuple[Rows, Calendar] | None:
    """Keep daily rows as they are if some days of the week are closed; else return None."""
    dates = rows.stamps // DAY
    week = _open_week(dates)
    if all(week):
        return None
    rows = _with_blanks(rows, blanks, week)
    open_days = sum(week)
    # A holiday shifts every later row's place in the week, which a seasonal lag cannot follow.
    unbroken = len(rows) == np.array(week)[_weekday(np.arange(dates[0], dates[-1] + 1))].sum()
    period = open_days if unbroken and not is_price else 1
    year = open_days * 365.25 / 7 if unbroken else open_days * 252 / 5
    timetable = Timetable(week, feasts=_closed_feasts(dates))
    calendar = Calendar("trading days", "trading day", period, (open_days, year), timetable)
    return _noting_closures(rows), calendar


def sessions(rows: Rows, step: Step, is_price: bool) -> tuple[Rows, Calendar] | None:
    """Keep intraday rows as they are if nights or weekends are closed; else return None."""
    if len(rows) * step.length > _ALWAYS_OPEN * (rows.stamps[-1] - rows.stamps[0]) > 14 * DAY:
        return None
    dates, hours = np.divmod(rows.wall, DAY)
    seen, counts = np.unique(hours, return_counts=True)
    usual = counts >= max(2, counts.max() / 2)
    if counts[usual].sum() < _AT_USUAL_HOURS * len(rows):
        return None
    common = seen[counts > counts.max() / 4]
    night = np.diff(common, append=common[0] + DAY).max() - step.length
    nightly = (
        night >= (HOUR if counts.max() >= _MANY_DAYS else _LONG_NIGHT)
        and counts.max() >= 3 - is_price
    )
    week = _open_week(dates)
    if not nightly and (all(week) or (dates[-1] - dates[0] < 13 and not is_price)):
        return None
    if dates[-1] - dates[0] < 7 and np.array(_WEEKDAYS)[_weekday(dates)].all():
        week = _WEEKDAYS
    bars = seen[usual]
    if not is_price:
        rows = _with_missed_bars(rows, step, bars)
    whole = (np.bincount(rows.wall // DAY - dates[0])[1:-1] % len(bars) == 0).all()
    calendar = Calendar(
        f"{step.frequency}, trading hours",
        step.unit,
        len(bars) if whole and not is_price else 1,
        (len(bars), len(bars) * sum(week)),
        _intraday_timetable(dates, hours, week, len(bars) * step.length >= _ROUND_THE_CLOCK),
        seconds=step.seconds,
    )
    return _noting_closures(rows), calendar


def _intraday_timetable(
    dates: Stamps, hours: Stamps, week: tuple[bool, ...], round_the_clock: bool
) -> Timetable:
    """Give each day of the week the hours that it has lately had."""
    firsts = np.flatnonzero(np.diff(dates, prepend=dates[0] - 1))
    days, opens, closes = dates[firsts], hours[firsts], hours[np.append(firsts[1:], 0) - 1]
    recent = days > days[-1] - 7 * _RECENT_WEEKS
    chances = np.bincount(_weekday(np.arange(days[recent][0], days[-1] + 1)), minlength=7)
    fewest = 1 if round_the_clock else _FEWEST_ALIKE
    spans, is_open = [], list(week)
    for weekday in range(7):
        alike = recent & (_weekday(days) == weekday)
        # The data may begin and end in the middle of a day.
        starts, ends = opens[1:][alike[1:]], closes[:-1][alike[:-1]]
        first = int(starts.min()) if len(starts) >= fewest else 0
        spans.append((first, int(ends.max()) if len(ends) >= fewest else DAY))
        if weekday >= 5 and chances[weekday] >= fewest:  # A few hours are enough to open it.
            is_open[weekday] = np.count_nonzero(alike) > chances[weekday] / 2
    hours_kept = _recent_hours(dates, hours)
    return Timetable(tuple(is_open), hours_kept, _closed_feasts(dates), spans=tuple(spans))


def _weekday(days: Stamps) -> Stamps:
    return (days + 3) % 7


def _open_week(dates: Stamps) -> tuple[bool, ...]:
    """Say which days of the week are open. A stray row on a closed day does not open it."""
    chances = np.bincount(_weekday(np.arange(dates[0], dates[-1] + 1)), minlength=7)
    rates = np.bincount(_weekday(dates), minlength=7) / np.maximum(chances, 1)
    closed = (rates <= rates.max() * _QUIET_WEEKEND) & (chances > 0)
    # One empty weekend tells; any other pattern has to repeat, and nearly without fail.
    if closed[5] and closed[6] and (rates[5:].sum() == 0 or chances.min() >= 3):
        few = chances.min() < 4
        return _WEEKDAYS if few else tuple((~closed).tolist())
    closed &= (rates <= rates.max() * _QUIET_WEEKDAY) & (chances.min() >= 4)
    return tuple((~closed).tolist())


def _on_feasts(days: Stamps, feasts: tuple[tuple[int, int], ...]) -> NDArray[np.bool_]:
    dates = to_times(days * DAY)
    return np.isin(dates.month * 100 + dates.day, [month * 100 + day for month, day in feasts])


def _closed_feasts(dates: Stamps) -> tuple[tuple[int, int], ...]:
    """Return those of New Year's Day and Christmas that went by with never a row."""
    span = np.arange(dates[0], dates[-1] + 1)
    span = span[_weekday(span) < 5]
    feast_days = {feast: span[_on_feasts(span, (feast,))] for feast in _FEASTS}
    return tuple(
        feast
        for feast, days in feast_days.items()
        if len(days) and (dates[np.searchsorted(dates, days)] != days).all()
    )


def _recent_hours(dates: Stamps, hours: Stamps) -> tuple[int, ...]:
    """Return the usual bars of the last ten days, as hours move with the seasons in UTC."""
    seen, counts = np.unique(hours[dates >= np.unique(dates)[-10:][0]], return_counts=True)
    return tuple(seen[counts >= counts.max() / 2].tolist())


def _with_blanks(rows: Rows, blanks: Stamps, week: tuple[bool, ...]) -> Rows:
    """Put empty rows back as gaps, unless they are how this table marks its closed days."""
    blanks = blanks[(blanks > rows.stamps[0]) & (blanks < rows.stamps[-1])]
    if not len(blanks):
        return rows
    gaps = blanks[np.array(week)[_weekday(blanks // DAY)]]
    if _on_feasts(gaps // DAY, _FEASTS).any():
        gaps = gaps[:0]
    if closed := len(blanks) - len(gaps):
        rows = rows.noted(f"Left out {counted(closed, 'empty row')} as closed days, not gaps.")
    return _with_gaps(rows, gaps)


def _with_missed_bars(rows: Rows, step: Step, bars: Stamps) -> Rows:
    """Add a gap for each usual bar that is missing between two rows of one day."""
    wall = rows.wall
    holes = np.flatnonzero((np.diff(rows.stamps) > step.length) & (np.diff(wall // DAY) == 0))
    lows = np.searchsorted(bars, wall[holes] % DAY, "right")
    sizes = np.maximum(np.searchsorted(bars, wall[holes + 1] % DAY) - lows, 0)
    missed = np.arange(sizes.sum()) + np.repeat(lows - (sizes.cumsum() - sizes), sizes)
    midnights = rows.stamps[holes] - wall[holes] % DAY
    return _with_gaps(rows, np.repeat(midnights, sizes) + bars[missed])


def _with_gaps(rows: Rows, gaps: Stamps) -> Rows:
    if not len(gaps):
        return rows
    grid = np.union1d(rows.stamps, gaps)
    return rows.spread(grid, np.searchsorted(grid, rows.stamps))


def _noting_closures(rows: Rows) -> Rows:
    spacings = np.diff(rows.stamps)
    if not (count := int(np.count_nonzero(spacings > _LONGEST_CLOSURE))):
        return rows
    widest = int(spacings.argmax())
    if spacings[widest] > max(2 * YEAR, _LEAP_SHARE * spacings.sum()):
        raise rows.leap_error(widest)
    return rows.noted(
        f"The rows run on across {counted(count, 'break')} of over two weeks, "
        f"the longest from {rows.spell(widest)} to {rows.spell(widest + 1)}."
    )
