"""The watchlist's rows as they are shown: searched, grouped and sorted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tsterm.analysis.panel.batch import TOTAL
from tsterm.data.dataset import Key, name_of
from tsterm.tui.watchlist.sources import Entry, WatchlistSource
from tsterm.views.watchlist import listing
from tsterm.views.watchlist.listing import RowSummary

GroupId = tuple[WatchlistSource, Key]


@dataclass(eq=False)
class GroupRow:
    id: GroupId
    members: list[Entry]
    is_open: bool = False
    summary: RowSummary | None = None
    options: str = ""
    is_indented: bool = False

    @property
    def name(self) -> str:
        return name_of(self.id[1]) if self.id[1] else TOTAL

    @property
    def label(self) -> str:
        mark = ("▾ " if self.is_open else "▸ ") * bool(self.id[1])
        return f"{mark}{self.name} ({len(self.members):,})"


Row = Entry | GroupRow


def place_of(row: Row) -> tuple[WatchlistSource, object]:
    """Return what a row stays the same by, whichever model or data it has at the moment."""
    return row.id if isinstance(row, GroupRow) else (row.source, row.name)


@dataclass
class Arrangement:
    sort: str | None = None
    """None until the user picks one."""
    search: str = ""
    opened: frozenset[GroupId] = field(default_factory=frozenset)
    """The groups whose series are listed."""

    def sort_for(self, as_totals: bool) -> str:
        return self.sort or (listing.WORST_FIRST if as_totals else listing.AS_OPENED)

    def rows(self, sources: Iterable[WatchlistSource], as_totals: bool) -> list[Row]:
        """A search looks at series alone, since a group's total would leave some of them out."""
        key = listing.order_key(self.sort_for(as_totals), as_totals)

        def in_order(rows: Iterable[Row]) -> list[Row]:
            return sorted(rows, key=key) if key else list(rows)

        grouped: list[Row] = []
        single: list[Row] = []
        for source in sources:
            entries = list(source.entries.values())
            if self.search or not (source.dataset and source.opened.data.by):
                single += self._found(entries)
                continue
            total, *groups = self._groups(source, entries)
            grouped.append(total)
            for group in in_order(groups):
                assert isinstance(group, GroupRow)
                grouped += [group, *(in_order(group.members) if group.is_open else ())]
            single += [entry for entry in entries if not groups or not _is_part(entry)]
        return [*grouped, *in_order(single)]

    def _found(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        words = self.search.casefold().split()
        if not words:
            return entries
        return [entry for entry in entries if all(map(_words_of(entry).__contains__, words))]

    def _groups(self, source: WatchlistSource, entries: Sequence[Entry]) -> list[GroupRow]:
        members: dict[Key, list[Entry]] = {(): []}
        for entry in filter(_is_part, entries):
            assert entry.item
            for key in dict.fromkeys((entry.item.group, ())):
                members.setdefault(key, []).append(entry)
        return [
            GroupRow(
                (source, key),
                some,
                (source, key) in self.opened,
                listing.added_up([entry.summary for entry in some]),
            )
            for key, some in members.items()
        ]


def _is_part(entry: Entry) -> bool:
    return entry.item is not None and not entry.item.is_subtotal


def _words_of(entry: Entry) -> str:
    summary, item = entry.summary, entry.item
    flags = summary.review.flags if isinstance(summary, RowSummary) and summary.review else ()
    failed = ("failed",) if isinstance(summary, Exception) else ()
    return " ".join((entry.label, *(item.group if item else ()), *flags, *failed)).casefold()
