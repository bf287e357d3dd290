"""Each kind of layer, put on a canvas. Colour is never all that tells two marks apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.segment import Segment

from tsterm.data.series import Floats
from tsterm.render.appearance import Appearance
from tsterm.render.bars import BarPen
from tsterm.render.canvas import Canvas, Cells
from tsterm.render.ruler import Ruler
from tsterm.render.scales import Scale
from tsterm.render.strokes import envelope, running_mean, scatter, stroke, thin, to_cells
from tsterm.views.shapes import Band, Bars, Layer, Line, Points, Rule, Shade

HATCHING = "░▒"
SYMBOLS = {"dot": "•", "ring": "○", "cross": "×"}
FEW_POINTS = 60
"""Up to so many dots get a whole character each."""
SHADE = 0.16
"""The strength of a shaded range's colour: enough to see, with any line legible on it."""
DENSE = ((8, 0.9), (3, 5.0))
"""A line merges into a block with so many points to a column, if it spans so many rows there."""
DENSE_OVERLAP, APART = 0.45, 3
"""It must also cover much the same ground some columns on. A random walk, which has moved on by
then, is better seen as a line."""
_ASCII_LINES = {"model": "*", "other": "+", "third": "x", "warn": "~", "bad": "~", "good": "="}
_DASHES = {"model": (4, 3), "other": (6, 3), "third": (2, 1), "warn": (6, 3), "bad": (6, 3)}
"""Without colour: the length of the pattern in dots, and how many of them are lit."""


def swatch(layer: Layer, layers: Sequence[Layer], appearance: Appearance) -> Segment:
    """Return the sample of a layer that stands in the legend."""
    if isinstance(layer, Band):
        bands = [other for other in layers if isinstance(other, Band)]
        place = bands.index(layer), len(bands)
        if appearance.painted:
            return Segment("██", appearance.style(appearance.band(*place)))
        return appearance.write(HATCHING[place[0] % 2] * 2, "band")
    if isinstance(layer, Shade):
        if appearance.painted:
            return Segment("██", appearance.style(appearance.wash(layer.tone, 2 * SHADE)))
        return appearance.write("::", layer.tone)
    if isinstance(layer, Points):
        return appearance.write(SYMBOLS[layer.symbol], layer.tone)
    if isinstance(layer, Rule):
        return appearance.write("┊" if layer.vertical else "╌╌", layer.tone)
    if isinstance(layer, Bars):
        return appearance.write("█", layer.tone)
    if appearance.ascii:
        return appearance.write(_ASCII_LINES.get(layer.tone, "-") * 2, layer.tone)
    if appearance.colours == "none":
        dots = np.zeros((4, 8), dtype=bool)
        dots[2] = _dashed(layer, layers, 8)
        return appearance.write("".join(chr(0x2800 + bits) for bits in to_cells(dots)[0]))
    return appearance.write("━━", layer.tone)


def _dashed(line: Line, layers: Sequence[Layer], length: int) -> Cells:
    """Return which columns of dots are lit. A line that runs alone needs no dashes."""
    rivals = (other for other in layers if isinstance(other, Line) and other.tone != line.tone)
    crowded = any(_overlaps(rival, line) for rival in rivals)
    pattern, lit = _DASHES.get(line.tone if crowded else "", (1, 1))
    return np.arange(length) % pattern < lit


def _overlaps(one: Band | Line, other: Line) -> bool:
    return len(one.x) > 0 and len(other.x) > 0 and one.x[0] < other.x[-1] and other.x[0] < one.x[-1]


def _closed(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Fill the notches, one column wide, that a season leaves where it beats with the columns."""
    return -_without_notches(-low), _without_notches(high)


def _without_notches(heights: Floats) -> Floats:
    padded = np.pad(heights, 1, constant_values=np.nan)
    sides = np.minimum(padded[:-2], padded[2:])
    return np.where(sides > heights, sides, heights)


@dataclass(frozen=True)
class Pen:
    canvas: Canvas
    ruler: Ruler
    scale: Scale
    axis: str
    """The kind of its x axis."""

    @property
    def appearance(self) -> Appearance:
        return self.canvas.appearance

    def draw(self, layers: Sequence[Layer]) -> None:
        """Draw the areas, then rules, then lines and points, each in the order given."""
        for layer in layers:
            if isinstance(layer, Shade):
                self._shade(layer)
        bands = [layer for layer in layers if isinstance(layer, Band)]
        for depth, band in enumerate(bands):
            self._band(band, depth, len(bands))
        standing = np.zeros(self.canvas.shape, dtype=bool)
        for layer in layers:
            if isinstance(layer, Bars) and len(layer.x):
                standing |= BarPen(self.canvas, self.ruler, self.scale, self.axis != "number").draw(
                    layer
                )
        for layer in layers:
            if isinstance(layer, Rule):
                self._rule(layer, ~standing)
        for layer in layers:
            if isinstance(layer, Line):
                self._line(layer, layers)
            elif isinstance(layer, Points):
                self._points(layer)

    def cursor(self, x: float) -> None:
        cells = np.zeros(self.canvas.shape, dtype=bool)
        cells[:, self.ruler.column(x)] = True
        self.canvas.stamp(cells & self.canvas.bare, "│", "accent", behind=True)

    def _across(self, x: Floats, y: Floats) -> Floats:
        """Return the height of a curve in each column that it reaches, and NaN in the rest."""
        heights = np.full(self.ruler.columns, np.nan)
        if len(x):
            reach = slice(self.ruler.column(x[0]), self.ruler.column(x[-1]) + 1)
            heights[reach] = self.scale.place(np.interp(self.ruler.middles[reach], x, y))
        return heights

    def _reach(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Return the lowest and the highest of a curve's points in each column, or NaN."""
        low, high = envelope(x, y, self.ruler.edges)
        return self.scale.place(low), self.scale.place(high)

    def _shade(self, shade: Shade) -> None:
        if shade.stop < self.ruler.left or shade.start > self.ruler.right:
            return
        top = np.zeros(self.ruler.columns)
        top[self.ruler.column(shade.start) : self.ruler.column(shade.stop) + 1] = self.scale.rows
        if self.appearance.painted:
            self.canvas.paint(np.zeros_like(top), top, self.appearance.wash(shade.tone, SHADE))
        else:
            self.canvas.stamp(self.canvas.between(np.zeros_like(top), top), ":", shade.tone)

    def _band(self, band: Band, depth: int, count: int) -> None:
        """Cover all that the band reaches in each column, as the line inside it does."""
        low = np.fmin(self._across(band.x, band.lower), self._reach(band.x, band.lower)[0])
        high = np.fmax(self._across(band.x, band.upper), self._reach(band.x, band.upper)[1])
        if self._is_dense(band.x, band.upper):
            low, high = _closed(low, high)
        if self.appearance.painted:
            self.canvas.paint(low, high, self.appearance.band(depth, count), under_lines=True)
        else:
            # The line takes whole cells from the hatching, so the outer band rounds outwards.
            slack = 0.0 if depth else 0.35
            cells = self.canvas.between(low - slack, high + slack)
            self.canvas.stamp(cells, HATCHING[depth % 2], "band")

    def _rule(self, rule: Rule, free: Cells) -> None:
        ink = "border" if rule.tone == "muted" and not rule.label else rule.tone
        cells = np.zeros(self.canvas.shape, dtype=bool)
        if rule.vertical:
            if self.ruler.left <= rule.at <= self.ruler.right:
                cells[:, self.ruler.column(rule.at)] = True
            self.canvas.stamp(cells & free, "┊", ink)
        elif 0 <= (height := float(self.scale.place(rule.at))) < self.scale.rows:
            cells[int(height)] = True
            glyphs = "_--'" if self.appearance.ascii else "⡀⠄⠂⠁"
            centred = abs(height % 1 - 0.5) < 0.13
            self.canvas.stamp(cells & free, "╌" if centred else glyphs[int(height % 1 * 4)], ink)

    def _line(self, line: Line, layers: Sequence[Layer]) -> None:
        x, y, shape = line.x, line.y, self.canvas.dot_shape
        rising = bool((x[1:] >= x[:-1]).all())
        if rising and self._is_dense(x, y):
            x, y = self._summarise(line, layers)
        elif rising and len(x) > 4 * shape[1]:
            x, y = thin(x, y, np.linspace(self.ruler.left, self.ruler.right, shape[1] + 1))
        dots = stroke(2 * self.ruler.place(x), 4 * self.scale.place(y), shape)
        if self.appearance.ascii and line.tone in _ASCII_LINES:
            self.canvas.stamp(to_cells(dots) > 0, _ASCII_LINES[line.tone], line.tone)
            return
        if self.appearance.colours == "none" and len(x) > 4:
            dots &= _dashed(line, layers, shape[1])
        self.canvas.dot(dots, line.tone)

    def _is_dense(self, x: Floats, y: Floats) -> bool:
        if not (self.appearance.painted and self.axis == "time" and len(x)):
            return False
        columns = self.ruler.column(x[-1]) - self.ruler.column(x[0]) + 1
        needed = [rows for points, rows in DENSE if len(x) >= points * columns]
        if not needed:
            return False
        low, high = _closed(*self._reach(x, y))
        shared = np.minimum(high[APART:], high[:-APART]) - np.maximum(low[APART:], low[:-APART])
        joint = np.maximum(high[APART:], high[:-APART]) - np.minimum(low[APART:], low[:-APART])
        solid = (joint > min(needed)) & (shared > DENSE_OVERLAP * joint)
        return bool(np.count_nonzero(solid) > (columns - APART) / 2 > 0)

    def _summarise(self, line: Line, layers: Sequence[Layer]) -> tuple[Floats, Floats]:
        """Shade a dense line's range, unless that would hide another. Return its running mean."""
        behind = (other for other in layers[: layers.index(line)] if isinstance(other, Band | Line))
        if not any(_overlaps(other, line) for other in behind):
            low, high = self._reach(line.x, line.y)
            self.canvas.paint(*_closed(low, high), self.appearance.tint(line.tone, 0.3))
        edges = np.linspace(self.ruler.left, self.ruler.right, 2 * self.ruler.columns + 1)
        return (edges[1:] + edges[:-1]) / 2, running_mean(line.x, line.y, edges)

    def _points(self, points: Points) -> None:
        heights = np.minimum(self.scale.place(points.y), self.scale.rows - 1e-6)
        dots = scatter(2 * self.ruler.place(points.x), 4 * heights, self.canvas.dot_shape)
        if points.symbol == "dot" and len(points.x) > FEW_POINTS and not self.appearance.ascii:
            self.canvas.dot(dots, points.tone)
        else:
            self.canvas.stamp(to_cells(dots) > 0, SYMBOLS[points.symbol], points.tone)
