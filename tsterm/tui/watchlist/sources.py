"""A source on the watchlist, and the row or rows that it gives."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_dataset, open_series
from tsterm.analysis.totals import can_be_totalled
from tsterm.data.calendar.durations import step_seconds
from tsterm.data.dataset import Dataset, Item, PanelSpan
from tsterm.data.series import Series
from tsterm.errors import TstermError
from tsterm.sources.registry import is_file, symbol_of
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import OPTIONS, Spec
from tsterm.views.watchlist.batch import own_options
from tsterm.views.watchlist.listing import RowSummary

if TYPE_CHECKING:
    from tsterm.tui.jobs.following import Following

Name = str | None
"""A series' id in a panel; None for a source's only series, or for all of a panel's together."""
Holds = Literal["levels", "amounts", "metrics"]

SHARED = ("key_columns", "by", "resample", "aggregate", "fill", "end", "horizon", "levels", "total")
"""A panel has one step, one end and one horizon, so these are chosen for all its rows at once."""
HOURS_OF_A_SHORT_DAY = 23


@dataclass(eq=False)
class Entry:
    source: "WatchlistSource"
    name: Name
    load: Callable[[], Series] | None = None
    """None until the source has been read."""
    item: Item | None = None
    summary: RowSummary | Exception | None = None
    volume: float | None = None
    """Its usual size, by which the largest series of a long list are forecast first."""
    analysis: Analysis | None = None
    """That of the other pages, for the row that is on them."""
    is_behind: bool = False
    """Whether its summary is of an earlier reading of a followed source."""

    @property
    def label(self) -> str:
        if self.name is None:
            return f"{self.source.name} (all)" if self.source.dataset else self.source.name
        return self.name

    @property
    def is_indented(self) -> bool:
        return bool(self.item and self.item.group)

    @property
    def spec(self) -> Spec:
        source = self.source
        if self.name in source.choices:
            return source.choices[self.name]
        return source.opened if self.name is None else source.opened.varied(series=self.name)

    @property
    def span(self) -> PanelSpan | None:
        return self.source.dataset.span if self.source.dataset else None

    @property
    def options(self) -> str:
        source = self.source
        is_own = source.dataset is None or self.name in source.choices
        return own_options(self.spec, source.opened if source.dataset else Spec()) * is_own


@dataclass(frozen=True)
class SourceContents:
    """What a source was found to hold."""

    read_as: DataSpec
    dataset: Dataset | None
    only: Series | None = None
    holds: Holds = "levels"


def is_shared(before: Spec, after: Spec) -> bool:
    """Say whether an edit changes only what all the rows of a panel have in common."""
    return before.varied(**{name: OPTIONS[name].of(after) for name in SHARED}) == after


def identity(source: DataSpec) -> tuple[object, ...]:
    """Return what makes two sources the same. A new range or a new draw does not."""
    location = source.location
    if is_file(location):
        return Path(location).absolute(), source.sheet, source.column
    return "sim" if location.startswith("sim:") else symbol_of(location) or location, source.column


def _name(source: DataSpec, taken: Collection[str]) -> str:
    location, path = source.location, Path(source.location)
    if location == "-":
        name = "stdin"
    elif is_file(location):
        name = f"{path.parent.name}/{path.name}" if path.stem in taken else path.stem
    elif location.startswith("sim:"):
        return "simulation"
    else:
        name = symbol_of(location) or location.removeprefix("sample:")
    return " ".join(filter(None, [name, source.sheet, source.column]))


class WatchlistSource:
    def __init__(self, opened: Spec, taken: Collection[str], following: "Following | None") -> None:
        self.name, self.opened = _name(opened.data, taken), opened
        self.choices: dict[Name, Spec] = {}
        """The rows whose options differ from those that the source was opened with."""
        self.entries: dict[Name, Entry] = {None: Entry(self, None)}
        self.dataset: Dataset | None = None
        """Set if it holds several series."""
        self.holds: Holds = "levels"
        self.is_read = False
        self.is_regrouping = False
        """Whether it is read again for its groups alone, which leaves every forecast as it is."""
        self.following, self.keeps_models = following, False
        self._open_series = following.read if following else open_series

    @property
    def specs(self) -> list[Spec]:
        """What reopens it, and then each row that has choices of its own."""
        own = [spec.varied(series=name) for name, spec in self.choices.items() if name]
        return [self.opened if self.dataset or own else self.choices.get(None, self.opened), *own]

    def take(self, analysis: Analysis) -> Entry:
        """Give the analysis to its row, with the options that all rows share to all of them."""
        series, spec = analysis.series, analysis.spec
        shared = {name: OPTIONS[name].of(spec) for name in SHARED}
        if (opened := self.opened.varied(**shared)) != self.opened:
            is_regrouped = opened.varied(by=()) == self.opened.varied(by=())
            self.is_regrouping = is_regrouped and (self.is_read or self.is_regrouping)
            self.is_read &= opened.data == self.opened.data
            self.opened = opened
            self.choices = {name: each.varied(**shared) for name, each in self.choices.items()}
            if not self.is_regrouping:
                self.entries = {n: replace(each, summary=None) for n, each in self.entries.items()}
        names = (spec.data.series, series.name) if self.dataset else ()
        name = next((name for name in names if name and name in self.entries), None)
        self._choose(name, spec)
        before = self.entries.get(name)
        entry = Entry(
            self, name, lambda: series, before.item if before else None, analysis=analysis
        )
        self.entries[name] = self._carried_on(entry) if analysis.update else entry
        # Only a file can hold more series than the one at hand.
        self.is_read |= not is_file(spec.data.location)
        return self.entries[name]

    def reader(self) -> Callable[[], SourceContents]:
        """Return the slow part of reading the source, which may run on another thread."""
        only = self.choices.get(None, self.opened).data
        whole = replace(self.opened.data, series=None)
        if self.following:
            return partial(_read_followed, self.following, whole, only)
        return partial(_read, whole, only)

    def arrive(self, found: SourceContents | Exception) -> None:
        """Take what the reader gave, unless the source was dropped or changed meanwhile."""
        if not self.entries:
            return
        if isinstance(found, Exception):
            self.dataset, self.entries = None, {None: Entry(self, None, summary=found)}
        elif found.read_as != replace(self.opened.data, series=None):
            return
        elif (only := found.only) is not None:
            self.dataset, self.holds = None, found.holds
            self.entries = {None: self._carried_on(Entry(self, None, lambda: only))}
        elif found.dataset and self._has_the_same_series(found.dataset):
            self.dataset = found.dataset
            for item in found.dataset.items:
                if entry := self.entries.get(item.name):
                    entry.item = item
        elif found.dataset:
            self.dataset, self.holds = found.dataset, found.holds
            if (early := self.choices.pop(None, None)) and early.data.series:
                self._choose(early.data.series, early)
            self.entries = {
                item.name: self._carried_on(self._entry(item)) for item in found.dataset.items
            }
        self.is_read, self.is_regrouping = True, False

    def _has_the_same_series(self, dataset: Dataset) -> bool:
        before = self.dataset
        if not (self.is_regrouping and before):
            return False
        return (before.key_names, before.span, len(before)) == (
            dataset.key_names,
            dataset.span,
            len(dataset),
        )

    def _carried_on(self, entry: Entry) -> Entry:
        before = self.entries.get(entry.name)
        if self.keeps_models and before and isinstance(before.summary, RowSummary):
            entry.summary, entry.is_behind = before.summary, True
        return entry

    def _choose(self, name: Name, spec: Spec) -> None:
        self.choices[name] = spec
        if name and spec.varied(series=None) == self.opened.varied(series=None):
            del self.choices[name]

    def _entry(self, item: Item) -> Entry:
        own, whole = self.choices.get(item.name), replace(self.opened.data, series=None)
        if own and replace(own.data, series=None) != whole:
            return Entry(self, item.name, partial(self._open_series, own.data), item)
        return Entry(self, item.name, item.load, item)


def _read(whole: DataSpec, only: DataSpec) -> SourceContents:
    dataset = open_dataset(whole)
    if len(dataset) < 2:
        series = dataset.items[0].load() if only == whole else open_series(only)
        return SourceContents(whole, None, series)
    for item in dataset.items:
        with suppress(TstermError):
            return SourceContents(whole, dataset, holds=_holds(dataset, item.load()))
    return SourceContents(whole, dataset)


def _read_followed(following: "Following", whole: DataSpec, only: DataSpec) -> SourceContents:
    dataset = following.dataset(whole)
    if len(dataset) < 2:
        return SourceContents(whole, None, following.read(only), "metrics")
    return SourceContents(whole, dataset, holds="metrics")


def _holds(dataset: Dataset, series: Series) -> Holds:
    if series.is_price:
        return "levels"
    is_within_a_day = 0 < (step_seconds(series) or 0) < HOURS_OF_A_SHORT_DAY * 3600
    if dataset.adds_up or (can_be_totalled(series) and not is_within_a_day):
        return "amounts"
    return "metrics" if is_within_a_day else "levels"
