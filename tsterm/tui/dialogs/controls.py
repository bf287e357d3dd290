"""Two widgets for dialogs: a one-line choice, and a preview drawn like a pane."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tsterm.render.appearance import Appearance
from tsterm.render.prose import shorten
from tsterm.render.section import draw
from tsterm.tui.dialogs.picker import Choice, Picker
from tsterm.views.shapes import Part, Section


class Chooser(Widget, can_focus=True):
    """Left and right step through the options; space lists them, to search among many."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("left", "step(-1)"),
        ("right", "step(1)"),
        ("space", "search"),
    ]
    DEFAULT_CSS = "Chooser { height: 1; } Chooser:focus { color: $accent; }"

    class Changed(Message):
        pass

    def __init__(self, label: str, appearance: Appearance) -> None:
        super().__init__()
        self.label, self._appearance = label, appearance
        self.options: Sequence[str] = ()
        self.value: str | None = None

    def offer(self, options: Sequence[str], value: str | None) -> None:
        """Show these options, or hide if there is nothing to choose."""
        self.options, self.value, self.display = options, value, len(options) > 1
        self.refresh()

    def render(self) -> Content:
        appearance, room = self._appearance, self.size.width - len(self.label) - 6
        value = shorten(appearance.text(self.value or "choose"), max(room, 1), appearance)
        style = "bold reverse" if self.has_focus else "bold"
        left, right = ("<", ">") if appearance.ascii else ("‹", "›")
        return Content.assemble((f"{self.label} ", "$muted"), (f"{left} {value} {right}", style))

    def action_step(self, by: int) -> None:
        at = self.options.index(self.value) + by if self.value in self.options else 0
        self._choose(self.options[at % len(self.options)])

    def action_search(self) -> None:
        choices = [Choice(option, self._appearance.text(option)) for option in self.options]
        self.app.push_screen(Picker(self.label.strip(), choices, self._choose))

    def _choose(self, value: str) -> None:
        self.offer(self.options, value)
        self.post_message(self.Changed())


class Preview(Widget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.parts: Sequence[Part] = ()
        self._lines: list[Strip] = []

    def show(self, *parts: Part) -> None:
        self.parts = parts
        self.on_resize()

    def on_resize(self) -> None:
        drawing = draw(Section("", tuple(self.parts)), *self.size, self._appearance)
        self._lines = [Strip(line) for line in drawing.lines]
        self.refresh()

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else Strip.blank(self.size.width)
        return line.apply_style(self.rich_style)
