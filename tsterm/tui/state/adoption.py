"""Edits that take their meaning from a pane: the order under the cursor, the range in sight."""

import math

from tsterm.data.series import Series
from tsterm.errors import UsageError
from tsterm.render.section import Viewport
from tsterm.spec import edits
from tsterm.spec.edits import Edit, Shown
from tsterm.spec.spec import Spec
from tsterm.tui.jobs.results import Results
from tsterm.tui.screen.pages import ADOPTABLE
from tsterm.tui.state.workspace import Workspace
from tsterm.views.shapes import Chart, Section


def proposed(workspace: Workspace, results: Results) -> Edit:
    """Return the edit that adopts what the focused pane proposes."""
    focus = workspace.focus
    if focus.pane.view not in ADOPTABLE:
        raise UsageError("This pane has no order to adopt.", "Orders, AR and Reading have.")
    pane = focus.pane
    if grid := workspace.drawing(focus).grid:
        pane.viewport = Viewport()
        return edits.adopt(*grid.cursor)
    job = results.job(pane.view)
    if pane.view == "orders.table" or not (job.done and isinstance(job.result, Section)):
        raise UsageError("There is no order under the cursor yet.")
    if pane.view == "correlation.reading":
        order, seasonal = job.result.data["suggested"].values()  # type: ignore[attr-defined]
        return lambda spec, shown: edits.with_orders(spec, shown, tuple(order), tuple(seasonal))
    from tsterm.analysis.autoregression import adopt_ar

    return adopt_ar(results.analysis)


def cropped(workspace: Workspace, series: Series) -> Edit:
    """Return the edit that keeps only the stretch of time that a zoomed plot shows."""
    placed = workspace.plotted()
    plot = workspace.drawing(placed).plot
    chart = next(part for part in placed.pane.section.parts if isinstance(part, Chart))
    if plot is None or not _runs_along(chart, series):
        raise UsageError("This plot does not run along the series.", "Go to one that does.")
    first, last = max(math.ceil(plot.window[0]), 0), min(int(plot.window[1]), len(series) - 1)
    if last - first < 2:
        raise UsageError("Fewer than three observations are in sight.", "Zoom out or pan.")
    if last - first == len(series) - 1:
        raise UsageError("The whole series is in sight.", "Zoom in first.")

    def edit(spec: Spec, shown: Shown) -> Spec:
        if series.times is not None:
            return spec.varied(start=series.label(first), end=series.label(last))
        offset = int(spec.data.start or 1)
        return spec.varied(start=str(offset + first), end=str(offset + last))

    return edit


def _runs_along(chart: Chart, series: Series) -> bool:
    times = chart.axis.times
    if chart.axis.kind != "time" or (times is None) != (series.times is None):
        return False
    return times is None or series.times is None or times[0] == series.times[0]
