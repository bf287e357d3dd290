"""Which page is open, which pane has the focus, and how keys move about in it."""

from dataclasses import replace
from typing import NamedTuple

from textual.geometry import Region

from tsterm.analysis.analysis import Analysis
from tsterm.errors import UsageError
from tsterm.render.appearance import Appearance
from tsterm.render.section import Drawing, Viewport
from tsterm.tui.screen.layouts import FULL_FORECAST, LEAST_SIZE
from tsterm.tui.screen.pages import (
    FORECAST,
    LIST,
    PAGES,
    VIEWS,
    Traits,
    applicable,
    fitting,
    traits_of,
)
from tsterm.tui.screen.pane import Frame, Pane
from tsterm.tui.screen.tiling import Slot, arrange, views_of
from tsterm.views.actions import Jump
from tsterm.views.shapes import Section

ABOVE, BELOW = 2, 2
"""Lines that the header and the footer take."""


class Placed(NamedTuple):
    pane: Pane
    region: Region
    others: tuple[str, ...]
    """The views behind it in its slot, the next one first."""


class Workspace:
    def __init__(self, appearance: Appearance) -> None:
        self.appearance = appearance
        self.size = (80, 24)
        self.analysis: Analysis | None = None
        self.panes = {view: Pane(view) for view in VIEWS}
        self.page = 1
        self.maximised = False
        self._full_forecast = False
        """Whether it is the forecast that was maximised, which fills the page with its parts."""
        self._traits: Traits = frozenset()
        self._visits: list[str] = []
        """Views by when they last had the focus, latest first. A slot shows its latest."""

    @property
    def placed(self) -> list[Placed]:
        """The panes that are in sight."""
        tiles = self._tiles()
        if self.maximised and not self._full_forecast:
            return [self._focus(tiles)._replace(region=self._area)]
        return tiles

    @property
    def focus(self) -> Placed:
        return self._focus(self._tiles())

    @property
    def on_watchlist(self) -> bool:
        return LIST in PAGES[self.page].views

    def offered(self, page: int) -> list[str]:
        """Return a page's views that apply to this series."""
        return views_of(PAGES[page].layout(*self.size, self._traits))

    def take(self, analysis: Analysis | None) -> None:
        """Cursors and zooms outlive a new model, and more of the same data, but not other data."""
        if self.analysis and analysis and self.analysis.spec.data != analysis.spec.data:
            in_sight = [placed.pane for placed in self.placed]
            for pane in self.panes.values():
                if pane.view != LIST:  # Moving down the watchlist changes the data at each step.
                    pane.viewport = Viewport()
            self.panes |= {v: Pane(v) for v, pane in self.panes.items() if pane not in in_sight}
        if analysis and analysis is not self.analysis:
            self._traits = traits_of(analysis)
        self.analysis = analysis

    def turn(self, page: int) -> None:
        self._restore()
        self.page = page if page in PAGES else 1

    def show(self, view: str) -> None:
        """Bring a view to the front and give it the focus, on whichever page it is."""
        page = next(number for number in PAGES if view in PAGES[number].views)
        if page != self.page:
            self.turn(page)
        self._visits = [view, *(other for other in self._visits if other != view)]
        if self._full_forecast:
            self._full_forecast = view in views_of(FULL_FORECAST[LEAST_SIZE])
        else:
            self._full_forecast = self.maximised and view == FORECAST

    def jump(self, to: Jump) -> None:
        """Bring up a view, zoomed in around a stretch of it as soon as it has a plot."""
        self.show(to.view)
        self.panes[to.view].wanted = (to.start, to.stop)

    def next_pane(self, by: int) -> None:
        tiles = self._tiles()
        self.show(tiles[(tiles.index(self._focus(tiles)) + by) % len(tiles)].pane.view)

    def next_view(self, by: int) -> None:
        if others := self._focused.others:
            self.show(others[min(by, 0)])

    def maximise(self) -> None:
        if self.maximised:
            self._restore()
        else:
            self.maximised = True
            self.show(self.focus.pane.view)

    def _restore(self) -> None:
        was_full, self.maximised, self._full_forecast = self._full_forecast, False, False
        if was_full:
            self.show(FORECAST)

    def back(self) -> None:
        """Take back one of these: maximising, the cursor, the numbers, a view brought in front."""
        pane, _, others = self.focus
        bare = replace(pane.viewport, cursor=None, cell=None, anchor=None)
        if self.maximised:
            self._restore()
        elif bare != pane.viewport:
            pane.viewport = bare
        elif pane.numbers:
            self.numbers()
        else:
            self.show(min((pane.view, *others), key=self.offered(self.page).index))

    def numbers(self) -> None:
        pane = self._focused.pane
        if not pane.numbers and not (isinstance(pane.content, Section) and pane.content.table):
            raise UsageError("This pane has no table of numbers behind it.")
        pane.numbers, pane.viewport = not pane.numbers, replace(pane.viewport, scroll=0)

    def move(self, across: int, down: int) -> None:
        self._focused.pane.viewport = self.drawing(self._focused).moved(across, down)

    def scroll_page(self, by: int) -> None:
        drawing = self.drawing(self._focused)
        lines = by * max(len(drawing.lines) - 2, 1)
        scrolls = drawing.viewport.row is None
        self.focus.pane.viewport = drawing.scrolled(lines) if scrolls else drawing.moved(0, lines)

    def zoom(self, factor: float) -> None:
        placed = self.plotted()
        placed.pane.viewport = self.drawing(placed).zoomed(factor)

    def pan(self, share: float) -> None:
        placed = self.plotted()
        placed.pane.viewport = self.drawing(placed).panned(share)

    def reset(self) -> None:
        """Put every pane back as it was at the start."""
        self._restore()
        self._visits = []
        for pane in self.panes.values():
            pane.viewport, pane.numbers = Viewport(), False

    def plotted(self) -> Placed:
        """Return the focused pane if it has a plot, or else give the focus to one that has."""
        for placed in (self._focused, *self.placed):
            if self.drawing(placed).plot:
                self.show(placed.pane.view)
                return placed
        raise UsageError("There is no plot in sight.")

    def drawing(self, placed: Placed) -> Drawing:
        """Return a pane as it stands now, which several quick keys can put ahead of the screen."""
        return placed.pane.redraw(Frame(placed.region.width, placed.region.height, self.appearance))

    @property
    def _area(self) -> Region:
        return Region(0, ABOVE, self.size[0], self.size[1] - ABOVE - BELOW)

    @property
    def _focused(self) -> Placed:
        return self._focus(self.placed)

    def _tiles(self) -> list[Placed]:
        if self._full_forecast:
            layout = applicable(fitting(FULL_FORECAST, *self.size), self._traits)
        else:
            layout = PAGES[self.page].layout(*self.size, self._traits)
        tiles = arrange(layout, self._area, self._measure)
        return [self._front(slot, region) for slot, region in tiles]

    def _measure(self, slot: Slot, region: Region) -> int:
        frame = Frame(region.width, region.height, self.appearance)
        return self._front(slot, region).pane.height_filled(frame)

    def _front(self, slot: Slot, region: Region) -> Placed:
        views = slot.views
        at = next((views.index(view) for view in self._visits if view in views), 0)
        return Placed(self.panes[views[at]], region, views[at + 1 :] + views[:at])

    def _focus(self, tiles: list[Placed]) -> Placed:
        by_view = {placed.pane.view: placed for placed in tiles}
        wanted = (*self._visits, PAGES[self.page].focus)
        return next((by_view[view] for view in wanted if view in by_view), tiles[0])
