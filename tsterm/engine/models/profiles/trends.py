"""Slopes, as they were known at each moment of the past."""

import math

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.filters import lagged, moving_average, running_mean

SHORTEST_BLOCK = 4
RISES = 4
"""A trend is steady when this many rises, from each block of steps to the next, nearly agree."""
STEADY = 10.0
"""The t statistic at which they count as half steady. A random walk reaches it once in 500."""
DOUBT = 4.0
"""The squared t statistic at which half of a long-run drift is believed."""


def drift(values: Floats, lag: int, width: int) -> Floats:
    """Return the mean slope so far over `lag` steps, shrunk as far as chance could explain it."""
    level = _full_averages(values, width)
    slopes = (level - lagged(level, lag)) / lag
    mean = running_mean(slopes, 1, float(len(values)), 0.0)
    variance = np.maximum(running_mean(slopes**2, 1, float(len(values)), 0.0) - mean**2, 0)
    count = np.cumsum(~np.isnan(slopes))
    evidence = mean**2 * np.maximum(count / lag, 1)
    believed = (
        np.minimum(count / (2 * width), 1) * evidence / (evidence + DOUBT * variance + 1e-300)
    )
    return np.where(count > 0, mean * believed, 0)


def steady_slope(
    values: Floats, rest: Floats, cycle: int, known: tuple[int, ...]
) -> tuple[Floats, Floats]:
    """Return the slope over the longest stretch that is a steady line, and how steady (0 to 1).

    A rise over whole cycles is free of the cycle. Shorter ones use the `rest` that it leaves.
    """
    n = len(values)
    doublings = [2**power for power in range(n.bit_length())]
    blocks = [*(size for size in doublings if size < cycle), *(size * cycle for size in doublings)]
    tests = [(rest if block < cycle else values, block, block) for block in blocks]
    # Overlapping rises over a `known` cycle tell in half the time of four that follow each other.
    tests += [(values, math.ceil(lag / 3), lag) for lag in known if lag >= cycle]
    total, weights, steadiest = np.zeros(n), np.full(n, 1e-300), np.zeros(n)
    for source, block, lag in tests:
        first = (RISES - 1) * block + lag
        if block >= SHORTEST_BLOCK and first + block <= n:
            slope, steadiness = _steadiness(_full_averages(source, block), block, lag)
            weight = (steadiness * first) ** 2
            total[first:] += weight * slope
            weights[first:] += weight
            steadiest[first:] = np.maximum(steadiest[first:], steadiness)
    return total / weights, steadiest


def _steadiness(level: Floats, block: int, lag: int) -> tuple[Floats, Floats]:
    """Return the mean slope of the latest rises over `lag` steps, and how well they agree."""
    rises = level[lag:] - level[:-lag]
    count = len(rises) - (RISES - 1) * block
    latest = [rises[k * block :][:count] for k in range(RISES)]
    mean = np.sum(latest, axis=0) / RISES
    variance = sum((rise - mean) ** 2 for rise in latest) / (RISES - 1) * lag / block
    evidence = (mean**2 * RISES / (variance + 1e-18) / STEADY**2) ** 2
    known = ~np.isnan(evidence)
    return np.where(known, mean / lag, 0), np.where(known, evidence / (1 + evidence), 0)


def _full_averages(values: Floats, width: int) -> Floats:
    level = moving_average(values, width)
    level[: width - 1] = np.nan
    return level
