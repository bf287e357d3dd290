"""What every dialog shares: a titled box over the panes, which esc closes."""

from typing import ClassVar, TypeVar

from textual.await_complete import AwaitComplete
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.events import Click
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer]):
    """Dismisses with its answer, or with None when it is closed."""

    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss")]
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 55%; }
    Dialog .box {
        width: 76; max-width: 100%; height: auto; max-height: 100%; padding: 0 1;
        background: $background; color: $foreground; border: round $accent;
        border-title-style: bold; border-subtitle-color: $muted;
    }
    Dialog .muted { color: $muted; }
    Dialog .refusal { color: $error; }
    Dialog Input, Dialog Input:focus { background: $surface; background-tint: transparent; }
    Dialog Input > .input--cursor, Dialog Input:ansi > .input--cursor {
        color: $foreground; background: $background; text-style: reverse;
    }
    Dialog Input:nocolor > .input--selection { text-style: underline; }
    Dialog OptionList, Dialog OptionList:focus {
        border: none; padding: 0; background: $background; background-tint: transparent;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    Dialog OptionList > .option-list--option-highlighted,
    Dialog OptionList:focus > .option-list--option-highlighted {
        color: $block-cursor-foreground; background: $accent; text-style: bold;
    }
    Dialog:nocolor OptionList > .option-list--option-highlighted,
    Dialog:nocolor OptionList:focus > .option-list--option-highlighted {
        text-style: bold underline;
    }
    """

    def dismiss(self, result: Answer | None = None) -> AwaitComplete:
        """Work that ends after esc must not close whatever screen is then on top."""
        return super().dismiss(result) if self in self.app.screen_stack else AwaitComplete()

    def on_click(self, event: Click) -> None:
        if event.widget is self:
            self.dismiss()


def box(title: str, keys: str, *children: Widget) -> Vertical:
    """Return the frame of a dialog, with its keys written along the bottom."""
    frame = Vertical(*children, classes="box")
    frame.border_title, frame.border_subtitle = Content(title), Content(keys)
    return frame


def entry(value: str = "", placeholder: str = "", id: str | None = None) -> Input:
    """Return a one-line text box. Its cursor is steady, so that an idle screen sends nothing."""
    widget = Input(value, placeholder, compact=True, id=id)
    widget.cursor_blink = False
    return widget
