"""Cells as text, held a column at a time in Arrow arrays, and the ways to quote them."""

import glob
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import groupby, zip_longest
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tsterm.data.series import Flags, Ints
from tsterm.sources.files.formats.limits import check_shape
from tsterm.wording import printable, spoken_list

Texts: TypeAlias = Any
"""A pyarrow.StringArray without nulls. (pyarrow has no type stubs.)"""
Array: TypeAlias = Any
"""Texts, or a pyarrow.Array of numbers or time stamps with nulls for gaps."""

ELLIPSIS = "..."
_MOST_COMMENTS = 0.8
"""The share of a file's later lines that can be comments; more would leave no data."""
_LONGEST = 60
"""Characters of a cell or a name that a message quotes."""
_SHORT_RUN = 12
"""Shared characters that are quicker to read than to guess."""


@dataclass(frozen=True)
class CellGrid:
    """Every cell of a file or sheet, titles and footers included. Columns are equally long."""

    columns: Sequence[Texts]
    separator: str = ""
    """What parted the cells in a text file."""
    headed: bool = False
    """The format itself says that the first row holds the names."""
    widths: NDArray[np.int32] | None = None
    """How many cells each line of a text file had before the short ones were padded."""
    notes: tuple[str, ...] = ()
    offset: int = 0
    """The rows of the file above this part of it."""
    unread: int = 0
    """How many numbers the file holds that are in none of these cells."""

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @cached_property
    def has_comments(self) -> bool:
        return hash_opens_comments(self.columns[0].take(spread(len(self), 60)).to_pylist())

    def between(self, start: int, stop: int) -> "CellGrid":
        """Return the rows from `start` up to `stop`."""
        return replace(
            self,
            columns=[column[start:stop] for column in self.columns],
            widths=None if self.widths is None else self.widths[start:stop],
            offset=self.offset + start,
        )

    def rows(self, positions: Iterable[int]) -> list[tuple[str, ...]]:
        """Return the cells of a few rows."""
        wanted = pa.array(positions, pa.int64())
        return list(zip(*(column.take(wanted).to_pylist() for column in self.columns), strict=True))


def hash_opens_comments(lines: Sequence[str]) -> bool:
    """Tell whether `#` marks comments, and not the ids of the rows themselves, as in `#1001`."""
    later = [line for line in lines[len(lines) // 2 :] if line.strip()]
    marked = sum(bool(re.match(r"#\w", line)) for line in later)
    return marked <= _MOST_COMMENTS * len(later) or marked < 2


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


def flags(booleans: Any) -> Flags:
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
    """Quote a cell or a name for a message. A long one keeps its start and its end."""
    shown = one_line(text if len(text) <= 8 * _LONGEST else text[: 4 * _LONGEST] + text[-_LONGEST:])
    if len(shown) > _LONGEST:
        shown = (
            f"{shown[: 2 * _LONGEST // 3].rstrip()} {ELLIPSIS} {shown[-_LONGEST // 3 :].lstrip()}"
        )
    return f"'{shown}'"


def listed(names: Sequence[str], most: int = 8, word: str = "and") -> str:
    """Quote the first few names and count the rest. Long ones keep what tells them apart."""
    shown = list(map(quoted, names[:most]))
    if any(len(name) > _LONGEST for name in names[:most]) and len(names) > 1:
        shown = [f"'{name}'" for name in _telling_parts(names[:most], names[: 10 * most])]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return spoken_list(shown, word)


def _telling_parts(names: Sequence[str], among: Sequence[str]) -> list[str]:
    """Put an ellipsis for each long run of words that all the names share."""
    uses = Counter(word for name in among for word in set(_words(name)))
    shortened = []
    for name in names:
        runs = groupby(_words(name), key=lambda word: uses[word] == len(among))
        parts = ((is_shared, "".join(run)) for is_shared, run in runs)
        text = "".join(
            ELLIPSIS if is_shared and len(run) > _SHORT_RUN else run for is_shared, run in parts
        )
        shortened.append(text if len(text) <= 3 * _LONGEST else quoted(text)[1:-1])
    return shortened


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|.", one_line(name[:2000]))


def abbreviates(short: str, name: str) -> bool:
    """Tell whether `short` is the name as a message lists it, with ellipses."""
    if ELLIPSIS not in short:
        return False
    return fnmatchcase(name, "*".join(glob.escape(part.strip()) for part in short.split(ELLIPSIS)))
