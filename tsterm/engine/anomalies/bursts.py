"""Whether large surprises come together, which steady noise of any tail never does."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from tsterm.data.series import Flags, Floats
from tsterm.engine.anomalies.metric import Metric
from tsterm.engine.anomalies.windows import median_around

FEWEST_VALUES = 200
ORDER = 4
"""A surprise is what this many earlier values do not predict."""
WANDER = 49
BURST_LAGS = ((1, 2), (3, 10), (11, 50))
RANK_POWERS = (1, 16)
"""The first weighs all surprises, and the second the largest tenth."""
BURST_LIMIT = 4.0
"""In standard errors, which steady noise seldom reaches even when its shape fits badly."""
ECHO_LIMIT = 5.0
"""Added at the first lags, times the persistence: a surprise that drags on is seen twice."""
MOST_FOR_BURSTS = 20_000
"""Beyond this many values, any trifle would count as a burst, so it is measured as if on these."""


def has_bursts(metric: Metric, explained: Flags) -> bool:
    """Test the autocorrelation of the ranks of the surprises' sizes.

    What the time of day, the level and the trend explain is taken out, and so are the values
    that are already `explained`. A large value may carry into the next ones or be a slip of
    the moment, and the bursts must show either way.
    """
    kept = ~sliding_window_view(explained, ORDER + 1).any(axis=1)
    if np.count_nonzero(kept) < FEWEST_VALUES:
        return False
    causes = _causes(metric)[ORDER:][kept]
    local = metric.rest - median_around(metric.rest, WANDER)
    slips = np.clip(local, *np.quantile(local, (0.02, 0.98)))
    for values, past in ((metric.rest, metric.rest), (local, slips)):
        earlier = sliding_window_view(past - past.mean(), ORDER)[:-1]
        surprises = _unexplained(values[ORDER:] - values.mean(), earlier)
        sizes = np.abs(surprises - median_around(surprises, 4 * WANDER))[kept]
        if np.quantile(sizes, 0.999) < metric.resolution:
            return False
        ranks = _ranks(np.round(sizes / metric.resolution))  # Equal counts must stay equal.
        weights = (_unexplained(ranks**power, causes) for power in RANK_POWERS)
        if not any(_is_clustered(each, metric.persistence) for each in weights):
            return False
    return True


def _causes(metric: Metric) -> Floats:
    """Return a column for each thing that steady noise may vary with."""
    time, level = np.linspace(-1, 1, len(metric)), _ranks(metric.shape)
    columns = [np.ones(len(metric)), time, time**2, level, level**2]
    columns += [(metric.noise > edge).astype(np.float64) for edge in (0.5, 1, 2)]
    for cycle in metric.cycles[:2]:
        if cycle < len(metric):
            angles = 2 * np.pi * np.arange(1, 4)[:, None] * metric.positions / cycle
            columns += [*np.sin(angles), *np.cos(angles)]
    return np.array(columns).T


def _is_clustered(weights: Floats, persistence: float) -> bool:
    for first, last in BURST_LAGS:
        products = [weights[lag:] @ weights[:-lag] for lag in range(first, last + 1)]
        error = 1 / np.sqrt(min(len(weights), MOST_FOR_BURSTS) * len(products))
        limit = BURST_LIMIT + (ECHO_LIMIT * persistence if first == 1 else 0)
        if abs(np.mean(products)) > limit * error * (weights @ weights):
            return True
    return False


def _unexplained(effect: Floats, causes: Floats) -> Floats:
    slopes = np.linalg.lstsq(causes.T @ causes, causes.T @ effect)[0]
    return np.asarray(effect - causes @ slopes)


def _ranks(values: Floats) -> Floats:
    return np.asarray(pd.Series(values).rank(pct=True), np.float64)
