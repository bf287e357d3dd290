"""A table fitted to a width. Numbers are never cut, and only the rows on screen are written."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment

from tsterm.data.series import Floats
from tsterm.render.appearance import Appearance, Row
from tsterm.render.figures import column_writer, is_missing
from tsterm.render.prose import shorten, wrap
from tsterm.views.shapes import Table

Cells = tuple[object, ...]
SAMPLE = 60
"""About so many rows decide the widths and decimals of a long table."""
LEAST_TEXT = 12
SPARKLINE = 18
_NUMERIC = re.compile(r"[<>±]? ?[-+−]?([\d.,]{1,30}(e[-+]?\d+)?|∞)%?|–")


@dataclass(frozen=True)
class Field:
    """A column as it is drawn."""

    index: int
    heading: str
    write: Callable[[object], str]
    width: int
    least: int
    """How far it may be squeezed."""
    numeric: bool
    optional: bool


class TableBlock:
    """A table's rows as lines.

    `near` holds the rows that may be in sight. None means that the table is printed whole, and
    then no column that is needed is left out for width.
    """

    def __init__(
        self, table: Table, width: int, appearance: Appearance, near: range | None, wraps: bool
    ) -> None:
        self.table, self.appearance, self._width = table, appearance, width
        self._fields, self._gap, self._cut = _fit(table, width, appearance, near)
        self.headed = any(field.heading for field in self._fields)
        self._wrapped: list[Row] | None = None
        if wraps and (near is None or len(table.rows) <= SAMPLE):
            self._wrapped = [line for at in range(len(table.rows)) for line in self._row(at, True)]

    def __len__(self) -> int:
        return self.headed + len(self._wrapped or self.table.rows)

    def lines(self, start: int, stop: int, selected: int | None) -> list[Row]:
        """Return these lines. The heading stays on top while rows scroll under it."""
        lines = []
        for line in range(start, stop):
            at = line - self.headed
            if self.headed and line == start and (at < 0 or stop - start > 1):
                lines.append(self._heading())
            elif self._wrapped:
                lines.append(self._wrapped[at])
            else:
                lines += self._row(at, False, at == selected)
        return lines

    def _heading(self) -> Row:
        headings = [shorten(field.heading, field.width, self.appearance) for field in self._fields]
        text = self._joined(headings) + (" ▸" if self._cut else "")
        return [self.appearance.write(text, "muted", bold=True)]

    def _row(self, at: int, wraps: bool, selected: bool = False) -> list[Row]:
        appearance, row, cells = self.appearance, self.table.rows[at], []
        for field in self._fields:
            if isinstance(value := row[field.index], np.ndarray):
                cells.append([sparkline(value, field.width, appearance)])
            elif wraps and not field.numeric:
                cells.append(list(wrap(field.write(value), field.width)))
            else:
                text = field.write(value)
                cells.append([text if field.numeric else shorten(text, field.width, appearance)])
        tone = self.table.tones[at] if self.table.tones else "plain"
        style = appearance.selected(tone) if selected else appearance.style(tone)
        texts = (self._joined(line) for line in zip_longest(*cells, fillvalue=""))
        return [[Segment(text + " " * (self._width - cell_len(text)), style)] for text in texts]

    def _joined(self, texts: Sequence[str]) -> str:
        cells = []
        for field, text in zip(self._fields, texts, strict=True):
            padding = " " * (field.width - cell_len(text))
            cells.append(padding + text if field.numeric else text + padding)
        return (" " * self._gap).join(cells)


def sparkline(values: Floats, width: int, appearance: Appearance) -> str:
    parts = np.array_split(values, min(width, len(values)) or 1)
    means = np.array([kept.mean() if len(kept := p[np.isfinite(p)]) else np.nan for p in parts])
    low, high = np.fmin.reduce(means), np.fmax.reduce(means)
    glyphs = "__..--''" if appearance.ascii else "▁▂▃▄▅▆▇█"
    levels = (means - low) / (high - low) * 6.99 if high > low else means * 0 + 3
    return "".join(" " if np.isnan(level) else glyphs[int(level)] for level in levels)


def _fit(
    table: Table, width: int, appearance: Appearance, near: range | None
) -> tuple[list[Field], int, bool]:
    """Give up, in turn: wide gaps, optional columns, long text, a digit, the last columns."""
    sample = list(table.rows) if near is None else _sample(table, near)
    fields = _measure(table, sample, appearance, digits=4)
    while _needs(fields, 2, 2 * LEAST_TEXT) > width and any(field.optional for field in fields):
        fields = _without(
            next(field for field in reversed(fields) if field.optional), fields, table
        )
    cut = False
    if near is not None and _needs(fields, 1, 0) > width:
        kept = {field.index for field in fields}
        fields = [
            field for field in _measure(table, sample, appearance, digits=3) if field.index in kept
        ]
        while len(fields) > 1 and _needs(fields, 1, 0) > width:
            fields, cut = _without(fields[-1], fields, table) or fields[:1], True
    gap = next((n for n in (3, 2) if _needs(fields, n, width if n == 3 else 30) <= width), 1)
    widest = max((field.width for field in fields), default=0)
    cap = next((n for n in range(min(widest, width), 0, -1) if _needs(fields, gap, n) <= width), 0)
    return [replace(field, width=_capped(field, cap)) for field in fields], gap, cut


def _without(field: Field, fields: Sequence[Field], table: Table) -> list[Field]:
    """Leave out a column and, if it is the upper end of an interval, the lower end too."""
    key = table.columns[field.index].key
    lower = re.sub(r"^hi(?=\d)", "lo", key.replace("upper", "lower"))
    return [other for other in fields if table.columns[other.index].key not in (key, lower)]


def _capped(field: Field, cap: int) -> int:
    return max(field.least, min(field.width, cap))


def _needs(fields: Sequence[Field], gap: int, cap: int) -> int:
    return sum(_capped(field, cap) + gap for field in fields) - gap


def _sample(table: Table, near: range) -> list[Cells]:
    """Return the rows in sight, which must fit, and a spread of others, which steadies columns."""
    count = len(table.rows)
    spread = range(0, count, count // (SAMPLE + 1) + 1)
    return [table.rows[at] for at in {*spread, *near} if 0 <= at < count]


def _measure(
    table: Table, sample: Sequence[Cells], appearance: Appearance, digits: int
) -> list[Field]:
    return [_field(table, index, sample, appearance, digits) for index in range(len(table.columns))]


def _field(
    table: Table, index: int, sample: Sequence[Cells], appearance: Appearance, digits: int
) -> Field:
    column, values = table.columns[index], [row[index] for row in sample]
    shared = [at for at, other in enumerate(table.columns) if other.style == "shared"]
    alike = [row[at] for row in sample for at in shared] if index in shared else values
    heading = appearance.text(column.key if column.label is None else column.label)
    writer = column_writer(alike, column.style, digits)

    def write(value: object) -> str:
        return appearance.text(writer(value))

    if any(isinstance(value, np.ndarray) for value in values):
        return Field(index, heading, write, SPARKLINE, 8, False, column.optional)
    widest = max((cell_len(write(value)) for value in values), default=0)
    present = [value for value in values if not is_missing(value) and value != ""]
    numeric = all(_NUMERIC.fullmatch(writer(value)) for value in present)
    is_text = not numeric and any(isinstance(value, str) for value in present)
    width = max(widest, cell_len(heading))
    least = min(width, LEAST_TEXT) if is_text else max(widest, min(width, 8))
    return Field(index, heading, write, width, least, numeric, column.optional)
