"""Slopes, as they were known at each moment of the past."""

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


def steady_slope(values: Floats, rest: Floats, cycle: int) -> tuple[Floats, Floats]:
    """Return the slope over the longest stretch that is a steady line, and how steady (0 to 1).

    Blocks of whole cycles are free of the cycle. Shorter ones use the `rest` that its shape leaves.
    """
    n = len(values)
    doublings = [2**power for power in range(n.bit_length())]
    blocks = [*(size for size in doublings if size < cycle), *(size * cycle for size in doublings)]
    total, weights, steadiest = np.zeros(n), np.full(n, 1e-300), np.zeros(n)
    for block in (size for size in blocks if SHORTEST_BLOCK <= size <= n / (RISES + 1)):
        level, first = _full_averages(rest if block < cycle else values, block), RISES * block
        rises = level[block:] - level[:-block]
        mean = (level[first:] - level[:-first]) / RISES
        scatter = sum((rises[k * block :][: n - first] - mean) ** 2 for k in range(RISES))
        evidence = (mean**2 * RISES * (RISES - 1) / (scatter + 1e-18) / STEADY**2) ** 2
        known = ~np.isnan(evidence)
        steadiness = np.where(known, evidence / (1 + evidence), 0)
        weight = (steadiness * block) ** 2
        total[first:] += np.where(known, weight * mean / block, 0)
        weights[first:] += weight
        steadiest[first:] = np.maximum(steadiest[first:], steadiness)
    return total / weights, steadiest


def _full_averages(values: Floats, width: int) -> Floats:
    level = moving_average(values, width)
    level[: width - 1] = np.nan
    return level
