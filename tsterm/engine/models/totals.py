"""The distribution of a forecast's sum over several steps."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.forecast import Forecast, NormalForecast, carried_forward

FEWEST_PATHS, USUAL_PATHS = 400, 2000
TEXTBOOK_PATHS = 100_000
"""For a transformed ARIMA model, whose totals can be checked against theory."""
MOST_POINTS = 2_000_000
"""A long horizon gets fewer paths, and no more values than this are held at once."""
NEARLY_LINEAR = 0.9
"""The correlation above which a total's normal part says enough about it to steady it."""


def total_quantiles(
    forecast: Forecast, starts: Sequence[int], probabilities: Sequence[float]
) -> Floats:
    """Return a row for each run of steps, from one start to the next, and a column a probability.

    Each simulated total has a part that is linear in the errors, whose distribution is known.
    Replacing that part by its exact quantiles removes the simulation's noise from it. So the
    total of a forecast with normal errors is exact, and that of one in logs very nearly so.
    """
    psi = forecast.psi
    low, high = forecast.at_scores(np.array([[-1.0, 1.0]])).T
    slopes, deviations = (high - low) / 2, np.sqrt(np.cumsum(psi**2))
    sums, linear_parts = [], []
    is_skewed = isinstance(forecast, NormalForecast) and forecast.transform.lam is not None
    for innovations in _innovations(len(psi), TEXTBOOK_PATHS if is_skewed else USUAL_PATHS):
        scores = carried_forward(innovations, psi) / deviations[:, None]
        sums.append(np.add.reduceat(forecast.at_scores(scores), starts))
        linear_parts.append(np.add.reduceat(slopes[:, None] * scores, starts))
    weights, quantiles = slopes / deviations, []
    runs = zip(
        starts, [*starts[1:], len(psi)], np.hstack(sums), np.hstack(linear_parts), strict=True
    )
    for start, stop, totals, linear in runs:
        if stop - start == 1:
            quantiles.append(forecast.quantiles(probabilities)[start])
            continue
        effects = np.convolve(weights[start:stop][::-1], psi[:stop])[:stop]
        steadied = _steadied(totals, linear, math.hypot(*effects))
        quantiles.append(np.quantile(steadied, probabilities, method="hazen"))
    return np.array(quantiles)


def _steadied(totals: Floats, linear: Floats, deviation: float) -> Floats:
    if not (np.ptp(totals) > 0 and np.ptp(linear) > 0 and np.isfinite(totals).all()):
        return totals
    covariance = np.cov(totals / deviation, linear / deviation)
    if covariance[0, 1] < NEARLY_LINEAR * np.sqrt(covariance[0, 0] * covariance[1, 1]):
        return totals
    order = np.argsort(linear)
    correction = deviation * _normal_scores(len(order)) - linear[order]
    # The total of a skewed forecast is steeper than its linear part in one tail.
    steepness = np.polynomial.Polynomial.fit(linear[order], totals[order], 3).deriv()
    return np.clip(totals[order] + steepness(linear[order]) * correction, totals.min(), None)


def _innovations(steps: int, wanted: int) -> Iterator[Floats]:
    count = min(max(MOST_POINTS // steps, FEWEST_PATHS), wanted)
    at_once = max(min(MOST_POINTS // steps, count), 1)
    for block in range(count // at_once):
        yield _draws(steps, at_once, block)


@lru_cache(maxsize=1)
def _draws(steps: int, count: int, seed: int) -> Floats:
    """The same for every series of a batch, and so drawn once."""
    return np.random.default_rng(seed).standard_normal((steps, count))


@lru_cache(maxsize=2)
def _normal_scores(count: int) -> Floats:
    return np.array([NormalDist().inv_cdf((rank + 0.5) / count) for rank in range(count)])
