"""A source on the watchlist, and the row or rows that it gives."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_dataset, open_series
from tsterm.data.series import Series
from tsterm.sources.registry import is_file, symbol_of
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import Spec
from tsterm.views.watchlist.listing import Outcome

Member = str | None
"""A series' id in a panel; None for a source's only series."""


@dataclass(eq=False)
class Entry:
    name: str
    spec: Spec
    load: Callable[[], Series] | None = None
    """None until the source has been read."""
    outcome: Outcome = None


def identity(source: DataSpec) -> tuple[object, ...]:
    """Return what makes two sources the same holding. A new range or a new draw does not."""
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
    def __init__(self, opened: Spec, taken: Collection[str]) -> None:
        self.name, self._opened = _name(opened.data, taken), opened
        self.entries: dict[Member, Entry] = {None: Entry(self.name, opened)}
        self.is_read = False

    @property
    def spec(self) -> Spec:
        """What reopens it. A panel's rows start from the choices that it was opened with."""
        return self.entries[None].spec if None in self.entries else self._opened

    def take(self, analysis: Analysis) -> Member:
        """Give the analysis to its row, and say which that is."""
        series, source = analysis.series, analysis.spec.data
        member = next((m for m in (source.series, series.name) if m in self.entries), None)
        if member in self.entries:
            self.entries[member] = Entry(member or self.name, analysis.spec, lambda: series)
        # Only a file can hold more series than the one at hand.
        self.is_read |= not is_file(source.location)
        return member

    def read(self, before: dict[Member, Entry]) -> dict[Member, Entry]:
        """Return fresh entries that keep the choices made `before`. It may take long."""
        whole = replace(self._opened.data, series=None)
        members = [(item.name, item.load) for item in open_dataset(whole).items]
        if len(members) < 2:
            spec = before[None].spec if None in before else self._opened
            series = open_series(spec.data)
            return {None: Entry(self.name, spec, lambda: series)}
        entries: dict[Member, Entry] = {}
        for member, load in members:
            spec = self._opened.varied(series=member)
            if member in before and before[member].spec != spec:
                spec = before[member].spec
                load = partial(open_series, spec.data)
            entries[member] = Entry(member, spec, load)
        return entries

    def arrive(self, outcome: dict[Member, Entry] | Exception) -> None:
        """Take what `read` gave, unless the holding was dropped meanwhile."""
        self.is_read = True
        if isinstance(outcome, Exception):
            outcome = {None: Entry(self.name, self.spec, outcome=outcome)}
        self.entries = outcome if self.entries else {}
