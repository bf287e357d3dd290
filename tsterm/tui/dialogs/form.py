"""One form for every option, generated from their declarations. Each edit applies at once."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option as Row

from tsterm.errors import TstermError
from tsterm.render.appearance import Appearance
from tsterm.render.prose import shorten
from tsterm.spec.edits import Edit
from tsterm.spec.option import Option
from tsterm.spec.spec import OPTIONS
from tsterm.tui import options
from tsterm.tui.dialogs import menus
from tsterm.tui.dialogs.dialog import Dialog, box, entry
from tsterm.tui.dialogs.picker import Choice, matching
from tsterm.tui.state.session import Session

KEYS = "enter edit · ←→ step · del default · esc close"
FIRST_PARTS = ("model", "forecast", "data")
"""The parts of the Spec that are changed most often, which head the form."""
BESIDE, BESIDE_WITH_HELP = 116, 150
"""From the first width, the form keeps to the left and leaves the forecast in sight. Until the
second, its rows then have no room for their help."""
NAME_WIDTH, VALUE_WIDTH = 16, 20


class OptionsForm(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("up", "list('cursor_up')"),
        ("down", "list('cursor_down')"),
        ("pageup", "list('page_up')"),
        ("pagedown", "list('page_down')"),
        Binding("left", "step(-1)", priority=True),
        Binding("right", "step(1)", priority=True),
        Binding("delete", "default", priority=True),
    ]
    DEFAULT_CSS = """
    OptionsForm { align: left top; background: $background 0%; }
    OptionsForm .box { width: 100%; height: 1fr; margin: 2 0; }
    OptionsForm.beside .box { width: 45%; }
    OptionsForm OptionList { height: 1fr; scrollbar-size-vertical: 1; }
    OptionsForm OptionList > .option-list--option-disabled { color: $accent; text-style: bold; }
    OptionsForm .box > Static { height: 3; border-top: solid $border-blurred; }
    OptionsForm.beside .box > Static { height: 4; }
    """

    def __init__(self, session: Session, appearance: Appearance) -> None:
        super().__init__()
        self._session, self._appearance = session, appearance
        self._entry = entry(placeholder="Type to search")
        self._list, self._note = OptionList(), Static(markup=False)
        self._list.can_focus = False

    @property
    def _option(self) -> Option | None:
        row = self._list.highlighted_option
        return OPTIONS[row.id] if row and row.id else None

    def compose(self) -> ComposeResult:
        yield box("Options", KEYS, self._entry, self._list, self._note)

    def on_mount(self) -> None:
        self._narrow("")

    def on_resize(self) -> None:
        self.set_class(self.app.size.width >= BESIDE, "beside")
        self.update_values()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_highlighted(self) -> None:
        if option := self._option:
            self._say(f"{options.summary(option)}. On the command line: {option.flag}", "muted")

    def on_option_list_option_selected(self) -> None:
        if option := self._option:
            if option.notation is None:
                self.action_step(1)
            else:
                self.app.push_screen(menus.ask_for(option, self._session, self._apply))

    async def action_list(self, action: str) -> None:
        await self._list.run_action(action)

    def action_step(self, by: int) -> None:
        if (option := self._option) and options.values_of(option):
            self._apply(options.step(option, by))

    def action_default(self) -> None:
        if option := self._option:
            self._apply(options.assign(option, None))

    def update_values(self) -> None:
        """Show the values now in force, as the session has changed."""
        automatic = self._session.automatic_values
        for row in self._list.options:
            if row.id and not _same(line := self._line(OPTIONS[row.id], automatic), row):
                self._list.replace_option_prompt(row.id, line)

    def _apply(self, edit: Edit) -> None:
        try:
            self._session.edit(edit)
        except TstermError as refusal:
            self._say(str(refusal), "refusal")
        else:
            self.on_option_list_option_highlighted()

    def _narrow(self, typed: str) -> None:
        """List every option under the heading of its part, or else those that match."""
        listed = sorted(OPTIONS.values(), key=lambda option: _place(option.part))
        if typed.strip():
            choices = [Choice(option.name, option.help, option.part) for option in listed]
            listed = [OPTIONS[choice.name] for choice in matching(choices, typed)]
        rows, part, automatic = [], "", self._session.automatic_values
        for option in listed:
            if not typed.strip() and option.part != part:
                part = option.part
                rows.append(Row(part.capitalize(), disabled=True))
            rows.append(Row(self._line(option, automatic), option.name))
        self._list.set_options(rows)
        self._list.action_first()
        if not rows:
            self._say("No option matches.", "refusal")

    def _line(self, option: Option, automatic: dict[str, object]) -> Content:
        value, mark, style = option.of(self._session.spec), "", ""
        if value != option.default:
            mark, style = "set", "bold"
        elif option.name in automatic:
            value, mark = automatic[option.name], "auto"
        text = self._appearance.text(options.written(option, value) or "–")
        return Content.assemble(
            f" {options.label(option):<{NAME_WIDTH}}",
            (shorten(text, VALUE_WIDTH - 1, self._appearance).ljust(VALUE_WIDTH), style),
            (f"{mark:<6}", style or "italic"),
            ("" if BESIDE <= self.app.size.width < BESIDE_WITH_HELP else option.help, "dim"),
        )

    def _say(self, text: str, kind: str) -> None:
        self._note.update(self._appearance.text(text))
        self._note.set_classes(kind)


def _same(line: Content, row: Row) -> bool:
    return isinstance(row.prompt, Content) and row.prompt.is_same(line)


def _place(part: str) -> int:
    return FIRST_PARTS.index(part) if part in FIRST_PARTS else len(FIRST_PARTS)
