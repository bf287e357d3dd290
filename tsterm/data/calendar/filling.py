"""Find the grid of sparse rows, whose empty steps may be zeros, or of a panel's rows together."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsterm.data.calendar.absence import MANY_ABSENT, SEVERAL_RUNS, Presence, adds_up, judge
from tsterm.data.calendar.frequency import JITTER, Clues, middle
from tsterm.data.calendar.grid import Fill, TimeGrid, nearest
from tsterm.data.calendar.resampling import binned, require_finer, round_step
from tsterm.data.calendar.rows import Rows
from tsterm.data.calendar.sparse import EMPTIEST, FEW_STEPS, regular_grid, when_open
from tsterm.data.calendar.steps import (
    DAY,
    WEEK,
    Stamps,
    Step,
    month_numbers,
    month_starts,
    regular_calendar,
    spell,
)
from tsterm.data.series import MAX_POINTS
from tsterm.errors import DataError
from tsterm.spec.data import DataSpec
from tsterm.wording import counted

MANY_REPEATS = 0.05
"""With more rows than this share repeating a time, they are lines of orders and not readings."""
SPARSE = 0.2
"""A panel with rows for less than this share of its series' steps is a list of events."""
CROWD = 10
"""A week or a month in which none of so many usual series has a row was not recorded."""
LONGER_SILENCE = 0.5
"""An end step is incomplete if its edge is silent longer than any other's, by this share of how
much theirs differ."""
_ADDED = ("sum", "count")
_HOLDS = {"zero": "as zero", "last": "as unchanged"}


@dataclass(frozen=True, eq=False)
class Records:
    """The rows with a value, of one series or of many, in order of time."""

    rows: Rows
    series: Stamps
    """The number of each row's series."""
    name: str
    """What the values are called."""
    has_blanks: bool = False
    """Whether the file has a row for every step, with an empty cell where it has no value."""

    @cached_property
    def is_panel(self) -> bool:
        return bool(np.ptp(self.series))

    @cached_property
    def distinct(self) -> Rows:
        """A row for each time."""
        firsts = self.rows.firsts()
        return Rows(self.rows.stamps[firsts], np.ones((1, len(firsts))), self.rows.zone)

    @cached_property
    def by_series(self) -> Stamps:
        return np.argsort(self.series, kind="stable")

    @cached_property
    def spacings(self) -> Stamps:
        """From each row to the next one of its series."""
        order = self.by_series
        return np.compress(np.diff(self.series[order]) == 0, np.diff(self.rows.stamps[order]))

    @property
    def repeats(self) -> bool:
        return bool(np.count_nonzero(self.spacings == 0) > MANY_REPEATS * len(self.rows))

    def on(self, grid: TimeGrid) -> Presence:
        order = self.by_series
        slots = nearest(grid.stamps, grid.own_clock(self.rows).stamps)[order]
        series = self.series[order]
        first = np.append(True, (np.diff(slots) != 0) | (np.diff(series) != 0))
        return Presence(series[first], slots[first], self.rows.table[0, order][first])


def find_grid(records: Records, source: DataSpec, clues: Clues) -> TimeGrid | None:
    """Return the grid to lay each series on, or None if its own rows should decide."""
    if len(records.distinct) < 2 or (clues.is_price and not source.fill):
        return None
    regular = regular_grid(records.distinct, clues, always=source.fill is not None)
    are_added = clues.how in _ADDED or _are_order_lines(records, regular, source)
    if are_added and (sums := _of_events(records, regular, source, clues)):
        return sums
    if regular is None:
        return None
    if source.fill not in ("zero", "last"):
        regular = when_open(regular, records.distinct, clues)
    seen = records.on(regular)
    fill = source.fill or _judged(seen, records, regular)
    if fill == "gap" and not (source.fill or records.is_panel):
        return None
    return _filling(regular, fill, seen, records, asked=source.fill is not None)


def _are_order_lines(records: Records, regular: TimeGrid | None, source: DataSpec) -> bool:
    """Say whether a panel's rows are to be added up, though no --aggregate says so."""
    if source.aggregate or not (records.is_panel and adds_up(records.name)):
        return False
    if (
        regular is None
        or records.repeats
        or (source.resample and (source.by or source.key_columns))
    ):
        return True
    # Two rows of one month may be a copy. Two of one day, among days with none, are two orders.
    is_sparse = len(records.rows) < SPARSE * len(regular.stamps) * (np.ptp(records.series) + 1)
    return bool(is_sparse and not records.spacings.all() and not source.resample)


def _judged(seen: Presence, records: Records, grid: TimeGrid) -> Fill:
    within_a_day = middle(np.diff(grid.stamps)) < DAY
    if records.has_blanks and not records.is_panel:
        return "gap"  # A file that writes a row for a missing value has said what is missing.
    if fill := judge(seen, records.name, within_a_day, records.has_blanks):
        return fill
    absent, unit = len(grid.stamps) - len(seen.slots), grid.calendar.unit
    raise DataError(
        f"{absent:,} of {counted(len(grid.stamps), unit)} have no row, and the values do not "
        "show whether those were zeros or went unrecorded.",
        "Say which with --fill zero or --fill gap; --fill last carries each value on.",
    )


def _filling(grid: TimeGrid, fill: Fill, seen: Presence, records: Records, asked: bool) -> TimeGrid:
    """Give the grid its fill, and a note that says so."""
    firsts = seen.slots[np.diff(seen.series, prepend=-1) != 0]
    empty = int((len(grid.stamps) - firsts).sum()) - len(seen.slots)
    grid = replace(grid, fill=fill, fills_blanks=asked or records.has_blanks)
    if fill == "gap" or not empty:
        return grid
    _refuse_a_stray_date(records, grid, seen)
    unit = grid.calendar.unit
    lacking = "value" if records.has_blanks else "row"
    note = f"Took {counted(empty, unit)} with no {lacking} {_HOLDS[fill]}"
    note += " across the series" * records.is_panel
    note += "." if asked else ", as in sales records. If they are missing, give --fill gap."
    rows_a_step = np.bincount(seen.slots, minlength=len(grid.stamps))
    is_crowded = np.median(rows_a_step) >= CROWD and middle(np.diff(grid.stamps)) >= WEEK
    if asked or not is_crowded or rows_a_step.all():
        return replace(grid, notes=(*grid.notes, note))
    lost = np.flatnonzero(rows_a_step == 0)
    warning = (
        f"No series has a row in {counted(len(lost), unit)}, first at "
        f"{spell(int(grid.stamps[lost[0]]), grid.zone)}, which is treated as missing."
    )
    return replace(grid, unrecorded=lost, notes=(*grid.notes, note, warning))


def _refuse_a_stray_date(records: Records, grid: TimeGrid, seen: Presence) -> None:
    """A mistyped year would bury every series under zeros."""
    stamps = records.rows.stamps
    leap = int(np.diff(stamps).argmax())
    beyond = min(leap + 1, len(stamps) - leap - 1)
    is_most = stamps[leap + 1] - stamps[leap] > (stamps[-1] - stamps[0]) / 2
    if is_most and beyond <= len(stamps) / EMPTIEST and len(seen.slots) < len(grid.stamps) * CROWD:
        raise records.rows.leap_error(leap)


def _of_events(
    records: Records, regular: TimeGrid | None, source: DataSpec, clues: Clues
) -> TimeGrid | None:
    """Return the steps to add events up in, or None if the rows are a meter's readings."""
    how = clues.how if clues.how in _ADDED else "sum"
    if how == "sum" and not source.fill and _are_readings(records, regular, clues):
        return None
    if source.resample:
        step = Step.parse(source.resample)
        if regular and not np.ptp(records.distinct.wall % DAY):  # Dates tell no time of day.
            require_finer(Rows(regular.stamps, np.ones((1, len(regular.stamps)))), step)
    elif regular and (not records.spacings.all() or how == "count"):
        step = Step(middle(np.diff(regular.stamps)))
        if step.length > DAY:  # Weeks and months keep the day that the file dates them by.
            seen = records.on(regular)
            grid = _filling(regular, source.fill or "zero", seen, records, asked=True)
            return replace(grid, adds=how)
    elif regular or not records.spacings.any():
        return None
    else:
        step = round_step(records.spacings)
    starts = binned(records.distinct, step)
    stamps, notes = _whole_steps(records.distinct, starts, step, how)
    summary = (
        f"Resampled {counted(len(records.rows), 'row')} to {counted(len(stamps), step.unit)}, "
        f"taking the {how} of each step."
    )
    if not source.resample:
        summary += " Choose another step with --resample."
    fill = source.fill or "zero"
    grid = TimeGrid(
        stamps, starts.zone, regular_calendar(step), fill, step, notes=(summary, *notes)
    )
    seen = records.on(grid)
    grid = _filling(grid, fill, seen, records, asked=True)
    return replace(grid, adds=how, fills_blanks=source.fill is not None)


def _are_readings(records: Records, regular: TimeGrid | None, clues: Clues) -> bool:
    """Tell rows that come by the clock, whose absence is an outage, from events."""
    if records.repeats:  # Several meters, read together, give as many rows each time.
        counts = np.diff(records.rows.firsts(), append=len(records.rows))
        return not records.is_panel and bool(np.mean(counts != middle(counts)) <= MANY_REPEATS)
    if regular is None:
        if not len(spacings := records.spacings):
            return False
        usual = middle(spacings)
        return bool(np.mean(np.abs(spacings - usual) > JITTER * usual) <= MANY_ABSENT)
    grid = when_open(regular, records.distinct, clues)
    seen = records.on(grid)
    leaps = np.diff(seen.slots)[np.diff(seen.series) == 0] > 1
    is_steady = int(np.count_nonzero(leaps)) <= MANY_ABSENT * len(seen.slots)
    within_a_day = middle(np.diff(grid.stamps)) < DAY
    if leaps.any() and adds_up(records.name) and not (within_a_day or records.has_blanks):
        return False
    return is_steady and judge(seen, records.name, within_a_day) == "gap"


def _longest_usual(silences: Stamps) -> float:
    if len(silences) < SEVERAL_RUNS:  # So few do not show how much they differ.
        return float(silences.max() * (1 + LONGER_SILENCE))
    return float(silences.max() + LONGER_SILENCE * np.ptp(silences))


def _whole_steps(distinct: Rows, starts: Rows, step: Step, how: str) -> tuple[Stamps, list[str]]:
    """Return every step of the events, less a first or last one that the file covers in part."""
    first, last = starts.stamps[[0, -1]]
    if (last - first) // step.length > min(MAX_POINTS, max(FEW_STEPS, EMPTIEST * len(distinct))):
        raise distinct.leap_error(int(np.diff(distinct.stamps).argmax()))
    if step.months:
        months = month_numbers(starts.stamps[[0, -1]])
        edges = month_starts(np.arange(months[0], months[1] + step.months + 1, step.months))
    else:
        edges = np.arange(first, last + step.length + 1, step.length)
    times = distinct.stamps if starts.zone else distinct.wall
    opens = starts.firsts()
    if len(opens) < 3:
        return edges[:-1], []
    before = times[opens] - starts.stamps[opens]
    ends = edges[np.searchsorted(edges, starts.stamps[opens]) + 1]
    after = ends - times[np.append(opens[1:], len(times)) - 1]
    trivial = step.length / EMPTIEST
    late = int(before[0] > max(_longest_usual(before[1:]), trivial))
    early = int(after[-1] > max(_longest_usual(after[:-1]), trivial))
    notes = [
        f"Left out the {how} for {starts.spell(position)}, which is incomplete."
        for position in [0] * late + [-1] * early
    ]
    return edges[late : len(edges) - 1 - early], notes
