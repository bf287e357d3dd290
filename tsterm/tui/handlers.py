"""What each command does that is more than an edit of the Spec or a move in the workspace."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from inspect import isawaitable
from typing import TYPE_CHECKING

from textual import actions

from tsterm.analysis.advice.piece import Advice
from tsterm.errors import UsageError
from tsterm.spec import arguments, edits
from tsterm.spec.data import DataSpec
from tsterm.spec.edits import Edit
from tsterm.spec.spec import OPTIONS, Spec
from tsterm.tui.commands import COMMANDS, Ask
from tsterm.tui.dialogs import menus
from tsterm.tui.dialogs.form import OptionsForm
from tsterm.tui.dialogs.picker import Choice, Picker
from tsterm.tui.dialogs.prompt import Prompt
from tsterm.tui.jobs.results import STATUS_JOBS, Results
from tsterm.tui.screen import pages
from tsterm.tui.screen.pane import Pane
from tsterm.tui.state import selection
from tsterm.tui.state.session import AT_ONCE, explain
from tsterm.views.actions import Action, Jump, Question
from tsterm.views.diagnose.advice import in_order

if TYPE_CHECKING:
    from tsterm.tui.app import Dashboard


class Handlers:
    """A command's `does` names one of these methods, or one of the `workspace.` or the `app.`"""

    def __init__(self, app: "Dashboard") -> None:
        self._app = app
        self.session, self.workspace, self.keymap = app.session, app.workspace, app.keymap

    async def run(self, name: str) -> None:
        does = COMMANDS[name].does
        self.session.notice = None
        self._app.dashboard.track()
        with self._refusing():
            if isinstance(does, Ask):
                dialog = menus.ask_for(OPTIONS[does.option], self.session, self._edit, does.example)
                await self._app.push_screen(dialog)
            elif isinstance(does, str):
                owner, method, given = actions.parse(does)
                target = {"": self, "workspace": self.workspace, "app": self._app}[owner]
                if isawaitable(result := getattr(target, method)(*given)):
                    await result
            else:
                self.session.edit(does)

    def open_source(self, source: DataSpec | None) -> None:
        """Load a source in the background, and start on it with an automatic model."""
        if source:
            self.session.open(replace(self._app.preferences.defaults, data=source))

    def seasonal(self) -> None:
        edits.need_season(self.session.shown)
        self.session.seasonal_keys = not self.session.seasonal_keys

    def undo(self) -> None:
        self.session.travel(back=True)

    def redo(self) -> None:
        self.session.travel(back=False)

    def reload(self) -> None:
        if self.workspace.on_watchlist and not self.session.cancelled:
            self.session.watchlist.reread()
        self.session.reload()

    async def adopt(self) -> None:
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
        text = self.workspace.appearance.text
        choices = [Choice(label, text(label[0].upper() + label[1:])) for label in offers]
        await self._app.push_screen(Picker("What to do", choices, lambda label: offers[label]()))

    async def _act(self, pane: Pane, action: Action) -> None:
        pane.viewport = replace(pane.viewport, cell=None, anchor=None)
        if isinstance(does := action.does, Question):
            edit = self.session.edit
            prompt = Prompt(does.title, does.note, "", lambda text: edit(does.answer(text)))
            await self._app.push_screen(prompt)
        elif isinstance(does, Jump):
            self.workspace.jump(does)
            self._repaint()
        else:
            self._edit(does)

    async def _mark(self, pane: Pane) -> None:
        pane.viewport = replace(pane.viewport, anchor=pane.drawing.viewport.cursor)
        self.session.say(f"Move to the range's other end, and press {self.keymap.label('adopt')}.")

    def sort(self) -> None:
        self.workspace.show(pages.LIST)
        self.session.watchlist.next_sort()

    async def find(self) -> None:
        self.workspace.show(pages.LIST)
        note = (
            "Words of a name or a group, or a flag: new, ended, jumped, outside. A blank lists all."
        )
        watchlist = self.session.watchlist
        await self._app.push_screen(
            Prompt("Search the list", note, watchlist.search, watchlist.find)
        )

    async def group(self) -> None:
        def apply(name: str) -> None:
            self._edit(edits.assign(by=(name,) if name else ()))

        self.workspace.show(pages.LIST)
        text, columns = self.workspace.appearance.text, self.session.watchlist.groupings
        choices = [Choice(column, text(column)) for column in columns]
        choices += [Choice("all", "Only the total of all series"), Choice("", "No groups")]
        await self._app.push_screen(Picker("Group by", choices, apply))

    def drop(self) -> None:
        if not self.workspace.on_watchlist:
            raise UsageError("Only a row of the watchlist can be dropped.", "It is on page 6.")
        self.session.watchlist.drop()

    def crop(self) -> None:
        self.session.edit(selection.cropped(self.workspace, self._results().analysis.series))

    def pin(self) -> None:
        pin, pins = arguments.to_pin(self.session.shown.settled), self.session.spec.backtest.pins
        kept = [other for other in pins if other != pin] if pin in pins else [*pins, pin]
        self.session.edit(lambda spec, _: arguments.from_keywords({"pins": kept}, spec))
        self.session.say(f"{'No longer' if pin in pins else 'Now'} a rival on page 4: {pin}")

    def take_advice(self) -> None:
        if not (remedy := self._advice()[0].remedy):
            raise UsageError("This advice asks for no change.")
        self.session.edit(remedy.edit)

    async def advice(self) -> None:
        await self._app.push_screen(menus.advice_list(self._advice(), self.keymap, self.workspace))

    async def ticker(self) -> None:
        def accept(symbol: str) -> None:
            if not symbol:
                raise UsageError("Type a symbol, such as AAPL.")
            self.open_source(DataSpec(f"yahoo:{symbol.upper().removeprefix('YAHOO:')}"))

        note = "A Yahoo Finance symbol, such as AAPL, ^GSPC, BTC-USD or VOD.L."
        await self._app.push_screen(Prompt("Load a ticker", note, "", accept))

    async def open(self) -> None:
        from tsterm.tui.dialogs.open import OpenDialog

        await self._app.push_screen(OpenDialog(self.workspace.appearance), self.open_source)

    async def simulate(self) -> None:
        from tsterm.tui.dialogs.simulate import SimulateDialog

        def draw(spec: Spec | None) -> None:
            if spec:
                self.session.open(spec)
                self.workspace.show("truth.estimates")

        await self._app.push_screen(
            SimulateDialog(self.workspace.appearance, self.session.spec.data), draw
        )

    async def export(self) -> None:
        from tsterm.tui.dialogs.export import ExportDialog, self_contained

        def report(said: str | None) -> None:
            if said:
                self.session.say(said, "good")

        results, views = self._results(), [placed.pane.view for placed in self.workspace.placed]
        shown = {view: self.session.latest(view) for view in views}
        dialog = ExportDialog(
            results.analysis,
            shown,
            self_contained(self._app.export_screenshot()),
            self.workspace.appearance,
            self.session.watchlist if self.workspace.on_watchlist else None,
        )
        await self._app.push_screen(dialog, report)

    async def help(self) -> None:
        await self._app.push_screen(menus.help_on(self.keymap, self.workspace))

    async def options(self) -> None:
        await self._app.push_screen(OptionsForm(self.session, self.workspace.appearance))

    async def palette(self) -> None:
        async def chosen(name: str) -> None:
            if name in pages.VIEWS:
                self.workspace.show(name)
                self._repaint()
            else:
                await self.run(name)

        choices = menus.palette_choices(self.keymap, self.workspace)
        await self._app.push_screen(Picker("Commands", choices, chosen))

    async def theme(self) -> None:
        themes, before = self._app.preferences.themes, self.workspace.appearance.theme.name

        def apply(name: str) -> None:
            self._app.set_appearance(replace(self.workspace.appearance, theme=themes[name]))
            self._repaint()

        choices = [Choice(name, name) for name in sorted(themes, key=lambda name: name != before)]
        # Closing undoes the preview, and a choice is applied after that.
        await self._app.push_screen(Picker("Theme", choices, apply, apply), lambda _: apply(before))

    def ascii(self) -> None:
        self._app.set_appearance(
            replace(self.workspace.appearance, ascii=not self.workspace.appearance.ascii)
        )

    def cancel(self) -> None:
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
        self._repaint()

    def _edit(self, edit: Edit) -> None:
        with self._refusing():
            self.session.edit(edit)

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

    def _repaint(self) -> None:
        self._app.changed(AT_ONCE)
