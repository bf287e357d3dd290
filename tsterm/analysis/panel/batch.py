"""Forecast every series of some datasets in turn, and then their totals by group."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_dataset
from tsterm.analysis.panel.groups import Group, group_plan
from tsterm.analysis.panel.plan import Explain, Plan, plan
from tsterm.analysis.panel.workers import Task, Workers, attempt
from tsterm.analysis.totals import usual_period
from tsterm.data.dataset import Dataset, Item, Key, PanelSpan, name_of
from tsterm.data.series import Series
from tsterm.engine.cache import Cache
from tsterm.errors import TstermError, UsageError
from tsterm.spec.spec import Spec

TOTAL = "Total"
"""The name of the sum of all series."""


@dataclass(frozen=True, eq=False)
class Subject:
    """One series to forecast, with the choices to make for it."""

    name: str
    item: Item
    spec: Spec
    dataset: Dataset
    known: Plan | None = None


@dataclass(frozen=True, eq=False)
class BatchResult:
    name: str
    plan: Plan | TstermError
    level: Literal["series", "group", "all"] = "series"
    labels: Mapping[str, str] = field(default_factory=dict)
    """What it has in the key columns, and in those that it is grouped by."""
    series: Series | None = None
    spec: Spec | None = None


class Batch:
    """A panel gives all of its series, and each source is read only in its turn."""

    def __init__(
        self,
        sources: Mapping[str, Callable[[], Dataset]],
        spec: Spec,
        explain: Explain,
        reviewed: bool = False,
        chosen: Mapping[tuple[str, str], Spec] | None = None,
        known: Mapping[tuple[str, str], Plan] | None = None,
    ) -> None:
        """By source and name, series may have a Spec `chosen` for them, or a plan `known`."""
        self.spec, self.reviewed = spec, reviewed
        self.sources, self._chosen = sources, chosen or {}
        self._known, self._explain = known or {}, explain
        self.total = len(sources)
        """How many results there are, counting one for each source that is not yet opened."""
        self.notes: list[str] = []
        """What holds for a whole source. It is left out of each series' own notes."""
        self.label_names: tuple[str, ...] = ()
        """The keys of every result's `labels`. They are known by the first result."""
        self._group_names: tuple[str, ...] = ()
        self._is_for_a_report = False

    @property
    def has_choices(self) -> bool:
        return bool(self._chosen)

    @classmethod
    def of(
        cls, locations: Sequence[str], spec: Spec, explain: Explain, reviewed: bool = False
    ) -> "Batch":
        sources = {at: partial(open_dataset, replace(spec.data, location=at)) for at in locations}
        return cls(sources, spec, explain, reviewed)

    def prepare_for_a_report(self) -> None:
        """Review every series and, if they are the amounts of one panel, add them all up."""
        self.reviewed = self._is_for_a_report = True

    def run(
        self, workers: int | None = None, scheduler: str | None = None
    ) -> Generator[BatchResult, None, None]:
        """Yield each series' result in order, then each group's, then that of all together."""
        groups: dict[Key, Group] = defaultdict(Group)
        with Workers(workers, scheduler) as pool:
            for (subject, series), found in pool.run(self._jobs(), lambda: self.total):
                if isinstance(found, UsageError) and len(self.sources) == 1 and not self._chosen:
                    raise found  # An option that does not suit one series of a panel suits none.
                if self._is_added(subject):
                    for key in dict.fromkeys((subject.item.group, ())):
                        _add(groups[key], series, subject.dataset.span, found)
                yield self._result(subject, series, found)
            if not any(group.count for group in groups.values()):
                return
            self.total += len(groups)
            for key, found in pool.run(self._group_jobs(groups), partial(len, groups)):
                name, labels = _group_name(key), dict(zip(self._group_names, key, strict=False))
                level: Literal["group", "all"] = "group" if key else "all"
                yield BatchResult(name, found, level, labels, groups[key].summed(name))

    def _jobs(self) -> Iterator[tuple[tuple[Subject, Series | None], Task[Plan]]]:
        for subject in self._subjects():
            series = attempt(subject.item.load)
            if isinstance(series, TstermError):
                yield (subject, None), series
            elif subject.known:
                yield (subject, series), partial(replace, subject.known)
            else:
                span = subject.dataset.span
                task = partial(_plan, series, subject.spec, span, self.reviewed, self._explain)
                yield (subject, series), task

    def _is_added(self, subject: Subject) -> bool:
        by_default = self._is_for_a_report and len(self.sources) == 1 and subject.dataset.adds_up
        return bool(self.spec.data.by or by_default) and not subject.item.is_subtotal

    def _group_jobs(self, groups: Mapping[Key, Group]) -> Iterator[tuple[Key, Task[Plan]]]:
        for key in sorted(groups, key=lambda key: not key):
            group, spec = groups[key], self.spec
            if self._is_for_a_report and not (key or spec.forecast.total) and group.longest:
                spec = spec.varied(total=usual_period(group.longest, len(group.mean)))
            yield key, partial(group_plan, group, _group_name(key), spec, self.reviewed)

    def _subjects(self) -> Iterator[Subject]:
        is_alone = len(self.sources) == 1
        for source, open_it in self.sources.items():
            dataset = attempt(open_it)
            if isinstance(dataset, TstermError):
                unread = Item((source,), source, partial(_raise, dataset))
                yield Subject(source, unread, self.spec, Dataset((unread,)))
                continue
            self.total += len(dataset) - 1
            self.notes += self._noted(dataset, "" if is_alone else f"{source}: ")
            self._group_names = self._group_names or dataset.group_names
            if is_alone:
                keys = dataset.key_names if len(dataset.key_names) > 1 else ()
                self.label_names = tuple(dict.fromkeys((*keys, *dataset.group_names)))
            for item in dataset.items:
                name = f"{source}:{item.name}" if len(dataset) > 1 else source
                spec = self._chosen.get((source, item.name), self.spec)
                known = self._known.get((source, item.name))
                yield Subject(item.name if is_alone else name, item, spec, dataset, known)

    def _noted(self, dataset: Dataset, prefix: str) -> Iterable[str]:
        notes = list(dataset.notes) if len(dataset) > 1 else []
        subtotals = [item.name for item in dataset.items if item.is_subtotal]
        if subtotals and (self.spec.data.by or self._is_for_a_report):
            notes.append(
                f"The totals leave out {len(subtotals):,} series that are totals already, "
                f"such as {subtotals[0]}."
            )
        return (prefix + note for note in notes)

    def _result(
        self, subject: Subject, series: Series | None, found: Plan | TstermError
    ) -> BatchResult:
        dataset, item = subject.dataset, subject.item
        if isinstance(found, Plan):
            own = tuple(note for note in found.notes if note not in dataset.notes)
            found = replace(found, notes=own if len(dataset) > 1 else (*dataset.notes, *own))
        labels = dict(zip(dataset.key_names, item.key, strict=False))
        labels |= zip(dataset.group_names, item.group, strict=False)
        return BatchResult(subject.name, found, "series", labels, series, subject.spec)


def _plan(
    series: Series, spec: Spec, span: PanelSpan | None, reviewed: bool, explain: Explain
) -> Plan:
    return plan(Analysis(series, spec, Cache(budget=None)), span, reviewed, explain)


def _add(
    group: Group, series: Series | None, span: PanelSpan | None, found: Plan | TstermError
) -> None:
    if series is not None and isinstance(found, Plan):
        group.add(series, span, found)
    else:
        group.failed += 1


def _group_name(key: Key) -> str:
    return name_of(key) if key else TOTAL


def _raise(error: TstermError) -> Series:
    raise error
