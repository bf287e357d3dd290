"""Long panels: find the columns that tell one series from another, and each series' rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tsterm.errors import DataError
from tsterm.sources.files import words
from tsterm.sources.files.cells import Ints, listed, one_line, quoted
from tsterm.sources.files.dates.timeline import Timeline
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.reshape import ROW
from tsterm.sources.files.layout.table import Column, Table, choices

_JOIN = "/"


@dataclass(frozen=True)
class Section:
    """The series of a table by id, in order of appearance. Without keys there are none."""

    keys: Sequence[Column]
    rows: dict[str, Ints]

    def pick(self, wanted: str | None, table: Table) -> str:
        """Return the id that is `wanted`, or the only series with those labels in any column."""
        ids = list(self.rows)
        if wanted is None:
            keys = listed([key.name for key in self.keys])
            raise DataError(
                f"The file holds {len(ids):,} series, by {keys}.",
                f"Pick one with --series: {listed(ids)}. Or add them up with --aggregate sum.",
            )
        if wanted in self.rows:
            return wanted
        found = [name for name in ids if name.casefold() == wanted.strip().casefold()]
        found = found or labelled(wanted, table, self.rows)
        if len(found) == 1:
            return found[0]
        if found:
            raise DataError(
                f"{quoted(wanted)} fits {len(found):,} series.",
                f"Pick one with --series: {listed(found)}.",
            )
        raise DataError(f"There is no series {quoted(wanted)}.", choices(wanted, ids, "series"))


def labelled(wanted: str, table: Table, rows: dict[str, Ints]) -> list[str]:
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


def find_panel(table: Table, timeline: Timeline, reserved: Sequence[Column]) -> Section:
    """Split the table by the fewest label columns under which no series repeats a time."""
    spare = [c for c in table.columns if c not in timeline.columns and c not in reserved]
    labels = [column for column in spare if _is_label(column)]
    keys: list[Column] = []
    if (moments := _moments(timeline)) is not None:
        if timeline.dates:  # Whole numbers may be labels too, but never the last, which is data.
            numeric = [column for column in spare if column.kind is Kind.NUMBER]
            labels += [c for c in numeric[: None if reserved else -1] if _may_be_code(c, labels)]
        keys = _keys(moments, labels)
    named = words.SERIES_ID if timeline.columns else words.IDENTIFIER
    keys = (
        keys
        or [
            column
            for column in labels
            if (named.fullmatch(column.words) or words.SERIES_ID.fullmatch(column.words))
            and 1 < _codes(column).max() + 1 <= len(table) / 3
            and (timeline.columns or column.kind is Kind.TEXT or _in_runs(column))
            and (column.words != "series" or not timeline.columns)
        ][:1]
    )
    return Section(keys, _rows(keys) if keys else {})


def _is_label(column: Column) -> bool:
    if column.kind is Kind.TEXT:
        return True
    return column.kind is Kind.NUMBER and bool(words.IDENTIFIER.search(column.words))


def _may_be_code(column: Column, labels: Sequence[Column]) -> bool:
    calendar = any(part.fullmatch(column.words) for part in words.PARTS.values())
    return column.is_whole and column not in labels and not calendar


def _codes(column: Column) -> Ints:
    return np.asarray(column.data.dictionary_encode("encode").indices, dtype=np.int64)


def _in_runs(column: Column) -> bool:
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


def _keys(moments: Ints, labels: Sequence[Column]) -> list[Column]:
    """Add the label that parts the most repeats, for as long as one parts many or all."""
    count = len(moments)
    codes = {column: _codes(column) for column in labels}
    keys: list[Column] = []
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
        if gains[best] < min(1.05 * before, count) and not _is_id(best):
            break
        keys.append(best)
        groups, parted = _paired(groups, codes[best]), _paired(parted, codes[best])
    many = moments.max() + 1 <= 0.8 * count and parted.max() + 1 >= 0.99 * count
    return sorted(keys, key=lambda key: key.position) if many or any(map(_is_id, keys)) else []


def _is_id(column: Column) -> bool:
    return bool(words.IDENTIFIER.search(column.words) or words.SERIES_ID.fullmatch(column.words))


def _rows(keys: Sequence[Column]) -> dict[str, Ints]:
    groups = _codes(keys[0])
    for key in keys[1:]:
        groups = _paired(groups, _codes(key))
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    labels = zip(*(key.text(order[starts]).to_pylist() for key in keys), strict=True)
    rows: dict[str, Ints] = {}
    for cells, some in zip(labels, np.split(order, starts[1:]), strict=True):
        name = one_line(_JOIN.join(filter(None, cells))) or "(blank)"
        rows[f"{name} ({len(rows) + 1})" if name in rows else name] = some
    return rows
