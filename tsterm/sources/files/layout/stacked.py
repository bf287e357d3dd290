"""Tables that stand one under another, each under names of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tsterm.data.series import Flags
from tsterm.sources.files.cells import CellGrid, Texts
from tsterm.sources.files.layout.cell_kinds import Kind, kind_of
from tsterm.sources.files.layout.headers import Row
from tsterm.sources.files.layout.table import SourceTable
from tsterm.sources.files.words import TIME, plain

_FEWEST_ROWS = 3
"""Fewer rows of numbers under a header are export details or totals, and not a table."""
_MOST_BREAKS = 1000
"""Rows of words that come more often than this are part of one table."""
_NUMBER_STARTS = np.frombuffer(b"0123456789-+.$(", np.uint8)


def split_stack(grid: CellGrid) -> list[CellGrid]:
    """Cut a grid where a new header begins. Under the same header again, a table goes on."""
    if grid.headed or len(grid.columns) < 2:
        return [grid]
    cuts = [0]
    before: Row | None = None
    for start, header, is_set_off in _headers(grid):
        if before is not None and header != before:
            if not (is_set_off or header[0] == before[0] or TIME.fullmatch(plain(header[0]))):
                continue
            cuts.append(start)
        before = header
    return [grid.between(start, stop) for start, stop in pairwise([*cuts, len(grid)])]


def _headers(grid: CellGrid) -> Iterator[tuple[int, Row, bool]]:
    """Yield where each run of rows without numbers starts, its header, and if a title precedes."""
    wordy = _without_numbers(grid)
    edges = np.flatnonzero(np.diff(wordy, prepend=False, append=False))
    starts, stops = edges[::2], edges[1::2]
    if not 1 < len(starts) <= _MOST_BREAKS:
        return
    for start, stop, end in zip(starts, stops, [*starts[1:], len(grid)], strict=True):
        if end - stop < _FEWEST_ROWS:
            continue
        *rows, first = grid.rows(range(max(start, stop - _FEWEST_ROWS), stop + 1))
        numbers = [place for place, cell in enumerate(first) if kind_of(cell) is Kind.NUMBER]
        for place, row in enumerate(rows):
            if _names(row, numbers):
                yield int(start), row, place > 0
                break


def _names(row: Row, numbers: Sequence[int]) -> bool:
    names = {row[place] for place in numbers if kind_of(row[place]) is Kind.TEXT}
    is_title = sum(map(bool, row)) < 2 or row[0].startswith("#")
    return len(names) > len(numbers) / 2 and not is_title


def _without_numbers(grid: CellGrid) -> Flags:
    wordy = np.ones(len(grid), dtype=bool)
    for column in grid.columns:
        rows = np.flatnonzero(wordy)
        if not len(rows):
            break
        wordy[rows] = ~_starts_as_number(column if wordy.all() else column.take(rows))
    return wordy


def _starts_as_number(column: Texts) -> Flags:
    """Look only at each cell's first byte, which is quick for millions of rows."""
    _, offsets, text = column.buffers()
    edges = np.frombuffer(offsets, np.int32, len(column) + 1, 4 * column.offset)
    firsts = np.frombuffer(text or b" ", np.uint8).take(edges[:-1], mode="clip")
    return np.isin(firsts, _NUMBER_STARTS, kind="table") & (edges[1:] > edges[:-1])


def side_by_side(table: SourceTable, others: Sequence[SourceTable]) -> tuple[SourceTable, int]:
    """Add the columns of the other tables that have the same times, and count those tables."""
    columns, count = list(table.columns), 0
    for other in others:
        lead, *rest = other.columns
        is_new = {column.name for column in rest}.isdisjoint(column.name for column in columns)
        if is_new and lead.title == columns[0].title and lead.data.equals(columns[0].data):
            places = enumerate(rest, len(columns) + 1)
            columns += [replace(column, position=place) for place, column in places]
            count += 1
    return replace(table, columns=columns), count
