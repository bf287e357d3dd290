"""The lines around the panes, as runs of text that can be measured, cut and clicked."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment

from tsterm.render.look import Look, Row
from tsterm.render.prose import shorten


class Span(NamedTuple):
    text: str
    ink: str = "plain"
    bold: bool = False
    reverse: bool = False
    click: str = ""
    """The command that a click on it runs, or the view that it brings up."""


Spans = list[Span]


def length(spans: Iterable[Span], look: Look) -> int:
    return sum(cell_len(look.text(span.text)) for span in spans)


def joined(groups: Iterable[Spans], gap: str = "  ", ink: str = "muted") -> Spans:
    return [span for group in groups if group for span in (Span(gap, ink), *group)][1:]


def cut(spans: Spans, width: int, look: Look) -> Spans:
    """Keep what fits, ending in an ellipsis if anything is lost."""
    kept = []
    for span in spans:
        if width > 0:
            kept.append(span._replace(text=shorten(look.text(span.text), width, look)))
        width -= length([span], look)
    return kept


def spread(left: Spans, right: Spans, width: int, look: Look, fill: Span | None = None) -> Spans:
    """Fill a line exactly, pushing `right` to its end. `left` gives way if they collide."""
    fill, right = fill or Span(" "), cut(right, width, look)
    left = cut(left, width - length(right, look), look)
    gap = width - length(left + right, look)
    return [*left, fill._replace(text=fill.text * gap), *right]


def painted(spans: Spans, look: Look, on: str = "background") -> Row:
    return [
        Segment(look.text(span.text), look.style(span.ink, on, span.bold, span.reverse))
        for span in spans
        if span.text
    ]


def clicked(spans: Sequence[Span], column: int, look: Look) -> str:
    for span in spans:
        column -= length([span], look)
        if column < 0:
            return span.click
    return ""
