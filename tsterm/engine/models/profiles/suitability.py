"""How much of the blend the profiles deserve."""

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.base import Training

ENOUGH = 100
"""From this many values on, learned weights and bands do as well as a model's own, and from twice
as many they add to it.
"""
ENOUGH_SEASONS = 4
"""Without a calendar's day or week to lean on, the season must have come round so often."""
SHORT_SEASON = 12
"""Up to this length, ARIMA and ETS can learn each step of a season, and are as good."""
LATEST = 3000
WANDERS = (0.65, 1.4)
"""A random walk's moves over k steps, in units of root k single steps, lie in this range."""


def share_of_blend(data: Training) -> float:
    """Return 1 where the profiles are best alone, a half where they add to the others, or 0."""
    series, period = data.series, data.period
    count = np.count_nonzero(~np.isnan(series.values))
    if series.is_price or data.cycle % 1 or count < ENOUGH:
        return 0.0
    is_fine = series.times is not None and series.is_finer_than_weeks
    if not is_fine and (period == 1 or count < ENOUGH_SEASONS * period):
        return 0.0
    share = 1.0 if is_fine or period > SHORT_SEASON else 0.5 if count >= 2 * ENOUGH else 0.0
    return 0.0 if share and _is_random_walk(series.values[-LATEST:], period) else share


def _is_random_walk(values: Floats, period: int) -> bool:
    """Say whether moves grow as the root of their length: with no cycle, trend or pull back."""
    season = period if 4 <= period <= len(values) // 8 else 4
    sizes = []
    for lag in (1, season // 2, season, 4 * season):
        moves = np.abs(values[lag:] - values[:-lag])
        moves = moves[~np.isnan(moves)]
        sizes.append(moves.mean() / np.sqrt(lag) if len(moves) else 0.0)
    return all(WANDERS[0] * sizes[0] < size < WANDERS[1] * sizes[0] for size in sizes)
