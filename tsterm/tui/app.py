"""The dashboard: keys wired to commands, commands to the session, the session to the screen."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter
from textual.screen import Screen

from tsterm.data.series import Series
from tsterm.render.appearance import Appearance
from tsterm.tui.dialogs.form import OptionsForm
from tsterm.tui.handlers import Handlers
from tsterm.tui.keymap import QUIT_ANYWHERE, bindings
from tsterm.tui.screen.compositor import Compositor
from tsterm.tui.screen.driver import terse
from tsterm.tui.screen.styling import AsciiFilter, textual_theme
from tsterm.tui.screen.widget import DashboardWidget
from tsterm.tui.state import last_analysis
from tsterm.tui.state.last_analysis import Place
from tsterm.tui.state.preferences import Preferences
from tsterm.tui.state.session import TRICKLE, Session, explain
from tsterm.tui.state.workspace import Workspace
from tsterm.tui.typeahead import TypeaheadApp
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
        self._count_bytes = following.count_bytes if following else None
        # Otherwise NO_COLOR makes Textual paint in greys, and the default colours both turn black.
        super().__init__(ansi_color=self.preferences.appearance.colours == "none" or None)
        self.keymap = self.preferences.keymap
        self.workspace = Workspace(self.preferences.appearance)
        self.session = Session(place.spec, self.call_later, self.changed, following, place.watched)
        self.dashboard = DashboardWidget(
            Compositor(self.session, self.workspace, self.keymap), self.action_command
        )
        self._first, self._remembered, self._series = place, place, series
        self._ascii = AsciiFilter()
        self.handlers = Handlers(self)
        self.animation_level = "none"
        self.set_appearance(self.workspace.appearance)

    def get_default_screen(self) -> Screen[None]:
        return MainScreen(id="_default")

    def get_driver_class(self) -> type[Driver]:
        return terse(super().get_driver_class(), self._count_bytes)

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
        await self.handlers.run(name)

    def set_appearance(self, appearance: Appearance) -> None:
        self.workspace.appearance = appearance
        self.register_theme(theme := textual_theme(appearance))
        self.theme = theme.name

    def remember(self) -> None:
        if self.session.analysis:
            self._remembered = self._place()
            last_analysis.remember(self._remembered)

    def _fatal_error(self) -> None:
        """Textual would print a traceback with every local, and so with the user's data."""
        self.panic(Text(f"tsterm: {explain(self._exception or Exception())}"))

    def changed(self, delay: float) -> None:
        """Repaint within `delay` seconds, and note the place for `--resume`."""
        self.dashboard.repaint(delay)
        for screen in self.screen_stack:
            if isinstance(screen, OptionsForm) and delay < TRICKLE:
                screen.update_values()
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
