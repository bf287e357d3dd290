"""The shapes of the cycles, as they were known at each moment of the past."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.cycles import Cycles
from tsterm.engine.models.profiles.filters import (
    Steps,
    kindred_means,
    moving_average,
    running_mean,
    running_median,
)

HUBER = 1.3
"""The usual errors beyond which a value counts for less."""
FEW_TURNS, MANY_TURNS = 3.0, 12.0
"""The memories of a shape that is changing, and of one that is steady but noisy."""
FINE = 48
"""From this many steps in a cycle, neighbouring steps are worth averaging."""
FADE = 0.9
"""How much of the change from one turn to the next is still there a turn later."""
ALIKE = 1.5
DROP = ()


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
        """Return the values `leads` steps after the origins, as known at those origins."""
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
        return np.concatenate(
            [own[self.delay :][: self.cycle], ahead[self.delay : self.delay - self.cycle]]
        )


@dataclass(frozen=True, eq=False)
class Shape:
    """A sum of profiles. With none it is flat."""

    profiles: tuple[Profile, ...]
    expected: Floats


def shapes_of(values: Floats, cycles: Cycles) -> list[Shape]:
    """Return rival accounts of the cycles. The first is flat, and the last is the fullest."""
    flat = Shape((), np.zeros(len(values)))
    shapes = [flat]
    for cycle in cycles.others:
        swing = values - level_over(values, cycle * -(-12 // cycle))
        shapes += [_plus(flat, _mean(swing, cycle, turns)) for turns in (FEW_TURNS, 2 * MANY_TURNS)]
    if cycles.main:
        shapes += _main_shapes(values, cycles.main, flat)
    if cycles.week:
        shapes += _week_shapes(values, cycles.main, cycles.week, flat)
    if cycles.year:
        shapes += _year_shapes(values, cycles.week or cycles.main or 1, cycles.year, shapes[-1])
    return shapes


def level_over(values: Floats, cycle: int) -> Floats:
    """Return the mean of the latest turn. During the first, it follows the line to the second."""
    level = moving_average(values, cycle)
    first, second = min(cycle, len(level)) - 1, min(2 * cycle, len(level)) - 1
    slope = (level[second] - level[first]) / cycle
    level[:first] = level[first] + slope * np.arange(-first, 0)
    return level


def lagged(values: Floats, steps: int) -> Floats:
    result = np.full(len(values), np.nan)
    result[steps:] = values[: max(len(values) - steps, 0)]
    return result


def _plus(shape: Shape, profile: Profile) -> Shape:
    return Shape((*shape.profiles, profile), shape.expected + profile.expected())


def _mean(swing: Floats, cycle: int, turns: float) -> Profile:
    return Profile(running_mean(swing, cycle, turns, HUBER), cycle)


def _main_shapes(values: Floats, cycle: int, flat: Shape) -> list[Shape]:
    swing = values - level_over(values, cycle)
    change = running_mean(values - lagged(values, cycle), cycle, FEW_TURNS, 0.0)
    steady = _mean(swing, cycle, MANY_TURNS)
    profiles = [
        Profile(running_mean(values, cycle, 1.0, 0.0), cycle, change=np.nan_to_num(change)),
        Profile(running_median(values, cycle, 7), cycle),
        _mean(swing, cycle, FEW_TURNS),
        steady,
    ]
    if cycle >= FINE:
        half = cycle // 24
        profiles.append(Profile(moving_average(steady.table, 2 * half + 1), cycle, half))
    return [_plus(flat, profile) for k, profile in enumerate(profiles) if k not in DROP]


def _week_shapes(values: Floats, day: int, week: int, flat: Shape) -> list[Shape]:
    swing = values - level_over(values, week)
    weekly = _plus(flat, _mean(swing, week, 8.0))
    rest = values - weekly.expected
    likeness = _likeness(swing, day, week)
    return [
        weekly,
        _plus(weekly, _mean(rest - moving_average(rest, day), day, 5.0)),
        _plus(flat, Profile(kindred_means(values, likeness, 4.0, HUBER), day)),
        _plus(flat, Profile(kindred_means(swing, likeness, 21.0, HUBER), day)),
    ]


def _likeness(swing: Floats, day: int, week: int) -> Floats:
    """Return how alike each phase of the week is to the same time 0, 1, 2... days later."""
    usual = np.roll(np.nan_to_num(running_median(swing, week, 9)[-week:]), len(swing) % week)
    later = (np.arange(week)[:, None] + np.arange(0, week, day)) % week
    squares, half = (usual[:, None] - usual[later]) ** 2, day // 4
    # Compare the half day around each phase, so that Friday evening may be like Saturday's.
    sums = np.cumsum(squares[np.arange(-half - 1, week + half) % week], axis=0)
    distances = sums[2 * half + 1 :] - sums[: -2 * half - 1]
    near = np.sort(distances, axis=1)[:, 2].mean()
    return np.asarray(1 / (1 + (distances / (ALIKE * near + 1e-12)) ** 2) + 1e-9)


def _year_shapes(values: Floats, week: int, year: float, weekly: Shape) -> list[Shape]:
    days, weeks = round(year), week * round(year / week)
    rest = values - weekly.expected
    calm = running_median(rest, 1, week) if week < 50 else moving_average(rest, week)
    usual = running_median(calm - level_over(calm, days), days, 5)
    narrow, wide = (
        _plus(weekly, Profile(moving_average(usual, 2 * half + 1), days, half + week // 2))
        for half in (week, 3 * week)
    )
    # What is left on the same weekday of the same week, such as a holiday or a yearly match.
    blips = lagged(rest, 2 * week) - moving_average(calm, 3 * week + 1)
    blips = Profile(np.nan_to_num(running_median(blips, weeks, 5)), weeks, 2 * week)
    whole = Profile(running_median(values - level_over(values, weeks), weeks, 5), weeks)
    return [_plus(Shape((), np.zeros(len(values))), whole), _plus(narrow, blips), wide, narrow]
