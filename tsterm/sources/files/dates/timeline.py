"""Which columns tell the time, and what time each row has."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tsterm.errors import DataError
from tsterm.sources.files.cells import distinct, quoted, texts
from tsterm.sources.files.dates.clocks import read_clock, split_clocks
from tsterm.sources.files.dates.column import Dates, century_note, is_date, read_dates, with_century
from tsterm.sources.files.dates.days import FIRST_YEAR, LAST_YEAR, readings
from tsterm.sources.files.dates.serials import Form, compose, is_nominal, read_serials
from tsterm.sources.files.dates.split_columns import refined
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.table import SourceColumn, SourceTable
from tsterm.sources.files.words import CLOSES, IDENTIFIER, PARTS, TIME, VALUES
from tsterm.spec.data import DataSpec

_ELAPSED = ("t", "time")
"""Names under which 43831 is likelier to be a count of seconds than a spreadsheet's day."""
_YEARLY = (Form.YEARS, Form.DECIMAL_YEARS)
_MODERN = 1900
"""Digits that give a date before this year are likelier to be a code or a count."""
_EARLIEST_UNNAMED = 1500
"""Numbers below this are years only in a column called so."""
_LAST_DAY = 31
"""Two digits above this cannot be a day of the month, so they may be a year."""
_AS_VARIED = 0.7
"""A column with this share of the most different dates is as good; one with fewer is a label."""
_JITTER = 0.05
"""The share of a step by which rounded years and unnamed epochs may vary and still be even."""
_MOSTLY_EVEN = 0.6
"""The share of usual steps in a column of times. Weekends and gaps make the rest."""
_MOST_TURNS = 1 / 6
"""The share of steps that may go backwards, as where one series of a panel ends."""
_WHOLE_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}"
_SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Timeline:
    """The time of each row; or, without dates, the column that labels the rows, if any."""

    columns: tuple[SourceColumn, ...] = ()
    dates: Dates | None = None


def find_timeline(table: SourceTable, source: DataSpec) -> Timeline:
    """Read the user's time column, or the likeliest one, with whatever columns complete it."""
    taken = table.matching(source.column)[:1] if source.column else []
    spare = [column for column in table.columns if column not in taken]
    named = source.time_column
    lead = table.named(named)[0] if named else time_column(spare, len(taken))
    if lead is None or lead.kind is Kind.CLOCK:
        labels = [lead] if lead else _labels(spare, len(taken))
        clocked = labels and labels[0].kind is Kind.CLOCK
        return Timeline(
            tuple(labels), _on_titled_day(labels[0], table, source) if clocked else None
        )
    if taken and not named:
        lead = dates_beside(taken[0], lead, table)
    spare = [column for column in spare if column is not lead]
    used = [lead]
    clock = next((column for column in spare if column.kind is Kind.CLOCK), None)
    if clock and _is_dated(lead) and len(pc.unique(lead.data)) < len(table):
        joined = pc.binary_join_element_wise(split_clocks(lead.cells)[0], clock.cells, " ")
        dates = read_dates(pc.utf8_rtrim_whitespace(joined), source.day_first)
        used.append(clock)
    else:
        dates = _read(lead, source.day_first)
    if dates is None or dates.absent.all():
        return Timeline((lead,))
    dates, parts = refined(dates, lead, spare)
    return Timeline((*used, *parts), dates)


def _on_titled_day(clock: SourceColumn, table: SourceTable, source: DataSpec) -> Dates | None:
    """Date clock times by the one date in the title, as `sar` prints them, through midnight."""
    words = {word for cell in table.preamble for word in (cell, *cell.split())}
    written = {word for word in words if re.fullmatch(_WHOLE_DATE, word) and is_date(word)}
    if len(written) != 1:
        return None
    cells, codes = distinct(clock.cells)
    seconds = np.array([read_clock(cell)[0] for cell in cells])[codes]
    steps = np.diff(pd.Series(seconds).ffill(), prepend=0)
    midnights = steps < -_SECONDS_A_DAY / 2
    if (steps[~midnights] < 0).any():  # Durations, such as lap times.
        return None
    day, day_first = written.pop(), source.day_first
    if day_first is None and clock.sample[0].endswith("M") and "month first" in readings(day):
        day_first = False  # Those who write AM and PM put the month first.
    if (start := read_dates(texts([day]), day_first)) is None:
        return None
    elapsed = pd.to_timedelta(seconds + _SECONDS_A_DAY * np.cumsum(midnights), "s")
    note = f"The times of day start on {start.times[0].date()}, the date above the table."
    return Dates(start.times[0] + elapsed, notes=(note,))


def dates_beside(values: SourceColumn, lead: SourceColumn, table: SourceTable) -> SourceColumn:
    """Return the dates of a column of values: tables side by side each have their own.

    They are told apart by a repeated name for the dates, or by an empty column between them.
    """

    def parted(other: SourceColumn) -> bool:
        left, right = sorted((values.position, other.position))
        return any(c.kind is Kind.BLANK and not c.title for c in table.columns[left:right])

    for column in reversed(table.dated):
        if column.position < values.position and (
            _stem(column) == _stem(lead) or (parted(lead) and not parted(column))
        ):
            return column
    return lead


def _stem(column: SourceColumn) -> str:
    return column.words.rstrip("0123456789 ") or column.name


def time_column(columns: list[SourceColumn], taken: int = 0) -> SourceColumn | None:
    """Return the column of dates that varies most, and of those the plainest and first.

    Numbers can be dates only beside other numbers, counting those `taken` out as the values.
    """
    numeric = taken + sum(column.kind is Kind.NUMBER for column in columns)
    found = [c for c in columns if c.kind is Kind.DATE or (numeric > 1 and is_serial(c))]
    variety = {column: len(set(column.sample) - {""}) for column in found}
    written = any(column.kind is Kind.DATE and variety[column] > 1 for column in found)
    if not written and (year := _year_with_month(columns)):
        return year
    varied = [column for column in found if variety[column] >= _AS_VARIED * max(variety.values())]
    return max(
        varied,
        key=lambda c: (c.kind is Kind.DATE, bool(TIME.search(c.words)), -c.position),
        default=None,
    )


def _year_with_month(columns: list[SourceColumn]) -> SourceColumn | None:
    """Return a column of years that comes with one of months, by their names or their values."""
    if any(PARTS["month"].fullmatch(column.words) for column in columns):
        years = (c for c in columns if _is_year(c) and c.is_whole and c.numbers.min() > _LAST_DAY)
        return next(years, None)
    for year, month in pairwise(columns[:-1][:4]):
        if year.title or not (year.is_whole and month.is_whole):
            continue
        steady = np.abs(year.first_steps).max(initial=0) <= 1
        if steady and year.numbers.min() >= _EARLIEST_UNNAMED and year.numbers.max() < LAST_YEAR:
            return year if set(month.numbers) <= set(range(1, 13)) else None
    return None


def is_serial(column: SourceColumn) -> bool:
    """Tell whether a column of numbers holds times, from its name, its range and its order."""
    if column.kind is not Kind.NUMBER or IDENTIFIER.search(column.words):
        return False
    named = bool(TIME.search(column.words))
    if not named and any(pattern.fullmatch(column.words) for pattern in CLOSES + VALUES):
        return False
    found = read_serials(column.numbers, named and column.words not in _ELAPSED)
    if not found:
        return (named or column.position == 1) and _has_blocks(column)
    yearly, earliest = found.form in _YEARLY, found.times.year.min()
    # Any count may fall in the range of years or of a spreadsheet's days; few fit the other forms.
    telling = not yearly and found.form is not Form.SPREADSHEET_DAYS and earliest > _MODERN
    if _is_year(column) or (named and column.is_whole and telling):
        return True
    if earliest < _EARLIEST_UNNAMED:
        return False
    plainly_named = TIME.fullmatch(column.words) and column.words not in (*_ELAPSED, "data")
    if yearly and column.is_whole and plainly_named:
        return True
    return _steps_like_times(column, named, yearly)


def _steps_like_times(column: SourceColumn, named: bool, yearly: bool) -> bool:
    steps = column.first_steps
    steps = steps[np.isfinite(steps) & (steps != 0)]
    if not len(steps):
        return named
    if not _is_orderly(column):
        return False
    usual = np.median(steps)
    # A population grows almost evenly too, and is as large as an epoch.
    slack = _JITTER * abs(usual) if yearly or not column.title else 0
    even = bool(np.mean(np.abs(steps - usual) <= slack) >= _MOSTLY_EVEN)
    return named or even or (not column.title and not yearly and column.position == 1)


def _is_orderly(column: SourceColumn) -> bool:
    """Tell whether the first numbers mostly run one way, as times do and measurements do not."""
    up, down = (column.first_steps > 0).sum(), (column.first_steps < 0).sum()
    return bool(min(up, down) <= _MOST_TURNS * (up + down))


def _is_year(column: SourceColumn) -> bool:
    return bool(PARTS["year"].fullmatch(column.words))


def _has_blocks(column: SourceColumn) -> bool:
    """Tell a column such as 202301, 202302, ... followed by 2022, 2023."""
    cells = [cell for cell in column.sample if cell.isdigit()]
    years = [len(cell) == 4 or cell[4:] == "13" for cell in cells]
    return any(years) and not all(years) and all(map(is_date, cells))


def _is_dated(column: SourceColumn) -> bool:
    return column.kind is Kind.DATE or all(len(c) == 8 and is_date(c) for c in column.sample)


def _read(column: SourceColumn, day_first: bool | None) -> Dates | None:
    if column.is_typed and column.kind is Kind.DATE:
        return Dates(pd.DatetimeIndex(column.data.to_pandas(), copy=False))
    if column.kind is not Kind.NUMBER or _has_blocks(column):
        return read_dates(column.cells, day_first)
    numbers = column.plain()
    if _is_year(column) and column.is_whole and _LAST_DAY < column.numbers.max() < 100:
        years = with_century(np.nan_to_num(numbers).astype(np.int64)) + 0 * numbers
        times = pd.DatetimeIndex(compose(years))
        return Dates(times, notes=(century_note(times),))
    marked = _is_year(column) and column.is_whole and np.isnan(numbers).any()  # Like `2023 (p)`.
    if marked and (dates := read_dates(column.cells, day_first)):
        return replace(dates, grains=None)
    found = read_serials(numbers, column.words not in _ELAPSED)
    if found is None:
        _refuse_strays(column, numbers)
        return None
    if found.form is Form.DECIMAL_YEARS and is_nominal(numbers, found.times):
        return None
    note = f"{quoted(column.name)} is read as {found.form.value}."
    return Dates(found.times, notes=() if found.form is Form.YEARS else (note,))


def _refuse_strays(column: SourceColumn, numbers: np.ndarray) -> None:
    """Refuse a column whose sample was of times, but which has numbers that are not."""
    if is_serial(column) and not FIRST_YEAR <= np.nanmin(numbers) <= np.nanmax(numbers) < LAST_YEAR:
        stray = column.cells[int(np.nanargmax(np.abs(numbers - np.nanmedian(numbers))))].as_py()
        raise DataError(
            f"{quoted(column.name)} holds times, but {quoted(stray)} is not one.",
            "Correct or remove that row.",
        )


def _labels(columns: list[SourceColumn], taken: int) -> list[SourceColumn]:
    """Return the column that labels undated rows: one named as a time, or with clocks.

    Unnamed text in the first column counts too: it may be times in a form that is not read.
    """
    numeric = taken + sum(column.kind is Kind.NUMBER for column in columns)
    return [
        column
        for column in columns
        if column.kind is Kind.CLOCK
        or (column.kind is Kind.TEXT and TIME.search(column.words))
        or (column.kind is Kind.TEXT and column.position == 1 and not column.title)
        or (numeric > 1 and _counts_steps(column))
    ][:1]


def _counts_steps(column: SourceColumn) -> bool:
    if column.kind is not Kind.NUMBER:
        return False
    if TIME.fullmatch(column.words):
        return _is_orderly(column) or (column.is_whole and column.words != "data")
    return bool(TIME.search(column.words)) and bool((np.diff(column.numbers) > 0).all())
