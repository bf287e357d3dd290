"""The cells of a plot: shaded areas at the back, then dots, then single characters."""

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment

from tsterm.data.series import Floats
from tsterm.render.appearance import Appearance, Row
from tsterm.render.strokes import BRAILLE, Dots, to_cells

Cells = NDArray[np.bool_]

_SPACE = ord(" ")
_EIGHTHS = np.array([ord(block) for block in " ▁▂▃▄▅▆▇█"])


def _nearest_ascii(bits: int) -> int:
    heights = [k for k, mask in enumerate((192, 36, 18, 9)) if bits & mask] or [0]
    if heights[-1] - heights[0] == 3:
        return ord("|")
    return ord(".--'"[round(sum(heights) / len(heights))] if len(heights) < 3 else ":")


_ASCII = np.array([_nearest_ascii(bits) for bits in range(256)])


class Canvas:
    """Rows are counted upwards. Inks are kept as their positions in a list; 0 is none."""

    def __init__(self, rows: int, columns: int, appearance: Appearance) -> None:
        self.appearance, self.shape = appearance, (rows, columns)
        self._inks = [""]
        self._areas = np.zeros((rows * 8, columns), dtype=np.int16)
        self._least_ground = np.zeros(self.shape, dtype=np.int16)
        self._glyphs = np.full(self.shape, _SPACE)
        self._ink = np.zeros(self.shape, dtype=np.int16)
        self._bits = np.zeros(self.shape, dtype=np.int64)

    @property
    def dot_shape(self) -> tuple[int, int]:
        return 4 * self.shape[0], 2 * self.shape[1]

    @property
    def bare(self) -> Cells:
        """The cells in which no area ends, so that a character there would hide no edge."""
        slices = self._areas.reshape(self.shape[0], 8, -1)
        return np.asarray(slices.min(axis=1) == slices.max(axis=1))

    @property
    def free_corner(self) -> int:
        """How many cells of the top row are empty, from the left."""
        taken = (self._glyphs[-1] != _SPACE) | self._areas[-8:].any(axis=0)
        return int(np.argmax(np.append(taken, True)))

    def between(self, low: Floats, high: Floats, parts: int = 1) -> Cells:
        """Return which of `parts` slices of each row have their middles between two heights."""
        middles = (np.arange(self.shape[0] * parts)[:, None] + 0.5) / parts
        return (middles >= low) & (middles < high)

    def paint(self, low: Floats, high: Floats, ink: str, under_lines: bool = False) -> None:
        """Colour each column between two heights, to an eighth of a row.

        A cell with a line in it has one ground. `under_lines` claims it, however little of the
        cell the area covers, so that a narrow band is not lost behind its own line.
        """
        self._inks.append(ink)
        if under_lines:
            touched = self.between(low - 0.6, high + 0.6) & (low < high)
            self._least_ground[touched & (self._least_ground == 0)] = len(self._inks) - 1
        self._areas[self.between(low, high, 8)] = len(self._inks) - 1

    def stamp(self, cells: Cells, glyph: str, ink: str, behind: bool = False) -> None:
        if behind:
            cells = cells & (self._glyphs == _SPACE) & (self._bits == 0)
        self._glyphs[cells], self._ink[cells] = ord(self.appearance.text(glyph)), self._number(ink)
        self._bits[cells] = 0

    def dot(self, dots: Dots, ink: str) -> None:
        """Add dots. A cell has one colour, so faint dots give way to others rather than join."""
        bits = to_cells(dots)
        cells = bits > 0
        if ink != "muted":
            self._bits[cells & (self._ink == self._number("muted"))] = 0
        self._bits |= bits
        shown = self._bits[cells]
        self._glyphs[cells] = _ASCII[shown] if self.appearance.ascii else BRAILLE + shown
        self._ink[cells] = self._number(ink)

    def rows(self) -> list[Row]:
        """Return the picture, top row first."""
        glyphs, ink, ground = self._flatten()
        pairs = ink.astype(int) * len(self._inks) + ground
        styles = {
            pair: self.appearance.style(*(self._inks[k] for k in divmod(pair, len(self._inks))))
            for pair in np.unique(pairs).tolist()
        }
        text, width = glyphs.astype("<u4").tobytes().decode("utf-32-le"), self.shape[1]
        starts = np.flatnonzero(np.diff(pairs, axis=1, prepend=-1)).tolist()
        rows: list[Row] = [[] for _ in range(self.shape[0])]
        runs = zip(starts, [*starts[1:], len(text)], pairs.ravel()[starts].tolist(), strict=True)
        for start, stop, pair in runs:
            rows[start // width].append(Segment(text[start:stop], styles[pair]))
        return rows[::-1]

    def _number(self, ink: str) -> int:
        if ink not in self._inks:
            self._inks.append(ink)
        return self._inks.index(ink)

    def _flatten(self) -> tuple[NDArray[np.int64], NDArray[np.int16], NDArray[np.int16]]:
        """Give each cell a glyph and two colours. Where an area ends, the glyph is a part block."""
        if not self._areas.any():
            return self._glyphs, self._ink, self._areas[::8]
        slices = self._areas.reshape(self.shape[0], 8, -1)
        front = slices.max(axis=1)
        covered = slices == front[:, None]
        count = covered.sum(axis=1)
        sits_low = covered[:, :4].sum(axis=1) >= covered[:, 4:].sum(axis=1)
        back = np.where(sits_low, slices[:, -1], slices[:, 0])
        second = np.where(covered, 0, slices).max(axis=1)
        back = np.where(2 * (slices == second[:, None]).sum(axis=1) >= 8 - count, second, back)
        # Blocks only grow upwards, so an area that hangs is the ground of a block of background.
        hollow = np.where(back == 0, self._number("background"), back)
        edge = (count < 8) & (self._glyphs == _SPACE)
        ground = np.where(np.where(edge, ~sits_low, count >= 4), front, back)
        return (
            np.where(edge, _EIGHTHS[np.where(sits_low, count, 8 - count)], self._glyphs),
            np.where(edge, np.where(sits_low, front, hollow), self._ink),
            np.where(self._bits > 0, np.maximum(ground, self._least_ground), ground),
        )
