"""Sections as printed text."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment

from tsterm.render.appearance import Appearance, Row
from tsterm.render.section import draw
from tsterm.views.shapes import Part, Section, Sentence

WIDTH = 100
PLAIN = Appearance(colours="none")
_SYSTEMS = {
    "truecolor": ColorSystem.TRUECOLOR,
    "256": ColorSystem.EIGHT_BIT,
    "16": ColorSystem.STANDARD,
}


def to_text(sections: Iterable[Section], width: int = WIDTH, appearance: Appearance = PLAIN) -> str:
    """Print each section under its title. With no colours there are no escape codes either."""
    lines: list[Row] = []
    previous = None
    for section in filter(lambda section: section.parts, sections):
        title = appearance.write(f"{section.title} ", "accent", bold=True)
        heading = [title, appearance.write("─" * (width - cell_len(title.text)), "border")]
        lines += [[]] if section.title == previous else [[], heading]
        previous = section.title
        lines += draw(
            replace(section, parts=tuple(map(keyless, section.parts))), width, None, appearance
        ).lines
    return "".join(f"{_encoded(line, width, appearance)}\n" for line in lines[1:])


def keyless(part: Part) -> Part:
    """Name the option in place of a key, which only the dashboard has."""
    if isinstance(part, Sentence) and part.option:
        return replace(part, text=re.sub(r"\((.|enter)\)", lambda _: f"({part.option})", part.text))
    return part


def _encoded(line: Row, width: int, appearance: Appearance) -> str:
    if appearance.colours == "none":
        return "".join(segment.text for segment in line).rstrip()
    if not appearance.palette.ansi:
        line = [*line, Segment(" " * (width - Segment.get_line_length(line)))]
        line = list(Segment.apply_style(line, appearance.style(on="background")))
    system = _SYSTEMS[appearance.colours]
    return "".join(
        style.render(text, color_system=system) if style else text for text, style, _ in line
    )
