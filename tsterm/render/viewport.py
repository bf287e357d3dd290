"""Where the user is looking in a section, and how keys and clicks move that."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tsterm.data.series import Floats
from tsterm.render.appearance import Row
from tsterm.render.extent import Extent
from tsterm.render.heat import Cell, HeatLayout
from tsterm.render.ruler import Ruler
from tsterm.views.shapes import Table

NARROWEST = 4
"""The fewest steps that a time or lag axis zooms in to."""


@dataclass(frozen=True)
class Viewport:
    cursor: float | None = None
    """An x of the section's first chart. The nearest point is read out."""
    window: Extent | None = None
    """The stretch of x on show; None is the chart's own opening."""
    cell: Cell | None = None
    """The row and column under a heat table's cursor."""
    row: int | None = None
    """The selected row of the first table, which is kept in sight."""
    scroll: int = 0
    """Lines hidden above the pane."""
    anchor: float | None = None
    """The x at which the user began to mark a range. The cursor is its other end."""

    @property
    def marked(self) -> Extent | None:
        if self.anchor is None or self.cursor is None:
            return None
        return min(self.anchor, self.cursor), max(self.anchor, self.cursor)


@dataclass(frozen=True, eq=False)
class Plot:
    """The horizontal geometry of a section's first chart."""

    full: Extent
    window: Extent
    ruler: Ruler
    gutter: int
    stops: Sequence[Floats]
    kind: str
    """That of its Axis."""

    def nearest(self, x: float) -> float:
        """Return the x of the point that is nearest."""
        near = [stops[np.argmin(np.fmin(np.abs(stops - x), np.inf))] for stops in self.stops]
        return float(min(near, key=lambda stop: abs(stop - x), default=x))

    def beyond(self, x: float, direction: int) -> float:
        """Return the point about a column further on, and at least the next one."""
        target = self.nearest(x + direction * self.ruler.unit)
        if target != x:
            return target
        ahead = np.concatenate([[], *(direction * (stops - x) for stops in self.stops)])
        ahead = ahead[ahead > 0]
        return self.nearest(x + direction * float(ahead.min())) if len(ahead) else x

    def shifted(self, low: float, span: float) -> Extent:
        """Return a window of this span from `low`, pushed back inside the data."""
        span = min(span, self.full[1] - self.full[0])
        low = min(max(low, self.full[0]), self.full[1] - span)
        return low, low + span


@dataclass(frozen=True, eq=False)
class Drawing:
    """A drawn section. Its methods return the viewport to draw next."""

    lines: list[Row]
    viewport: Viewport
    """As it was applied: the cursor on a point, and the scroll within its extent."""
    scroll_extent: int = 0
    """The furthest that it scrolls; 0 if everything fits."""
    blank: int = 0
    """Lines at the bottom that nothing is drawn on."""
    plot: Plot | None = None
    grid: HeatLayout | None = None
    grid_top: int = 0
    table: Table | None = None
    """The one whose rows can be selected: the first with actions, or else the first."""
    table_top: int = 0
    """The line on which row 0 of the first table lies, negative once scrolled past."""
    legend: Row = field(default_factory=list)
    """The first chart's, if it is left to the pane's frame."""

    @property
    def table_rows(self) -> int:
        return len(self.table.rows) if self.table else 0

    @property
    def selects_rows(self) -> bool:
        offers = self.table is not None and self.table.actions is not None and self.table_rows > 0
        return offers or self.viewport.row is not None

    def x_at(self, column: int) -> float | None:
        """Return the x of the point nearest to a column of the pane."""
        if self.plot is None or column < self.plot.gutter:
            return None
        ruler = self.plot.ruler
        return self.plot.nearest(ruler.left + (column - self.plot.gutter + 0.5) * ruler.unit)

    def cell_at(self, column: int, line: int) -> Cell | None:
        return self.grid.cell_at(column, line - self.grid_top) if self.grid else None

    def row_at(self, line: int) -> int | None:
        row = line - self.table_top
        return row if line > 0 and 0 <= row < self.table_rows else None

    def clicked(self, column: int, line: int) -> Viewport:
        if cell := self.cell_at(column, line):
            return replace(self.viewport, cell=cell)
        if self.selects_rows and (row := self.row_at(line)) is not None:
            return replace(self.viewport, row=row)
        return replace(self.viewport, cursor=self.x_at(column))

    def moved(self, across: int, down: int) -> Viewport:
        """Follow an arrow key: through a heat table, along a chart, down a list, or scroll."""
        if self.grid:
            (row, column), (rows, columns) = self.grid.cursor, self.grid.size
            cell = min(max(row + down, 0), rows - 1), min(max(column + across, 0), columns - 1)
            return replace(self.viewport, cell=cell)
        if across and self.plot:
            return self._along(self.plot, across)
        if self.selects_rows:
            row = 0 if self.viewport.row is None else self.viewport.row + down
            return replace(self.viewport, row=max(min(row, self.table_rows - 1), 0))
        return self.scrolled(down)

    def scrolled(self, lines: int) -> Viewport:
        scroll = min(max(self.viewport.scroll + lines, 0), self.scroll_extent)
        return replace(self.viewport, scroll=scroll)

    def zoomed(self, factor: float) -> Viewport:
        """Scale the window about the cursor. With none, keep the latest times or the first lags."""
        if self.plot is None:
            return self.viewport
        (low, high), full, pivot = self.plot.window, self.plot.full, self.viewport.cursor
        least = NARROWEST if self.plot.kind != "number" else (full[1] - full[0]) / 1000
        if pivot is None or not low <= pivot <= high:
            pivot = high if self.plot.kind == "time" else low
        span = max((high - low) * factor, least)
        share = (pivot - low) / (high - low) if high > low else 0.0
        return replace(self.viewport, window=self.plot.shifted(pivot - share * span, span))

    def around(self, start: float, stop: float) -> Viewport:
        """Zoom in on a stretch of x with its surroundings, and put the cursor at its start."""
        if self.plot is None:
            return self.viewport
        span = max(5 * (stop - start), self.plot.ruler.columns)
        window = self.plot.shifted((start + stop - span) / 2, span)
        return replace(self.viewport, window=window, cursor=start)

    def panned(self, share: float) -> Viewport:
        """Move the window by a share of its span. The cursor stays inside it."""
        if self.plot is None:
            return self.viewport
        (low, high), cursor = self.plot.window, self.viewport.cursor
        window = self.plot.shifted(low + share * (high - low), high - low)
        cursor = None if cursor is None else cursor + window[0] - low
        return replace(self.viewport, window=window, cursor=cursor)

    def _along(self, plot: Plot, direction: int) -> Viewport:
        (low, high), cursor = plot.window, self.viewport.cursor
        if cursor is None:
            return replace(self.viewport, cursor=plot.nearest(low if direction > 0 else high))
        cursor = plot.beyond(cursor, 1 if direction > 0 else -1)
        if low <= cursor <= high:
            return replace(self.viewport, cursor=cursor)
        window = plot.shifted(min(cursor, max(low, cursor - (high - low))), high - low)
        return replace(self.viewport, cursor=cursor, window=window)
