"""One question, answered in a line of text."""

import re
from collections.abc import Callable

from textual.app import ComposeResult
from textual.widgets import Input, Static

from tsterm.errors import TstermError
from tsterm.tui.dialogs.dialog import Dialog, box, entry


class Prompt(Dialog[None]):
    DEFAULT_CSS = "Prompt .box { width: 64; padding: 1 2; } Prompt Static { margin-top: 1; }"

    def __init__(self, title: str, note: str, value: str, accept: Callable[[str], None]) -> None:
        """If `accept` refuses the text, the prompt stays open and gives the reason."""
        super().__init__()
        self._heading, self._accept = title, accept
        self._entry, self._note = entry(value), Static(note, markup=False, classes="muted")

    def compose(self) -> ComposeResult:
        yield box(self._heading, "enter apply · esc close", self._entry, self._note)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self._accept(event.value.strip())
        except TstermError as refusal:
            self._note.update(re.sub(r"^--\S+ takes", "This takes", str(refusal)))
            self._note.set_classes("refusal")
            self._entry.select_all()
        else:
            self.dismiss()
