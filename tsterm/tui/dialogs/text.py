"""Text to scroll through: the help, and the list of advice."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from tsterm.tui.dialogs.dialog import Dialog, box

Sections = Mapping[str, Sequence[tuple[str, str]]]
"""Under each heading, terms or keys with what they mean."""


class TextDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("q,question_mark,enter,f1", "dismiss")]
    DEFAULT_CSS = """
    TextDialog .box { width: 104; }
    TextDialog VerticalScroll { height: auto; max-height: 88vh; scrollbar-size-vertical: 1; }
    """

    def __init__(self, title: str, sections: Sections, accent: Style) -> None:
        super().__init__()
        self._heading, self._sections, self._accent = title, sections, accent

    def compose(self) -> ComposeResult:
        parts: list[RenderableType] = []
        for heading, entries in self._sections.items():
            table = Table.grid(padding=(0, 2), expand=True)
            table.add_column(style=self._accent, no_wrap=True)
            table.add_column(ratio=1)
            for term, meaning in entries:
                table.add_row(Text(term), Text(meaning))
            parts += [Text(), Text(heading, "bold"), table] if heading else [Text(), table]
        text = VerticalScroll(Static(Group(*parts[1:])))
        yield box(self._heading, "↑↓ scroll · esc close", text)
