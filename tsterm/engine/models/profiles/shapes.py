"""The shapes of the cycles, as they were known at each moment of the past."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.cycles import Cycles
from tsterm.engine.models.profiles.filters import (
    Steps,
    kindred_means,
    lagged,
    moving_average,
    running_mean,
    running_median,
)
from tsterm.engine.stats.turns import in_turns, median_of_rows

HUBER = 1.3
"""The usual errors beyond which a value counts for less. It is Huber's own constant."""
FEW_TURNS, MANY_TURNS = 3.0, 12.0
"""The memories of a shape that is changing, and of one that is steady but noisy."""
WEEKS, YEARS = 8.0, 7
"""The memories of the longer cycles, which have fewer turns to spare."""
LAST_DAYS = 4.0
"""The memory of what has lately been added to those, such as by a spell of weather."""
SHORTEST_LEVEL = 12
"""A level is the mean of at least so many steps, however short the cycle."""
FINE = 48
"""From this many steps in a day, those within an hour of each other are worth averaging."""
FADE = 0.9
"""How much of the change from one turn to the next is still there a turn later."""
BURST, COMMON = 1.5, 0.96
"""A burst is half again as far from the usual day as 96% of values. A weekend is too common."""
ALIKE = 2.0
"""A day counts half towards another that is this many times as far from it as the nearest."""


@dataclass(frozen=True, eq=False)
class Profile:
    """What each phase of one cycle usually holds."""

    table: Floats
    """Row i is for the phase of step i - `delay`. Any columns are for 0, 1, 2... turns later."""
    cycle: int
    delay: int = 0
    """An average centred on a step is known only so many steps later."""
    change: Floats | None = None
    """From one turn to the next."""

    def at(self, origins: Steps, leads: Steps) -> Floats:
        """Return the values `leads` steps after the origins, as known there; NaN if unknown."""
        turns = (leads + (self.delay - 1 + self.cycle)) // self.cycle
        rows = origins + leads + self.delay - turns * self.cycle
        known, rows = rows >= self.delay, np.maximum(rows, 0)
        if self.table.ndim == 2:
            usual = self.table[rows, turns % self.table.shape[1]]
        elif self.change is None:
            usual = self.table[rows]
        else:
            usual = self.table[rows] + self.change[rows] * (1 - FADE**turns) / (1 - FADE)
        return np.where(known, usual, np.nan)

    def expected(self) -> Floats:
        """Return each step's value as known a step before. The first turn stands for itself."""
        own = ahead = self.table
        if self.table.ndim == 2:
            own, ahead = self.table[:, 0], self.table[:, 1]
        elif self.change is not None:
            ahead = self.table + self.change
        first_turn = own[self.delay : self.delay + self.cycle]
        return np.concatenate([first_turn, ahead[self.delay : self.delay - self.cycle]])


@dataclass(frozen=True, eq=False)
class Shape:
    """A sum of profiles. With none it is flat."""

    profiles: tuple[Profile, ...]
    expected: Floats
    cycle: int = 1
    """The longest that it follows, short of a year."""

    @property
    def warm_up(self) -> int:
        """The first steps, whose expected values are not forecasts."""
        return max((profile.cycle for profile in self.profiles), default=0)

    @property
    def holds_level(self) -> bool:
        """Whether it is made of the values themselves, and not of their swings about a level."""
        return any(profile.change is not None for profile in self.profiles)

    def plus(self, profile: Profile, cycle: int = 1) -> "Shape":
        profiles = (*self.profiles, profile)
        return Shape(profiles, self.expected + profile.expected(), max(cycle, self.cycle))


def shapes_of(values: Floats, cycles: Cycles) -> list[Shape]:
    """Return rival accounts of the cycles."""
    flat = Shape((), np.zeros(len(values)))
    shapes = []
    if not cycles.new_weekend:
        shapes.append(flat)
        for cycle in cycles.others:
            swing = values - _level_over(values, whole_turns(SHORTEST_LEVEL, cycle))
            for turns in (FEW_TURNS, 2 * MANY_TURNS):
                shapes.append(flat.plus(_mean(swing, cycle, turns), cycle))
        if cycles.main:
            shapes += [flat.plus(each, cycles.main) for each in _main_profiles(values, cycles.main)]
    if cycles.week:
        shapes += _week_shapes(values, cycles.main, cycles.week, flat)
    if cycles.year:
        shapes += _year_shapes(values, cycles.year, shapes[-1], flat)
    return shapes


def whole_turns(steps: int, cycle: int) -> int:
    """Round a number of steps up to whole turns of a cycle."""
    return cycle * -(-steps // cycle)


def _level_over(values: Floats, cycle: int) -> Floats:
    """Return the mean of the latest turn. During the first, it follows the line to the second."""
    level = moving_average(values, cycle)
    first, second = min(cycle, len(level)) - 1, min(2 * cycle, len(level)) - 1
    slope = (level[second] - level[first]) / cycle
    level[:first] = level[first] + slope * np.arange(-first, 0)
    return level


def _mean(swing: Floats, cycle: int, turns: float) -> Profile:
    return Profile(running_mean(swing, cycle, turns, HUBER), cycle)


def _main_profiles(values: Floats, cycle: int) -> list[Profile]:
    """Return the latest turn as it is changing, and the means of a few turns and of many."""
    swing = values - _level_over(values, cycle)
    change = running_mean(values - lagged(values, cycle), cycle, FEW_TURNS, 0.0)
    change[np.isnan(change)] = 0
    latest = Profile(running_mean(values, cycle, 1.0, 0.0), cycle, change=change)
    steady = _mean(swing, cycle, MANY_TURNS)
    profiles = [latest, _mean(swing, cycle, FEW_TURNS), steady]
    if cycle >= FINE:
        hour = cycle // 24
        profiles.append(Profile(moving_average(steady.table, 2 * hour + 1), cycle, hour))
    return profiles


def _week_shapes(values: Floats, day: int, week: int, flat: Shape) -> list[Shape]:
    """Return the usual week and days of each kind, alone and with what the last days added."""
    swing = _without_first_bursts(values - _level_over(values, week), day, week)
    shapes = [flat.plus(_mean(swing, week, WEEKS), week)]
    for hour in (day // 24, 0) if day >= FINE else (0,):
        calm = moving_average(swing, 2 * hour + 1) if hour else swing
        table = kindred_means(calm, _likeness(calm, day, week), FEW_TURNS * 7, HUBER)
        shapes.append(flat.plus(Profile(table, day, hour), week))
    for shape in (shapes[0], shapes[-1]):
        rest = values - shape.expected
        shapes.append(shape.plus(_mean(rest - moving_average(rest, day), day, LAST_DAYS)))
    return shapes


def _without_first_bursts(swing: Floats, day: int, week: int) -> Floats:
    """Take out what stands far out in the first week, unless the second does the same.

    The first turn is the whole shape until others follow, so an incident in it would be replayed.
    """
    away = swing - np.resize(median_of_rows(in_turns(swing, day).T), len(swing))
    reach = np.nanquantile(np.abs(away), COMMON)
    again = np.append(away[week:], np.full(week, np.nan))[:week]
    is_lone = (np.abs(away[:week]) > BURST * reach) & ~(np.abs(again) > reach)
    return np.concatenate([swing[:week] - np.where(is_lone, away[:week], 0), swing[week:]])


def _likeness(swing: Floats, day: int, week: int) -> Floats:
    """Return how alike each phase of the week is to the same time 0, 1, 2... days later."""
    latest = running_median(swing[-int(WEEKS + 1) * week :], week, int(WEEKS + 1))[-week:]
    days = np.roll(np.where(np.isnan(latest), 0, latest), len(swing)).reshape(-1, day)
    later = (np.arange(len(days))[:, None] + np.arange(len(days))) % len(days)
    squares = ((days[later] - days[:, None]) ** 2).transpose(0, 2, 1).reshape(week, -1)
    # Compare the half day around each phase, so that Friday evening may be like Saturday's.
    half = day // 4
    sums = np.cumsum(np.vstack([squares[-half - 1 :], squares, squares[:half]]), axis=0)
    distances = sums[2 * half + 1 :] - sums[: -2 * half - 1]
    nearest = distances[:, 1:].min(axis=1).mean()
    return np.asarray(1 / (1 + (distances / (ALIKE * nearest + 1e-12)) ** 2) + 1e-9)


def _year_shapes(values: Floats, year: float, weekly: Shape, flat: Shape) -> list[Shape]:
    """Return the week as in other years, and today's week on the year's course and its blips."""
    week = max(round(year / 52.18), 1)
    by_date, by_weekday = round(year), 52 * week
    rest = values - weekly.expected
    calm = running_median(rest, 1, week) if week < FINE else moving_average(rest, week)
    usual = running_median(calm - _level_over(calm, by_date), by_date, YEARS)
    wide, narrow = (
        weekly.plus(Profile(moving_average(usual, 2 * half + 1), by_date, half + week // 2))
        for half in (3 * week, week)
    )
    # What is left on the same weekday of the same week, such as a holiday or a yearly match.
    blips = lagged(rest, 2 * week) - moving_average(calm, 3 * week + 1)
    blips = np.nan_to_num(running_median(blips, by_weekday, YEARS))
    # The week itself may have another shape in each season.
    thereabouts = running_median(values - _level_over(values, by_weekday), week, 3)
    seasonal = Profile(running_median(thereabouts, by_weekday, YEARS), by_weekday, week)
    return [
        flat.plus(seasonal, week),
        wide,
        narrow,
        narrow.plus(Profile(blips, by_weekday, 2 * week)),
    ]
