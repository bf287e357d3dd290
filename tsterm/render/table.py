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
class Slot:
    """A column as it is drawn."""

    index: int
    heading: str
    write: Callable[[object], str]
    width: int
    least: int
    """How far it may be squeezed."""
    numeric: bool
    optional: bool


class Sheet:
    """A table's rows as lines.

    `near` holds the rows that may be in sight. None means that the table is printed whole, and
    then no column that is needed is left out for width.
    """

    def __init__(
        self, table: Table, width: int, appearance: Appearance, near: range | None, wraps: bool
    ) -> None:
        self.table, self.appearance, self._width = table, appearance, width
        self._slots, self._gap, self._cut = _fit(table, width, appearance, near)
        self.headed = any(slot.heading for slot in self._slots)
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
        headings = [shorten(slot.heading, slot.width, self.appearance) for slot in self._slots]
        text = self._joined(headings) + (" ▸" if self._cut else "")
        return [self.appearance.write(text, "muted", bold=True)]

    def _row(self, at: int, wraps: bool, selected: bool = False) -> list[Row]:
        appearance, row, cells = self.appearance, self.table.rows[at], []
        for slot in self._slots:
            if isinstance(value := row[slot.index], np.ndarray):
                cells.append([sparkline(value, slot.width, appearance)])
            elif wraps and not slot.numeric:
                cells.append(list(wrap(slot.write(value), slot.width)))
            else:
                text = slot.write(value)
                cells.append([text if slot.numeric else shorten(text, slot.width, appearance)])
        tone = self.table.tones[at] if self.table.tones else "plain"
        style = appearance.style("accent" if selected else tone, reverse=selected)
        texts = (self._joined(line) for line in zip_longest(*cells, fillvalue=""))
        return [[Segment(text + " " * (self._width - cell_len(text)), style)] for text in texts]

    def _joined(self, texts: Sequence[str]) -> str:
        cells = []
        for slot, text in zip(self._slots, texts, strict=True):
            padding = " " * (slot.width - cell_len(text))
            cells.append(padding + text if slot.numeric else text + padding)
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
) -> tuple[list[Slot], int, bool]:
    """Give up, in turn: wide gaps, optional columns, long text, a digit, the last columns."""
    sample = list(table.rows) if near is None else _sample(table, near)
    slots = _measure(table, sample, appearance, digits=4)
    while _needs(slots, 1, 2 * LEAST_TEXT) > width and any(slot.optional for slot in slots):
        slots = _without(next(slot for slot in reversed(slots) if slot.optional), slots, table)
    cut = False
    if near is not None and _needs(slots, 1, 0) > width:
        kept = {slot.index for slot in slots}
        slots = [
            slot for slot in _measure(table, sample, appearance, digits=3) if slot.index in kept
        ]
        while len(slots) > 1 and _needs(slots, 1, 0) > width:
            slots, cut = _without(slots[-1], slots, table) or slots[:1], True
    gap = next((n for n in (3, 2) if _needs(slots, n, width if n == 3 else 30) <= width), 1)
    widest = max((slot.width for slot in slots), default=0)
    cap = next((n for n in range(min(widest, width), 0, -1) if _needs(slots, gap, n) <= width), 0)
    return [replace(slot, width=_capped(slot, cap)) for slot in slots], gap, cut


def _without(slot: Slot, slots: Sequence[Slot], table: Table) -> list[Slot]:
    """Leave out a column and, if it is the upper end of an interval, the lower end too."""
    key = table.columns[slot.index].key
    lower = re.sub(r"^hi(?=\d)", "lo", key.replace("upper", "lower"))
    return [other for other in slots if table.columns[other.index].key not in (key, lower)]


def _capped(slot: Slot, cap: int) -> int:
    return max(slot.least, min(slot.width, cap))


def _needs(slots: Sequence[Slot], gap: int, cap: int) -> int:
    return sum(_capped(slot, cap) + gap for slot in slots) - gap


def _sample(table: Table, near: range) -> list[Cells]:
    """Return the rows in sight, which must fit, and a spread of others, which steadies columns."""
    count = len(table.rows)
    spread = range(0, count, count // (SAMPLE + 1) + 1)
    return [table.rows[at] for at in {*spread, *near} if 0 <= at < count]


def _measure(
    table: Table, sample: Sequence[Cells], appearance: Appearance, digits: int
) -> list[Slot]:
    return [_slot(table, index, sample, appearance, digits) for index in range(len(table.columns))]


def _slot(
    table: Table, index: int, sample: Sequence[Cells], appearance: Appearance, digits: int
) -> Slot:
    column, values = table.columns[index], [row[index] for row in sample]
    shared = [at for at, other in enumerate(table.columns) if other.style == "shared"]
    alike = [row[at] for row in sample for at in shared] if index in shared else values
    heading = appearance.text(column.key if column.label is None else column.label)
    writer = column_writer(alike, column.style, digits)

    def write(value: object) -> str:
        return appearance.text(writer(value))

    if any(isinstance(value, np.ndarray) for value in values):
        return Slot(index, heading, write, SPARKLINE, 8, False, column.optional)
    widest = max((cell_len(write(value)) for value in values), default=0)
    present = [value for value in values if not is_missing(value) and value != ""]
    numeric = all(_NUMERIC.fullmatch(writer(value)) for value in present)
    is_text = not numeric and any(isinstance(value, str) for value in present)
    width = max(widest, cell_len(heading))
    least = min(width, LEAST_TEXT) if is_text else max(widest, min(width, 8))
    return Slot(index, heading, write, width, least, numeric, column.optional)
