"""Find the grid of sparse rows, whose empty steps may be zeros, or of a panel's rows together."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsterm.data.calendar.absence import MANY_ABSENT, Presence, adds_up, judge
from tsterm.data.calendar.frequency import JITTER, Clues, lay_out, middle
from tsterm.data.calendar.grid import Fill, Grid, nearest
from tsterm.data.calendar.resampling import binned, require_finer, round_step
from tsterm.data.calendar.rows import Rows
from tsterm.data.calendar.steps import (
    DAY,
    MINUTE,
    WEEK,
    Stamps,
    Step,
    month_days,
    month_numbers,
    month_starts,
    regular_calendar,
    spell,
)
from tsterm.data.series import MAX_POINTS
from tsterm.errors import DataError
from tsterm.spec.data import DataSpec
from tsterm.wording import counted

EMPTIEST = 50
"""Steps to a row beyond which the spacings' common divisor is chance, and not the step."""
FEW_STEPS = 20_000
"""A grid this short costs nothing, however empty. It is 55 years of days."""
MANY_REPEATS = 0.05
"""With more rows than this share repeating a time, they are lines of orders and not readings."""
SPARSE = 0.2
"""A panel with rows for less than this share of its series' steps is a list of events."""
SURELY_CLOSED = 8
"""A weekday or an hour is closed if it has no row where so many would be expected."""
CROWD = 10
"""A week or a month in which none of so many usual series has a row was not recorded."""
LONGER_SILENCE = 1.5
"""An end step is incomplete if its edge is silent this much longer than any other step's."""
_ADDED = ("sum", "count")
_HOLDS = {"zero": "as zero", "last": "to keep the last value"}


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

    def on(self, grid: Grid) -> Presence:
        order = self.by_series
        slots = nearest(grid.stamps, grid.own_clock(self.rows).stamps)[order]
        series = self.series[order]
        first = np.append(True, (np.diff(slots) != 0) | (np.diff(series) != 0))
        return Presence(series[first], slots[first], self.rows.table[0, order][first])


def find_grid(records: Records, source: DataSpec, clues: Clues) -> Grid | None:
    """Return the grid to lay each series on, or None if its own rows should decide."""
    if len(records.distinct) < 2 or (clues.is_price and not source.fill):
        return None
    regular = _regular(records.distinct, clues, always=source.fill is not None)
    are_added = clues.how in _ADDED or _are_order_lines(records, regular, source)
    if are_added and (sums := _of_events(records, regular, source, clues)):
        return sums
    if regular is None:
        return None
    if source.fill not in ("zero", "last"):
        regular = _when_open(regular, records.distinct, clues)
    seen = records.on(regular)
    fill = source.fill or _judged(seen, records, regular)
    if fill == "gap" and not (source.fill or records.is_panel):
        return None
    return _filling(regular, fill, seen, records, asked=source.fill is not None)


def _are_order_lines(records: Records, regular: Grid | None, source: DataSpec) -> bool:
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


def _judged(seen: Presence, records: Records, grid: Grid) -> Fill:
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


def _filling(grid: Grid, fill: Fill, seen: Presence, records: Records, asked: bool) -> Grid:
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


def _refuse_a_stray_date(records: Records, grid: Grid, seen: Presence) -> None:
    """A mistyped year would bury every series under zeros."""
    stamps = records.rows.stamps
    leap = int(np.diff(stamps).argmax())
    beyond = min(leap + 1, len(stamps) - leap - 1)
    is_most = stamps[leap + 1] - stamps[leap] > (stamps[-1] - stamps[0]) / 2
    if is_most and beyond <= len(stamps) / EMPTIEST and len(seen.slots) < len(grid.stamps) * CROWD:
        raise records.rows.leap_error(leap)


def _regular(distinct: Rows, clues: Clues, always: bool) -> Grid | None:
    """Return the coarsest grid that the times lie on, however few of its steps they take."""
    wall = distinct.wall
    if not np.ptp(wall % DAY):
        distinct = replace(distinct, stamps=wall, zone=None)
        if grid := _months(wall):
            return grid
    stamps, spacings = distinct.stamps, np.diff(distinct.stamps)
    if middle(spacings) >= WEEK - DAY:  # Weeks and months whose day moves about.
        with suppress(DataError):
            laid = lay_out(distinct, replace(clues, blanks=stamps[:0]))
            if laid and len(distinct) >= (1 - MANY_ABSENT) * len(laid[0]) and len(laid[0]) > 1:
                return Grid(laid[0].stamps, laid[0].zone, laid[1])
    length = int(np.gcd.reduce(spacings))
    size = int(stamps[-1] - stamps[0]) // length + 1
    most = max(EMPTIEST * len(stamps), FEW_STEPS * (always or length >= DAY))
    is_step = length % DAY == 0 or (length % MINUTE == 0 and np.mean(spacings == length) > 0.1)
    if size > min(most, MAX_POINTS) or not (is_step or middle(spacings) == length):
        return None
    return Grid(stamps[0] + length * np.arange(size), distinct.zone, regular_calendar(Step(length)))


def _months(wall: Stamps) -> Grid | None:
    """Return the grid of times that all fall on one day of their months."""
    hour = int(wall[0] % DAY)
    months = month_numbers(wall)
    latest = int(((wall - month_starts(months)) // DAY).max()) + 1
    for day in (31, latest):
        if (month_days(months, day) + hour == wall).all():
            apart = np.diff(months)
            common = int(np.gcd.reduce(apart))
            # A few scattered months share a divisor such as 2 or 7 by chance.
            is_chance = common % 3 and (np.ptp(apart) or len(apart) == 1)
            step = Step.of_months(1 if is_chance else common)
            every = np.arange(months[0], months[-1] + 1, step.months)
            return Grid(month_days(every, day) + hour, None, regular_calendar(step, day))
    return None


def _when_open(grid: Grid, distinct: Rows, clues: Clues) -> Grid:
    """Leave out the weekdays and the hours that never have a row: those are closed."""
    length = int(grid.stamps[1] - grid.stamps[0])
    if length > DAY or len(distinct) == len(grid.stamps):
        return grid
    wall = Rows(grid.stamps, np.ones((1, len(grid.stamps))), grid.zone).wall
    has_row = np.zeros(len(wall), dtype=bool)
    has_row[nearest(grid.stamps, grid.own_clock(distinct).stamps)] = True
    is_open = np.ones(len(wall), dtype=bool)
    for phases in (wall // DAY % 7, wall % DAY // length):
        seen = np.bincount(phases, has_row)[phases] > 0
        expected = has_row[seen].mean() * np.count_nonzero(~seen)
        if expected >= SURELY_CLOSED:
            is_open &= seen
    if is_open.all():
        return grid
    every = Rows(grid.stamps[is_open], np.ones((1, np.count_nonzero(is_open))), grid.zone)
    with suppress(DataError):
        laid = lay_out(every, replace(clues, blanks=wall[:0]))
        if laid and len(laid[0]) == len(every):
            return Grid(laid[0].stamps, laid[0].zone, laid[1])
    return grid


def _of_events(
    records: Records, regular: Grid | None, source: DataSpec, clues: Clues
) -> Grid | None:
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
    grid = Grid(stamps, starts.zone, regular_calendar(step), fill, step, notes=(summary, *notes))
    seen = records.on(grid)
    grid = _filling(grid, fill, seen, records, asked=True)
    return replace(grid, adds=how, fills_blanks=source.fill is not None)


def _are_readings(records: Records, regular: Grid | None, clues: Clues) -> bool:
    """Tell rows that come by the clock, whose absence is an outage, from events."""
    if records.repeats:  # Several meters, read together, give as many rows each time.
        counts = np.diff(records.rows.firsts(), append=len(records.rows))
        return not records.is_panel and bool(np.mean(counts != middle(counts)) <= MANY_REPEATS)
    if regular is None:
        if not len(spacings := records.spacings):
            return False
        usual = middle(spacings)
        return bool(np.mean(np.abs(spacings - usual) > JITTER * usual) <= MANY_ABSENT)
    grid = _when_open(regular, records.distinct, clues)
    seen = records.on(grid)
    leaps = np.diff(seen.slots)[np.diff(seen.series) == 0] > 1
    is_steady = int(np.count_nonzero(leaps)) <= MANY_ABSENT * len(seen.slots)
    return is_steady and judge(seen, records.name, middle(np.diff(grid.stamps)) < DAY) == "gap"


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
    late = int(before[0] > max(LONGER_SILENCE * before[1:].max(), trivial))
    early = int(after[-1] > max(LONGER_SILENCE * after[:-1].max(), trivial))
    notes = [
        f"Left out the {how} for {starts.spell(position)}, which is incomplete."
        for position in [0] * late + [-1] * early
    ]
    return edges[late : len(edges) - 1 - early], notes
