"""The data rows of a grid, in named columns."""

import difflib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tsterm.data.series import Floats, Ints
from tsterm.errors import DataError
from tsterm.sources.files.cells import Array, Texts, abbreviates, listed, quoted, spread
from tsterm.sources.files.dates.column import is_date
from tsterm.sources.files.layout.cell_kinds import Kind, kind_of
from tsterm.sources.files.values.numbers import plain_numbers
from tsterm.sources.files.words import plain

_SAMPLE = 40
"""Cells that stand for a column: enough to outvote a few odd ones, and quick to classify."""
_MOST_LISTED = 12
"""Names that a message can list and still be read."""
_SHORTEST_COUNT = 5
"""Steps of one between restarts. Small counts can rise by one a few times running."""
_EVERY_ROW = slice(None)
_SOME_DATES = 0.1
"""From this share of written dates, the bare years beside them are dates too."""


@dataclass(frozen=True, eq=False)
class SourceColumn:
    """One column's data cells, and what a sample of them shows."""

    data: Array
    """Text as it was written, or the numbers or times of a source that has types."""
    position: int
    """From 1."""
    title: str = ""
    """The name in the header, if it has one."""
    aliases: tuple[str, ...] = ()
    """What the other header rows say about it, such as a ticker or a unit."""

    @property
    def name(self) -> str:
        return self.title or f"column {self.position}"

    @property
    def words(self) -> str:
        return plain(self.title)

    @property
    def is_typed(self) -> bool:
        return not pa.types.is_string(self.data.type)

    @cached_property
    def cells(self) -> Texts:
        """Every cell as text. For a typed column, `text` and `plain` are far cheaper."""
        return self.text(_EVERY_ROW)

    def text(self, rows: Ints | slice) -> Texts:
        """Return some cells as text."""
        data = self._part(rows)
        if pa.types.is_timestamp(data.type):
            data = pc.replace_substring_regex(data.cast(pa.string()), r"( 00:00:00)?\.0+$", "")
        return pc.fill_null(data.cast(pa.string()), "") if self.is_typed else data

    def plain(self, rows: Ints | slice = _EVERY_ROW) -> Floats:
        """Read years, serial numbers and counters, which have no thousands marks."""
        data = self._part(rows)
        if pa.types.is_integer(data.type) or pa.types.is_floating(data.type):
            return np.array(data.to_numpy(zero_copy_only=False), dtype=np.float64)
        return plain_numbers(pc.replace_substring(self.text(rows), ",", "."))

    def _part(self, rows: Ints | slice) -> Array:
        return self.data[rows] if isinstance(rows, slice) else self.data.take(rows)

    @cached_property
    def sample(self) -> list[str]:
        """The first cells, and others from all through the column."""
        count = len(self.data)
        rows = np.union1d(np.arange(min(count, _SAMPLE // 2)), spread(count, _SAMPLE))
        return list(self.text(rows).to_pylist())

    @cached_property
    def kind(self) -> Kind:
        if self.is_typed:
            if self.data.null_count == len(self.data):
                return Kind.BLANK
            return Kind.DATE if pa.types.is_timestamp(self.data.type) else Kind.NUMBER
        kind = usual_kind(self.sample)
        if kind is Kind.BLANK:  # A sparse column's values may all lie between the sampled rows.
            return usual_kind(pc.unique(self.cells)[:_SAMPLE].to_pylist())
        return kind

    @cached_property
    def numbers(self) -> Floats:
        """The sampled cells that are plain numbers, with either decimal mark."""
        values = self.plain(spread(len(self.data), _SAMPLE))
        return values[np.isfinite(values)]

    @cached_property
    def first_steps(self) -> Floats:
        """How the first numbers change from row to row."""
        with np.errstate(invalid="ignore"):
            return np.diff(self.plain(slice(_SAMPLE)))

    @cached_property
    def is_whole(self) -> bool:
        """The sampled numbers are all integers."""
        return bool(len(self.numbers)) and not (self.numbers % 1).any()

    @cached_property
    def is_counter(self) -> bool:
        """It goes up or down by one from row to row."""
        steps = self.first_steps
        return self.is_whole and len(steps) > 0 and abs(steps[0]) == 1 and np.ptp(steps) == 0

    @cached_property
    def counts_rows(self) -> bool:
        """It is a counter, though it may start again as each block of rows begins."""
        steps = self.first_steps
        restarts = int(np.count_nonzero(steps < 0))
        counted = int(np.count_nonzero(steps == 1))
        restarting = counted + restarts == len(steps) and counted >= _SHORTEST_COUNT * max(
            restarts, 1
        )
        return self.is_counter or (self.is_whole and restarting)


@dataclass(frozen=True)
class Origin:
    """What a source knows of its table beyond the cells."""

    title: str = ""
    """The file's name, for a series whose column does not say what it is of."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What to call the series of a column, where the source has a better name for it."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Values for the fields of DataSpec that the user has left open, such as `column`."""
    sheet: str | None = None
    """Which table this is, of a file that can hold several."""
    exchange: str | None = None
    """The exchange-calendars code of the market whose holidays the future skips."""
    is_ticker: bool = False


@dataclass(frozen=True, eq=False)
class SourceTable:
    """Columns of equal length, without titles, headers or footers."""

    columns: Sequence[SourceColumn]
    rows: Ints
    """Each row's number in the file, from 1."""
    separator: str = ""
    notes: tuple[str, ...] = ()
    origin: Origin = field(default_factory=Origin)
    is_reshaped: bool = False
    """Its columns of times were made from the header of a wide table."""
    preamble: tuple[str, ...] = ()
    """The cells above the header, which may hold the date of a table of clock times."""
    unread: int = 0
    """How many numbers the file holds outside the table."""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def dated(self) -> list[SourceColumn]:
        """The columns that hold written dates."""
        return [column for column in self.columns if column.kind is Kind.DATE]

    def matching(self, wanted: str) -> list[SourceColumn]:
        """Return the columns that a name fits best, or else the one at that position from 1."""
        words = plain(wanted) or wanted
        for fits in (
            lambda column: column.name == wanted.strip(),
            lambda column: plain(column.name) == words and not column.title.isdigit(),
            lambda column: str(column.position) == wanted.strip(),
            lambda column: words in map(plain, column.aliases),
            lambda column: abbreviates(wanted, column.name),
        ):
            if found := list(filter(fits, self.columns)):
                return found
        return []

    def named(self, wanted: str) -> list[SourceColumn]:
        """Return `matching`, or refuse with the names that there are."""
        if found := self.matching(wanted):
            return found
        raise DataError(
            f"There is no column {quoted(wanted)}.",
            choices(wanted, [column.name for column in self.columns], "columns"),
        )


def choices(wanted: str, names: Sequence[str], things: str) -> str:
    """Suggest the names nearest to a wrong one, or else list them."""
    if len(names) == 1:
        return f"The only one is {listed(names)}."
    near = difflib.get_close_matches(wanted, names) if len(names) > _MOST_LISTED else []
    return (
        f"Did you mean {listed(near, word='or')}?"
        if near
        else f"The {things} are {listed(names, _MOST_LISTED)}."
    )


def usual_kind(cells: Sequence[str]) -> Kind:
    """Return the kind of most cells that hold something. Bare years among dates count as dates."""
    kinds = list(map(kind_of, cells))
    if kinds.count(Kind.DATE) > _SOME_DATES * len(kinds):
        kinds = [Kind.DATE if is_date(c) else kind for c, kind in zip(cells, kinds, strict=True)]
    counts = Counter(kinds)
    best = max((Kind.DATE, Kind.NUMBER, Kind.CLOCK, Kind.TEXT), key=counts.__getitem__)
    return best if counts[best] else Kind.BLANK
