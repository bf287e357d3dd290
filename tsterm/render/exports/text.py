"""Panels as printed text."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment

from tsterm.render.look import Look, Row
from tsterm.render.panel import draw
from tsterm.views.shapes import Panel, Part, Sentence

WIDTH = 100
PLAIN = Look(colours="none")
_SYSTEMS = {
    "truecolor": ColorSystem.TRUECOLOR,
    "256": ColorSystem.EIGHT_BIT,
    "16": ColorSystem.STANDARD,
}


def to_text(panels: Iterable[Panel], width: int = WIDTH, look: Look = PLAIN) -> str:
    """Print each panel under its title. With no colours there are no escape codes either."""
    lines: list[Row] = []
    previous = None
    for panel in filter(lambda panel: panel.parts, panels):
        title = look.write(f"{panel.title} ", "accent", bold=True)
        heading = [title, look.write("─" * (width - cell_len(title.text)), "border")]
        lines += [[]] if panel.title == previous else [[], heading]
        previous = panel.title
        lines += draw(
            replace(panel, parts=tuple(map(_keyless, panel.parts))), width, None, look
        ).lines
    return "".join(f"{_encoded(line, width, look)}\n" for line in lines[1:])


def _keyless(part: Part) -> Part:
    if isinstance(part, Sentence) and part.option:
        return replace(part, text=re.sub(r"\(.\)", f"({part.option})", part.text))
    return part


def _encoded(line: Row, width: int, look: Look) -> str:
    if look.colours == "none":
        return "".join(segment.text for segment in line).rstrip()
    if not look.palette.ansi:
        line = [*line, Segment(" " * (width - Segment.get_line_length(line)))]
        line = list(Segment.apply_style(line, look.style(on="background")))
    system = _SYSTEMS[look.colours]
    return "".join(
        style.render(text, color_system=system) if style else text for text, style, _ in line
    )
