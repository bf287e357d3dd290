"""Find the step of sorted, distinct times, and put their rows on a grid of that step."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from tsterm.data.calendar import sessions
from tsterm.data.calendar.rows import COMBINED, Rows
from tsterm.data.calendar.steps import (
    DAY,
    HOUR,
    MINUTE,
    MONTH,
    SECOND,
    WEEK,
    Stamps,
    Step,
    month_days,
    month_numbers,
    month_starts,
    regular_calendar,
    rolled,
    to_stamps,
)
from tsterm.data.series import MAX_POINTS, Calendar
from tsterm.wording import counted

Laid = tuple[Rows, Calendar]

ROUND_LENGTHS = np.array(
    [count * 1000 for count in (1, 2, 5, 10, 20, 50, 100, 200, 250, 500)]
    + [count * unit for unit in (SECOND, MINUTE) for count in (1, 2, 3, 5, 10, 15, 20, 30)]
    + [count * HOUR for count in (1, 2, 3, 4, 6, 8, 12)]
    + [DAY, WEEK, 2 * WEEK]
)
_SPARSEST = 3
"""Slots to a row beyond which the smallest spacing is chance, and not the step."""
_EMPTIEST = 50
"""Slots to a row beyond which a date is more likely wrong than the data so full of gaps."""
_ABOUT_A_DAY, _ABOUT_A_MONTH = 20 * HOUR, 26 * DAY
"""The shortest usual spacings of daily and of monthly rows whose time or day moves about."""
_HALF_MONTHS = (13 * DAY, 17 * DAY)
"""From 15 February to 1 March, and from the 15th to the 1st after a long month."""
_FEW_SLOTS = 1000
"""A grid this short is laid however empty it is."""
_LONGEST_WAIT = 5 * DAY
"""Between rows that come on two days of each week."""
_MOST = 0.8
"""The share of rows that must fit a pattern. The rest are holidays, outages and slips."""
JITTER = 0.3
"""The share of a step by which a reading may come early or late."""
_CROWDED = 0.05
"""With more rows than this share landing in a slot that is taken, the step is too long."""
_NEARLY_ROUND = 0.15
"""A usual spacing within this share of a round step is that step, reached a little late."""
_ON_THE_MARK = 0.2
"""Times that cluster within this share of a step of the hour or the minute were meant for it."""
_SAME_DAY = 10 * DAY
"""How far a monthly date may stray from the usual day, as `the second Friday` does."""


@dataclass(frozen=True, eq=False)
class Clues:
    """What is known of the rows besides their times."""

    is_price: bool
    how: str
    """The way to combine rows that land in one slot."""
    blanks: Stamps
    """The times of rows that held no value."""


def middle(numbers: Stamps) -> int:
    """Return the lower median, which is one of the numbers."""
    half = (len(numbers) - 1) // 2
    if np.count_nonzero(numbers == numbers[half]) > len(numbers) / 2:  # Ties slow a partition.
        return int(numbers[half])
    return int(np.partition(numbers, half)[half])


def lay_out(rows: Rows, clues: Clues) -> Laid | None:
    """Return the rows with a gap for each step that they miss, or None if they are irregular."""
    if len(rows) < 2:
        return rows, Calendar("one date")
    spacings = rows.stamps[1:] - rows.stamps[:-1]
    typical = middle(spacings)
    if typical >= _ABOUT_A_DAY and (rows.zone is not None or _drifts(spacings)):
        rows, clues = _as_dates(rows, clues)
        return lay_out(rows, clues)
    if (
        rows.zone
        and typical > HOUR
        and np.ptp(rows.wall % typical) == 0 < np.ptp(spacings % typical)
    ):
        # Every few hours by the clock, through a clock change.
        return lay_out(replace(rows, stamps=rows.wall, zone=None), clues)
    if typical >= _ABOUT_A_MONTH and (laid := _monthly(rows, spacings, clues)):
        return laid
    if _HALF_MONTHS[0] <= typical <= _HALF_MONTHS[1] and (laid := _twice_monthly(rows)):
        return laid
    least = int(spacings.min())
    dense = spacings.sum() // least < _SPARSEST * (len(rows) + len(clues.blanks))
    if (least == typical or dense) and not (spacings % least).any():
        return on_grid(rows, Step(least), clues)
    if typical < DAY and (laid := sessions.sessions(rows, Step(typical), clues.is_price)):
        return laid
    return _on_some_days(rows, typical, clues) or _snapped(rows, spacings, typical, clues)


def on_grid(rows: Rows, step: Step, clues: Clues) -> Laid:
    """Lay out rows that are whole steps apart. Closed days and hours are not gaps."""
    if step.months:
        months = month_numbers(rows.stamps)
        slots = (months - months[0]) // step.months
        grid = month_starts(months[0] + step.months * np.arange(_size(rows, slots)))
        return rows.spread(grid, slots), regular_calendar(step)
    if rows.stamps[-1] - rows.stamps[0] == step.length * (len(rows) - 1):
        return rows, regular_calendar(step)
    if step.length == DAY and (laid := sessions.days(rows, clues.blanks, clues.is_price)):
        return laid
    if step.length < DAY and (laid := sessions.sessions(rows, step, clues.is_price)):
        return laid
    slots = (rows.stamps - rows.stamps[0]) // step.length
    grid = rows.stamps[0] + step.length * np.arange(_size(rows, slots))
    return rows.spread(grid, slots), regular_calendar(step)


def _size(rows: Rows, slots: Stamps) -> int:
    size = int(slots[-1]) + 1
    if size > min(MAX_POINTS, max(_FEW_SLOTS, _EMPTIEST * len(rows))):
        raise rows.leap_error(int(np.diff(slots).argmax()))
    return size


def _drifts(spacings: Stamps) -> bool:
    """Say whether the time of day varies other than by an exact step, such as 36 hours."""
    least = spacings.min()
    exact = len(spacings) > 2 and least > DAY and not (spacings % least).any()
    return bool((spacings % DAY).any()) and not exact


def _on_some_days(rows: Rows, typical: int, clues: Clues) -> Laid | None:
    """Keep rows that come on set days, such as Mondays and Thursdays, or of a thin market."""
    if not DAY <= typical <= _LONGEST_WAIT or not (
        laid := sessions.days(rows, clues.blanks, clues.is_price)
    ):
        return None
    expected = laid[1].cycles[0] * np.ptp(rows.stamps) / WEEK
    return laid if clues.is_price or len(rows) >= _MOST * expected else None


def _as_dates(rows: Rows, clues: Clues) -> tuple[Rows, Clues]:
    """Let go of the zone and of any varying time of day, for steps of a day or more."""
    blanks = replace(rows, stamps=clues.blanks).wall
    rows = replace(rows, stamps=rows.wall, zone=None)
    hours = rows.stamps % DAY
    if (hours == hours[0]).all():
        return rows, replace(clues, blanks=blanks)
    # Times on both sides of midnight, or midnights east of Greenwich written in UTC.
    late = hours >= 22 * HOUR
    nightly = (late | (hours <= 2 * HOUR)).all() and not (late.all() and (hours % HOUR).any())
    shift = 2 * HOUR if nightly else 0
    dated = _moved(rows, (rows.stamps + shift) // DAY * DAY, "dates", clues)
    return dated, replace(clues, blanks=(blanks + shift) // DAY * DAY)


def _moved(rows: Rows, stamps: Stamps, target: str, clues: Clues) -> Rows:
    """Give the rows these stamps, and say what that changed."""
    count = int(np.count_nonzero(stamps != rows.stamps))
    if not count:
        return rows
    moved = replace(rows, stamps=stamps).noted(f"Snapped {counted(count, 'time')} to {target}.")
    shared = np.flatnonzero(stamps[1:] == stamps[:-1])
    if not len(shared):
        return moved
    return moved.combined(clues.how).noted(
        f"{counted(len(shared), 'row')} then shared a time with another, first at "
        f"{moved.spell(shared[0])}; {COMBINED[clues.how]} is used."
    )


def _crowded(slots: Stamps) -> bool:
    """Say whether too many rows share a slot for the grid to be theirs."""
    return bool(np.count_nonzero(slots[1:] == slots[:-1]) > _CROWDED * len(slots))


def _snapped(rows: Rows, spacings: Stamps, typical: int, clues: Clues) -> Laid | None:
    """Move jittered times to the nearest point of the grid that they scatter around."""
    nearest = int(ROUND_LENGTHS[np.abs(np.log(ROUND_LENGTHS / typical)).argmin()])
    exact = np.mean(spacings == typical) > 0.5
    length = nearest if not exact and abs(nearest / typical - 1) < _NEARLY_ROUND else typical
    if length == typical and not exact and typical > 5 * SECOND:
        length = round(typical / SECOND) * SECOND
    multiples = spacings / length
    if np.mean(np.abs(multiples - np.maximum(multiples.round(), 1)) <= JITTER) < _MOST:
        return None
    phase = _phase(rows.stamps, length)
    slots = (rows.stamps - phase + length // 2) // length
    if _crowded(slots):
        return None
    step = Step(length)
    moved = _moved(rows, slots * length + phase, f"the {step.frequency} grid", clues)
    return on_grid(moved, step, clues)


def _phase(stamps: Stamps, length: int) -> int:
    """Return where in a step the times cluster: the circular median, or 0 if that is near."""
    offsets = stamps[:: 1 + len(stamps) // 5000] % length
    turn = np.angle(np.exp(2j * np.pi * offsets / length).sum()) / (2 * np.pi)
    opposite = round(float(turn - 0.5) * length)
    phase = (middle((offsets - opposite) % length) + opposite) % length
    if length >= DAY or np.mean(offsets == phase) > 0.5:
        return phase
    if min(phase, length - phase) < _ON_THE_MARK * length:
        return 0
    grain = next((unit for unit in (MINUTE, SECOND) if length >= 10 * unit), 1)
    return round(phase / grain) * grain


def _monthly(rows: Rows, spacings: Stamps, clues: Clues) -> Laid | None:
    """Lay out dates that are whole months apart, on about the same day of the month."""
    hour = int(rows.stamps[0] % DAY)
    dates = rows.stamps - hour
    months = month_numbers(dates)
    days = (dates - month_starts(months)) // DAY + 1
    day, roll = int(days.max()), 0
    if not (month_days(months, day) == dates).all():
        if not (spacings % spacings.min()).any() and len(rows) > 3:
            return None  # Every 4 weeks or 30 days, which drifts through the months.
        months, day, roll = _month_anchor(dates, months, days)
        if not roll:
            anchors = month_days(months, day)
            far = np.abs(anchors - dates) > max(_SAME_DAY, middle(spacings) // 4)
            if _crowded(months) or far.mean() > 1 - _MOST:
                return None
            rows = _moved(rows, anchors + hour, "one day of the month", clues)
            months = np.unique(months)
    elif day >= 28 and (month_days(months, 31) == dates).all():
        day = 31
    apart = months[1:] - months[:-1]
    step = Step.of_months(int(np.gcd.reduce(apart)))
    if middle(apart) > _SPARSEST * step.months:
        return _strayed(rows, months, middle(apart), day, clues)
    slots = (months - months[0]) // step.months
    grid = rows.stamps
    if slots[-1] >= len(rows):
        every = months[0] + step.months * np.arange(_size(rows, slots))
        grid = rolled(month_days(every, day), roll) + hour
        grid[slots] = rows.stamps
    return rows.spread(grid, slots), regular_calendar(step, day, roll)


def _month_anchor(dates: Stamps, months: Stamps, days: Stamps) -> tuple[Stamps, int, int]:
    """Return the month that each date stands for, the usual day, and how it avoids weekends."""
    if np.is_busday((dates // DAY).view("M8[D]")).all() and np.diff(months).all():
        if days.max() <= 10 and middle(days) <= 2:
            return months, 1, 1
        if days.min() >= 21 and middle(days) >= 29:
            return months, 31, -1
    if (days > 24).any() and (days < 7).any() and np.mean((days > 24) | (days < 7)) > _MOST:
        nearest = month_numbers(dates + MONTH // 2)
        return (nearest - 1, 31, 0) if middle(days) > 15 else (nearest, 1, 0)
    return months, 31 if middle(days) >= 30 else middle(days), 0


def _strayed(rows: Rows, months: Stamps, apart: int, day: int, clues: Clues) -> Laid | None:
    """Lay out years or half-years of which a few are dated in another month."""
    phase = int(np.bincount(months % apart).argmax())
    slots = (months - phase + apart // 2) // apart
    if apart not in (6, 12) or _crowded(slots):
        return None
    anchors = month_days(slots * apart + phase, day)
    return lay_out(_moved(rows, anchors, "one month of the year", clues), clues)


def _twice_monthly(rows: Rows) -> Laid | None:
    first, last = rows.stamps[[0, -1]].view("M8[us]")
    for rule in ("SMS-15", "SMS-16", "SME-15"):
        grid = to_stamps(pd.date_range(first, last, freq=rule))
        if len(rows) > 3 and np.isin(rows.stamps, grid).all():
            calendar = Calendar("twice-monthly", "half-month", 24, (24.0,), partial(_after, rule))
            return rows.spread(grid, np.searchsorted(grid, rows.stamps)), calendar
    return None


def _after(rule: str, last: pd.Timestamp, count: int) -> pd.DatetimeIndex:
    return pd.date_range(last, periods=count + 1, freq=rule)[1:]
