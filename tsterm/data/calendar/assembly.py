"""Turn rows as they were written into a Series: in order, one a step, within range."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from types import MappingProxyType

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.calendar.counters import noting_counter, rates
from tsterm.data.calendar.filling import Records, find_grid
from tsterm.data.calendar.frequency import Clues, Laid, lay_out
from tsterm.data.calendar.grid import TimeGrid, filled
from tsterm.data.calendar.irregular import lists_changes, slower_pace
from tsterm.data.calendar.ranges import dated_range, undated_range
from tsterm.data.calendar.resampling import regularised, resampled
from tsterm.data.calendar.rows import COMBINED, Rows
from tsterm.data.calendar.sessions import Timetable
from tsterm.data.calendar.steps import DAY, HOUR, WEEK, Stamps, Step, spell, to_stamps, to_times
from tsterm.data.series import MAX_POINTS, Calendar, Floats, Series
from tsterm.errors import DataError
from tsterm.spec.data import DataSpec
from tsterm.wording import counted

_NO_TIME = np.iinfo(np.int64).min
_CLOCK_RULES = (
    "America/New_York",
    "Europe/Berlin",
    "Europe/London",
    "Europe/Athens",
    "Australia/Sydney",
    "Pacific/Auckland",
)


def assemble(
    values: Floats,
    times: pd.DatetimeIndex | None,
    name: str,
    source: DataSpec,
    notes: Iterable[str] = (),
    regressors: Mapping[str, Floats] = MappingProxyType({}),
    is_price: bool = False,
    grid: TimeGrid | None = None,
) -> Series:
    """Build a Series from rows in file order, with NaN for a missing value.

    Rows after the last value may carry the future of the regressors. One series of a panel is
    laid on the `grid` that it shares with the others.
    """
    if len(values) > MAX_POINTS:
        raise DataError(
            f"{len(values):,} rows are more than the limit of {MAX_POINTS:,}.",
            "Keep a part of the data, or a coarser step.",
        )
    table = np.array([values, *regressors.values()], dtype=np.float64)
    notes = tuple(notes)
    if count := int(np.count_nonzero(infinite := np.isinf(table))):
        table[infinite] = np.nan
        notes += (f"Treated {counted(count, 'infinite value')} as missing.",)
    _require_values(table, name)
    if times is None:
        table, calendar = _undated(table, source), Calendar()
        part = _present(table, name)
    else:
        rows = Rows(to_stamps(times), table, times.tz, notes)
        rows, calendar = _dated(rows, source, is_price, name, grid)
        table, notes, part = rows.table, rows.notes, _present(rows.table, name)
        times = to_times(rows.stamps[part], rows.zone) if times.tz else to_times(rows.wall[part])
    others = {other: table[line, part.start :] for line, other in enumerate(regressors, 1)}
    series = Series(table[0, part], name, times, calendar, notes, others, is_price)
    return _noting_gaps(series if source.rate else noting_counter(series))


def shared_grid(
    values: Floats,
    times: pd.DatetimeIndex,
    series: Stamps,
    name: str,
    source: DataSpec,
    is_price: bool = False,
) -> TimeGrid | None:
    """Return the grid of a panel, given the number of each row's series, if its rows have one."""
    kept = np.isfinite(values) & np.asarray(times.notna())
    if not kept.any():
        return None
    rows = _in_order(Rows(to_stamps(times), np.array([values, series]), times.tz).take(kept))
    part = dated_range(rows, source)
    # The rows before the range still show what an absent one means.
    rows, first = rows.take(slice(part.stop)), rows.take(slice(part.start, part.start + 1))
    is_table = not kept.all() and len(times) >= times.nunique() * (int(series.max()) + 1)
    valued = Rows(rows.stamps, rows.table[:1], rows.zone)
    records = Records(valued, rows.table[1].astype(int), name, is_table)
    grid = find_grid(records, source, Clues(is_price, _how(source, is_price), rows.stamps[:0]))
    return grid.since(first) if grid and part.start else grid


def _how(source: DataSpec, is_price: bool) -> str:
    return source.aggregate or ("last" if is_price else "mean")


def _require_values(table: Floats, name: str) -> None:
    if np.isnan(table[0]).all():
        raise DataError(f"There are no values in {name}.", "Choose another column or range.")


def _present(table: Floats, name: str) -> slice:
    """Return the positions from the first value to the last."""
    present = ~np.isnan(table[0])
    if not (present[0] and present[-1]):
        _require_values(table, name)
    return slice(int(present.argmax()), len(present) - int(present[::-1].argmax()))


def _noting_gaps(series: Series) -> Series:
    gaps = np.isnan(series.values)
    if not (count := int(np.count_nonzero(gaps))):
        return series
    first = series.label(int(gaps.argmax()))
    note = f"The series lacks {counted(count, 'value')}, {'the first ' * (count > 1)}at {first}."
    return replace(series, notes=(*series.notes, note))


def _undated(table: Floats, source: DataSpec) -> Floats:
    if source.rate:
        raise DataError("Data without dates has no rate a second.", "Name a --time-column.")
    if source.resample:
        raise DataError("Data without dates cannot be resampled.", "Name a --time-column.")
    if not (source.start or source.end):
        return table
    part = undated_range(table.shape[1], source)
    table[0, part.stop :] = np.nan
    return table[:, part.start :]


def _dated(rows: Rows, source: DataSpec, is_price: bool, name: str, grid: TimeGrid | None) -> Laid:
    rows = _through_clock_changes(_in_order(rows))
    if source.rate:
        rows = rates(_without_repeats(rows, _how(source, is_price), source.aggregate is not None))
    if source.aggregate == "count":
        rows.table[0, ~np.isnan(rows.table[0])] = 1
    if grid and grid.fill == "zero":  # It starts in range, and earlier rows show a series is old.
        source = replace(source, start=None)
    if not (source.start or source.end):
        return _stepped(rows, source, is_price, name, grid)
    part = dated_range(rows, source)
    # Regressors beyond the end are kept: they are the future that a forecast needs.
    chosen = rows.take(np.arange(part.start, part.stop if len(rows.table) == 1 else len(rows)))
    chosen.table[0, part.stop - part.start :] = np.nan
    chosen, calendar = _stepped(chosen, source, is_price, name, grid)
    first, last = rows.stamps[[part.start, part.stop - 1]]
    if last - first < 2 * WEEK:
        # A short range may hold no night or weekend to tell closed times by; the weeks around do.
        around = rows.take(np.flatnonzero(np.abs(rows.stamps - last) < 4 * WEEK))
        with suppress(DataError):
            around, wider = _stepped(around, source, is_price, name, grid)
            if isinstance(wider.following, Timetable) and around.zone == chosen.zone:
                calendar = wider
    return chosen, calendar


def _stepped(
    rows: Rows, source: DataSpec, is_price: bool, name: str, grid: TimeGrid | None
) -> Laid:
    blank = np.asarray(np.isnan(rows.table).all(axis=0))
    if not (grid or source.fill or source.aggregate or is_price) and lists_changes(rows, name):
        source = replace(source, fill="last", aggregate="last")
        rows = rows.noted(
            "The rows look like the dates on which the value changed, so each value holds until "
            "the next. If they are readings, give --fill gap."
        )
    how = _how(source, is_price)
    clues = Clues(is_price, how, rows.stamps[blank])
    grid = grid or _own_grid(rows, name, source, clues)
    if grid and grid.suits(rows):
        if not (grid.adds or source.resample) and (rows.stamps[1:] == rows.stamps[:-1]).any():
            rows = _without_repeats(rows, how, asked=source.aggregate is not None)
        if grid.bins or not source.resample:
            return grid.place(rows, how)
        if grid.fill != "gap":
            rows, blank = grid.place(rows, how)[0], blank[:0]
            clues = replace(clues, blanks=clues.blanks[:0])
    laid, calendar = _by_own_step(rows, blank, source, clues)
    if source.fill:  # Times that wander, or that leave no step out, have only now shown their gaps.
        part = _present(laid.table, name)
        empty = np.zeros(len(laid), dtype=bool)
        empty[part] = np.isnan(laid.table[0, part])
        laid = replace(laid, table=filled(laid.table, empty, source.fill))
    return laid, calendar


def _own_grid(rows: Rows, name: str, source: DataSpec, clues: Clues) -> TimeGrid | None:
    """Return the grid of a lone series, if it has empty steps to fill."""
    spacings = np.diff(rows.stamps)
    is_even = not len(spacings) or 0 < spacings.min() == spacings.max()
    if is_even and not source.resample:
        return None
    present = ~np.isnan(rows.table[0])
    valued = Rows(rows.stamps[present], rows.table[:1, present], rows.zone)
    records = Records(valued, np.zeros(len(valued), dtype=np.int64), name, len(clues.blanks) > 0)
    return find_grid(records, source, clues)


def _by_own_step(rows: Rows, blank: NDArray[np.bool_], source: DataSpec, clues: Clues) -> Laid:
    # A table of several frequencies leaves a column blank between its own steps.
    if len(clues.blanks) and len(rows) - len(clues.blanks) > 3:
        rows = rows.take(np.flatnonzero(~blank))
    if source.resample:
        return resampled(rows, Step.parse(source.resample), clues)
    if (rows.stamps[1:] == rows.stamps[:-1]).any():
        rows = _without_repeats(rows, clues.how, asked=source.aggregate is not None)
    if not clues.is_price and (step := slower_pace(rows)):
        note = f"The rows come at two paces, and the slower, {step.frequency}, is used for all."
        return resampled(rows.noted(note), step, clues)
    return lay_out(rows, clues) or regularised(rows, clues)


def _in_order(rows: Rows) -> Rows:
    if count := int(np.count_nonzero(undated := rows.stamps == _NO_TIME)):
        rows = rows.take(~undated).noted(f"Left out {counted(count, 'row')} with no date.")
        _require_values(rows.table, "the rows that have a date")
    falls = int(np.count_nonzero(rows.stamps[1:] < rows.stamps[:-1]))
    if not falls:
        return rows
    rises = int(np.count_nonzero(rows.stamps[1:] > rows.stamps[:-1]))
    if falls > rises:
        rows = rows.take(slice(None, None, -1))
    if not rises:
        return rows.noted("Reversed the rows, which were newest first.")
    return rows.take(np.argsort(rows.stamps, kind="stable")).noted("Sorted the rows by time.")


def _through_clock_changes(rows: Rows) -> Rows:
    """Keep both passes of the hour that local clocks repeat in autumn, if that is all that repeats.

    The zone is borrowed for its rules alone, and is not shown.
    """
    again = rows.stamps[1:] == rows.stamps[:-1]
    repeats = rows.stamps[1:][again]
    if (
        rows.zone
        or not len(repeats)
        or np.isin(repeats % DAY // HOUR, (1, 2, 3), invert=True).any()
    ):
        return rows
    for lead, zone in product((0, HOUR), _CLOCK_RULES):  # An hour may be named by its end.
        times = to_times(rows.stamps - lead).tz_localize(zone, np.append(True, ~again), "NaT")
        if times.is_unique and not times.hasnans:
            stamps = to_stamps(times) + lead
            note = f"The clocks went back at {spell(repeats[0])}; every row of that hour is kept."
            return replace(rows, stamps=stamps, zone=zone).take(np.argsort(stamps)).noted(note)
    return rows


def _without_repeats(rows: Rows, how: str, asked: bool) -> Rows:
    """Drop copied rows and combine a few clashes. Many clashes are the user's to decide."""
    again = rows.stamps[1:] == rows.stamps[:-1]
    if not asked:
        earlier, later = rows.table[:, :-1], rows.table[:, 1:]
        copies = again & ((earlier == later) | np.isnan(earlier) & np.isnan(later)).all(axis=0)
        if count := int(np.count_nonzero(copies)):
            rows = rows.take(np.append(True, ~copies)).noted(
                f"Left out {counted(count, 'repeated row')} with the same time and value as "
                f"another, first at {rows.spell(int(copies.argmax()))}."
            )
            again = rows.stamps[1:] == rows.stamps[:-1]
    if not (count := int(np.count_nonzero(again))):
        return rows
    clash = (
        f"The time is repeated in {counted(count, 'row')} of {len(rows):,}, "
        f"first at {rows.spell(int(again.argmax()))}"
    )
    if not asked and count > max(1, len(rows) / 20):
        raise DataError(
            f"{clash}, with different values.",
            "If a column holds finer times, name it with --time-column. If the rows are parts of "
            "one whole, such as orders, add them up with --aggregate sum; if they are repeated "
            "readings of one thing, give --aggregate mean.",
        )
    return rows.combined(how).noted(f"{clash}; {COMBINED[how]} is used.")
