"""What takes its meaning from a pane: the actions under its cursor, and the range in sight."""

import math

from tsterm.data.series import Series
from tsterm.errors import UsageError
from tsterm.spec.edits import Edit, Shown
from tsterm.spec.spec import Spec
from tsterm.tui.screen.pages import LIST
from tsterm.tui.screen.pane import Pane
from tsterm.tui.state.workspace import Workspace
from tsterm.views.actions import Actions
from tsterm.views.shapes import Chart, Heat

MARK = "mark a range from here"


def offered(pane: Pane) -> Actions:
    """Return the actions for whatever is under the pane's cursor, as it was last drawn."""
    drawing, chart = pane.drawing, pane.section.first(Chart)
    viewport, heat = drawing.viewport, pane.section.first(Heat)
    if heat and heat.actions and drawing.grid:
        return heat.actions(*drawing.grid.cursor)
    if chart and chart.range_actions and viewport.marked:
        return chart.range_actions(*viewport.marked)
    if drawing.table and drawing.table.actions and drawing.table_rows and viewport.row is not None:
        return drawing.table.actions(viewport.row)
    if chart and chart.actions and viewport.cursor is not None:
        return chart.actions(viewport.cursor)
    return pane.section.actions


def can_mark(pane: Pane) -> bool:
    """Whether the cursor stands where one end of a range could be marked."""
    chart, viewport = pane.section.first(Chart), pane.drawing.viewport
    return bool(
        chart and chart.range_actions and viewport.cursor is not None and not viewport.marked
    )


def enter_does(pane: Pane) -> str:
    """Say in a few words what enter would do now, if anything."""
    if pane.view == LIST:
        return "open"
    labels = [action.label for action in offered(pane)] + [MARK] * can_mark(pane)
    return "choose what to do" if len(labels) > 1 else "".join(labels)


def has_actions_along(pane: Pane) -> bool:
    """Whether its chart offers something once the cursor is placed."""
    chart = pane.section.first(Chart)
    return bool(chart and (chart.actions or chart.range_actions))


def nothing_to_do(pane: Pane) -> UsageError:
    if pane.drawing.selects_rows:
        return UsageError("No row with something to do is selected.", "Pick one with ↓.")
    if has_actions_along(pane):
        return UsageError("Nothing under the cursor can be changed.", "Move it with ← or →.")
    return UsageError("There is nothing for enter to do in this pane.")


def cropped(workspace: Workspace, series: Series) -> Edit:
    """Return the edit that keeps only the stretch of time that a zoomed plot shows."""
    placed = workspace.plotted()
    plot = workspace.drawing(placed).plot
    chart = placed.pane.section.first(Chart)
    if plot is None or chart is None or not _runs_along(chart, series):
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
