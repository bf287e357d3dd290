"""A column of dates, read under one set of rules that the whole column decides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tsterm.data.series import Flags, Ints
from tsterm.errors import DataError
from tsterm.sources.files.cells import Texts, distinct, flags, quoted
from tsterm.sources.files.dates import clocks
from tsterm.sources.files.dates.days import (
    DAY,
    MONTH,
    ORDERS,
    YEAR,
    Day,
    Order,
    readings,
    season_year,
)
from tsterm.sources.files.dates.serials import compose
from tsterm.sources.files.dates.weeks import week_starts
from tsterm.sources.files.dates.yearless import IN_A_LEAP_YEAR, YEARLESS, is_yearless, with_years
from tsterm.wording import counted

_CLOCK_START = re.compile(clocks.START)
_LATE_YEAR = r"^(.+?) +(\d\d:\d\d:\d\d(?: [A-Z]+| [-+]\d{4})?) (\d{4})$"
"""As `date` prints it: `Sat Jan  2 18:30:57 UTC 2027`."""
_SPAN = r"^(.{8,10}) (?:-|–|to) .{8,10}$"
_WEEK = r"^(?P<year>[12]\d{3})[- ]?W(?P<week>0?[1-9]|[1-4]\d|5[0-3])$"
_ORDER_HINT = "Give --day-first or --month-first."
_NO_DAY = Day(1970, 0, 1, DAY)
_YEARS_AHEAD = 10
"""How far into the future a two-digit year may reach."""
_LONGEST = 80
"""No date with its clock and zone is longer."""
_FEWEST_SWAPPED = 24
"""With fewer dates, a swap of day and month may make a sequence by chance."""
_SWAP_LEAP = np.timedelta64(200, "D")
"""Swapped dates leap by most of a year, as from 1 December to 13 January."""
_FAR_MORE_EVEN = 5
"""A reading wins if its longest step is so many times shorter. Weekends alone make it three."""
_FEWEST_FOR_SEQUENCE, _MOST_TURNS = 8, 0.1
"""Sequence is evidence with so many dates, if no more than this share of the steps go back."""
_AS_ORDERLY = 2
"""An order with up to so many times the best one's backward steps is still in the running."""


@dataclass(frozen=True)
class Dates:
    """A time for each row, NaT where there is none."""

    times: pd.DatetimeIndex
    grains: Ints | None = None
    """Each row's position in GRAINS, where the rows may differ."""
    notes: tuple[str, ...] = ()

    @cached_property
    def absent(self) -> Flags:
        """The rows that have no time."""
        return flags(self.times.isna())


def is_date(cell: str) -> bool:
    """Tell whether a cell can be read as a date in some way."""
    if len(cell) > _LONGEST:
        return False
    cell = re.sub(YEARLESS, IN_A_LEAP_YEAR, cell)
    cell = re.sub(_SPAN, r"\1", re.sub(_LATE_YEAR, r"\1 \3 \2", cell))
    cut = _CLOCK_START.search(cell)
    if cut and np.isnan(clocks.read_clock(cell[cut.start() :])[0]):
        return False
    return bool(readings(cell[: cut.start()] if cut else cell) or season_year(cell))


def read_dates(column: Texts, day_first: bool | None) -> Dates | None:
    """Read dates with or without clocks. Return None for labels that lack a year."""
    if is_yearless(column[0].as_py()):
        return _in_recent_years(column)
    if re.match(_WEEK, column[0].as_py()) and (weeks := _weeks(column)):
        return weeks
    dates = _as_written(column, day_first)
    return dates and _unswapped(dates)


def _in_recent_years(column: Texts) -> Dates | None:
    dates = _as_written(pc.replace_substring_regex(column, YEARLESS, IN_A_LEAP_YEAR), None)
    if dates is None or dates.absent.all():
        return None
    times = with_years(dates.times)
    note = f"The times have no year, so they are taken to end in {times.max().year}."
    return Dates(times, notes=(note,))


def _weeks(column: Texts) -> Dates | None:
    """Read a column that is all weeks, such as `2020-W05`."""
    fields = pc.extract_regex(column, _WEEK)
    if fields.null_count:
        return None
    years, weeks = (np.array(field.cast(pa.float64())) for field in fields.flatten())
    times, notes = week_starts(years, weeks)
    return Dates(times, notes=notes)


def _unswapped(dates: Dates) -> Dates:
    """Undo the work of a program that read 1 February as 2 January, up to each month's 12th.

    That leaves leaps of most of a year from row to row, which swapping back removes.
    """
    times = dates.times
    if (
        len(times) < _FEWEST_SWAPPED
        or times.tz
        or not times[:_FEWEST_SWAPPED].is_normalized
        or times.hasnans
    ):
        return dates
    longest = np.abs(np.diff(times)).max()
    if longest < _SWAP_LEAP:
        return dates
    fields = (np.asarray(field, float) for field in (times.year, times.day, times.month))
    swapped = np.where(times.day <= 12, compose(*fields), times)
    if not (_FAR_MORE_EVEN * np.abs(np.diff(swapped)).max() <= longest and times.is_normalized):
        return dates
    count = counted(int((swapped != times).sum()), "date")
    note = f"Swapped the day and month of {count}, because only then do the rows run in sequence."
    return replace(dates, times=pd.DatetimeIndex(swapped), notes=(*dates.notes, note))


def _as_written(column: Texts, day_first: bool | None) -> Dates | None:
    if (times := _iso(column)) is not None:
        return Dates(times)
    for pattern, rewritten in ((_LATE_YEAR, r"\1 \3 \2"), (_SPAN, r"\1")):
        if re.match(pattern, column[0].as_py()):
            column = pc.replace_substring_regex(column, pattern, rewritten)
    day_cells, clock_cells = clocks.split_clocks(column)
    cells, codes = distinct(day_cells)
    clock_texts, clock_codes = distinct(clock_cells)
    seconds, offsets = np.array([clocks.read_clock(text) for text in clock_texts])[clock_codes].T
    since_midnight = np.rint(seconds * 1e6).astype("timedelta64[us]")

    meanings = _meanings(cells)
    orders = _possible_orders(cells, meanings, day_first)
    options = {order: [meaning.get(order, _NO_DAY) for meaning in meanings] for order in orders}
    walls = {order: _midnights(days, codes) + since_midnight for order, days in options.items()}
    order = _likeliest(walls, cells)
    days = options[order]
    # `1-Jan` is January 2001 as a spreadsheet saves it, but only beside years such as `10-Jan`.
    if _lacks_year(days) or not any(len(re.sub(r"\D", "", cell)) > 1 for cell in cells):
        return None
    times = pd.DatetimeIndex(walls[order])
    notes = [f"The dates are read {order}."] if any(map(_depends_on_order, meanings)) else []
    if any(day.year < 100 for day in days):
        notes.append(century_note(times))
    grains = np.array([day.grain for day in days])[codes]
    return Dates(clocks.in_zone(times, offsets), grains, tuple(notes))


def _iso(column: Texts) -> pd.DatetimeIndex | None:
    """Read a column that is ISO 8601 throughout, with no offsets but Z, in one Arrow call."""
    first = column[0].as_py()
    if not re.fullmatch(r"\d{4}-\d\d-\d\d([ T][\d:.]+(Z|\+00:00)?)?", first):
        return None
    zone = "UTC" if first.endswith(("Z", "+00:00")) else None
    if zone and not pc.all(pc.ends_with(column, "Z" if first[-1] == "Z" else "+00:00")).as_py():
        return None
    try:
        times = pd.DatetimeIndex(column.cast(pa.timestamp("us", zone)).to_numpy(), copy=False)
    except pa.ArrowInvalid:
        return None
    return times.tz_localize(zone) if zone and clocks.has_times_of_day(times) else times


def _meanings(cells: list[str]) -> list[dict[Order, Day]]:
    meanings = [readings(cell) for cell in cells]
    seasons = [season_year(cell) for cell in cells]
    # 2011-12 is December among months, and a season among 2012-13 and its like.
    if sum(map(bool, seasons)) > sum(map(bool, meanings)):
        return [dict.fromkeys(ORDERS, Day(year, 1, 1, YEAR)) if year else {} for year in seasons]
    return meanings


def _depends_on_order(meaning: dict[Order, Day]) -> bool:
    return meaning.get("day first") != meaning.get("month first")


def _possible_orders(
    cells: list[str], meanings: list[dict[Order, Day]], day_first: bool | None
) -> list[Order]:
    """Return the orders that the cells and the user allow, less any that changes nothing."""
    misfit = {
        order: [cell for cell, m in zip(cells, meanings, strict=True) if m and order not in m]
        for order in ORDERS
    }
    if day_first is not None:
        asked: Order = "day first" if day_first else "month first"
        if misfit[asked]:
            raise DataError(
                f"The date {quoted(misfit[asked][0])} cannot be read {asked}.",
                "Leave the option out, and the order is taken from the dates.",
            )
        return [asked]
    orders = [order for order in ORDERS if not misfit[order]]
    if not orders:
        raise DataError(
            f"The dates mix two orders: {quoted(misfit['month first'][0])} is day first "
            f"and {quoted(misfit['day first'][0])} is month first.",
            "A spreadsheet may have converted some of them; export them again as YYYY-MM-DD.",
        )
    dotted = any(re.match(r"\d+\.\d+\.", cell) for cell in cells[:9])
    if "day first" in orders and "month first" in orders and dotted:
        orders.remove("month first")
    return [
        order
        for place, order in enumerate(orders)
        if not any(all(m.get(order) == m.get(other) for m in meanings) for other in orders[:place])
    ]


def _likeliest(walls: dict[Order, np.ndarray], cells: list[str]) -> Order:
    """Choose the one order under which the times run in sequence, or far more evenly."""
    orders = list(walls)
    if len(orders) == 1:
        return orders[0]
    ticks = {order: times[~np.isnat(times)].astype(np.int64) for order, times in walls.items()}
    turns = {order: _turns(ticks[order]) for order in orders}
    fewest = min(turns.values())
    if len(cells) >= _FEWEST_FOR_SEQUENCE and fewest <= _MOST_TURNS * len(ticks[orders[0]]):
        orders = [order for order in orders if turns[order] <= _AS_ORDERLY * fewest]
    uneven = {order: _unevenness(ticks[order]) for order in orders}
    orders = [order for order in orders if uneven[order] <= _FAR_MORE_EVEN * min(uneven.values())]
    if len(orders) > 1 and orders[-1] == "year first":
        orders.pop()
    if len(orders) > 1:
        example = next((cell for cell in cells if _depends_on_order(readings(cell))), cells[0])
        raise DataError(
            f"Dates such as {quoted(example)} could be day first or month first.", _ORDER_HINT
        )
    return orders[0]


def _turns(ticks: Ints) -> int:
    """Count the steps that go against the general direction."""
    steps = np.diff(ticks)
    return int(min((steps > 0).sum(), (steps < 0).sum()))


def _unevenness(ticks: Ints) -> float:
    """Return the longest step over the shortest."""
    steps = np.diff(np.sort(ticks))
    steps = steps[steps > 0]
    return float(steps.max() / steps.min()) if len(steps) else 1.0


def _midnights(days: Sequence[Day], codes: Ints) -> np.ndarray:
    year, month, day = (field[codes] for field in np.array(days).T[:3])
    short = year < 100
    if short.any():
        year[short] = with_century(year[short])
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    midnights = months.astype("datetime64[us]") + (day - 1).astype("timedelta64[D]")
    return np.where(month > 0, midnights, np.datetime64("NaT", "us"))


def century_note(times: pd.DatetimeIndex) -> str:
    return f"The years have two digits, and are taken to end in {times.max().year}."


def with_century(years: Ints) -> Ints:
    """Complete two-digit years with the latest century that keeps them out of the far future.

    Years that run in sequence stay in sequence, even through more than a century.
    """
    latest = date.today().year + _YEARS_AHEAD
    steps = (np.diff(years, prepend=years[0]) + 50) % 100 - 50
    if steps.min() >= 0 or steps.max() <= 0:
        running = years[0] + np.cumsum(steps)
        return np.asarray(running + (latest - running.max()) // 100 * 100)
    return latest - (latest - years) % 100


def _lacks_year(days: Sequence[Day]) -> bool:
    """Tell `Jan 01, Jan 02`, which are days, from `Jan-01, Feb-01`, which are months."""
    short = [(day.year, day.month) for day in days if day.grain == MONTH and day.year < 100]
    if len(short) < max(2, len(days) / 2):
        return False
    numbers, months = np.array(short).T
    return bool(numbers.max() <= 31 and numbers.min() >= 1 and np.mean(np.diff(months) == 0) > 0.5)
