"""Every series of a table: those of a panel, or each column of measurements."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from tsterm.data.calendar.absence import adds_up
from tsterm.data.dataset import LONGEST_QUIET, Dataset, Item, PanelSpan
from tsterm.data.series import Series
from tsterm.errors import TstermError
from tsterm.sources.files.cells import listed
from tsterm.sources.files.extraction import Reading
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.table import SourceColumn
from tsterm.sources.files.panels import group_columns, is_subtotal
from tsterm.sources.files.values.measures import is_price

_WITNESSES = 3
"""So many of the earliest series, and of the latest, are laid out to see where the panel ends."""
_MOST_LABEL_COLUMNS = 12
_MOST_CATEGORIES = 200
"""A column of more labels than this holds names or remarks, and is not suggested as a key."""


def dataset_of(reading: Reading) -> Dataset:
    """The table is parsed once. A series that cannot be used fails only when it is loaded."""
    source = reading.source
    if reading.panel.keys:
        return _panel(reading)
    if source.series:
        return Dataset((Item((source.series,), source.series, reading.chosen),))
    columns = _columns(reading)
    items = tuple(
        Item((each.name,), each.name, cache(partial(reading.series, each, None, len(columns) == 1)))
        for each in columns
    )
    notes = (*reading.table.notes, *_merged(reading))
    if len(items) == 1:
        return Dataset(items, notes=notes)
    loaded = list(_loaded(items))
    ends = pd.Series([series.times[-1] for series in loaded if series.times is not None])
    is_shared = len({series.calendar.frequency for series in loaded}) == 1 and _end_together(ends)
    span = _span(loaded) if is_shared else None
    if grid := reading.pivot_grid:
        return Dataset(items, (), span, (*notes, *grid.notes), adds_up=True, absent_is_zero=True)
    return Dataset(items, (), span, notes)


def _panel(reading: Reading) -> Dataset:
    panel, column, table = reading.panel, reading.column, reading.table
    by = group_columns(table, reading.source)
    groups, group_names = panel.labels(by), tuple(column.name for column in by)
    items = tuple(
        Item(key, name, partial(reading.series, column, name), group, is_subtotal(key))
        for name, key, group in zip(panel.rows, panel.labels(panel.keys), groups, strict=True)
    )
    dates, grid = reading.timeline.dates, reading.grid
    notes = (
        *table.notes,
        *reading.choices(column, items[0].name),
        *(dates.notes if dates else ()),
        *(grid.notes if grid else ()),
    )
    span = _panel_span(reading, items)
    if dates and span is None and len(items) > 1:
        notes += ("The series end at different times, so each is forecast from its own end.",)
    dataset = Dataset(
        items,
        tuple(key.name for key in panel.keys),
        span,
        notes,
        group_names=group_names,
        adds_up=_is_sales(reading),
        absent_is_zero=grid is not None and grid.fill == "zero",
    )
    if wanted := reading.source.series:
        name = panel.pick(wanted, table)
        return replace(dataset, items=tuple(item for item in items if item.name == name))
    candidates = [*panel.keys, *(c for c in table.columns if c.kind is Kind.TEXT)]
    labels = {
        label.name: tuple(key for (key,) in panel.labels([label]))
        for label in list(dict.fromkeys(candidates))[:_MOST_LABEL_COLUMNS]
        if panel.describes(label)
    }
    return replace(dataset, labels=labels)


def _is_sales(reading: Reading) -> bool:
    grid = reading.grid
    return adds_up(reading.column.name) or (grid is not None and grid.fill == "zero")


def _panel_span(reading: Reading, items: Sequence[Item]) -> PanelSpan | None:
    if (dates := reading.timeline.dates) is None:
        return None
    has_value = ~np.isnan(reading.measure(reading.column).values) & ~dates.absent
    times = pd.Series(dates.times[has_value]).groupby(reading.panel.numbers[has_value])
    starts, ends = times.min(), times.max()
    if not (_is_sales(reading) or reading.source.fill == "last" or _end_together(ends)):
        return None
    # The longest are asked too, as --end may leave the latest with no rows.
    ranked = starts.nsmallest(_WITNESSES), ends.nlargest(_WITNESSES), times.size().nlargest()
    numbers = dict.fromkeys(number for each in ranked for number in each.index)
    return _span(_loaded(items[number] for number in numbers))


def _end_together(ends: "pd.Series[pd.Timestamp]") -> bool:
    """Tell a panel that runs up to a present from a collection of series of different eras."""
    return bool(len(ends)) and bool(2 * (ends.max() - ends <= LONGEST_QUIET).sum() >= len(ends))


def _loaded(items: Iterable[Item]) -> Iterable[Series]:
    for item in items:
        with suppress(TstermError):
            yield item.load()


def _span(loaded: Iterable[Series]) -> PanelSpan | None:
    times = [series.times for series in loaded if series.times is not None]
    if not times or len({each.tz is None for each in times}) > 1:
        return None
    return PanelSpan(min(each[0] for each in times), max(each[-1] for each in times))


def _columns(reading: Reading) -> list[SourceColumn]:
    column = reading.column
    columns = [column] if reading.source.column else reading.measures or [column]
    if not is_price(column, reading.table):
        return columns
    # Opens and volumes are no series of their own.
    closes = [c for c in columns if c.aliases[:1] == column.aliases[:1] and c.title]
    has_bars = any(not is_price(c, reading.table) or c.words == "open" for c in columns)
    return closes or [column] if has_bars else columns


def _merged(reading: Reading) -> list[str]:
    """Say which labels would split rows that are being added up together."""
    if not (reading.source.resample or reading.source.aggregate):
        return []
    names = [
        column.name
        for column in reading.table.columns
        if column.kind is Kind.TEXT
        and column not in reading.timeline.columns
        and 1 < len(column.cells.unique()) <= min(_MOST_CATEGORIES, len(reading.table) / 2)
    ]
    note = f"The rows are taken together. --key-columns splits them by {listed(names)}."
    return [note] if names else []
