"""A chart laid out in a box: its heading, scales and marks."""

from dataclasses import dataclass

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tsterm.data.series import Floats
from tsterm.render.appearance import Appearance, Row
from tsterm.render.canvas import Canvas
from tsterm.render.extent import Extent, cropped, x_span, y_span
from tsterm.render.legend import legend, read_out
from tsterm.render.marks import Pen
from tsterm.render.ruler import Ruler, Ticks, ticks_of
from tsterm.render.scales import Scale, linear_scale, log_scale, widened
from tsterm.views.shapes import Bars, Chart, Curve, Layer

ROWS_FOR_LEGEND = 8
"""A lower plot cannot spare a row, so its legend goes in its empty corner, if it has one."""


@dataclass(frozen=True)
class ChartLayout:
    """All that is settled before the width of the labels, which stacked charts share."""

    chart: Chart
    layers: tuple[Layer, ...]
    """Cropped to the window."""
    window: Extent
    scale: Scale
    keyed: bool
    heading: bool
    """Whether the legend has a row of its own. If not, it lies over the top of the plot."""
    footing: int
    """Rows below the plot: none, the labels, or the axis line and the labels."""


def plan_chart(
    chart: Chart, window: Extent | None, width: int, height: int, labelled: bool, keyed: bool
) -> ChartLayout:
    """`labelled` is whether its x axis has labels, and `keyed` whether it has its own legend."""
    window = window or chart.opening
    layers = tuple(cropped(layer, window) for layer in chart.layers) if window else chart.layers
    window = window or x_span(chart)
    footing = 0 if not labelled or height < 3 else 2 if height >= 10 else 1
    titled = bool(chart.caption) or any(layer.label for layer in chart.layers)
    heading = keyed and titled and height - footing >= (3 if chart.caption else ROWS_FOR_LEGEND)
    rows = height - footing - heading
    low, high = y_span(layers, chart.log_y)
    if chart.square:
        needed = (window[1] - window[0]) * 2 * rows / max(width - 6, 1)
        extra = max(needed - (high - low), 0) / 2
        low, high = low - extra, high + extra
    if chart.log_y:
        scale = log_scale(low, high, rows)
    else:
        scale = linear_scale(low, high, rows, on_edges=_has_bars(chart))
        scale = scale.within(0 if low >= 0 else None, chart.ceiling)
    return ChartLayout(chart, layers, window, scale, keyed, heading, footing)


def rule_chart(plan: ChartLayout, columns: int) -> Ruler:
    """Return the horizontal scale, with a margin that keeps the outer marks whole."""
    low, high = plan.window
    if plan.chart.square:
        # A cell is about twice as tall as it is wide.
        columns = min(columns, round(2.4 * (high - low) / plan.scale.unit) + 3)
        reach = plan.scale.unit / 2 * columns / 2
        return Ruler((low + high) / 2 - reach, (low + high) / 2 + reach, columns)
    low, high = (low - 1, high + 1) if low == high else widened(low, high)
    margin = (high - low) / (4 * columns)
    for layer in plan.layers:
        if isinstance(layer, Bars) and len(layer.x) > 1:
            margin = max(margin, float(layer.x[1] - layer.x[0]) / 2)
    return Ruler(low - margin, high + margin, columns)


def draw_chart(
    plan: ChartLayout,
    ruler: Ruler,
    gutter: int,
    width: int,
    cursor: float | None,
    appearance: Appearance,
) -> list[Row]:
    chart = plan.chart
    canvas = Canvas(plan.scale.rows, ruler.columns, appearance)
    pen = Pen(canvas, ruler, plan.scale, chart.axis.kind)
    pen.draw(plan.layers)
    indent = gutter
    if cursor is not None and ruler.left <= cursor <= ruler.right:
        pen.cursor(cursor)
        heading = read_out(chart, cursor, width, appearance)
        indent = min(gutter, width - Segment.get_line_length(heading))
    elif plan.heading:
        heading = legend(chart, width - gutter, appearance)
    else:
        # Over the plot, a caption may hide marks, but a legend keeps to the empty corner.
        corner = min(max(canvas.free_corner, cell_len(chart.caption)), ruler.columns)
        heading = legend(chart, corner, appearance) if plan.keyed else []
    rows = canvas.rows()
    rows = [
        _side(plan, len(rows) - 1 - at, gutter, appearance) + row for at, row in enumerate(rows)
    ]
    if heading and not plan.heading:
        stop = indent + Segment.get_line_length(heading)
        before, _, after = Segment.divide([*rows[0], Segment(" " * width)], [indent, stop, width])
        rows[0] = [*(before if indent == gutter else [Segment(" " * indent)]), *heading, *after]
    if plan.heading:
        rows.insert(0, [Segment(" " * indent), *heading])
    if plan.footing:
        marked, labels = _label_row(ticks_of(ruler, chart.axis), gutter, width, appearance)
        line = "".join("┬" if column in marked else "─" for column in range(ruler.columns))
        rows += [[appearance.write("└".rjust(gutter)[:gutter] + line, "border")]] * (
            plan.footing - 1
        )
        rows.append([appearance.write(labels, "muted")])
    return rows


def stops_of(chart: Chart) -> list[Floats]:
    """Return the places where the cursor may rest."""
    return [layer.x for layer in chart.layers if isinstance(layer, Curve) and len(layer.x)]


def _has_bars(chart: Chart) -> bool:
    return any(isinstance(layer, Bars) for layer in chart.layers)


def _side(plan: ChartLayout, row: int, gutter: int, appearance: Appearance) -> Row:
    if not gutter:
        return []
    label = plan.scale.labels.get(row, "")
    tick = appearance.write("┤" if label else "│", "border")
    if label and _has_bars(plan.chart):
        # Bars are measured from the lower edges of rows, so that is where the tick goes.
        tick = Segment(appearance.text("│"), appearance.style("border") + Style(underline=True))
    return [appearance.write(label.rjust(gutter - 1), "muted"), tick]


def _label_row(
    ticks: Ticks, gutter: int, width: int, appearance: Appearance
) -> tuple[set[int], str]:
    """Centre each label under its tick, within the box, leaving out any that would collide."""
    marked, text = set(), ""
    for column, label in ticks:
        label = appearance.text(label)
        start = min(max(gutter + column - len(label) // 2, 0), width - len(label))
        if start >= len(text) + bool(text):
            marked.add(column)
            text = text.ljust(start) + label
    return marked, text
