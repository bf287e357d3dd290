"""Edits that take their meaning from a pane: the order under the cursor, the range in sight."""

import math

from tsterm.analysis import edits
from tsterm.analysis.edits import Edit, Shown
from tsterm.analysis.spec import Spec
from tsterm.errors import UsageError
from tsterm.render.panel import Viewport
from tsterm.series import Series
from tsterm.tui.desk import Desk
from tsterm.tui.pages import ADOPTABLE
from tsterm.tui.results import Results
from tsterm.views.shapes import Chart, Panel


def proposed(desk: Desk, results: Results) -> Edit:
    """Return the edit that adopts what the focused pane proposes."""
    focus = desk.focus
    if focus.pane.view not in ADOPTABLE:
        raise UsageError("This pane has no order to adopt.", "Orders, AR and Reading have.")
    pane = focus.pane
    if grid := desk.drawing(focus).grid:
        pane.viewport = Viewport()
        return edits.adopt(*grid.cursor)
    job = results.job(pane.view)
    if pane.view == "orders.table" or not (job.done and isinstance(job.result, Panel)):
        raise UsageError("There is no order under the cursor yet.")
    if pane.view == "correlation.reading":
        order, seasonal = job.result.data["suggested"].values()  # type: ignore[attr-defined]
        return lambda spec, shown: edits.with_orders(spec, shown, tuple(order), tuple(seasonal))
    from tsterm.analysis.autoregression import adopt_ar

    return adopt_ar(results.analysis)


def cropped(desk: Desk, series: Series) -> Edit:
    """Return the edit that keeps only the stretch of time that a zoomed plot shows."""
    placed = desk.plotted()
    plot = desk.drawing(placed).plot
    chart = next(part for part in placed.pane.panel.parts if isinstance(part, Chart))
    if plot is None or not _runs_along(chart, series):
        raise UsageError("This plot does not run along the series.", "Go to one that does.")
    first, last = max(math.ceil(plot.window[0]), 0), min(int(plot.window[1]), len(series) - 1)
    if last - first < 2:
        raise UsageError("Fewer than three observations are in sight.", "Zoom out or pan.")
    if last - first == len(series) - 1:
        raise UsageError("The whole series is in sight.", "Zoom in first.")

    def edit(spec: Spec, shown: Shown) -> Spec:
        if series.times is not None:
            return edits.with_source(spec, start=series.label(first), end=series.label(last))
        offset = int(spec.source.start or 1)
        return edits.with_source(spec, start=str(offset + first), end=str(offset + last))

    return edit


def _runs_along(chart: Chart, series: Series) -> bool:
    times = chart.axis.times
    if chart.axis.kind != "time" or (times is None) != (series.times is None):
        return False
    return times is None or series.times is None or times[0] == series.times[0]
