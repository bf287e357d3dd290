"""Sections as a matplotlib figure, for notebooks and for PNG and SVG files."""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Rectangle

from tsterm.export.drawing import Colours, draw_chart
from tsterm.export.text import keyless
from tsterm.render.figures import column_writer
from tsterm.render.theme import built_in
from tsterm.views.shapes import Chart, Heat, Part, Ribbon, Section, Sentence, Table
from tsterm.wording import printable

Format = Literal["png", "svg"]

WIDTH, HEIGHT = 12.0, 6.75
"""Inches: the 16:9 of a slide."""
PNG_DPI = 160
"""Makes a slide 1920 by 1080 pixels."""
NOTEBOOK_DPI = 80
FONT_SIZE = 12.0
LINE = 0.27
"""Inches that a line of text or a row of a table takes."""
CHARACTERS_AN_INCH = 11
LEAST_CHART = 2.0
"""Inches. The figure grows taller than a slide before a chart gets less."""
MOST_ROWS = 24
"""A longer table belongs in a CSV file, and is cut."""


class Picture(Figure):
    """A figure that a notebook shows without pyplot, which would keep it alive for ever."""

    def _repr_png_(self) -> bytes:
        return to_bytes(self, "png", NOTEBOOK_DPI)


def draw(sections: Sequence[Section], title: str = "") -> Picture:
    """Draw sections side by side in twos, in the colours of the light theme."""
    sections = [section for section in sections if section.parts]
    colours = built_in()["light"].colours
    columns = min(max(len(sections), 1), 2)
    width = WIDTH / columns
    rows = [sections[at : at + columns] for at in range(0, len(sections), columns)]
    heights = [
        max(2 * LINE + sum(_height(part, width) for part in _shown(section)) for section in row)
        for row in rows
    ]
    has_chart = any(
        isinstance(part, Chart | Heat) for section in sections for part in section.parts
    )
    height = max(sum(heights) + 2 * LINE * bool(title), HEIGHT if has_chart else LINE)
    with matplotlib.rc_context(_style(colours)):
        figure = Picture((WIDTH, height), layout="constrained")
        if title:
            figure.suptitle(printable(title), x=0.1 / WIDTH, ha="left", size=17, weight="bold")
        grid = figure.add_gridspec(max(len(rows), 1), columns, height_ratios=heights or None)
        for down, row in enumerate(rows):
            inches = heights[down] * (height - 2 * LINE * bool(title)) / sum(heights)
            for across, section in enumerate(row):
                place = grid[down, across] if len(row) == columns else grid[down, :]
                size = WIDTH / len(row), inches
                _draw_section(figure.add_subfigure(place), section, size, colours)
    return figure


def to_bytes(figure: Figure, kind: Format, dpi: int = PNG_DPI) -> bytes:
    """Write the same bytes for the same figure. In an SVG, text stays text."""
    file = io.BytesIO()
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "tsterm"}
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # A letter that the font lacks is a box in a PNG, and is left to the viewer in an SVG.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(file, format=kind, dpi=dpi, metadata={"Date": None})
    return file.getvalue()


def _style(colours: Colours) -> Any:
    return {
        "font.size": FONT_SIZE,
        "text.parse_math": False,
        "text.usetex": False,
        "text.color": colours["plain"],
        "figure.facecolor": "white",
        "figure.constrained_layout.w_pad": 0.1,
        "figure.constrained_layout.h_pad": 0.07,
        "axes.facecolor": "white",
        "axes.edgecolor": colours["border"],
        "axes.labelcolor": colours["muted"],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": colours["surface"],
        "xtick.color": colours["muted"],
        "ytick.color": colours["muted"],
        "legend.frameon": False,
    }


def _shown(section: Section) -> list[Part]:
    """Leave out a long table where a chart shows the same."""
    has_chart = any(isinstance(part, Chart) for part in section.parts)
    return [
        keyless(part)
        for part in section.parts
        if not isinstance(part, Ribbon)
        and not (has_chart and isinstance(part, Table) and len(part.rows) > MOST_ROWS // 3)
    ]


def _height(part: Part, width: float) -> float:
    if isinstance(part, Sentence):
        return LINE * len(_wrapped(part, width))
    if isinstance(part, Table):
        return LINE * (min(len(part.rows), MOST_ROWS + 1) + 1.5)
    return LEAST_CHART


def _wrapped(sentence: Sentence, width: float) -> list[str]:
    return textwrap.wrap(printable(sentence.text), int((width - 1) * CHARACTERS_AN_INCH)) or [""]


def _draw_section(
    area: SubFigure, section: Section, size: tuple[float, float], colours: Colours
) -> None:
    parts, (width, height) = _shown(section), size
    heights = np.array([_height(part, width) for part in parts])
    grows = np.array([isinstance(part, Chart | Heat) for part in parts])
    spare = max(height - 2 * LINE - heights.sum(), 1e-3)
    # Charts share the spare height. With none, it stays empty at the foot.
    ratios = heights + grows * spare / grows.sum() if grows.any() else np.append(heights, spare)
    area.suptitle(printable(section.title), x=0.1 / width, ha="left", size=14, weight="bold")
    grid = area.add_gridspec(len(ratios), 1, height_ratios=ratios, hspace=0)
    charts: list[tuple[Chart, Axes]] = []
    for at, part in enumerate(parts):
        axes = area.add_subplot(grid[at])
        if isinstance(part, Chart):
            draw_chart(axes, part, colours)
            if charts and charts[-1][0].axis is part.axis:
                charts[-1][1].tick_params(labelbottom=False)
                charts[-1][1].xaxis.get_offset_text().set_visible(False)
            charts.append((part, axes))
        elif isinstance(part, Heat):
            _draw_heat(axes, part, colours)
        elif isinstance(part, Table):
            _draw_table(axes, part, width, colours)
        elif isinstance(part, Sentence):
            axes.set_axis_off()
            lines = "\n".join(_wrapped(part, width))
            axes.text(0, 0.5, lines, va="center", color=colours[part.tone], in_layout=False)


def written_columns(table: Table, most: int) -> list[tuple[list[str], bool]]:
    """Return each column's heading and first cells as text, and whether it holds words."""
    rows, columns = list(table.rows[:most]), []
    for at, column in enumerate(table.columns):
        cells = [row[at] for row in rows]
        if not any(isinstance(cell, np.ndarray) for cell in cells):
            heading = column.key if column.label is None else column.label
            texts = [heading, *map(column_writer(cells, column.style, 4), cells)]
            has_words = any(isinstance(cell, str) for cell in cells)
            columns.append(([printable(text) for text in texts], has_words))
    return columns


def _draw_table(axes: Axes, table: Table, width: float, colours: Colours) -> None:
    axes.set_axis_off()
    rows, columns = table.rows[:MOST_ROWS], written_columns(table, MOST_ROWS)
    sizes = [max(map(len, texts)) + 3 for texts, _ in columns]
    room = (width - 1) * CHARACTERS_AN_INCH
    font_size = FONT_SIZE * min(1, room / sum(sizes))
    axes.set(xlim=(0, max(room, sum(sizes))), ylim=(min(len(table.rows), MOST_ROWS + 1) + 1, -0.5))
    tones = ["muted", *(table.tones or ["plain"] * len(rows))]
    for (texts, is_text), size, right in zip(columns, sizes, np.cumsum(sizes), strict=True):
        x, side = (right - size, "left") if is_text else (right - 3, "right")
        for y, text in enumerate(texts):
            style: Any = {"color": colours[tones[y]], "size": font_size, "in_layout": False}
            axes.text(x, y, text, ha=side, va="center", **style)
    axes.hlines(0.5, 0, sum(sizes) - 3, colors=colours["border"], linewidth=0.8)
    if hidden := len(table.rows) - len(rows):
        axes.text(0, len(rows) + 1, f"and {hidden:,} more", va="center", color=colours["muted"])


def _draw_heat(axes: Axes, heat: Heat, colours: Colours) -> None:
    shades = LinearSegmentedColormap.from_list("heat", [colours["surface"], colours["band"]])
    support = [[0.0 if cell.flagged else cell.heat for cell in row] for row in heat.cells]
    axes.imshow(support, cmap=shades, vmin=0, vmax=1, aspect="auto")
    size = min(FONT_SIZE, 66 / len(heat.cells[0]))
    for y, row in enumerate(heat.cells):
        for x, cell in enumerate(row):
            known = cell.value is not None and math.isfinite(cell.value)
            axes.text(
                x,
                y,
                f"{cell.value:.1f}" if known else "–",
                ha="center",
                va="center",
                size=size,
                weight="bold" if (y, x) == heat.best else "normal",
                color=colours["muted" if cell.flagged else "plain"],
            )
    if heat.current:
        corner = heat.current[1] - 0.5, heat.current[0] - 0.5
        axes.add_patch(
            Rectangle(corner, 1, 1, fill=False, ec=colours["model"], lw=2, clip_on=False, zorder=3)
        )
    axes.set(xlabel=heat.column_name, xticks=range(len(heat.cells[0])))
    axes.set(ylabel=heat.row_name, yticks=range(len(heat.cells)))
