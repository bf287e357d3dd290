"""The dashboard: keys wired to commands, commands to the session, the session to the screen."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from textual import actions, events
from textual.app import ComposeResult
from textual.filter import LineFilter

from tsterm.analysis.advice.rules import Advice
from tsterm.data.series import Series
from tsterm.errors import TstermError, UsageError
from tsterm.render.appearance import Appearance
from tsterm.spec import arguments, edits
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import Spec
from tsterm.tui.commands import COMMANDS, Ask
from tsterm.tui.dialogs import menus
from tsterm.tui.dialogs.picker import Choice, Picker
from tsterm.tui.dialogs.prompt import Prompt
from tsterm.tui.jobs.results import REMARKS, Results
from tsterm.tui.screen import pages
from tsterm.tui.screen.compositor import Compositor
from tsterm.tui.screen.styling import AsciiFilter, textual_theme
from tsterm.tui.screen.widget import TRICKLE, DashboardWidget
from tsterm.tui.state import adoption, last_analysis
from tsterm.tui.state.last_analysis import Place
from tsterm.tui.state.preferences import Preferences
from tsterm.tui.state.session import Session
from tsterm.tui.state.workspace import Workspace
from tsterm.tui.typeahead import TypeaheadApp
from tsterm.views.model.series import raw

if TYPE_CHECKING:
    from tsterm.tui.jobs.following import Following

REMEMBER_AFTER = 0.3
"""Seconds from a change until it is saved for `--resume`."""


class Dashboard(TypeaheadApp):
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
        self.keymap, self.workspace = (
            self.preferences.keymap,
            Workspace(self.preferences.appearance),
        )
        self.session = Session(place.spec, self._post, self._changed, following, place.watched)
        self.board = DashboardWidget(
            Compositor(self.session, self.workspace, self.keymap), self.run_command
        )
        self._first, self._remembered, self._series = place, place, series
        self._ascii = AsciiFilter()
        self.animation_level = "none"
        self.wear(self.workspace.appearance)

    def compose(self) -> ComposeResult:
        yield self.board

    def on_mount(self) -> None:
        self._ui = asyncio.get_running_loop()
        # Back from ctrl+z the terminal is blank, and only changes would be sent to it.
        self.app_resume_signal.subscribe(self, lambda app: self.screen.refresh())
        self.workspace.turn(self._first.page)
        self.session.start(self._series)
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
        return [*super().get_line_filters(), *[self._ascii] * self.workspace.appearance.ascii]

    async def claim_key(self, event: events.Key) -> bool:
        command = self.keymap.command(event)
        quits = command and command.name == "quit" and not event.is_printable
        if command is None or (self.screen.is_modal and not quits):
            return False
        await self.run_command(command.name)
        return True

    async def run_command(self, name: str) -> None:
        """Carry out a command. A refusal is shown, and changes nothing."""
        command = COMMANDS[name]
        self.session.notice = None
        self.board.track()
        try:
            if isinstance(command.does, Ask):
                await self.push_screen(menus.prompt(command, command.does, self.session))
            elif not isinstance(command.does, str):
                self.session.edit(command.does)
            elif (action := actions.parse(command.does))[0] != "workspace":
                await self.run_action(command.does)
            else:
                getattr(self.workspace, action[1])(*action[2])
        except TstermError as refusal:
            self.session.say(str(refusal), "bad")
        self._changed(True)

    def open_source(self, source: DataSpec | None) -> None:
        """Load a source in the background, and start on it with an automatic model."""
        if source:
            self.session.open(replace(self.preferences.defaults, data=source))

    def wear(self, appearance: Appearance) -> None:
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

    def action_adopt(self) -> None:
        if not self.workspace.on_watchlist:
            self.session.edit(adoption.proposed(self.workspace, self._results()))
            return
        if (spec := self.session.watchlist.chosen()) != self.session.spec:
            self.session.open(spec)
        self.workspace.turn(1)

    def action_sort(self) -> None:
        self.workspace.show(pages.LIST)
        self.session.watchlist.next_sort()

    def action_drop(self) -> None:
        if not self.workspace.on_watchlist:
            raise UsageError("Only a row of the watchlist can be dropped.", "It is on page 6.")
        self.session.watchlist.drop()

    def action_crop(self) -> None:
        self.session.edit(adoption.cropped(self.workspace, self._results().analysis.series))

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
        from tsterm.tui.dialogs.export import ExportDialog

        def report(said: str | None) -> None:
            if said:
                self.session.say(said, "good")

        results, views = self._results(), [placed.pane.view for placed in self.workspace.placed]
        shown = {view: self.session.latest(view) for view in views if view != pages.PREVIEW}
        dialog = ExportDialog(
            results.analysis, shown, self.export_screenshot(), self.workspace.appearance
        )
        await self.push_screen(dialog, report)

    async def action_help(self) -> None:
        await self.push_screen(menus.help_on(self.keymap, self.workspace))

    async def action_palette(self) -> None:
        async def chosen(name: str | None) -> None:
            if name in pages.VIEWS:
                self.workspace.show(name)
                self._changed(True)
            elif name:
                await self.run_command(name)

        await self.push_screen(menus.palette(self.keymap, self.workspace), chosen)

    async def action_theme(self) -> None:
        themes, before = self.preferences.themes, self.workspace.appearance.theme.name

        def wear(name: str | None) -> None:
            self.wear(replace(self.workspace.appearance, theme=themes[name or before]))
            self._changed(True)

        choices = [Choice(name, name) for name in sorted(themes, key=lambda name: name != before)]
        await self.push_screen(Picker("Theme", choices, wear), wear)

    def action_ascii(self) -> None:
        self.wear(replace(self.workspace.appearance, ascii=not self.workspace.appearance.ascii))

    def action_cancel(self) -> None:
        """Stop a load, or work that the panes wait for; else step back in the focused pane."""
        session, job = self.session, self.session.working
        unasked = job is not None and job.name in REMARKS
        if (session.loading or (session.slow and not unasked)) and session.cancel():
            return
        self.workspace.back()

    def _post(self, function: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # The app has quit, and its loop is closed.
            self._ui.call_soon_threadsafe(self.call_next, function)

    def _changed(self, urgent: bool) -> None:
        self.board.repaint(0.0 if urgent else TRICKLE)
        if self.session.analysis and self._place() != self._remembered:
            self._remembered = self._place()
            self._ui.call_later(REMEMBER_AFTER, self.remember)

    def _place(self) -> Place:
        watched = self.session.watchlist.specs
        return Place(
            self.session.spec, watched, self.workspace.page, self.workspace.appearance.theme.name
        )

    def _results(self) -> Results:
        if self.session.results is None:
            raise UsageError("No series is loaded.", "Open one first.")
        return self.session.results

    def _advice(self) -> list[Advice]:
        job = self._results().job("advice")
        if not job.done:
            raise UsageError("The advice on this model is not ready yet.")
        if isinstance(job.result, Exception) or not job.result:
            raise UsageError("There is no advice on this model.")
        return list(job.result)
