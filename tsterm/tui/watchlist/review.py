"""The watchlist: every series that was opened, summed up in the background while it is in sight."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from tsterm.analysis.analysis import Analysis
from tsterm.engine.cache import Cache
from tsterm.engine.progress import Progress
from tsterm.errors import Cancelled, UsageError
from tsterm.render.section import Viewport
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import Spec
from tsterm.tui.jobs.scheduler import Job
from tsterm.tui.screen.pages import LIST, PREVIEW
from tsterm.tui.watchlist.sources import Entry, Member, WatchlistSource, identity
from tsterm.views.shapes import Section, Sentence
from tsterm.views.watchlist import listing

Key = tuple[WatchlistSource, Member]
"""A row, whichever model it has at the moment."""

EMPTY = Section("Watchlist", (Sentence("Whatever you open is listed here.", "muted"),))


class Watchlist:
    """Its methods run on the UI thread. Each row keeps the model that it was last shown with."""

    def __init__(
        self,
        specs: Sequence[Spec],
        cache: Cache,
        aside: Callable[[Callable[[], object], Callable[..., None]], None],
        requeue: Callable[[], None],
        followed: Callable[[DataSpec], bool],
    ) -> None:
        """A `followed` source is never read here, since that would take rows from its reader."""
        self.reading = False
        self._cache, self._aside, self._requeue, self._followed = cache, aside, requeue, followed
        self._holdings: dict[object, WatchlistSource] = {}
        self._sort = next(iter(listing.SORTS))
        self._analysis: Analysis | None = None
        self._current: Key | None = None
        self._selected: Key | None = None
        self._order: list[Key] = []
        self._row: int | None = None
        self._listed: tuple[object, Section] = (None, EMPTY)
        self._preview: tuple[Entry, Job] | None = None
        self._filling = Job(LIST, self._fill)
        for spec in specs:
            self._hold(spec)

    @property
    def specs(self) -> tuple[Spec, ...]:
        return tuple(holding.spec for holding in self._holdings.values())

    @property
    def section(self) -> Section:
        return self._listed[1]

    @property
    def selected(self) -> Entry | None:
        return self._selected and self._selected[0].entries.get(self._selected[1])

    def take(self, analysis: Analysis) -> None:
        """List the series on the other pages, with its model, and select it if it is new."""
        self._analysis, holding = analysis, self._hold(analysis.spec)
        key = holding, holding.take(analysis)
        if key != self._current:
            self._current = self._selected = key
        self._restart()

    def queue(self) -> list[Job]:
        """Return the jobs behind the page. No source is read until they are asked for."""
        self._read_next()
        entry = self.selected
        if entry is None or entry.load is None:
            self._preview = None
            return [self._filling]
        if self._preview is None or self._preview[0] is not entry:
            self._preview = entry, Job(PREVIEW, partial(self._look_at, entry))
        return [self._preview[1], self._filling]

    def latest(self, view: str) -> Section | Exception | None:
        if view == LIST or not self._holdings:
            return self.section
        if self._preview:
            return self._preview[1].result  # type: ignore[no-any-return]
        outcome = self.selected and self.selected.outcome
        return outcome if isinstance(outcome, Exception) else None

    def track(self, viewport: Viewport) -> Viewport:
        """Follow the user's moves in the list, and then keep to that row as the list re-sorts."""
        before = self.selected
        if viewport.row is not None and viewport.row != self._row and self._order:
            self._selected = self._order[min(viewport.row, len(self._order) - 1)]
            self._row = viewport.row
        self._relist()
        if self._order and self.selected is None:
            self._selected = self._order[min(self._row or 0, len(self._order) - 1)]
        self._row = self._order.index(self._selected) if self._selected in self._order else None
        if self.selected is not before:
            self._requeue()
        return replace(viewport, row=self._row)

    def chosen(self) -> Spec:
        if self.selected is None:
            raise UsageError("The watchlist is empty.", "Open a file or a ticker.")
        return self.selected.spec

    def next_sort(self) -> None:
        """Sort another way, and go to the top."""
        sorts = list(listing.SORTS)
        self._sort = sorts[(sorts.index(self._sort) + 1) % len(sorts)]
        self._relist()
        self._selected = self._order[0] if self._order else None
        self._requeue()

    def drop(self) -> None:
        if self._selected and self.selected:
            holding, member = self._selected
            del holding.entries[member]
            self._holdings = {key: held for key, held in self._holdings.items() if held.entries}
            self._restart()
            self._requeue()

    def reread(self) -> None:
        for holding in self._holdings.values():
            holding.is_read = False
        self._requeue()

    def _hold(self, spec: Spec) -> WatchlistSource:
        key = identity(spec.data)
        if key not in self._holdings:
            self._holdings[key] = WatchlistSource(
                spec, [held.name for held in self._holdings.values()]
            )
        return self._holdings[key]

    def _restart(self) -> None:
        self._filling = Job(LIST, self._fill)

    def _read_next(self) -> None:
        """Read one source at a time, so that a long list of tickers meets no rate limit."""
        unread = (held for held in self._holdings.values() if not held.is_read)
        holding = next((held for held in unread if not self._followed(held.spec.data)), None)
        if holding is None or self.reading:
            return

        def arrive(outcome: dict[Member, Entry] | Exception) -> None:
            self.reading = False
            holding.arrive(outcome)
            if self._analysis and self._current and self._current[0] is holding and holding.entries:
                self.take(self._analysis)
            self._restart()
            self._requeue()

        self.reading = True
        self._aside(partial(holding.read, dict(holding.entries)), arrive)

    def _relist(self) -> None:
        state = self._filling, self._filling.result, self._sort
        if state == self._listed[0]:
            return
        rows = {
            (holding, member): (entry.name, entry.outcome)
            for holding in self._holdings.values()
            for member, entry in holding.entries.items()
        }
        self._order = sorted(rows, key=lambda key: listing.rank(*rows[key], self._sort))
        shown = [rows[key] for key in self._order]
        self._listed = state, listing.listing(shown, self._sort) if shown else EMPTY

    def _fill(self, progress: Progress) -> Iterator[Entry]:
        """Sum up the rows that lack it. Being abandoned loses only the row in hand."""
        entries = [e for held in list(self._holdings.values()) for e in list(held.entries.values())]
        for done, entry in enumerate(entries):
            if entry.load and entry.outcome is None:
                progress.report("forecasting", done, len(entries))
                try:
                    entry.outcome = listing.summarise(self._analyse(entry, progress))
                except Cancelled:
                    raise
                except Exception as failure:  # Even a bug costs only one row.
                    entry.outcome = failure.with_traceback(None)
                yield entry

    def _look_at(self, entry: Entry, progress: Progress) -> list[Section]:
        return [listing.preview(self._analyse(entry, progress), entry.name)]

    def _analyse(self, entry: Entry, progress: Progress) -> Analysis:
        assert entry.load
        spec = entry.spec.varied(holdout=False)
        return Analysis(
            self._cache.get(entry.load), spec, self._cache, Progress(progress.abandoned)
        )
