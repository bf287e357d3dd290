"""Dates split over columns: a year here, and a month, day, hour or clock there."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tsterm.data.series import Floats
from tsterm.sources.files.cells import distinct, spread
from tsterm.sources.files.dates.clocks import read_clock
from tsterm.sources.files.dates.column import Dates
from tsterm.sources.files.dates.days import DAY, MONTH, readings
from tsterm.sources.files.dates.serials import compose
from tsterm.sources.files.dates.weeks import week_starts
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.table import SourceColumn
from tsterm.sources.files.words import PARTS

_FINER = {
    "year": ("month", "quarter", "day of year", "week"),
    "month": ("day",),
    "day": ("hour",),
    "hour": ("minute",),
    "minute": ("second",),
}
_RANGES = {
    **{"month": (1, 12), "quarter": (1, 4), "day of year": (1, 366), "week": (0, 53)},
    **{"day": (1, 31), "hour": (0, 24), "minute": (0, 59), "second": (0, 60)},
}
_ALWAYS = ("month", "day", "minute")
"""Names of the parts that are taken from an adjacent column even if no time repeats."""
_SECONDS = {"day of year": 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_MOST_HALF_HOURS = 50
"""Power markets number the half-hours, and the day on which the clocks go back has two more."""
_MOSTLY_MONTHS = 0.6
"""The share of a column's cells that name months. Totals and blanks make the rest."""
_LAST_UNNAMED = 7
"""Unnamed parts of a date come first: an id, and then the year down to the second."""
_SAMPLE = 1000
"""Times that show how fine the dates are."""


def refined(
    dates: Dates, lead: SourceColumn, spare: Sequence[SourceColumn]
) -> tuple[Dates, list[SourceColumn]]:
    """Add ever finer parts to the dates of `lead`, and return the spare columns that gave them.

    A part is taken if times repeat without it, or if it is adjacent and plainly named.
    """
    used: list[SourceColumn] = []
    level = _level(dates, lead)
    while level in _FINER:
        free = [column for column in spare if column not in used]
        if dates.times.is_unique and not dates.times.hasnans:
            beside = [lead, *used][-1].position + 1
            free = [c for c in free if c.position == beside and c.words in _ALWAYS]
        found = next(
            (
                (part, column, finer)
                for part in _FINER[level]
                for column in free
                if (finer := _with_part(dates, column, part)) is not None
            ),
            None,
        )
        if found is None:
            break
        level, column, dates = found
        level = "day" if level == "day of year" else None if column.kind is Kind.CLOCK else level
        used.append(column)
    return dates, used


def _level(dates: Dates, lead: SourceColumn) -> str | None:
    """Return the finest part that the dates have already, or None if they have clocks."""
    some = dates.times[spread(len(dates.times), _SAMPLE)].dropna()
    if some.tz or not some.is_normalized:
        return None
    days = lead.kind is Kind.DATE and (dates.grains is None or dates.grains.max() == DAY)
    if days or (some.day != 1).any():
        return "day"
    return "month" if (some.month != 1).any() else "year"


def _with_part(dates: Dates, column: SourceColumn, part: str) -> Dates | None:
    """Return the dates with the column as that part, or None if it cannot be."""
    if column.kind is Kind.TEXT:
        return _with_month_names(dates, column) if part == "month" else None
    if column.kind is Kind.CLOCK and part == "hour":
        cells, codes = distinct(column.cells)
        return _shifted(dates, np.array([read_clock(cell)[0] for cell in cells])[codes])
    if not column.is_whole:
        return None
    low, high = _RANGES[part]
    numbers = column.numbers
    if part == "hour" and (seconds := _within_day(column)):
        return _shifted(dates, seconds(column.plain()))
    if numbers.min() < low or numbers.max() > high or not _is_named(column, part):
        return None
    numbers = column.plain()
    if part == "day":
        numbers[numbers > dates.times.days_in_month] = np.nan
    if part in _SECONDS:
        ending = part == "hour" and np.nanmin(numbers) == 1 and np.nanmax(numbers) == 24
        dates = _shifted(dates, (numbers - (low or ending)) * _SECONDS[part])
        note = (
            ("The hours run from 1 to 24, so hour 1 is taken to start at midnight.",)
            if ending
            else ()
        )
        return replace(dates, notes=dates.notes + note)
    years = _years(dates)
    if part == "week":
        times, notes = week_starts(years, numbers)
        return Dates(times, notes=dates.notes + notes)
    quarters = part == "quarter" or (column.words in ("period", "") and np.nanmax(numbers) == 4)
    months = 3 * numbers - 2 if quarters else numbers
    return replace(dates, times=pd.DatetimeIndex(compose(years, months)), grains=None)


def _is_named(column: SourceColumn, part: str) -> bool:
    if column.title:
        return bool(PARTS[part].fullmatch(column.words))
    return column.position <= _LAST_UNNAMED and part not in ("quarter", "day of year", "week")


def _within_day(column: SourceColumn) -> Callable[[Floats], Floats] | None:
    """Return how to get seconds from a time such as 930 or 93000, or a half-hour's number."""
    most = column.numbers.max()
    if column.words in ("time", "hhmm", "hhmmss", "hrmn", "hour") and 100 <= most <= 240000:
        scale = 100 if most <= 2400 else 1
        return lambda n: n * scale // 10000 * 3600 + n * scale // 100 % 100 * 60 + n * scale % 100
    if column.words.endswith("period") and 24 < most <= _MOST_HALF_HOURS:
        return lambda n: (n - 1) * 1800
    return None


def _shifted(dates: Dates, seconds: Floats) -> Dates:
    shift = np.where(np.abs(seconds) < 1e9, seconds, np.nan).astype("timedelta64[s]")
    return replace(dates, times=dates.times + shift, grains=None)


def _years(dates: Dates) -> Floats:
    """Return each row's year. Reports print it once, beside its first month."""
    return np.asarray(pd.Series(dates.times.year).ffill(), dtype=np.float64)


def _with_month_names(dates: Dates, column: SourceColumn) -> Dates | None:
    """Join the year to cells such as `March`, `M03` or `Q1`."""
    if (
        np.mean([bool(cell and readings(f"2000 {cell}")) for cell in column.sample])
        < _MOSTLY_MONTHS
    ):
        return None
    cells, codes = distinct(column.cells)
    days = [readings(f"2000 {cell}").get("day first") if cell else None for cell in cells]
    months, grains = np.array([(d.month, d.grain) if d else (0, MONTH) for d in days])[codes].T
    times = pd.DatetimeIndex(compose(_years(dates), months.astype(float)))
    return replace(dates, times=times, grains=grains)
