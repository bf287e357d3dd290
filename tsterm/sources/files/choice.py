"""Which table to take, of a workbook's sheets or of several that stand one under another."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import pyarrow as pa

from tsterm.errors import DataError
from tsterm.sources.files.cells import CellGrid, quoted
from tsterm.sources.files.dates.spellings import respelled
from tsterm.sources.files.dates.timeline import time_column
from tsterm.sources.files.formats.detection import Sheets
from tsterm.sources.files.layout.body import STACK, find_table
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.reshape import lengthened
from tsterm.sources.files.layout.stacked import side_by_side, split_stack
from tsterm.sources.files.layout.table import SourceColumn, SourceTable, choices
from tsterm.spec.data import DataSpec

_FEWEST_DATES = 6
"""A table with fewer different dates is a cover or a summary."""
_DISTINCT = 0.9
"""The share of different cells in a column that names its rows."""


def choose_table(sheets: Sheets, source: DataSpec) -> SourceTable:
    """Return the sheet asked for, or else the likeliest, with its name in its origin."""
    names = [_named_sheet(list(sheets), source.sheet)] if source.sheet else list(sheets)
    sheet, table = _likeliest(
        {name: partial(_table, sheets[name], source) for name in names}, source
    )
    if len(names) > 1:
        note = (
            f"Took {quoted(sheet)}, one of {len(sheets)} sheets; "
            "--sheet or the open dialog picks another."
        )
        table = replace(table, notes=(note, *table.notes))
    return replace(table, origin=replace(table.origin, sheet=sheet or None))


def _named_sheet(names: list[str], wanted: str) -> str:
    if names == [""]:
        raise DataError("This file has no sheets.", "Leave out --sheet.")
    by_position = {str(place): name for place, name in enumerate(names, start=1)}
    by_name = {name.casefold(): name for name in names}
    if name := (by_position | by_name).get(wanted.strip().casefold()):
        return name
    raise DataError(f"There is no sheet {quoted(wanted)}.", choices(wanted, names, "sheets"))


def _table(read: Callable[[], CellGrid | SourceTable], source: DataSpec) -> SourceTable:
    content = read()
    if isinstance(content, SourceTable):
        return lengthened(respelled(content), source.column)
    grids = split_stack(content)
    return _long_table(grids[0], source) if len(grids) == 1 else _from_stack(grids, source)


def _long_table(grid: CellGrid, source: DataSpec) -> SourceTable:
    return lengthened(respelled(find_table(grid)), source.column)


def _from_stack(grids: list[CellGrid], source: DataSpec) -> SourceTable:
    """Join the tables that have the same times; of the others, take one."""
    tables, refusals = {}, []
    for number, grid in enumerate(grids, start=1):
        try:
            tables[f"{STACK} {number}"] = _long_table(grid, source)
        except DataError as error:
            refusals.append(error)
    if not tables:
        raise refusals[0]
    name = (source.series or "").casefold()
    if name in tables:  # The name is made a label of its rows, for --series to find.
        table = tables[name]
        label = SourceColumn(pa.repeat(name, len(table)), len(table.columns) + 1, STACK)
        return replace(table, columns=[*table.columns, label])
    name, table = _likeliest({name: partial(tables.__getitem__, name) for name in tables}, source)
    table, joined = side_by_side(table, [tables[other] for other in tables if other != name])
    notes = []
    if joined:
        notes.append(
            f"The file stacks {joined + 1} tables with the same times, which are read as one."
        )
    if joined + 1 < len(grids):
        other = next((other for other in tables if other != name), name)
        notes.append(
            f"Took {name}, one of {len(grids)} that the file stacks; "
            f"--column or --series {quoted(other)} picks another."
        )
    return replace(table, notes=(*notes, *table.notes))


def _likeliest(
    readers: Mapping[str, Callable[[], SourceTable]], source: DataSpec
) -> tuple[str, SourceTable]:
    """Return the first table with a run of dates, or else the longest. Few need be read."""
    tables: dict[str, SourceTable] = {}
    refusals, longest_list = [], 0
    for name, read in readers.items():
        try:
            table = tables[name] = read()
        except DataError as error:
            refusals.append(error)
            continue
        if len(readers) > 1 and _has_column(table, source) and _is_dated(table):
            if _lists_series(table):
                longest_list = max(longest_list, len(table))
            elif len(table) * len(table.columns) > longest_list:
                return name, table
    if not tables:
        raise refusals[0] if refusals else DataError("The file is empty.", "Export it again.")
    return max(tables.items(), key=lambda item: (_has_column(item[1], source), len(item[1])))


def _has_column(table: SourceTable, source: DataSpec) -> bool:
    return not source.column or bool(table.matching(source.column))


def _is_dated(table: SourceTable) -> bool:
    lead = time_column(list(table.columns))
    return lead is not None and len(set(lead.sample)) >= _FEWEST_DATES


def _lists_series(table: SourceTable) -> bool:
    """Tell a table of contents: each row has a name of its own, and a first and a last date."""
    labels = (column.sample for column in table.columns if column.kind is Kind.TEXT)
    is_named = any(len(set(cells)) >= _DISTINCT * len(cells) for cells in labels)
    return is_named and len(table.dated) > 1
