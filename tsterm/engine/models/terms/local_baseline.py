"""What a series does on an ordinary step: a local level and a local season, blind to odd values."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.stats.size import MEAN_ABSOLUTE
from tsterm.engine.stats.turns import in_turns, median_of_rows

SEASON_REACH = 6
"""Turns of the season on each side that set its local shape: a quarter of a year of weeks."""
ORDINARY = 3.0
"""In standard deviations. A value this far from the baseline counts a quarter."""
ROUNDING = 1e-7
"""Noise is never taken to be less than this share of the values."""


@dataclass(frozen=True, eq=False)
class LocalBaseline:
    level: Floats
    season: Floats
    spread: Floats
    """The standard deviation of the noise at each step."""
    weights: Floats
    """From 1 for an ordinary value to 0 for a gap or a wild one."""

    @property
    def expected(self) -> Floats:
        return self.level + self.season


def find_baseline(
    values: Floats, period: int, reach: int, start: LocalBaseline | None = None
) -> LocalBaseline:
    """Smooth values with gaps. The level looks about `reach` steps to each side."""
    least = ROUNDING * float(np.nanmax(np.abs(values))) + 1e-100
    expected = start.expected if start else _by_medians(values, period, reach)
    spread = start.spread if start else _spread(values - expected, period, least)
    weights = np.nan_to_num(robust_weights(values - expected, spread))
    level, season = (part[:, 0] for part in smooth(values[:, None], weights, period, reach))
    return LocalBaseline(level, season, _spread(values - level - season, period, least), weights)


def robust_weights(errors: Floats, spread: Floats | float) -> Floats:
    """Return weights that fall with the size of an error, but never quite to zero."""
    sizes = np.minimum(np.abs(errors), 30 * ORDINARY * spread) / (ORDINARY * spread + 1e-300)
    return np.asarray(1 / (1 + sizes**2) ** 2)


def smooth(columns: Floats, weights: Floats, period: int, reach: int) -> tuple[Floats, Floats]:
    """Return each column's level and season. Given the weights, both are linear in the values."""
    n, weights = len(columns), weights[:, None]
    columns = np.where(weights > 0, columns, 0.0)
    level_of = _local_mean(weights, reach)
    if period == 1:
        return level_of(columns), np.zeros(columns.shape)
    by_turn = in_turns(weights, period, 0.0)
    totals = by_turn.sum(axis=0) + 1e-12
    centred = columns - weights.T @ columns / totals.sum()
    usual = (by_turn * in_turns(centred, period, 0.0)).sum(axis=0) / totals
    level = level_of(columns - usual[np.arange(n) % period])
    rest = by_turn * in_turns(columns - level, period, 0.0)
    # Where a phase has no value nearby, it takes its mean over the whole series.
    overall = 1e-3 * rest.sum(axis=0) / totals
    shape = (_tent(rest, SEASON_REACH) + overall) / (_tent(by_turn, SEASON_REACH) + 1e-3)
    season = shape.reshape(-1, columns.shape[1])[:n]
    return level_of(columns - season), season


def _by_medians(values: Floats, period: int, reach: int) -> Floats:
    n = len(values)
    turns = in_turns(values, period)
    season = np.nan_to_num(median_of_rows((turns - median_of_rows(turns)[:, None]).T))
    side = max(round(reach / period), 1)
    padded = np.pad(median_of_rows(turns - season), side, constant_values=np.nan)
    level = median_of_rows(np.lib.stride_tricks.sliding_window_view(padded, 2 * side + 1))
    known = np.flatnonzero(~np.isnan(level))
    middles = known * period + (period - 1) / 2
    return np.interp(np.arange(n), middles, level[known]) + np.resize(season, n)


def _spread(errors: Floats, period: int, least: float) -> Floats:
    """Return a standard deviation that follows the phase of the season and drifts with time."""
    sizes, present = np.abs(errors), (~np.isnan(errors)).astype(float)
    typical = max(float(np.quantile(sizes[present > 0], 0.7)), least)
    sizes = np.nan_to_num(np.minimum(sizes / typical / MEAN_ABSOLUTE, ORDINARY))
    # Both factors start from eight values of the usual size, which steadies them on little data.
    phases = np.arange(len(errors)) % period
    by_phase = ((np.bincount(phases, sizes) + 8) / (np.bincount(phases, present) + 8))[phases]
    by_time = (_tent(sizes / by_phase, 45) + 8) / (_tent(present, 45) + 8)
    return typical * by_phase * by_time


def _local_mean(weights: Floats, reach: int) -> Callable[[Floats], Floats]:
    """Return a weighted moving average, which runs straight across stretches with no weight."""
    half = max(round(0.7 * reach), 1)
    mass = _tent(weights, half)
    known = np.flatnonzero(mass >= min(0.1 * half, mass.max()))

    def mean(columns: Floats) -> Floats:
        sums = _tent(weights * columns, half)
        if len(known) == len(columns):
            return sums / mass
        steps, means = np.arange(len(columns)), sums[known] / mass[known]
        return np.column_stack([np.interp(steps, known, each) for each in means.T])

    return mean


def _tent(values: Floats, half: int) -> Floats:
    """Sum down the first axis with weights that fall from 1 to 0 over `2 * half + 1` steps."""
    width = 2 * half + 1
    padded = np.zeros((len(values) + 2 * width, *values.shape[1:]))
    padded[width + 1 : width + 1 + len(values)] = values
    for _ in range(2):
        running = padded.cumsum(axis=0)
        padded = running[width:] - running[:-width]
    return padded / width
