"""One view on screen: its latest panel, where the user is looking in it, and its frame."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from tsterm.errors import TstermError
from tsterm.render.look import Look, Row
from tsterm.render.panel import Drawing, Viewport, draw
from tsterm.tui.pages import VIEWS
from tsterm.tui.session import explain
from tsterm.tui.spans import Span, Spans, joined, length, painted, spread
from tsterm.views.shapes import Panel, Sentence

PADDED = 44
"""The width from which a pane has a margin inside its frame."""


class Setting(NamedTuple):
    """All that a pane's picture depends on, besides its panel and its viewport."""

    width: int
    height: int
    look: Look
    focused: bool = False
    waiting: bool = False
    """Whether its panel is out of date, which dims it."""
    others: tuple[str, ...] = ()
    """The views that share its slot, the next one first."""
    flip_key: str = ""

    @property
    def inset(self) -> int:
        return 2 if self.width >= PADDED else 1


class Pane:
    def __init__(self, view: str) -> None:
        self.view = view
        self.content: Panel | Exception | None = None
        self.viewport = Viewport()
        self.numbers = False
        """Whether it shows its panel's table in place of the panel."""
        self.drawing = Drawing([], self.viewport)
        self.foot: Spans = []
        self._taken: object = None
        self._drawn: object = None
        self._framed: tuple[object, list[Row]] = (None, [])

    def take(self, content: Panel | Exception) -> None:
        if content is not self._taken:
            self.content = self._taken = content

    @property
    def panel(self) -> Panel:
        """What it shows now. A failure is a panel too."""
        content, name = self.content, VIEWS[self.view].name
        if isinstance(content, Panel):
            table = content.table
            return replace(content, parts=(table,)) if self.numbers and table else content
        if isinstance(content, TstermError):
            return Panel(name, (Sentence(content.cause, "warn"), Sentence(content.hint, "muted")))
        said = Sentence(explain(content), "bad") if content else Sentence("Waiting…", "muted")
        return Panel(name, (said,))

    def redraw(self, setting: Setting) -> Drawing:
        """Draw the panel, unless nothing that it depends on has changed."""
        size = (setting.width - 2 * setting.inset, setting.height - 2, setting.look)
        if self._drawn != (self.content, self.numbers, self.viewport, size):
            try:
                self.drawing = draw(self.panel, *size, self.viewport)
            except Exception as fault:  # One pane that cannot be drawn must not end the analysis.
                self.content = fault
                self.drawing = draw(self.panel, *size)
            self._drawn = (self.content, self.numbers, self.viewport, size)
        return self.drawing

    def lines(self, setting: Setting) -> list[Row]:
        """Return the pane with its frame, exactly as large as the setting says."""
        inputs = (self.redraw(setting), setting)
        if self._framed[0] != inputs:
            self._framed = (inputs, self._frame(setting))
        return self._framed[1]

    def _frame(self, setting: Setting) -> list[Row]:
        width, look, ink = setting.width, setting.look, "accent" if setting.focused else "border"
        rule = Span("─", ink)
        name = _title(self.panel.title, width - 4, look)
        title = Span(f" {name} ", "muted" if setting.waiting else "plain", bold=True)
        if setting.focused:
            title = title._replace(ink="accent", reverse=True)
        head = spread([Span("╭", ink), title], [Span("╮", ink)], width, look, rule)
        tabs = _tabs(setting.others, setting.flip_key * setting.focused, width - 2, look)
        self.foot = spread([Span("╰", ink)], [*tabs, Span("╯", ink)], width, look, rule)
        margin, thumb = " " * (setting.inset - 1), _thumb(self.drawing)
        edges = ("│" + margin, margin + "│", margin + ("#" if look.ascii else "┃"))
        left, right, bar = painted(list(map(Span, edges, (ink, ink, "plain"))), look)
        ground = look.style("plain", "background")
        faded = look.style("muted", "background") + Style(dim=True) if setting.waiting else None
        body = (
            [
                left,
                *(Segment(text, faded or _on(ground, style)) for text, style, _ in line),
                bar if at in thumb else right,
            ]
            for at, line in enumerate(self.drawing.lines)
        )
        return [painted(head, look), *body, painted(self.foot, look)]


@lru_cache(maxsize=4096)
def _on(ground: Style, style: Style | None) -> Style:
    return ground + style


def _title(title: str, room: int, look: Look) -> str:
    """Drop whole parts from the end, since half of a model's name would mislead."""
    while " · " in title and length([Span(title)], look) > room:
        title = title.rpartition(" · ")[0]
    return title


def _tabs(others: Sequence[str], key: str, room: int, look: Look) -> Spans:
    """Name as many of the views behind this one as fit."""
    lead = [Span(f" {key}", "accent", bold=True, click="next_view")] if key else []
    for count in range(len(others), 0, -1):
        names = [[Span(VIEWS[view].name, "muted", click=view)] for view in others[:count]]
        rest = [Span(f" +{len(others) - count}", "muted")] if others[count:] else []
        spans = [*lead, Span(" "), *joined(names, " · ", "border"), *rest, Span(" ")]
        if length(spans, look) <= room:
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
