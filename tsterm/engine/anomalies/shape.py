"""What a series usually does: its trend, and its daily and weekly shape."""

from collections.abc import Sequence

import numpy as np

from tsterm.data.series import Flags, Floats
from tsterm.engine.anomalies.windows import median_around
from tsterm.engine.stats.turns import in_turns, median_of_rows

FEWEST_TURNS = 3
"""A median of three turns of a cycle is the first that one incident cannot bend."""
LEAST_GAIN = 0.02
"""A shape is kept if it cuts the error by this share on turns that it has not seen."""
SMOOTHING = (1, 3, 9, 27, 81)
"""Neighbouring steps of a shape are averaged, by whichever of these widths predicts best."""
STEADY = 0.6
"""A trend goes its way in four of five stretches. A level shift is no trend."""


def seasonal_shape(values: Floats, cycles: Sequence[int], weekend: Flags | None) -> Floats:
    """Return what the cycles add to each step. `cycles` starts with the day if there is a weekend.

    The shape is added to the level or multiplies it, whichever leaves less unexplained.
    """
    cycles = [cycle for cycle in cycles if len(values) >= FEWEST_TURNS * cycle]
    if not cycles:
        return np.zeros(len(values))
    turn = cycles[-1] if weekend is None else max(cycles[-1], 7 * cycles[0])
    level = _level(values, turn, cycles[-1])
    added = _shapes(values - level, cycles, weekend)
    # An outage pulls this less than it does the median of the whole swing.
    level = _level(values - added, turn, cycles[-1])
    if np.nanmin(values) < 0 or level.min() <= 0:
        return added
    scaled = level * _shapes(values / level - 1, cycles, weekend)
    return min(added, scaled, key=lambda shape: float(np.nanmean(np.abs(values - level - shape))))


def _level(values: Floats, turn: int, cycle: int) -> Floats:
    """Return the median over `turn` steps, on the slope from cycle to cycle up to both ends."""
    steps = np.arange(len(values))
    present = ~np.isnan(values)
    line = slope(values, cycle) * steps
    level = median_around((values - line)[present], max(turn, 9))
    return np.asarray(np.interp(steps, steps[present], level) + line)


def slope(values: Floats, lag: int) -> float:
    """Return the median change a step across `lag` steps, or 0 if it goes both ways."""
    changes = values[lag:] - values[:-lag]
    changes = changes[~np.isnan(changes)]
    is_steady = len(changes) and abs(np.sign(changes).mean()) > STEADY
    return float(np.median(changes)) / lag if is_steady else 0.0


def _shapes(rest: Floats, cycles: Sequence[int], weekend: Flags | None) -> Floats:
    total = np.zeros(len(rest))
    for cycle in cycles:
        total += _shape(rest - total, cycle)
        if weekend is not None and cycle == cycles[0]:
            # Saturday and Sunday vouch for each other long before there are three weeks.
            total += weekend * _shape(np.where(weekend, rest - total, np.nan), cycle)
    return total


def _shape(rest: Floats, cycle: int) -> Floats:
    """Return the median turn, repeated; or zeros if odd and even turns disagree."""
    turns = in_turns(rest, cycle)
    numbers = np.flatnonzero(~np.isnan(turns).all(axis=1))
    turns = turns[numbers]
    if len(turns) < 2:
        return np.zeros(len(rest))
    # Turns that come in several stretches, as weekends do, must agree from stretch to stretch.
    stretches = np.cumsum(np.diff(numbers, prepend=numbers[0]) > 1)
    is_odd = (stretches if stretches[-1] else np.arange(len(turns))) % 2 == 1
    odd, even = turns[is_odd], turns[~is_odd]
    of_odd, of_even = _medians(odd), _medians(even)
    errors = {
        width: np.nansum(np.abs(odd - _smoothed(of_even, width)))
        + np.nansum(np.abs(even - _smoothed(of_odd, width)))
        for width in SMOOTHING
        if width == 1 or width <= cycle / 8
    }
    width = min(errors, key=errors.__getitem__)
    if errors[width] >= (1 - LEAST_GAIN) * np.nansum(np.abs(turns)):
        return np.zeros(len(rest))
    return np.resize(_smoothed(_medians(turns), width), len(rest))


def _medians(turns: Floats) -> Floats:
    """Return the median of each column's present values, or 0 if it has none."""
    return np.nan_to_num(median_of_rows(turns.T))


def _smoothed(turn: Floats, width: int) -> Floats:
    return np.convolve(np.pad(turn, width // 2, mode="wrap"), np.ones(width) / width, "valid")
