"""Bars from zero, and the limits that the significant ones pass."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.render.canvas import Canvas, Cells
from tsterm.render.ruler import Ruler
from tsterm.render.scales import Scale
from tsterm.render.strokes import scatter
from tsterm.views.shapes import Bars


@dataclass(frozen=True)
class BarPen:
    canvas: Canvas
    ruler: Ruler
    scale: Scale
    stems: bool
    """Whether bars stand apart, as at lags, or touch, as in a histogram."""

    def draw(self, bars: Bars) -> Cells:
        """Draw the bars, and return the cells that they stand in."""
        strong = np.ones(len(bars.x), dtype=bool)
        if bars.limit is not None:
            strong = np.abs(bars.y) > bars.limit
            self._limits(bars.x, bars.limit)
        pitch = float(np.diff(bars.x).min()) / self.ruler.unit if len(bars.x) > 1 else 3.0
        apart = max(1, min(int(pitch * 0.7), int(pitch) - 1))
        if not self.canvas.appearance.painted:
            width = apart if self.stems else max(pitch, 1)
            return self._hatch(bars, ~strong, 1, False) | self._hatch(bars, strong, width, True)
        # With no room for gaps, the bars touch and every other one is a shade darker.
        touching = pitch < 2 or not self.stems
        darker = (np.arange(len(bars.x)) % 2 == 1) & touching & (pitch >= 1)
        standing = np.zeros(self.canvas.shape, dtype=bool)
        full = 1.0 if self.stems else 0.55
        for group, tone, strength in ((~strong, "muted", 0.8), (strong, bars.tone, full)):
            for chosen, shade in ((group & ~darker, 1.0), (group & darker, 0.85)):
                low, high = self._spans(
                    bars, chosen, max(pitch, 1) if touching else apart, bars.least
                )
                self.canvas.paint(low, high, self.canvas.appearance.tint(tone, strength * shade))
                standing |= self.canvas.between(low - 0.45, high + 0.45) & (low < high)
        return standing

    def _hatch(self, bars: Bars, chosen: Cells, width: float, strong: bool) -> Cells:
        """Draw in characters, to half a row: solid if strong, and otherwise as thin stems."""
        canvas, zero = self.canvas, float(self.scale.place(0.0))
        halves = canvas.between(*self._spans(bars, chosen, width, strong / 2), parts=2)
        lower, upper = halves[::2], halves[1::2]
        glyphs = (".'|", "###") if canvas.appearance.ascii else ("╷╵│", "▄▀█")
        for cells, glyph in zip((lower, upper, lower & upper), glyphs[strong], strict=True):
            canvas.stamp(cells, glyph, bars.tone if strong else "muted")
        floor = np.zeros(canvas.shape, dtype=bool)
        floor[max(round(zero), 0) :][:1] = True
        canvas.stamp(floor, "_", "border", behind=True)
        return lower | upper

    def _spans(
        self, bars: Bars, chosen: Cells, width: float, least: float
    ) -> tuple[Floats, Floats]:
        """Return how low and how high the chosen bars reach in each column, in rows.

        However small a bar is, it reaches `least`, so as to show which way it points.
        """
        places, heights = self.ruler.place(bars.x[chosen]), self.scale.place(bars.y[chosen])
        starts, stops = np.floor([places - width / 2 + 0.5, places + width / 2 + 0.5]).astype(int)
        zero = float(self.scale.place(0.0))
        low, high = np.full((2, self.ruler.columns), zero)
        for offset in range(min(int(width) + 1, 2 * self.ruler.columns)):
            columns = starts + offset
            inside = (columns < stops) & (columns >= 0) & (columns < self.ruler.columns)
            np.fmin.at(low, columns[inside], heights[inside])
            np.fmax.at(high, columns[inside], heights[inside])
        return (
            np.where(low < zero, np.minimum(low, zero - least), zero),
            np.where(high > zero, np.maximum(high, zero + least), zero),
        )

    def _limits(self, x: Floats, limit: Floats) -> None:
        reach = np.interp(self.ruler.middles, x, limit)
        low, high = self.scale.place(-reach), self.scale.place(reach)
        if self.canvas.appearance.painted:
            self.canvas.paint(low, high, self.canvas.appearance.band())
            return
        for heights in (low, high):
            columns = np.arange(0, 2 * self.ruler.columns, 2, dtype=np.float64)
            self.canvas.dot(scatter(columns, 4 * heights, self.canvas.dot_shape), "band")
