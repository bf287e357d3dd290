"""Cells as text, held a column at a time in Arrow arrays, and the ways to quote them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tsterm.sources.files.formats.limits import check_shape
from tsterm.wording import printable

Texts: TypeAlias = Any
"""A pyarrow.StringArray without nulls. (pyarrow has no type stubs.)"""
Array: TypeAlias = Any
"""Texts, or a pyarrow.Array of numbers or time stamps with nulls for gaps."""
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Grid:
    """Every cell of a file or sheet, titles and footers included. Columns are equally long."""

    columns: Sequence[Texts]
    separator: str = ""
    """What parted the cells in a text file."""
    headed: bool = False
    """The format itself says that the first row holds the names."""
    widths: NDArray[np.int32] | None = None
    """How many cells each line of a text file had before the short ones were padded."""
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def rows(self, positions: Iterable[int]) -> list[tuple[str, ...]]:
        """Return the cells of a few rows."""
        wanted = pa.array(positions, pa.int64())
        return list(zip(*(column.take(wanted).to_pylist() for column in self.columns), strict=True))


def texts(cells: Iterable[str]) -> Texts:
    """Pack cells into a column."""
    return pa.array(cells, pa.string())


def trimmed(column: Texts) -> Texts:
    """Strip blanks from each cell. Most columns have none, which the cells' outer bytes show."""
    _, offsets, text = column.buffers()
    # As signed bytes, all beyond ASCII are negative, so they too count as a possible blank.
    letters = np.frombuffer(text or b"", np.int8)
    if letters.min(initial=127) > ord(" "):
        return column
    edges = np.frombuffer(offsets, np.int32, len(column) + 1, 4 * column.offset)
    outer = min(letters.take(at, mode="clip").min() for at in (edges, edges - 1))
    return column if outer > ord(" ") else pc.utf8_trim_whitespace(column)


def columns_of(rows: Sequence[Sequence[str]]) -> list[Texts]:
    """Turn rows of any lengths into columns, padding the short ones."""
    check_shape(len(rows), max(map(len, rows), default=0))
    return [trimmed(texts(cells)) for cells in zip_longest(*rows, fillvalue="")]


def spread(length: int, count: int) -> Ints:
    """Return up to `count` positions, evenly spaced from the first to the last."""
    return np.linspace(0, length - 1, min(length, count)).astype(np.int64)


def flags(booleans: Any) -> Mask:
    """Turn an Arrow array of booleans into a NumPy mask."""
    return np.array(booleans, dtype=bool)


def distinct(column: Texts) -> tuple[list[str], Ints]:
    """Return the different cells in order of appearance, and which of them each row holds."""
    coded = column.dictionary_encode()
    return coded.dictionary.to_pylist(), coded.indices.to_numpy().astype(np.int64)


def one_line(text: str) -> str:
    """Put text on one line and blank out the codes that a terminal would obey."""
    return " ".join(printable(text).split())


def quoted(text: str) -> str:
    """Quote a cell or a name for a message, cut short if it is long."""
    shown = one_line(text[:200])
    return f"'{shown}'" if len(shown) <= 60 else f"'{shown[:57]}...'"


def listed(names: Sequence[str], most: int = 8) -> str:
    """Quote the first few names and count the rest."""
    shown = ", ".join(map(quoted, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
