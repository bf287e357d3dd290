"""Which column holds the series, its numbers, and an account of the cells that had none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from tsterm.data.series import Floats, Ints
from tsterm.errors import DataError
from tsterm.sources.files import words
from tsterm.sources.files.cells import listed, quoted, texts
from tsterm.sources.files.dates.timeline import is_serial
from tsterm.sources.files.layout.cell_kinds import Kind, kind_of
from tsterm.sources.files.layout.table import SourceColumn, SourceTable
from tsterm.sources.files.values.numbers import blank_codes, decimal_mark, read_numbers
from tsterm.wording import counted

_MARKS = {"point": ".", "comma": ","}
_ALSO_MEASURES = ("min", "mm", "t", "q", "data")
"""Names of times that are as often a minimum, rainfall, temperature, flow or anything."""
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_FEW_LEVELS, _ENOUGH_FOR_LEVELS = 4, 20
"""So few different whole numbers in so many rows are a flag or a code."""
_MOSTLY_BOUNDED = 0.9
"""The share of bars within their high and low. Real prices have a few that are not."""
_FEWEST_BAR_NAMES = 3
"""A high and a low alone are as likely to be the weather."""
_NEIGHBOURS = 50
"""Columns that are looked at for clues to another, as a table may have thousands."""


def is_measure(column: SourceColumn) -> bool:
    """Tell a column of measurements from row numbers, ids, times and coordinates."""
    name = column.words
    if column.kind is not Kind.NUMBER:
        return False
    if is_named_as_value(column):
        return True
    if words.IDENTIFIER.search(name) or words.BOOKKEEPING.search(name) or is_serial(column):
        return False
    if not column.is_whole:
        return True
    calendar = words.TIME.fullmatch(name) or any(p.fullmatch(name) for p in words.PARTS.values())
    numbering = column.title and words.ROW_NUMBER.fullmatch(name)
    return not (column.counts_rows or numbering or (calendar and name not in _ALSO_MEASURES))


def is_named_as_value(column: SourceColumn) -> bool:
    return _rank(column.words) < len(words.CLOSES + words.VALUES)


def is_percent(column: SourceColumn) -> bool:
    """Tell whether a column's name or its cells say that it is in percent."""
    if any(words.PERCENT.search(name) for name in (column.title, *column.aliases)):
        return True
    return not column.is_typed and any(cell.endswith("%") for cell in column.sample)


def likeliest(columns: Sequence[SourceColumn]) -> SourceColumn:
    """Return the column that a person would pick: a close, a `value`, or the first that varies."""
    measures = [column for column in columns if is_measure(column)]
    if not measures:
        return columns[-1]
    initials = {column.words: column for column in measures}
    if initials.keys() >= set("ohlc"):
        return initials["c"]
    # A telling name counts most, then values that vary, then having a name at all.
    best = min(measures, key=lambda c: (_rank(c.words), _is_flat(c), not c.title))
    return best if _rank(best.words) < len(words.CLOSES) else _unnamed_close(measures) or best


def _is_flat(column: SourceColumn) -> bool:
    """Tell a constant, a flag or a code of a few levels."""
    may_be_code = column.is_whole and len(column.sample) >= _ENOUGH_FOR_LEVELS
    return len(set(column.sample)) <= (_FEW_LEVELS if may_be_code else 1)


def _rank(name: str) -> int:
    patterns = words.CLOSES + words.VALUES
    return next((n for n, pattern in enumerate(patterns) if pattern.fullmatch(name)), len(patterns))


def _unnamed_close(columns: Sequence[SourceColumn]) -> SourceColumn | None:
    """Recognise a bar with no names, or in another script: its high and low bound the others."""
    bars = [c for c in columns[:4] if not (c.title and c.title.isascii())]
    if len(bars) < 4 or len({len(column.numbers) for column in bars}) > 1:
        return None
    prices = np.array([column.numbers for column in bars])
    bounded = (prices[1] == prices.max(axis=0)) & (prices[[0, 2]] == prices.min(axis=0)).any(axis=0)
    return bars[3] if len(bounded) and bounded.mean() > _MOSTLY_BOUNDED else None


def is_price(column: SourceColumn, table: SourceTable) -> bool:
    """Tell whether a column is a traded price."""
    if _rank(column.words) < len(words.CLOSES) - 1:
        return True
    if not column.title:
        return column is _unnamed_close(list(filter(is_measure, table.columns[:_NEIGHBOURS])))
    if not (
        column.words in ("price", "open", "high", "low") or words.CLOSES[-1].match(column.words)
    ):
        return False
    bars = {
        found[0]
        for other in table.columns[:_NEIGHBOURS]
        if (found := words.BAR.search(other.words))
    }
    return len(bars) >= _FEWEST_BAR_NAMES


@dataclass(frozen=True)
class Measure:
    """A column read as numbers, NaN where it has none."""

    column: SourceColumn
    values: Floats

    def account(self, absent: Ints, table: SourceTable) -> Iterator[str]:
        """Say why these rows have no number."""
        name, cells = quoted(self.column.name), self.column.cells.take(absent).to_pylist()
        counts = Counter(cells)
        usual = [cell for cell in counts if words.is_missing(cell) or _is_code(cell)]
        strange = [cell for cell in counts if cell not in usual]
        if usual:
            signs = ", ".join(quoted(cell) if cell else "empty" for cell in usual[:5])
            count = sum(counts[cell] for cell in usual)
            yield f"Treated {counted(count, 'cell')} of {name} as missing ({signs})."
        if strange:
            count = sum(counts[cell] for cell in strange)
            them = "it" if count == 1 else "them"
            row = table.rows[absent[cells.index(strange[0])]]
            yield (
                f"Found no number in {counted(count, 'cell')} of {name} ({listed(strange, 3)}), "
                f"starting with row {row:,}, and treated {them} as missing."
            )


def _is_code(cell: str) -> bool:
    return bool(re.fullmatch(r"(-\d|999)[\d.,]*", cell)) and kind_of(cell) is Kind.NUMBER


def read_measure(column: SourceColumn, table: SourceTable, decimal: str | None) -> Measure:
    """Read a column's numbers, or its true and false as 1 and 0."""
    if column.kind is Kind.TEXT and {cell.lower() for cell in column.sample} <= {"", *_TRUTHS}:
        places = pc.index_in(pc.utf8_lower(column.cells), texts(_TRUTHS)).fill_null(len(_TRUTHS))
        return Measure(column, np.array([*_TRUTHS.values(), np.nan])[places.to_numpy()])
    if column.kind is not Kind.NUMBER:
        example = next((cell for cell in column.sample if not words.is_missing(cell)), None)
        numeric = [other.name for other in table.columns if other.kind is Kind.NUMBER]
        raise DataError(
            f"{quoted(column.name)} has no values."
            if example is None
            else f"{quoted(column.name)} does not hold numbers: it starts with {quoted(example)}.",
            f"There are numbers in {listed(numeric)}."
            if numeric
            else "No other column has numbers.",
        )
    if column.is_typed:  # It has nulls for its gaps, so every number in it is meant.
        return Measure(column, column.plain())
    neighbours = (
        cell
        for other in table.columns[:_NEIGHBOURS]
        if other.kind is Kind.NUMBER
        for cell in other.sample
    )
    mark = _MARKS.get(decimal or "") or decimal_mark(
        column.cells, column.name, neighbours, table.separator
    )
    values = read_numbers(column.cells, column.name, mark)
    blank_codes(values)
    return Measure(column, values)
