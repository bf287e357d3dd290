"""The watchlist: every series that was opened, summed up in the background while it is in sight."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.engine.cache import Cache
from tsterm.errors import TstermError, UsageError
from tsterm.render.section import Viewport
from tsterm.spec.spec import Spec
from tsterm.tui.jobs.scheduler import Job
from tsterm.tui.screen.pages import LIST, PREVIEW
from tsterm.tui.watchlist import work
from tsterm.tui.watchlist.rows import Arrangement, GroupRow, Row, place_of
from tsterm.tui.watchlist.sources import Entry, SourceContents, WatchlistSource, identity
from tsterm.views.shapes import Section, Sentence
from tsterm.views.watchlist import listing
from tsterm.views.watchlist.listing import RowSummary

if TYPE_CHECKING:
    from tsterm.tui.jobs.following import Following

NOTHING = "Whatever you open is listed here."
EMPTY = Section("Watchlist", (Sentence(NOTHING, "muted"),))
WAITING = Section("Preview", (Sentence("Its series are still being forecast.", "muted"),))
RESORT_SECONDS = 1e-4
"""For each row. A list of 10,000 is sorted again once a second as its results come in."""


class Host(Protocol):
    """What the watchlist needs of the session."""

    cache: Cache

    def requeue(self) -> None: ...

    def visit(self, spec: Spec, series: Series) -> None: ...


class Watchlist:
    """Its methods run on the UI thread. The selected series is that of the other pages too."""

    def __init__(
        self,
        specs: Sequence[Spec],
        host: Host,
        aside: Callable[[Callable[[], object], Callable[..., None]], None],
        following: "Following | None" = None,
    ) -> None:
        """A followed source is read from what `following` has received."""
        self.reading = False
        self.stays_on_top = False
        """Whether the selection keeps to the first row, until the user makes a choice."""
        self.section = EMPTY
        self._host, self._aside, self._following = host, aside, following
        self._sources: dict[object, WatchlistSource] = {}
        self._arrangement = Arrangement()
        self._analysis: Analysis | None = None
        self._current: Entry | None = None
        self._rows: list[Row] = []
        self._row: int | None = None
        self._wanted: object = None
        """The place of the row to keep selected."""
        self._listed: tuple[object, object, float] = (None, None, 0.0)
        self._preview: tuple[object, Job] | None = None
        self._restart()
        for spec in specs:
            is_known = identity(spec.data) in self._sources
            source = self._source(spec)
            if is_known and spec.data.series:
                source.choices[spec.data.series] = spec

    @property
    def sources(self) -> list[WatchlistSource]:
        return list(self._sources.values())

    @property
    def specs(self) -> tuple[Spec, ...]:
        return tuple(spec for source in self._sources.values() for spec in source.specs)

    @property
    def selected(self) -> Row | None:
        return None if self._row is None else self._rows[self._row]

    @property
    def elsewhere(self) -> str | None:
        """The selected row's name, if it is a group or unread and so is not on the other pages."""
        row = self.selected
        if isinstance(row, GroupRow):
            return row.name
        return row.label if row and row is not self._current else None

    @property
    def search(self) -> str:
        return self._arrangement.search

    @property
    def groupings(self) -> list[str]:
        """The columns that the selected row's panel can be grouped by."""
        dataset = self._current.source.dataset if self._current else None
        if dataset is None:
            raise UsageError("Only the series of a panel can be grouped.", "Select one of them.")
        return [name for name, labels in dataset.labels.items() if len(set(labels)) < len(labels)]

    def take(self, analysis: Analysis) -> None:
        """List the series on the other pages, with its model, and select it if it is another."""
        before, current = self._analysis, self._current
        self._analysis = analysis
        if before is None and current:  # It came from this list.
            return
        self._current = self._source(analysis.spec).take(analysis)
        if current is None or place_of(current) != place_of(self._current):
            self._wanted = place_of(self._current)
        if before and before.spec != analysis.spec:
            self.stays_on_top = False
        self._restart()

    def queue(self) -> tuple[list[Job], Job]:
        """Return the preview's job, if any, and the list's. No source is read before this."""
        self._read_next()
        row = self.selected
        is_ready = row and (row.load if isinstance(row, Entry) else row.summary)
        if row is None or not is_ready:
            self._preview = None
            return [], self._filling
        subject = row if isinstance(row, Entry) else row.members
        if self._preview is None or self._preview[0] != subject:
            self._preview = subject, Job(PREVIEW, partial(work.look_at, row, self._host.cache))
        return [self._preview[1]], self._filling

    def latest(self, view: str) -> Section | Exception | None:
        if view == LIST:
            return self.section
        if self._preview:
            return self._preview[1].result  # type: ignore[no-any-return]
        if not isinstance(row := self.selected, Entry):
            return WAITING if row else replace(self.section, title="Preview")
        return row.summary if isinstance(row.summary, Exception) else None

    def track(self, viewport: Viewport) -> Viewport:
        """Follow the user's moves in the list, and then keep to that row as the list re-sorts."""
        before = self.selected
        if viewport.row is not None and viewport.row != self._row and self._rows:
            self.stays_on_top = False
            self._select(viewport.row)
        self._relist()
        row = self.selected
        if isinstance(row, Entry) and row is not self._current:
            self._visit(row)
        if row is not before:
            self._host.requeue()
        return replace(viewport, row=self._row)

    def enter(self) -> bool:
        """Open or close a group. For a series, which is already current, return True."""
        row, self.stays_on_top = self.selected, False
        if row is None:
            raise UsageError("The watchlist is empty.", "Open a file or a ticker.")
        if isinstance(row, GroupRow):
            self._rearrange(opened=self._arrangement.opened ^ {row.id})
            return False
        if row is not self._current:
            raise (
                row.summary
                if isinstance(row.summary, Exception)
                else UsageError("It is not read yet.")
            )
        return True

    def next_sort(self) -> None:
        """Sort another way, and go to the top."""
        sorts, now = listing.SORTS, self._arrangement.sort_for(self._holds("amounts"))
        self._rearrange(sort=sorts[(sorts.index(now) + 1) % len(sorts)])
        self._select(0)

    def find(self, text: str) -> None:
        """List only the series with all of these words in their names, groups or flags."""
        self._rearrange(search=text)
        if text:
            self._select(0)

    def drop(self) -> None:
        if row := self.selected:
            for entry in [row] if isinstance(row, Entry) else row.members:
                entry.source.entries.pop(entry.name, None)
                entry.source.choices.pop(entry.name, None)
            self._sources = {key: each for key, each in self._sources.items() if each.entries}
            self._restart()
            self._host.requeue()

    def reread(self) -> None:
        for source in self._sources.values():
            source.is_read = source.is_regrouping = False
        self._host.requeue()

    def grow(self, keeps_models: bool) -> None:
        """Have the followed source read again. Its rows may keep their forecasts and verdicts."""
        for source in self._sources.values():
            if source.following:
                source.is_read, source.keeps_models = False, keeps_models

    def _visit(self, entry: Entry) -> None:
        """Make a row's series the one that the status line, the keys and the export are of."""
        if entry.load is None:
            return
        try:
            series = self._host.cache.get(entry.load)
        except TstermError:
            return
        self._current, self._analysis = entry, None
        self._host.visit(entry.spec, series)

    def _select(self, at: int) -> None:
        self._row = min(at, len(self._rows) - 1) if self._rows else None
        self._wanted = self.selected and place_of(self.selected)

    def _rearrange(self, **changes: object) -> None:
        self._arrangement = replace(self._arrangement, **changes)  # type: ignore[arg-type]
        self.stays_on_top = False
        self._relist()
        self._host.requeue()

    def _source(self, spec: Spec) -> WatchlistSource:
        key = identity(spec.data)
        if key not in self._sources:
            taken = [source.name for source in self._sources.values()]
            is_followed = self._following and self._following.covers(spec.data)
            self._sources[key] = WatchlistSource(
                spec, taken, self._following if is_followed else None
            )
        return self._sources[key]

    def _holds(self, kind: str) -> bool:
        return any(source.holds == kind for source in self._sources.values())

    def _entries(self) -> list[Entry]:
        return [entry for source in self.sources for entry in list(source.entries.values())]

    def _restart(self) -> None:
        cache = self._host.cache
        self._filling = Job(LIST, lambda progress: work.fill(self._entries(), cache, progress))

    def _read_next(self) -> None:
        """Read one source at a time, so that a long list of tickers meets no rate limit."""
        unread = (source for source in self._sources.values() if not source.is_read)
        source = next(unread, None)
        if source is None or self.reading:
            return

        def arrive(found: SourceContents | Exception) -> None:
            self.reading = False
            source.arrive(found)
            current = self._current
            if self._analysis and current and current.source is source and source.entries:
                self._current = source.take(self._analysis)
                if self._wanted == place_of(current):
                    self._wanted = place_of(self._current)
            self._restart()
            self._host.requeue()

        self.reading = True
        self._aside(source.reader(), arrive)

    def _relist(self) -> None:
        state, news = (self._filling, self._filling.done, self._arrangement), self._filling.result
        listed_state, listed_news, due = self._listed
        if state == listed_state and (news is listed_news or time.monotonic() < due):
            return
        as_totals, entries = self._holds("amounts"), self._entries()
        before, self._rows = self._row, self._arrangement.rows(self.sources, as_totals)
        places = (at for at, row in enumerate(self._rows) if place_of(row) == self._wanted)
        # A row that was dropped gives way to the next, and one that a group hides to the total.
        is_hidden = any(place_of(entry) == self._wanted for entry in entries)
        self._select(0 if self.stays_on_top else next(places, 0 if is_hidden else before or 0))
        summaries = [entry.summary for entry in entries if isinstance(entry.summary, RowSummary)]
        columns = listing.OF_METRICS if self._holds("metrics") else listing.OF_LEVELS
        if as_totals:
            spans = {each.cells["covers"] for each in summaries if "total" in each.cells}
            columns = listing.of_amounts(spans.pop() if len(spans) == 1 else "")
        empty = f"No series has {self.search!r} in its name or its flags." if entries else NOTHING
        self.section = listing.listing(self._rows, columns, self._title(entries, as_totals), empty)
        wait = RESORT_SECONDS * len(entries) if len(entries) > work.LONG_LIST else 0
        self._listed = state, news, time.monotonic() + wait

    def _title(self, entries: Sequence[Entry], as_totals: bool) -> str:
        done = sum(entry.summary is not None for entry in entries)
        count = f"{len(entries):,}" if done == len(entries) else f"{done:,} of {len(entries):,}"
        found = f" · {len(self._rows):,} with {self.search!r}" if self.search else ""
        return f"Watchlist · {count} series{found} · {self._arrangement.sort_for(as_totals)}"
