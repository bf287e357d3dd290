"""Turn wide tables and year-by-month grids into long ones, with a row for each value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from tsterm.sources.files.cells import Array, listed, texts
from tsterm.sources.files.dates.days import FIRST_YEAR, LAST_YEAR, MONTH, QUARTER, readings
from tsterm.sources.files.dates.timeline import time_column
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.headers import periods
from tsterm.sources.files.layout.table import SourceColumn, SourceTable
from tsterm.wording import counted

VALUE, ROW = "value", "series"
"""Names of the columns that hold the values and, for want of labels, their former row."""
_NUMBERED = {
    "day": (r"(?i)(?:d|day)?[ _]?(\d\d?)", 31),
    "hour": (r"(?i)(?:h(?:e|r|our)?[ _]?|(?=\d\d? ?[-–] ?\d))(\d\d?)(?: ?[-–] ?\d\d? ?h?)?", 24),
}
"""The titles of the numbered steps within a row, and how many of them fill it."""
_CLOCK_TITLE = re.compile(r"\D{0,20}(\d\d?)(?:[:.h](\d\d)|(?= ?[AaPp][Mm]))(?::00)?(\D.{0,24})?")
"""A title that starts a slot of the day, such as `00:30`, `kWh 0:30-1:00` or `1 AM`."""
_SLOTS_A_DAY = (24, 48, 96, 144, 288)
_MINUTES_A_DAY = 1440
_FEWEST_NUMBERED = 12
"""Columns such as `d_1`, `d_2`, ... from which they are steps, and not variables."""
_FEWEST_ON_A_LINE = 8
"""Numbers on a file's only line from which they are a series, and not one record."""


def lengthened(table: SourceTable, wanted: str | None) -> SourceTable:
    """Return the table in long form, unless it is long or the user `wanted` one of its columns."""
    asked = table.matching(wanted) if wanted else []
    dated = any(c.kind is Kind.DATE and len(set(c.sample)) > 2 for c in table.columns)
    for find in (_finer,) if dated else (_finer, _grid, _wide, _numbered, _one_line):
        if found := find(table):
            measures = [c for c in asked if c.kind is Kind.NUMBER and c.position > 1]
            return table if measures and len(table) > 1 else found
    return table


def _finer(table: SourceTable) -> SourceTable | None:
    """Read a row for each month with its days across, or for each day with its hours across."""
    for name, parts in _steps_across(table):
        spent = list(parts)
        labels = [column for column in table.columns if column.position < spent[0].position]
        if time_column(labels) and (name != "day" or any(c.words == "month" for c in labels)):
            long = _melted(table, labels, spent, name, list(parts.values()))
            note = f"The file is a grid, with {len(spent)} steps across each row."
            return replace(long, notes=(*table.notes, note))
    return None


def _steps_across(table: SourceTable) -> Iterator[tuple[str, dict[SourceColumn, str]]]:
    """Yield each way in which the titles fill a month or a day, with each column's step."""
    for name, (pattern, count) in _NUMBERED.items():
        parts = {c: found[1] for c in table.columns if (found := re.fullmatch(pattern, c.title))}
        if len(parts) == count and (np.diff(list(map(int, parts.values()))) > 0).all():
            yield name, parts
    slots = {c: found for c in table.columns if (found := _CLOCK_TITLE.fullmatch(c.title))}
    if len(slots) not in _SLOTS_A_DAY:
        return
    written = np.array([60 * int(found[1]) + int(found[2] or 0) for found in slots.values()])
    # Clocks may run to 12 or to 24, and the last slot may be named by the midnight that ends it.
    half_a_day, length = _MINUTES_A_DAY // 2, _MINUTES_A_DAY // len(slots)
    minutes = written[0] % half_a_day + length * np.arange(len(slots))
    if not ((written - minutes) % half_a_day).any() and minutes[-1] <= _MINUTES_A_DAY:
        yield "time", {c: f"{m // 60}:{m % 60:02}" for c, m in zip(slots, minutes, strict=True)}


def _grid(table: SourceTable) -> SourceTable | None:
    """Read a row for each year, with a column for each month or quarter."""
    first, columns = table.columns[0], table.columns
    yearly = [
        c
        for c in columns
        if c.is_whole and FIRST_YEAR < c.numbers.min() <= c.numbers.max() < LAST_YEAR
    ]
    if not yearly:
        return None
    for grain, count in ((MONTH, 12), (QUARTER, 4)):
        parts = [(c, month) for c in columns if (month := _month(c.title, grain))][:count]
        if len({month for _, month in parts}) == count:
            break
    else:
        if yearly[0] is not first or len(columns) not in (13, 14) or any(c.title for c in columns):
            return None
        if not (first.is_counter or SourceColumn(first.data[1:], 1).is_counter):
            return None
        parts = [(column, month) for month, column in enumerate(columns[1:13], start=1)]
    spent = [column for column, _ in parts]
    labels = [c for c in columns if c is yearly[0] or c.position < spent[0].position]
    long = _melted(table, labels, spent, "month", [str(month) for _, month in parts])
    renamed = [
        replace(c, title="year") if c.position == yearly[0].position else c for c in long.columns
    ]
    note = f"The file is a grid, with a row for each year and {len(parts)} periods across."
    if others := [c.name for c in columns if c not in labels + spent and c.kind is Kind.NUMBER]:
        note += f" The series leaves out {listed(others)}."
    long = replace(long, columns=renamed, notes=(*table.notes, note))
    return _without_span_row(table, long, len(parts))


def _without_span_row(table: SourceTable, long: SourceTable, per_row: int) -> SourceTable:
    """Drop a first row that gives only the first and last year, as climate indices have."""
    years = table.columns[0].sample
    if table.columns[0].title or len(years) < 2 or years[0] != years[1]:
        return long
    columns = [replace(column, data=column.data[per_row:]) for column in long.columns]
    return replace(long, columns=columns, rows=long.rows[per_row:])


def _month(title: str, grain: int) -> int | None:
    day = readings(f"2000 {title}").get("day first") if title else None
    return day.month if day and day.grain == grain else None


def _wide(table: SourceTable) -> SourceTable | None:
    """Read a row for each series, with a column for each period."""
    spent = [table.columns[place] for place in periods([c.title for c in table.columns])]
    if not spent or 2 * len(spent) < sum(c.kind is Kind.NUMBER for c in table.columns):
        return None
    return _by_row(table, spent, [column.title for column in spent])


def _numbered(table: SourceTable) -> SourceTable | None:
    """Read a labelled row for each series, with its steps in columns such as `d_1`, `d_2`, ..."""
    spent = [c for c in table.columns[1:] if re.fullmatch(r"([dtVF]_?)?\d+", c.title)]
    first = table.columns[0]
    labelled = first.kind is Kind.TEXT and len(set(first.sample)) == len(first.sample)
    if len(spent) < _FEWEST_NUMBERED or not labelled or not first.sample[0][:1].isalpha():
        return None
    return _by_row(table, spent, [str(step + 1) for step in range(len(spent))], "t")


def _one_line(table: SourceTable) -> SourceTable | None:
    """Read a series that is written along a single line."""
    is_named = any(column.title for column in table.columns)
    if len(table) > 1 or len(table.columns) < _FEWEST_ON_A_LINE or is_named:
        return None
    if any(c.kind is Kind.TEXT and re.search(r"\d[:=]", c.sample[0]) for c in table.columns):
        return None  # A label is run together with a time or a value.
    cells = _end_to_end(table.columns)
    return replace(table, columns=[SourceColumn(cells, 1)], rows=table.rows.repeat(len(cells)))


def _by_row(
    table: SourceTable, spent: list[SourceColumn], stamps: list[str], name: str = "period"
) -> SourceTable:
    taken = set(spent)
    labels = [
        column
        for column in table.columns
        if column not in taken
        and (column.kind is Kind.TEXT or (column.is_whole and column.position < spent[0].position))
    ]
    rows = set(zip(*(column.cells.to_pylist() for column in labels), strict=True))
    if len(table) > max(1, len(rows)):
        names = texts(f"row {row}" for row in table.rows.tolist())
        labels.append(SourceColumn(names, len(table.columns) + 3, ROW))
    long = _melted(table, labels, spent, name, stamps)
    note = (
        f"The file has {counted(len(table), 'row')} of series, with {len(spent):,} periods across."
    )
    return replace(long, notes=(*table.notes, note))


def _melted(
    table: SourceTable,
    labels: list[SourceColumn],
    spent: list[SourceColumn],
    name: str,
    stamps: list[str],
) -> SourceTable:
    """Stack the `spent` columns row by row, beside their stamps and the repeated labels."""
    row, column = np.divmod(np.arange(len(table) * len(spent)), len(spent))
    values = _end_to_end(spent).take(column * len(table) + row)
    width = len(table.columns)
    columns = [
        *(replace(label, data=label.data.take(row)) for label in labels),
        SourceColumn(texts(stamps).take(column), width + 1, name),
        SourceColumn(values, width + 2, VALUE),
    ]
    return replace(table, columns=columns, rows=table.rows[row], is_reshaped=True)


def _end_to_end(columns: Sequence[SourceColumn]) -> Array:
    if all(column.is_typed and column.kind is not Kind.DATE for column in columns):
        return pa.concat_arrays([column.data.cast(pa.float64(), safe=False) for column in columns])
    return pa.concat_arrays([column.cells for column in columns])
