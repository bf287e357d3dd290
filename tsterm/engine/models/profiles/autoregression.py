"""What the shapes and levels leave, carried forward by a long autoregression."""

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.models.profiles.filters import burg, lag_weights
from tsterm.engine.stats.periods import detrended

MOST_LAGS = 50
"""Two days of hours, and a little more."""
VALUES_A_LAG = 20
HALF_LIFE = 0.25
"""The share of the history over which a value's weight halves, going back."""
WILD = 4.0
"""No departure is taken to be larger than this many times the mean one."""
LONGEST_ECHO = 5_000
"""The steps after which an error is taken to have died away."""


def tamed(departures: Floats) -> Floats:
    """Return the departures with spikes cut down and gaps as 0."""
    filled = np.where(np.isnan(departures), 0, departures)
    most = WILD * np.abs(filled[len(filled) // 2 :]).mean()
    return np.clip(filled, -most, most)


def coefficients_of(departures: Floats) -> Floats:
    """Return the coefficients of the longest autoregression that there are values for."""
    n = len(departures)
    weights = 0.5 ** (np.arange(n, 0, -1) / (HALF_LIFE * n))
    return burg(departures, weights, _most_lags(n))[0]


def psi_weights(rest: Floats, steps: int) -> Floats:
    """Return how an error carries on in a series without cycles, by the AR model of least BIC."""
    n, values = len(rest), tamed(detrended(bridge(rest))[0])
    partials = burg(values, np.ones(n), _most_lags(n))[1]
    criteria = np.cumsum(n * np.log1p(-(partials**2)) + np.log(n))
    psi = np.zeros(steps)
    psi[0] = 1
    if criteria.min() < 0:
        coefficients = burg(values, np.ones(n), int(criteria.argmin()) + 1)[0]
        echoes = lag_weights(coefficients, min(steps - 1, LONGEST_ECHO))
        psi[1 : len(echoes) + 1] = echoes[:, 0]
    return psi


def _most_lags(count: int) -> int:
    return max(min(MOST_LAGS, count // VALUES_A_LAG), 1)
