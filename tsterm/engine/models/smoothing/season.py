"""Seasonal indices that change slowly, and are only as strong as they have proved to be."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge

MEMORIES = (0.65, 0.85, 1.0)
"""The weight of a season in the indices of the season next to it."""
BLURS = (0.0, 0.15, 0.5)
"""The weight of a step in the index of the step next to it."""
EVIDENCE = 0.25
"""The power of the likelihood that weighs those choices: neighbouring swings are alike."""
UNPROVEN = 0.85
"""How much of a swing is expected back when its step of the season has been seen only once."""
LONE_CREDIT = 0.6
"""No other season can test such a step, so past forecasts are given this share of its index."""
LEAST_FACTOR = 0.05
"""Dividing by a seasonal factor below this would blow up the noise."""


@dataclass(frozen=True, eq=False)
class Season:
    """An index for each value: a share of the level if `proportional`, and otherwise an amount."""

    period: int
    proportional: bool
    indices: Floats
    held_out: Floats
    """Each value's index as the other seasons alone give it."""
    strength: float = 0.0
    """The share of the variance about the trend that the indices account for."""

    def remove(self, values: Floats) -> Floats:
        return values / (1 + self.indices) if self.proportional else values - self.indices

    def restore(self, adjusted: Floats, indices: Floats) -> Floats:
        return adjusted * (1 + indices) if self.proportional else adjusted + indices

    def ahead(self, steps: int) -> Floats:
        return np.resize(self.indices[-self.period :], steps)


def estimate_season(values: Floats, period: int, may_scale: bool) -> Season:
    """Return the season of the values, which is flat until some of it has been seen twice."""
    flat = np.zeros(len(values))
    if period < 2 or len(values) < period + max(period // 8, 4):
        return Season(1, False, flat, flat)
    trend = moving_level(bridge(values), period)
    if may_scale and np.nanmin(values) >= 0 and trend.min() > 0:
        indices, held_out, strength = _indices(values / trend - 1, period)
        if 1 + indices.min() > LEAST_FACTOR:
            return Season(period, True, indices, held_out, strength)
    return Season(period, False, *_indices(values - trend, period))


def moving_level(values: Floats, period: int) -> Floats:
    """Return the centred mean of a season. At each end it runs on as far as its slope is steady."""
    sums = np.cumsum(np.append(0.0, values - values[0]))
    means = values[0] + (sums[period:] - sums[:-period]) / period
    if period % 2 == 0:
        means = (means[1:] + means[:-1]) / 2
    slopes = (values[period:] - values[:-period]) / period
    reach = np.arange(1, period // 2 + 1)
    before = means[0] - _steady(slopes[:period]) * reach[::-1]
    after = means[-1] + _steady(slopes[-period:]) * reach
    return np.concatenate([before, means, after])


def _steady(slopes: Floats) -> float:
    """Return the mean slope, shrunk towards none where the slopes disagree."""
    mean, square = float(slopes.mean()), float(slopes @ slopes) / len(slopes)
    return mean * (mean * mean / square) ** 2 if square else 0.0


def _indices(swings: Floats, period: int) -> tuple[Floats, Floats, float]:
    """Average several ways of smoothing the swings, by how well each predicts a season left out.

    Each is first shrunk by the regression of the swings on those predictions, so a season that is
    not there comes out flat and needs no test.
    """
    lead = -len(swings) % period
    grid = np.append(np.full(lead, np.nan), swings).reshape(-1, period)
    seen, grid = ~np.isnan(grid), np.nan_to_num(grid)
    turns = np.arange(len(grid))
    nearness = np.array(MEMORIES)[:, None, None] ** np.abs(turns[:, None] - turns)
    sums, counts = nearness @ grid, nearness @ seen
    whole = _means(sums, counts)
    held_out = _means(sums - grid, counts - seen)

    repeated = seen.sum(axis=0) > 1
    tested = seen & repeated
    actual, predicted = grid[tested], held_out[:, tested]
    proven = np.clip(predicted @ actual / (np.sum(predicted**2, axis=1) + 1e-300), 0, 1)
    # Quiet steps that failed to repeat say little about a large swing seen once.
    tried = min(repeated.mean(), (actual @ actual + 1e-300) / (np.sum(grid**2) + 1e-300))
    shrink = tried * proven + (1 - tried) * UNPROVEN
    squares = np.sum((actual - shrink[:, None] * predicted) ** 2, axis=1) + 1e-300
    weights = (squares.min() / squares) ** (EVIDENCE * len(actual) / 2)
    weights *= shrink / weights.sum()

    indices, others = np.tensordot(weights, whole, 1), np.tensordot(weights, held_out, 1)
    others = np.where(repeated, others, indices * LONE_CREDIT)
    strength = 1 - np.sum((grid - others)[seen] ** 2) / (np.sum(grid**2) + 1e-300)
    return indices.ravel()[lead:], others.ravel()[lead:], max(float(strength), 0.0)


def _means(sums: Floats, counts: Floats) -> Floats:
    """Return the means at every blur, with each season's summing to zero."""
    both = np.stack([sums, counts])
    beside = np.roll(both, 1, axis=-1) + np.roll(both, -1, axis=-1)
    sums, counts = np.concatenate([both + blur * beside for blur in BLURS], axis=1)
    means = sums / np.maximum(counts, 1e-9)
    return np.asarray(means - means.mean(axis=-1, keepdims=True))
