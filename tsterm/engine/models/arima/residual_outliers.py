"""Outliers and level shifts that show against a fitted model (Chen and Liu, 1993)."""

import math
from statistics import NormalDist
from typing import Literal

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima import polynomials
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.stats.outliers import Outlier, robust_spread

MOST_OUTLIERS = 5
MEMORY = 200
"""How many steps of a shock's trail through the residuals are used."""
STRETCH = 50
"""The residuals' spread is measured over stretches this long, as it may change with time."""


def find_residual_outliers(fit: Fit) -> tuple[Outlier, ...]:
    """Return the few strongest, in time order."""
    residuals = np.nan_to_num(fit.residuals)
    known = ~np.isnan(fit.residuals)
    if fit.n < 20 or fit.problem.exact:
        return ()
    residuals /= np.abs(residuals).max() or 1.0
    pulse = _pulse_trail(fit, min(MEMORY, len(residuals)))
    trails: dict[Literal["outlier", "shift"], Floats] = {"outlier": pulse, "shift": pulse.cumsum()}
    # Bonferroni over both kinds, both signs and every position.
    limit = -NormalDist().inv_cdf(0.005 / (4 * fit.n))
    spread = _local_spread(residuals, known)
    found = []
    for _ in range(MOST_OUTLIERS):
        options = []
        for kind, trail in trails.items():
            sums = np.correlate(np.append(residuals, np.zeros(len(trail) - 1)), trail)
            weights = np.cumsum(trail**2)[np.minimum(len(trail) - 1, np.arange(len(sums))[::-1])]
            scores = np.abs(sums) / np.sqrt(weights) / spread * known
            at = int(scores.argmax())
            options.append(
                (round(float(scores[at]), 6), kind == "outlier", at, sums[at] / weights[at], kind)
            )
        score, _, at, size, kind = max(options)
        if score < limit:
            break
        found.append(Outlier(kind, at))
        affected = residuals[at : at + len(pulse)]
        affected -= size * trails[kind][: len(affected)]
    return tuple(sorted(set(found), key=lambda outlier: outlier.position))


def _pulse_trail(fit: Fit, length: int) -> Floats:
    """Return the π weights: what a unit pulse in the series adds to later residuals."""
    ar, ma = polynomials.expand(fit.order, fit.arma)
    return polynomials.divide(np.convolve(ar, polynomials.differencing(fit.order)), ma, length)


def _local_spread(residuals: Floats, known: np.typing.NDArray[np.bool_]) -> Floats:
    """Return a robust standard deviation at each point, never below that of the whole series."""
    sizes = residuals[known]
    count = max(len(sizes) // STRETCH, 1)
    blocks = sizes[len(sizes) % count :].reshape(count, -1)
    local = np.maximum(robust_spread(blocks), robust_spread(sizes))
    spread = local[np.minimum(np.cumsum(known) * count // len(sizes), count - 1)]
    return np.where(spread > 1e-9, spread, math.inf)
