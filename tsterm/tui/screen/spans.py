"""The lines around the panes, as runs of text that can be measured, cut and clicked."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment

from tsterm.render.appearance import Appearance, Row
from tsterm.render.prose import shorten


class Span(NamedTuple):
    text: str
    ink: str = "plain"
    bold: bool = False
    reverse: bool = False
    click: str = ""
    """The command that a click on it runs, or the view that it brings up."""


Spans = list[Span]


def length(spans: Iterable[Span], appearance: Appearance) -> int:
    return sum(cell_len(appearance.text(span.text)) for span in spans)


def joined(groups: Iterable[Spans], gap: str = "  ", ink: str = "muted") -> Spans:
    return [span for group in groups if group for span in (Span(gap, ink), *group)][1:]


def cut(spans: Spans, width: int, appearance: Appearance) -> Spans:
    """Keep what fits, ending in an ellipsis if anything is lost."""
    kept = []
    for span in spans:
        if width > 0:
            kept.append(span._replace(text=shorten(appearance.text(span.text), width, appearance)))
        width -= length([span], appearance)
    return kept


def spread(
    left: Spans, right: Spans, width: int, appearance: Appearance, fill: Span | None = None
) -> Spans:
    """Fill a line exactly, pushing `right` to its end. `left` gives way if they collide."""
    fill, right = fill or Span(" "), cut(right, width, appearance)
    left = cut(left, width - length(right, appearance), appearance)
    gap = width - length(left + right, appearance)
    return [*left, fill._replace(text=fill.text * gap), *right]


def painted(spans: Spans, appearance: Appearance, on: str = "background") -> Row:
    return [
        Segment(appearance.text(span.text), appearance.style(span.ink, on, span.bold, span.reverse))
        for span in spans
        if span.text
    ]


def clicked(spans: Sequence[Span], column: int, appearance: Appearance) -> str:
    for span in spans:
        column -= length([span], appearance)
        if column < 0:
            return span.click
    return ""
