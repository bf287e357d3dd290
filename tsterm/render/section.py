"""A section drawn in a pane: its parts stacked, with the charts sharing what the rest leave."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from rich.segment import Segment

from tsterm.render.appearance import Appearance, Row
from tsterm.render.chart import draw_chart, plan_chart, rule_chart, stops_of
from tsterm.render.extent import x_span
from tsterm.render.heat import draw_heat
from tsterm.render.legend import UNLIMITED, legend
from tsterm.render.prose import draw_sentence
from tsterm.render.ribbon import draw_ribbon
from tsterm.render.table import TableBlock
from tsterm.render.viewport import Drawing, Plot, Viewport
from tsterm.views.shapes import Chart, Heat, Part, Ribbon, Section, Sentence, Shade, Table

__all__ = ["Drawing", "Viewport", "draw"]

Block = list[Row] | TableBlock
LEAST_CHART, LEAST_LONE_CHART = 4, 6
PRINTED_CHART = 14
"""The height of a lone chart where there is no limit."""


def draw(
    section: Section,
    width: int,
    height: int | None,
    appearance: Appearance,
    viewport: Viewport | None = None,
    legend_room: int = 0,
) -> Drawing:
    """Return exactly `height` lines of exactly `width` cells.

    With no height, return all that there is: a table may then be wider, rather than lose columns.
    If the first chart's legend fits in `legend_room` cells, it is left to the pane's frame.
    """
    viewport, width = viewport or Viewport(), max(width, 1)
    height = None if height is None else max(height, 1)
    parts = _spaced(section.parts) if height is None else section.parts
    blocks: dict[int, Block] = {}
    for at, part in enumerate(parts):
        if isinstance(part, Sentence):
            blocks[at] = draw_sentence(part, width, appearance)
        elif isinstance(part, Ribbon):
            # In a low pane it gives way to what the section has to say.
            said = sum(len(draw_sentence(s, width, appearance)) for s in section.every(Sentence))
            fits = height and height - said > LEAST_LONE_CHART
            blocks[at] = draw_ribbon(part, width, height or 0, appearance) if fits else []
        elif isinstance(part, Table):
            near = None if height is None else _in_sight(part, height, viewport)
            blocks[at] = TableBlock(part, width, appearance, near, wraps=viewport.row is None)
    drawing = Drawing([], viewport)
    heats = {at: part for at, part in enumerate(parts) if isinstance(part, Heat)}
    for at, heat in heats.items():
        spare = height and max(height - _length(blocks), min(height, len(heat.cells) + 3))
        blocks[at], grid = draw_heat(heat, width, spare, viewport.cell, appearance)
        drawing = replace(drawing, grid=grid)
    if charts := {at: part for at, part in enumerate(parts) if isinstance(part, Chart)}:
        heights, gap = _shares(list(charts.values()), height, _length(blocks)), 0
        above = {at: block for at, block in blocks.items() if at < min(charts)}
        if height and len(charts) == 1 and (left := height - _length(above)) < heights[0]:
            # A chart is shown whole, in what is left or else below the fold.
            heights = [left] if left >= LEAST_CHART else heights
            gap = 0 if left >= LEAST_CHART else max(left, 0)
        after_table = any(isinstance(block, TableBlock) for block in above.values())
        key = _legend_for_frame(
            list(charts.values()), 0 if after_table else legend_room, appearance
        )
        drawn, plot, viewport = _draw_charts(
            charts, width, heights, height or math.inf, appearance, viewport, bool(key)
        )
        drawn[min(charts)][:0] = [[] for _ in range(gap)]
        blocks |= drawn
        drawing = replace(drawing, plot=plot, viewport=viewport, legend=key)
    stack = [blocks[at] for at in range(len(parts))]
    drawing = _scroll(drawing, stack, height, grid_at=max(heats, default=0))
    if height is None:
        return drawing
    lines = drawing.lines + [[]] * (height - len(drawing.lines))
    return replace(drawing, lines=[Segment.adjust_line_length(line, width) for line in lines])


def _legend_for_frame(charts: Sequence[Chart], room: int, appearance: Appearance) -> Row:
    """Return the first chart's legend if it fits. In a stack, a caption stays with its chart."""
    key = legend(charts[0], UNLIMITED, appearance)
    names_one_of_many = len(charts) > 1 and charts[0].caption
    return [] if names_one_of_many or Segment.get_line_length(key) > room else key


def _length(blocks: Mapping[int, Block]) -> int:
    return sum(map(len, blocks.values()))


def _in_sight(table: Table, height: int, viewport: Viewport) -> range:
    around = min(viewport.scroll if viewport.row is None else viewport.row, len(table.rows))
    return range(around - height, around + height)


def _spaced(parts: Sequence[Part]) -> list[Part]:
    """Put a blank line around each table and chart, where height costs nothing."""
    spaced: list[Part] = []
    for part in parts:
        if isinstance(part, Ribbon):
            continue
        if spaced and not any(isinstance(p, Sentence) and not p.text for p in (spaced[-1], part)):
            alike = type(part) is type(spaced[-1]) and isinstance(part, Sentence | Chart)
            spaced += [] if alike else [Sentence("")]
        spaced.append(part)
    return spaced


def _shares(charts: Sequence[Chart], height: int | None, taken: int) -> list[int]:
    """Split a height among charts. They keep over half of it, and what is left over scrolls."""
    count = len(charts)
    if height is None:
        return [PRINTED_CHART if count == 1 else 9] * count
    shown = min(count, max(height // (3 if count > 2 else LEAST_CHART), 1))
    total = min(
        max(height - taken, LEAST_CHART * shown, LEAST_LONE_CHART, round(0.6 * height)), height
    )
    # A caption takes a row, and so do the labels under the last chart. The plots share the rest.
    extra = [bool(chart.caption) + (at == count - 1) for at, chart in enumerate(charts)]
    if shown < count or total - sum(extra) < 2 * count:
        extra = [0] * count
    rows, spare = divmod(total - sum(extra), shown)
    return [rows + extra[at] + (at % shown < spare) for at in range(count)]


def _draw_charts(
    charts: Mapping[int, Chart],
    width: int,
    heights: Sequence[int],
    room: float,
    appearance: Appearance,
    viewport: Viewport,
    legend_in_frame: bool,
) -> tuple[dict[int, list[Row]], Plot, Viewport]:
    """Draw charts in line with each other. Those on the first one's axis follow the viewport."""
    first = next(iter(charts.values()))
    linked = {at for at, chart in charts.items() if _same_axis(chart, first)}
    spans = [x_span(charts[at]) for at in linked]
    full = min(span[0] for span in spans), max(span[1] for span in spans)
    window = None if first.square else viewport.window
    if window and not (window[0] < full[1] and window[1] > full[0]):
        window = None
    shared = window or first.opening or (full if len(set(spans)) > 1 else None)
    plans = {
        at: plan_chart(
            _marked(chart, viewport) if at in linked else chart,
            shared if at in linked else None,
            width,
            height,
            labelled=not {at, at + 1} <= linked or height >= 12 or sum(heights) > room,
            keyed=not (legend_in_frame and chart is first),
        )
        for (at, chart), height in zip(charts.items(), heights, strict=True)
    }
    gutter = max(plan.scale.width for plan in plans.values()) + 1
    gutter = gutter if 2 * gutter <= width else 0
    rulers = {at: rule_chart(plan, width - gutter) for at, plan in plans.items()}
    # A square plot may not need the whole width, and then stands in the middle.
    gutters = {at: gutter and (width + gutter - rulers[at].columns) // 2 for at in plans}
    stops = [stops for at in linked for stops in stops_of(charts[at])]
    plot = Plot(
        full, shared or full, rulers[min(charts)], gutters[min(charts)], stops, first.axis.kind
    )
    cursor = None if viewport.cursor is None else plot.nearest(viewport.cursor)
    drawn = {
        at: draw_chart(
            plan, rulers[at], gutters[at], width, cursor if at in linked else None, appearance
        )
        for at, plan in plans.items()
    }
    return drawn, plot, replace(viewport, cursor=cursor, window=window)


def _marked(chart: Chart, viewport: Viewport) -> Chart:
    """Shade the range that the user is marking, if any."""
    if viewport.marked is None:
        return chart
    return replace(chart, layers=(*chart.layers, Shade(*viewport.marked, "other")))


def _same_axis(chart: Chart, other: Chart) -> bool:
    return chart is other or (chart.axis.kind == other.axis.kind != "number")


def _scroll(drawing: Drawing, stack: Sequence[Block], height: int | None, grid_at: int) -> Drawing:
    """Fill in the lines that are in sight, and where the table and the grid lie among them."""
    tops = [0, *accumulate(map(len, stack))]
    height = tops[-1] if height is None else height
    extent, row, scroll = max(tops[-1] - height, 0), drawing.viewport.row, drawing.viewport.scroll
    tables = [
        (top, block)
        for top, block in zip(tops, stack, strict=False)
        if isinstance(block, TableBlock)
    ]
    tables.sort(key=lambda placed: placed[1].table.actions is None)
    table_top = table_rows = 0
    for top, table in tables[:1]:
        table_top, table_rows = top + table.headed, len(table.table.rows)
        if row is not None:
            row = max(min(row, table_rows - 1), 0)
            highest = table_top + row - table.headed if row else 0
            scroll = max(min(scroll, highest), table_top + row + 1 - height)
    scroll = min(max(scroll, 0), extent)
    lines: list[Row] = []
    for top, block in zip(tops, stack, strict=False):
        start, stop = max(scroll - top, 0), max(min(scroll + height - top, len(block)), 0)
        if isinstance(block, TableBlock):
            lines += block.lines(start, stop, row if block is tables[0][1] else None)
        else:
            lines += block[start:stop]
    return replace(
        drawing,
        lines=lines,
        viewport=replace(drawing.viewport, row=row, scroll=scroll),
        scroll_extent=extent,
        blank=height - len(lines),
        grid_top=tops[grid_at] - scroll,
        table=tables[0][1].table if tables else None,
        table_top=table_top - scroll,
    )
