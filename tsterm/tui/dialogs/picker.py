"""A list that narrows as one types: the command palette, and the choice of a theme."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import Input, OptionList

from tsterm.tui.dialogs.dialog import Dialog, box, entry


class Choice(NamedTuple):
    name: str
    label: str
    group: str = ""
    key: str = ""


def matching(choices: Sequence[Choice], typed: str) -> list[Choice]:
    """Return the choices that hold every typed word, those where each starts a word first."""
    words = typed.lower().split()

    def text(choice: Choice) -> str:
        return f" {choice.label} {choice.name.replace('_', ' ')}".lower()

    def rank(choice: Choice) -> tuple[bool, int]:
        return choice.name.split("_") != words, -sum(f" {word}" in text(choice) for word in words)

    found = (c for c in choices if all(w in f"{text(c)} {c.group.lower()}" for w in words))
    return sorted(found, key=rank)


class Picker(Dialog[str]):
    """Dismisses with the name of a choice."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("up", "list('cursor_up')"),
        ("down", "list('cursor_down')"),
        ("pageup", "list('page_up')"),
        ("pagedown", "list('page_down')"),
    ]
    DEFAULT_CSS = """
    Picker { align: center top; }
    Picker .box { width: 80; margin-top: 2; }
    Picker OptionList { height: auto; max-height: 16; margin-top: 1; }
    Picker OptionList { scrollbar-size-vertical: 1; }
    """

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice],
        preview: Callable[[str], None] | None = None,
    ) -> None:
        """`preview` is told each name that the cursor comes to."""
        super().__init__()
        self._heading, self._choices, self._preview = title, choices, preview
        self._found = list(choices)
        self._list = OptionList()
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        search = entry(placeholder="Type to search")
        yield box(self._heading, "↑↓ move · enter choose · esc close", search, self._list)

    def on_mount(self) -> None:
        self._narrow("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_highlighted(self) -> None:
        if self._preview and self._list.highlighted is not None:
            self._preview(self._found[self._list.highlighted].name)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._found[event.option_index].name)

    async def action_list(self, action: str) -> None:
        await self._list.run_action(action)

    def _narrow(self, typed: str) -> None:
        self._found = matching(self._choices, typed)
        self._list.set_options(
            Content.assemble(f" {c.label:<54}{c.group:<9}", (f"{c.key:>9}", "b"))
            for c in self._found
        )
        self._list.highlighted = 0 if self._found else None
