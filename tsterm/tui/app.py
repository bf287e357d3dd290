"""The dashboard: keys wired to commands, commands to the session, the session to the screen."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import actions
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter
from textual.screen import Screen

from tsterm.analysis.advice.piece import Advice
from tsterm.data.series import Series
from tsterm.errors import UsageError
from tsterm.render.appearance import Appearance
from tsterm.spec import arguments, edits
from tsterm.spec.data import DataSpec
from tsterm.spec.edits import Edit
from tsterm.spec.spec import OPTIONS, Spec
from tsterm.tui.commands import COMMANDS, Ask
from tsterm.tui.dialogs import menus
from tsterm.tui.dialogs.picker import Choice, Picker
from tsterm.tui.dialogs.prompt import Prompt
from tsterm.tui.jobs.results import STATUS_JOBS, Results
from tsterm.tui.keymap import QUIT_ANYWHERE, bindings
from tsterm.tui.screen import pages
from tsterm.tui.screen.compositor import Compositor
from tsterm.tui.screen.driver import terse
from tsterm.tui.screen.pane import Pane
from tsterm.tui.screen.styling import AsciiFilter, textual_theme
from tsterm.tui.screen.widget import DashboardWidget
from tsterm.tui.state import last_analysis, selection
from tsterm.tui.state.last_analysis import Place
from tsterm.tui.state.preferences import Preferences
from tsterm.tui.state.session import AT_ONCE, TRICKLE, Session, explain
from tsterm.tui.state.workspace import Workspace
from tsterm.tui.typeahead import TypeaheadApp
from tsterm.views.actions import Action, Jump, Question
from tsterm.views.diagnose.advice import in_order
from tsterm.views.model.series import raw

if TYPE_CHECKING:
    from tsterm.tui.jobs.following import Following

REMEMBER_AFTER = 0.3
"""Seconds from a change until it is saved for `--resume`."""


class MainScreen(Screen[None], inherit_bindings=False):
    """The commands' keys are bound here, so that a dialog on top keeps its keys to itself."""

    BINDINGS: ClassVar[list[BindingType]] = bindings()


class Dashboard(TypeaheadApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q", "quit", priority=True, id=QUIT_ANYWHERE)
    ]
    TITLE = "tsterm"
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self,
        place: Place,
        series: Series | None = None,
        preferences: Preferences | None = None,
        following: "Following | None" = None,
    ) -> None:
        """Without `series`, the place's source is read in the background."""
        self.preferences = preferences or Preferences()
        # Otherwise NO_COLOR makes Textual paint in greys, and the default colours both turn black.
        super().__init__(ansi_color=self.preferences.appearance.colours == "none" or None)
        self.keymap = self.preferences.keymap
        self.workspace = Workspace(self.preferences.appearance)
        self.session = Session(place.spec, self.call_later, self._changed, following, place.watched)
        self.dashboard = DashboardWidget(
            Compositor(self.session, self.workspace, self.keymap), self.action_command
        )
        self._first, self._remembered, self._series = place, place, series
        self._ascii = AsciiFilter()
        self._on_change: Callable[[], None] | None = None
        self.animation_level = "none"
        self.set_appearance(self.workspace.appearance)

    def get_default_screen(self) -> Screen[None]:
        return MainScreen(id="_default")

    def get_driver_class(self) -> type[Driver]:
        return terse(super().get_driver_class())

    def compose(self) -> ComposeResult:
        yield self.dashboard

    def on_mount(self) -> None:
        self.set_keymap(self.keymap.for_textual())
        # Back from ctrl+z the terminal is blank, and only changes would be sent to it.
        self.app_resume_signal.subscribe(self, lambda app: self.screen.refresh())
        self.workspace.turn(self._first.page)
        self.session.start(self._series)
        self.session.watchlist.stays_on_top = self._first.is_review
        self._series = None
        if analysis := self.session.analysis:
            # The first frame has the plot, before any thread competes with it for the GIL.
            self.workspace.panes["series.plot"].take(raw(analysis))
        if mistakes := self.preferences.mistakes:
            notes = [self.session.notice.text] if self.session.notice else []
            self.session.say(" ".join([*mistakes, *notes]), "warn")

    def on_unmount(self) -> None:
        self.session.close()
        self.remember()

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = list(super().get_line_filters())
        if self.workspace.appearance.ascii:
            filters.append(self._ascii)
        return filters

    async def action_command(self, name: str) -> None:
        """Carry out a command."""
        command = COMMANDS[name]
        self.session.notice = None
        self.dashboard.track()
        with self._refusing():
            if isinstance(command.does, Ask):
                option, example = OPTIONS[command.does.option], command.does.example
                await self.push_screen(menus.ask_for(option, self.session, self._edit, example))
            elif not isinstance(command.does, str):
                self.session.edit(command.does)
            elif (action := actions.parse(command.does))[0] != "workspace":
                await self.run_action(command.does)
            else:
                getattr(self.workspace, action[1])(*action[2])

    def open_source(self, source: DataSpec | None) -> None:
        """Load a source in the background, and start on it with an automatic model."""
        if source:
            self.session.open(replace(self.preferences.defaults, data=source))

    def set_appearance(self, appearance: Appearance) -> None:
        self.workspace.appearance = appearance
        self.register_theme(theme := textual_theme(appearance))
        self.theme = theme.name

    def remember(self) -> None:
        if self.session.analysis:
            self._remembered = self._place()
            last_analysis.remember(self._remembered)

    def action_page(self, number: int) -> None:
        self.workspace.turn(number)

    def action_show(self, view: str) -> None:
        self.workspace.show(view)

    def action_seasonal(self) -> None:
        edits.need_season(self.session.shown)
        self.session.seasonal_keys = not self.session.seasonal_keys

    def action_undo(self) -> None:
        self.session.travel(back=True)

    def action_redo(self) -> None:
        self.session.travel(back=False)

    def action_reload(self) -> None:
        if self.workspace.on_watchlist and not self.session.cancelled:
            self.session.watchlist.reread()
        self.session.reload()

    async def action_adopt(self) -> None:
        """Carry out the action under the cursor, or list them if there are several."""
        pane = self.workspace.focus.pane
        if pane.view == pages.LIST or pane.view == pages.PREVIEW:
            if self.session.watchlist.enter():
                self.workspace.turn(1)
            return
        drawing = self.workspace.drawing(self.workspace.focus)
        # A cell's place says what it is. A row or a proposal may be of the model before.
        if not drawing.grid and pane.content is not self._results().latest(pane.view):
            raise UsageError("This pane is not up to date yet.")
        offers = {each.label: partial(self._act, pane, each) for each in selection.offered(pane)}
        if selection.can_mark(pane):
            offers[selection.MARK] = partial(self._mark, pane)
        if not offers:
            raise selection.nothing_to_do(pane)
        if len(offers) == 1:
            await offers.popitem()[1]()
            return
        choices = [Choice(label, self.workspace.appearance.text(label)) for label in offers]
        await self.push_screen(Picker("What to do", choices, lambda label: offers[label]()))

    async def _act(self, pane: Pane, action: Action) -> None:
        pane.viewport = replace(pane.viewport, cell=None, anchor=None)
        if isinstance(does := action.does, Question):
            edit = self.session.edit
            prompt = Prompt(does.title, does.note, "", lambda text: edit(does.answer(text)))
            await self.push_screen(prompt)
        elif isinstance(does, Jump):
            self.workspace.jump(does)
            self._changed(AT_ONCE)
        else:
            self._edit(does)

    async def _mark(self, pane: Pane) -> None:
        pane.viewport = replace(pane.viewport, anchor=pane.drawing.viewport.cursor)
        self.session.say(f"Move to the range's other end, and press {self.keymap.label('adopt')}.")

    def action_sort(self) -> None:
        self.workspace.show(pages.LIST)
        self.session.watchlist.next_sort()

    async def action_find(self) -> None:
        self.workspace.show(pages.LIST)
        note = (
            "Words of a name or a group, or a flag: new, ended, jumped, outside. A blank lists all."
        )
        watchlist = self.session.watchlist
        await self.push_screen(Prompt("Search the list", note, watchlist.search, watchlist.find))

    async def action_group(self) -> None:
        def apply(name: str) -> None:
            self._edit(edits.assign(by=(name,) if name else ()))

        self.workspace.show(pages.LIST)
        text, columns = self.workspace.appearance.text, self.session.watchlist.groupings
        choices = [Choice(column, text(column)) for column in columns]
        choices += [Choice("all", "Only the total of all series"), Choice("", "No groups")]
        await self.push_screen(Picker("Group by", choices, apply))

    def action_drop(self) -> None:
        if not self.workspace.on_watchlist:
            raise UsageError("Only a row of the watchlist can be dropped.", "It is on page 6.")
        self.session.watchlist.drop()

    def action_crop(self) -> None:
        self.session.edit(selection.cropped(self.workspace, self._results().analysis.series))

    def action_pin(self) -> None:
        pin, pins = arguments.to_pin(self.session.shown.settled), self.session.spec.backtest.pins
        kept = [other for other in pins if other != pin] if pin in pins else [*pins, pin]
        self.session.edit(lambda spec, _: arguments.from_keywords({"pins": kept}, spec))
        self.session.say(f"{'No longer' if pin in pins else 'Now'} a rival on page 4: {pin}")

    def action_take_advice(self) -> None:
        if not (remedy := self._advice()[0].remedy):
            raise UsageError("This advice asks for no change.")
        self.session.edit(remedy.edit)

    async def action_advice(self) -> None:
        await self.push_screen(menus.advice_list(self._advice(), self.keymap, self.workspace))

    async def action_ticker(self) -> None:
        def accept(symbol: str) -> None:
            if not symbol:
                raise UsageError("Type a symbol, such as AAPL.")
            self.open_source(DataSpec(f"yahoo:{symbol.upper().removeprefix('YAHOO:')}"))

        note = "A Yahoo Finance symbol, such as AAPL, ^GSPC, BTC-USD or VOD.L."
        await self.push_screen(Prompt("Load a ticker", note, "", accept))

    async def action_open(self) -> None:
        from tsterm.tui.dialogs.open import OpenDialog

        await self.push_screen(OpenDialog(self.workspace.appearance), self.open_source)

    async def action_simulate(self) -> None:
        from tsterm.tui.dialogs.simulate import SimulateDialog

        def draw(spec: Spec | None) -> None:
            if spec:
                self.session.open(spec)
                self.workspace.show("truth.estimates")

        await self.push_screen(
            SimulateDialog(self.workspace.appearance, self.session.spec.data), draw
        )

    async def action_export(self) -> None:
        from tsterm.tui.dialogs.export import ExportDialog, self_contained

        def report(said: str | None) -> None:
            if said:
                self.session.say(said, "good")

        results, views = self._results(), [placed.pane.view for placed in self.workspace.placed]
        shown = {view: self.session.latest(view) for view in views}
        dialog = ExportDialog(
            results.analysis,
            shown,
            self_contained(self.export_screenshot()),
            self.workspace.appearance,
            self.session.watchlist if self.workspace.on_watchlist else None,
        )
        await self.push_screen(dialog, report)

    async def action_help(self) -> None:
        await self.push_screen(menus.help_on(self.keymap, self.workspace))

    async def action_options(self) -> None:
        from tsterm.tui.dialogs.form import OptionsForm

        def closed(_: None) -> None:
            self._on_change = None

        form = OptionsForm(self.session, self.workspace.appearance)
        await self.push_screen(form, closed)
        self._on_change = form.update_values

    async def action_palette(self) -> None:
        async def chosen(name: str) -> None:
            if name in pages.VIEWS:
                self.workspace.show(name)
                self._changed(AT_ONCE)
            else:
                await self.action_command(name)

        choices = menus.palette_choices(self.keymap, self.workspace)
        await self.push_screen(Picker("Commands", choices, chosen))

    async def action_theme(self) -> None:
        themes, before = self.preferences.themes, self.workspace.appearance.theme.name

        def apply(name: str) -> None:
            self.set_appearance(replace(self.workspace.appearance, theme=themes[name]))
            self._changed(AT_ONCE)

        choices = [Choice(name, name) for name in sorted(themes, key=lambda name: name != before)]
        # Closing undoes the preview, and a choice is applied after that.
        await self.push_screen(Picker("Theme", choices, apply, apply), lambda _: apply(before))

    def action_ascii(self) -> None:
        self.set_appearance(
            replace(self.workspace.appearance, ascii=not self.workspace.appearance.ascii)
        )

    def action_cancel(self) -> None:
        """Stop a load, or work that the panes wait for; else step back in the focused pane."""
        session, job = self.session, self.session.working
        unasked = job is not None and job.name in STATUS_JOBS
        if (session.loading or (session.slow and not unasked)) and session.cancel():
            return
        self.workspace.back()

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        """Show a refusal or a fault, which must not end the analysis, and repaint either way."""
        try:
            yield
        except Exception as failure:
            self.session.say(explain(failure), "bad")
        self._changed(AT_ONCE)

    def _fatal_error(self) -> None:
        """Textual would print a traceback with every local, and so with the user's data."""
        self.panic(Text(f"tsterm: {explain(self._exception or Exception())}"))

    def _edit(self, edit: Edit) -> None:
        with self._refusing():
            self.session.edit(edit)

    def _changed(self, delay: float) -> None:
        self.dashboard.repaint(delay)
        if self._on_change and delay < TRICKLE:
            self._on_change()
        if self.session.analysis and self._place() != self._remembered:
            self._remembered = self._place()
            asyncio.get_running_loop().call_later(REMEMBER_AFTER, self.remember)

    def _place(self) -> Place:
        watched = self.session.watchlist.specs
        return Place(
            self.session.spec,
            watched,
            self.workspace.page,
            self.workspace.appearance.theme.name,
            self.session.follows,
        )

    def _results(self) -> Results:
        if self.session.results is None:
            raise UsageError("No series is loaded.", "Open one first.")
        return self.session.results

    def _advice(self) -> list[Advice]:
        job = self._results().job("advice")
        if not job.done:
            raise UsageError("The advice on this model is not ready yet.")
        found = (job.result, self._results().job("track record").result)
        pieces = in_order(*(each if isinstance(each, list) else [] for each in found))
        if not pieces:
            raise UsageError("There is no advice on this model.")
        return pieces
