"""The grid that some times lie on, however few of its steps they take."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from tsterm.data.calendar.absence import MANY_ABSENT
from tsterm.data.calendar.frequency import Clues, lay_out, middle
from tsterm.data.calendar.grid import TimeGrid, nearest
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
)
from tsterm.data.series import MAX_POINTS
from tsterm.errors import DataError

EMPTIEST = 50
"""Steps to a row beyond which the spacings' common divisor is chance, and not the step."""
FEW_STEPS = 20_000
"""A grid this short costs nothing, however empty. It is 55 years of days."""
SURELY_CLOSED = 8
"""A weekday or an hour is closed if it has no row where so many would be expected."""
FEW_NEIGHBOURS = 0.1
"""Rows within a day have a step only if this share of them follow the last by exactly that."""


def regular_grid(distinct: Rows, clues: Clues, always: bool) -> TimeGrid | None:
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
                return TimeGrid(laid[0].stamps, laid[0].zone, laid[1])
    length = int(np.gcd.reduce(spacings))
    size = int(stamps[-1] - stamps[0]) // length + 1
    most = max(EMPTIEST * len(stamps), FEW_STEPS * (always or length >= DAY))
    is_step = length % DAY == 0 or (
        length % MINUTE == 0 and np.mean(spacings == length) > FEW_NEIGHBOURS
    )
    if size > min(most, MAX_POINTS) or not (is_step or middle(spacings) == length):
        return None
    return TimeGrid(
        stamps[0] + length * np.arange(size), distinct.zone, regular_calendar(Step(length))
    )


def _months(wall: Stamps) -> TimeGrid | None:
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
            return TimeGrid(month_days(every, day) + hour, None, regular_calendar(step, day))
    return None


def when_open(grid: TimeGrid, distinct: Rows, clues: Clues) -> TimeGrid:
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
            return TimeGrid(laid[0].stamps, laid[0].zone, laid[1])
    return grid
