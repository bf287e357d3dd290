"""Long panels: find the columns that tell one series from another, and each series' rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
import pandas as pd

from tsterm.data.dataset import Key, name_of
from tsterm.data.series import Ints
from tsterm.errors import DataError
from tsterm.sources.files import words
from tsterm.sources.files.cells import abbreviates, listed, one_line, quoted
from tsterm.sources.files.dates.timeline import Timeline
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.reshape import ROW
from tsterm.sources.files.layout.table import SourceColumn, SourceTable, choices
from tsterm.spec.data import DataSpec

_JOIN = "/"
EVERYTHING = "all"
"""What `--by` takes for the grand total alone."""
_SUBTOTAL = re.compile(
    r"(grand |sub ?)?(totals?|totale|sum|summe|gesamt|insgesamt|all)"
    r"( (all )?(regions|stores|items|products|categories|countries|industries|sales))?"
)
_FEWEST_ROWS = 3
"""With fewer rows to a label than this, an id column numbers the rows and not their series."""
_LEAST_GAIN = 1.05
"""A column that tells under 5% more rows apart is a remark on some of them, not a key."""
_LEAST_FULL = 0.02
"""The share of its series' times at which even a panel of slow sellers has a row."""
_MANY_REPEATS = 0.8
_NEARLY_ALL = 0.99
"""Keys make a panel if a fifth of the rows repeat a time without them, and under 1% with them."""


@dataclass(frozen=True)
class Panel:
    """The series of a table by id, in order of appearance. Without keys there are none."""

    keys: Sequence[SourceColumn]
    rows: dict[str, Ints]

    @cached_property
    def firsts(self) -> Ints:
        return np.array([some[0] for some in self.rows.values()], dtype=np.int64)

    @cached_property
    def numbers(self) -> Ints:
        """The number of each row's series."""
        sizes = [len(some) for some in self.rows.values()]
        numbers = np.empty(sum(sizes), dtype=np.int64)
        numbers[np.concatenate(list(self.rows.values()))] = np.repeat(range(len(sizes)), sizes)
        return numbers

    def labels(self, columns: Sequence[SourceColumn]) -> list[Key]:
        """Return what each series has in these columns."""
        cells = [map(one_line, column.text(self.firsts).to_pylist()) for column in columns]
        return list(zip(*cells, strict=True)) if cells else [()] * len(self.rows)

    def describes(self, column: SourceColumn) -> bool:
        """Say whether a column holds one label for all the rows of each series."""
        if not _is_label(column) and column not in self.keys:
            return False
        codes = _codes(column)
        return bool((codes == codes[self.firsts][self.numbers]).all())

    def pick(self, wanted: str | None, table: SourceTable, can_add: bool = False) -> str:
        """Return the id that is `wanted`, or the only series with those labels in any column."""
        ids = list(self.rows)
        if wanted is None:
            keys = listed([key.name for key in self.keys])
            can_add &= not any(map(is_subtotal, self.labels(self.keys)))
            adding = " Or add them up with --aggregate sum." * can_add
            raise DataError(
                f"The file holds {len(ids):,} series, by {keys}.",
                f"Pick one with --series: {listed(ids, word='or')}.{adding} "
                "`tsterm batch` takes them all.",
            )
        if wanted in self.rows:
            return wanted
        found = [name for name in ids if name.casefold() == wanted.strip().casefold()]
        found = found or [name for name in ids if abbreviates(wanted, name)]
        found = found or labelled(wanted, table, self.rows)
        if len(found) == 1:
            return found[0]
        if found:
            raise DataError(
                f"{quoted(wanted)} fits {len(found):,} series.",
                f"Pick one with --series: {listed(found, word='or')}.",
            )
        raise DataError(f"There is no series {quoted(wanted)}.", choices(wanted, ids, "series"))


def is_subtotal(key: Key) -> bool:
    """Tell a series that is a sum of others, by a label such as `Total` or `All regions`."""
    return any(_SUBTOTAL.fullmatch(words.plain(label)) for label in key)


def may_be_counts(column: SourceColumn) -> bool:
    """Judge by a sample, which in a slow seller's column may be all empty."""
    return not ((column.numbers % 1).any() or (column.numbers < 0).any())


def labelled(wanted: str, table: SourceTable, rows: dict[str, Ints]) -> list[str]:
    """Return the series whose first row has the label, or all of several parted by `/` or `,`."""
    firsts = np.array([some[0] for some in rows.values()])
    columns = [column for column in table.columns if _is_label(column)]
    cells = [[cell.casefold() for cell in c.text(firsts).to_pylist()] for c in columns]
    # Statistics offices pack several labels into one cell, as in `A,PC,DE`.
    known = [{*row, *",".join(row).split(",")} for row in zip(*cells, strict=True)]
    for parts in ([wanted], wanted.split(_JOIN), wanted.split(",")):
        labels = {part.strip().casefold() for part in parts}
        if found := [name for name, row in zip(rows, known, strict=False) if labels <= row]:
            return found
    return []


def find_panel(
    table: SourceTable, timeline: Timeline, reserved: Sequence[SourceColumn], source: DataSpec
) -> Panel:
    """Split the table by the columns that the user names, and by those that the rows suggest."""
    named = [table.named(name)[0] for name in source.key_columns]
    groups = group_columns(table, source)
    for column in (*named, *groups):
        if column in timeline.columns or column in reserved:
            role = "times" if column in timeline.columns else "values"
            raise DataError(
                f"{quoted(column.name)} holds the {role}, so it cannot tell series apart.",
                "Name a column of labels. --total adds up by period.",
            )
    keys = named or _found_keys(table, timeline, reserved)
    if not named and (groups or source.series) and not _part_all(keys, timeline):
        # Order lines have no keys of their own, so the labels that were asked for are the keys.
        keys = groups or _holding(source.series or "", table, timeline) or keys
    if not keys:
        keys = groups
    panel = Panel(keys, _rows(keys) if keys else {})
    if finer := [column for column in groups if column not in keys and not panel.describes(column)]:
        keys = [*finer, *keys]
        return Panel(keys, _rows(keys))
    return panel


def group_columns(table: SourceTable, source: DataSpec) -> list[SourceColumn]:
    wanted = (name for name in source.by if name != EVERYTHING or table.matching(name))
    return list(dict.fromkeys(table.named(name)[0] for name in wanted))


def _part_all(keys: Sequence[SourceColumn], timeline: Timeline) -> bool:
    """Say whether there are keys, and under them hardly a series repeats a time.

    In order lines, so many products have so few rows each that they seldom would by chance.
    """
    moments = _moments(timeline)
    if not keys or moments is None:
        return bool(keys)
    series = reduce(_paired, map(_codes, keys))
    is_full = len(moments) >= _LEAST_FULL * (series.max() + 1) * (moments.max() + 1)
    return bool(is_full and _paired(moments, series).max() + 1 >= _NEARLY_ALL * len(moments))


def _holding(wanted: str, table: SourceTable, timeline: Timeline) -> list[SourceColumn]:
    """Return the columns in which some rows, and not all, have the labels that are wanted."""
    if table.matching(wanted):
        return []
    columns = [c for c in table.columns if _is_label(c) and c not in timeline.columns]
    known = {c: {cell.casefold() for cell in c.cells.unique().to_pylist()} for c in columns}
    varied = [column for column in columns if len(known[column]) > 1]
    for labels in ([wanted], wanted.split(_JOIN)):
        found = [
            next((column for column in varied if label.strip().casefold() in known[column]), None)
            for label in labels
        ]
        if all(found):
            return list(dict.fromkeys(filter(None, found)))
    return []


def _found_keys(
    table: SourceTable, timeline: Timeline, reserved: Sequence[SourceColumn]
) -> list[SourceColumn]:
    """Return the fewest label columns under which no series repeats a time."""
    spare = [c for c in table.columns if c not in timeline.columns and c not in reserved]
    labels = [column for column in spare if _is_label(column)]
    keys: list[SourceColumn] = []
    if (moments := _moments(timeline)) is not None:
        if timeline.dates:  # Whole numbers may be labels too, but never the last, which is data.
            numeric = [column for column in spare if column.kind is Kind.NUMBER]
            labels += [c for c in numeric[: None if reserved else -1] if _may_be_code(c, labels)]
        keys = _keys(moments, labels)
    named = words.SERIES_ID if timeline.columns else words.IDENTIFIER
    return (
        keys
        or [
            column
            for column in labels
            if (named.fullmatch(column.words) or words.SERIES_ID.fullmatch(column.words))
            and 1 < _codes(column).max() + 1 <= len(table) / _FEWEST_ROWS
            and (timeline.columns or column.kind is Kind.TEXT or _in_runs(column))
            and (column.words != "series" or not timeline.columns)
        ][:1]
    )


def _is_label(column: SourceColumn) -> bool:
    if column.kind is Kind.TEXT:
        return True
    return column.kind is Kind.NUMBER and bool(words.IDENTIFIER.search(column.words))


def _may_be_code(column: SourceColumn, labels: Sequence[SourceColumn]) -> bool:
    calendar = any(part.fullmatch(column.words) for part in words.PARTS.values())
    return column.is_whole and column not in labels and not calendar


def _codes(column: SourceColumn) -> Ints:
    return np.asarray(column.data.dictionary_encode("encode").indices, dtype=np.int64)


def _in_runs(column: SourceColumn) -> bool:
    return bool((np.diff(_codes(column)) >= 0).all())


def _paired(left: Ints, right: Ints) -> Ints:
    """Number the different pairs from 0, in order of appearance."""
    return np.asarray(pd.factorize(left * (right.max() + 1) + right)[0], dtype=np.int64)


def _moments(timeline: Timeline) -> Ints | None:
    """Number the rows' times, or return None if none repeats."""
    dates = timeline.dates
    if dates is None:
        moments = _codes(timeline.columns[0]) if timeline.columns else None
    elif dates.times.is_unique:
        return None
    else:
        moments = np.asarray(pd.factorize(dates.times)[0], dtype=np.int64)
        undated = moments < 0
        moments[undated] = moments.max() + 1 + np.arange(undated.sum())
        moments = moments if dates.grains is None else _paired(moments, dates.grains)
    return None if moments is None or moments.max() + 1 == len(moments) else moments


def _keys(moments: Ints, labels: Sequence[SourceColumn]) -> list[SourceColumn]:
    """Add the label that parts the most repeats, for as long as one parts many or all."""
    count = len(moments)
    codes = {column: _codes(column) for column in labels}
    keys: list[SourceColumn] = []
    groups, parted = np.zeros(count, dtype=np.int64), moments
    while parted.max() + 1 < count:
        before = parted.max() + 1
        gains = {
            column: _paired(parted, codes[column]).max() + 1
            for column in labels
            if column not in keys and _paired(groups, codes[column]).max() + 1 <= count / 2
        }
        # Names come before numbers, and a mere row number last.
        best = max(
            gains,
            key=lambda c: (gains[c] > before and c.title != ROW, gains[c], c.kind is Kind.TEXT),
            default=None,
        )
        if best is None or gains[best] == before:
            break
        if gains[best] < min(_LEAST_GAIN * before, count) and not _is_id(best):
            break
        keys.append(best)
        groups, parted = _paired(groups, codes[best]), _paired(parted, codes[best])
    many = moments.max() + 1 <= _MANY_REPEATS * count and parted.max() + 1 >= _NEARLY_ALL * count
    return sorted(keys, key=lambda key: key.position) if many or any(map(_is_id, keys)) else []


def _is_id(column: SourceColumn) -> bool:
    return bool(words.IDENTIFIER.search(column.words) or words.SERIES_ID.fullmatch(column.words))


def _rows(keys: Sequence[SourceColumn]) -> dict[str, Ints]:
    groups = _codes(keys[0])
    for key in keys[1:]:
        groups = _paired(groups, _codes(key))
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    labels = zip(*(key.text(order[starts]).to_pylist() for key in keys), strict=True)
    rows: dict[str, Ints] = {}
    for cells, some in zip(labels, np.split(order, starts[1:]), strict=True):
        name = name_of(tuple(map(one_line, cells)))
        rows[f"{name} ({len(rows) + 1})" if name in rows else name] = some
    return rows
