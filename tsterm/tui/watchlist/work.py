"""What the watchlist works out off the UI thread: its rows, its preview and its exports."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from tsterm.analysis import totals
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.panel.batch import Batch
from tsterm.analysis.panel.groups import Group, group_plan
from tsterm.analysis.panel.plan import Plan
from tsterm.analysis.panel.review import usual_size
from tsterm.analysis.panel.workers import attempt
from tsterm.data.dataset import Dataset, Item
from tsterm.data.series import Series
from tsterm.engine.cache import Cache
from tsterm.engine.progress import Progress
from tsterm.errors import DataError, TstermError
from tsterm.export.streams import open_stream
from tsterm.tui.watchlist.rows import GroupRow
from tsterm.tui.watchlist.sources import Entry, WatchlistSource
from tsterm.views.shapes import Section
from tsterm.views.watchlist import listing, preview
from tsterm.views.watchlist.batch import explain
from tsterm.views.watchlist.listing import RowSummary

LONG_LIST = 100
"""With more rows than this, all are forecast before any is backtested, the largest first."""


def analysis_of(entry: Entry, cache: Cache, progress: Progress) -> Analysis:
    assert entry.load
    spec = entry.spec.varied(holdout=False)
    if entry.analysis and entry.analysis.update:
        return replace(entry.analysis, spec=spec, progress=Progress(progress.abandoned))
    return Analysis(cache.get(entry.load), spec, cache, Progress(progress.abandoned))


def fill(entries: Sequence[Entry], cache: Cache, progress: Progress) -> Iterator[object]:
    """Sum up the rows that lack it. Being abandoned loses only the row in hand."""
    entries = [entry for entry in entries if entry.load]
    is_long = len(entries) > LONG_LIST
    if is_long:
        _weigh(entries, progress)
        entries.sort(key=lambda entry: -(entry.volume or 0))
    for tested in (False, True) if is_long else (True,):
        for done, entry in enumerate(entries):
            summary = entry.summary
            if entry.is_behind and isinstance(summary, RowSummary):
                entry.summary = attempt(partial(_caught_up, summary, entry, progress))
                entry.is_behind = False
                yield object()
            elif summary is None or (
                tested and isinstance(summary, RowSummary) and not summary.is_tested
            ):
                progress.report(
                    "backtesting" if tested and is_long else "forecasting", done, len(entries)
                )
                # A long list would push out of the cache what the other pages have worked out.
                entry.summary = _summary(entry, tested, Cache(None) if is_long else cache, progress)
                yield object()


def _weigh(entries: Sequence[Entry], progress: Progress) -> None:
    for done, entry in enumerate(entries):
        if entry.volume is None and entry.load:
            progress.check()
            if done % LONG_LIST == 0:
                progress.report("reading", done, len(entries))
            series = attempt(entry.load)
            entry.volume = usual_size(series, entry.span) if isinstance(series, Series) else 0.0


def _summary(
    entry: Entry, tested: bool, cache: Cache, progress: Progress
) -> RowSummary | TstermError:
    def find() -> RowSummary:
        analysis, holds = analysis_of(entry, cache, progress), entry.source.holds
        summary = listing.summarise(analysis, entry.span, tested, _plan_of(entry))
        if holds == "metrics":
            return listing.with_anomalies(summary, analysis)
        return listing.for_review(summary) if holds == "amounts" else summary

    return attempt(find)


def _caught_up(summary: RowSummary, entry: Entry, progress: Progress) -> RowSummary:
    analysis = analysis_of(entry, Cache(), progress)
    return listing.with_anomalies(listing.with_latest(summary, analysis.series), analysis)


def _plan_of(entry: Entry) -> Plan | None:
    return entry.summary.plan if isinstance(entry.summary, RowSummary) else None


def look_at(row: Entry | GroupRow, cache: Cache, progress: Progress) -> list[Section]:
    if isinstance(row, Entry):
        return [preview.of_series(analysis_of(row, cache, progress), row.label, row.span)]
    group, spec = Group(), row.id[0].opened
    for entry in row.members:
        progress.check()
        if entry.load and (found := _plan_of(entry)):
            group.add(entry.load(), entry.span, found)
        else:
            group.failed += 1
    if spec.forecast.total is None and group.longest:
        spec = spec.varied(total=totals.usual_period(group.longest, len(group.mean)))
    return [preview.of_group(group.summed(row.name), group_plan(group, row.name, spec), row.name)]


def exported(sources: Sequence[WatchlistSource], form: str, progress: Progress) -> bytes:
    """Return what `tsterm batch` would write, but with the choices that were made on each row."""
    shared = sources[0].opened if sources[0].dataset else sources[0].specs[0]
    chosen = {"levels": shared.forecast.levels, "total": shared.forecast.total, "holdout": False}
    datasets, specs, known = {}, {}, {}
    for source in sources:
        location = source.opened.data.location
        place = f"{location}:{source.opened.data.column}" if location in datasets else location
        entries = [e for e in list(source.entries.values()) if e.item or not source.dataset]
        items = tuple(map(_item, entries))
        datasets[place] = replace(source.dataset or Dataset(()), items=items)
        for entry, item in zip(entries, items, strict=True):
            spec = specs[place, item.name] = entry.spec.varied(**chosen)
            summary = entry.summary
            is_done = isinstance(summary, RowSummary) and summary.is_tested and spec == entry.spec
            if is_done and isinstance(summary, RowSummary) and summary.plan:
                known[place, item.name] = replace(summary.plan, review=summary.review)
    opening = {place: (lambda found=found: found) for place, found in datasets.items()}
    # A long list that is not yet backtested would keep the user waiting for what they did not ask.
    is_reviewed = len(specs) <= LONG_LIST or len(known) > len(specs) / 2
    batch, file = Batch(opening, shared, explain, is_reviewed, specs, known), io.BytesIO()
    stream = open_stream(form, file, batch)
    for result in batch.run(workers=1):
        progress.check()
        stream.add(result)
    if not stream.summary.forecast:
        raise DataError("No series of the watchlist could be forecast.")
    stream.close()
    return file.getvalue()


def _item(entry: Entry) -> Item:
    def load() -> Series:
        if entry.load is None:
            raise DataError(f"{entry.label} has not been read.")
        return entry.load()

    return replace(entry.item, load=load) if entry.item else Item((entry.label,), entry.label, load)
