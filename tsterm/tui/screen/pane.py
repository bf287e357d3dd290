"""One view on screen: its latest section, where the user is looking in it, and its frame."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tsterm.errors import TstermError
from tsterm.render.appearance import Appearance, Row
from tsterm.render.section import Drawing, Viewport, draw
from tsterm.tui.screen.pages import BACKTEST, VIEWS
from tsterm.tui.screen.spans import Span, Spans, joined, length, painted, spread
from tsterm.tui.state.session import explain
from tsterm.views.shapes import Section, Sentence

FRAME_CELLS = 7
"""Cells of a pane's top edge that neither its title nor its legend can have."""
PADDED = 44
"""The width from which a pane has a margin inside its frame."""


class Frame(NamedTuple):
    """All that a pane's picture depends on, besides its section and its viewport."""

    width: int
    height: int
    appearance: Appearance
    focused: bool = False
    waiting: bool = False
    """Whether its section is out of date, which dims it."""
    others: tuple[str, ...] = ()
    """The views that share its slot, the next one first."""
    flip_key: str = ""
    verdict: Sentence | None = None
    """Written along its bottom edge."""

    @property
    def inset(self) -> int:
        return 2 if self.width >= PADDED else 1


class Pane:
    def __init__(self, view: str) -> None:
        self.view = view
        self.content: Section | Exception | None = None
        self.viewport = Viewport()
        self.wanted: tuple[float, float] | None = None
        """A stretch of x to zoom in on, once there is a plot."""
        self.numbers = False
        """Whether it shows its section's table in place of the section."""
        self.drawing = Drawing([], self.viewport)
        self.foot: Spans = []
        self._taken: object = None
        self._drawn: object = None
        self._measured: tuple[object, int] = (None, 0)
        self._framed: tuple[object, list[Row]] = (None, [])

    def take(self, content: Section | Exception) -> None:
        if content is not self._taken:
            self.content = self._taken = content

    @property
    def section(self) -> Section:
        """What it shows now. A failure is a section too."""
        content, name = self.content, VIEWS[self.view].label
        if isinstance(content, Section):
            table = content.table
            return replace(content, parts=(table,)) if self.numbers and table else content
        if isinstance(content, TstermError):
            return Section(name, (Sentence(content.cause, "warn"), Sentence(content.hint, "muted")))
        said = Sentence(explain(content), "bad") if content else Sentence("Waiting…", "muted")
        return Section(name, (said,))

    def redraw(self, frame: Frame) -> Drawing:
        """Draw the section, unless nothing that it depends on has changed."""
        size = (frame.width - 2 * frame.inset, frame.height - 2, frame.appearance)
        if self._drawn != (self.content, self.numbers, self.viewport, size):
            try:
                title = _title(self.section.title, frame.width - 4, frame.appearance)
                room = frame.width - cell_len(frame.appearance.text(title)) - FRAME_CELLS
                self.drawing = draw(self.section, *size, self.viewport, room)
            except Exception as fault:  # One pane that cannot be drawn must not end the analysis.
                self.content = fault
                self.drawing = draw(self.section, *size)
            self._drawn = (self.content, self.numbers, self.viewport, size)
        if self.wanted and self.drawing.plot:
            self.viewport, self.wanted = self.drawing.around(*self.wanted), None
            return self.redraw(frame)
        return self.drawing

    def height_filled(self, frame: Frame) -> int:
        """Return how much of a frame's height it has use for."""
        inputs = (self.content, self.numbers, frame)
        if self._measured[0] != inputs:
            self._measured = (inputs, frame.height - self.redraw(frame).blank)
        return self._measured[1]

    def lines(self, frame: Frame) -> list[Row]:
        """Return the pane with its frame, exactly as large as the frame says."""
        inputs = (self.redraw(frame), frame)
        if self._framed[0] != inputs:
            self._framed = (inputs, self._with_frame(frame))
        return self._framed[1]

    def _with_frame(self, frame: Frame) -> list[Row]:
        width, appearance = frame.width, frame.appearance
        ink = "accent" if frame.focused else "border"
        rule = Span("─", ink)
        name = _title(self.section.title, width - 4, appearance)
        title = Span(f" {name} ", "muted" if frame.waiting else "plain", bold=True)
        if frame.focused:
            title = title._replace(ink="accent", reverse=True)
        legend = [Segment(" "), *self.drawing.legend, Segment(" ")] if self.drawing.legend else []
        head = spread(
            [Span("╭", ink), title],
            [],
            width - 1 - Segment.get_line_length(legend),
            appearance,
            rule,
        )
        corner = [Span("╰", ink)]
        if frame.verdict:
            corner.append(
                Span(f" {frame.verdict.text} ", frame.verdict.tone, click=f"page_{BACKTEST}")
            )
        key = frame.flip_key if frame.focused else ""
        tabs = _tabs(frame.others, key, width - 1 - length(corner, appearance), appearance)
        self.foot = spread(corner, [*tabs, Span("╯", ink)], width, appearance, rule)
        margin, thumb = " " * (frame.inset - 1), _thumb(self.drawing)
        edges = ("│" + margin, margin + "│", margin + ("#" if appearance.ascii else "┃"))
        left, right, bar = painted(list(map(Span, edges, (ink, ink, "plain"))), appearance)
        ground = appearance.style("plain", "background")
        faded = appearance.style("muted", "background") + Style(dim=True) if frame.waiting else None
        body = (
            [
                left,
                *(Segment(text, faded or _on(ground, style)) for text, style, _ in line),
                bar if at in thumb else right,
            ]
            for at, line in enumerate(self.drawing.lines)
        )
        keyed = (Segment(text, faded or _on(ground, style)) for text, style, _ in legend)
        top = [*painted(head, appearance), *keyed, *painted([Span("╮", ink)], appearance)]
        return [top, *body, painted(self.foot, appearance)]


@lru_cache(maxsize=4096)
def _on(ground: Style, style: Style | None) -> Style:
    return ground + style


def _title(title: str, room: int, appearance: Appearance) -> str:
    """Drop whole parts from the end, since half of a model's name would mislead."""
    while " · " in title and length([Span(title)], appearance) > room:
        title = title.rpartition(" · ")[0]
    return title


def _tabs(others: Sequence[str], key: str, room: int, appearance: Appearance) -> Spans:
    """Name as many of the views behind this one as fit."""
    lead = [Span(f" {key}", "accent", bold=True, click="next_view")] if key else []
    for count in range(len(others), 0, -1):
        names = [[Span(VIEWS[view].label, "muted", click=view)] for view in others[:count]]
        rest = [Span(f" +{len(others) - count}", "muted")] if others[count:] else []
        spans = [*lead, Span(" "), *joined(names, " · ", "border"), *rest, Span(" ")]
        if length(spans, appearance) <= room:
            return spans
    return []


def _thumb(drawing: Drawing) -> range:
    """Return the lines of the right edge that stand for the part in sight."""
    height, extent = len(drawing.lines), drawing.scroll_extent
    if not extent:
        return range(0)
    size = max(height * height // (height + extent), 1)
    top = round((height - size) * drawing.viewport.scroll / extent)
    return range(top, top + size)
