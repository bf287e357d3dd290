"""What the shapes and levels leave, carried forward by a long autoregression."""

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.models.profiles.filters import lag_weights
from tsterm.engine.stats.correlation import partial
from tsterm.engine.stats.periods import detrended

MOST_LAGS = 50
"""Two days of hours, and a little more."""
VALUES_A_LAG = 20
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
    """Return Yule-Walker coefficients, in which the later values count for more."""
    n = len(departures)
    return _yule_walker(_autocorrelations(departures * np.exp(np.arange(-n, 0) / n)))


def psi_weights(rest: Floats, steps: int) -> Floats:
    """Return how an error carries on in a series without cycles, by the AR model of least BIC."""
    acf = _autocorrelations(tamed(detrended(bridge(rest))[0]))
    unexplained = np.cumsum(np.log1p(-(np.nan_to_num(partial(acf)[1:]) ** 2)))
    criteria = len(rest) * unexplained + np.log(len(rest)) * np.arange(1, len(acf))
    psi = np.zeros(steps)
    psi[0] = 1
    if criteria.min() < 0:
        echoes = lag_weights(
            _yule_walker(acf[: criteria.argmin() + 2]), min(steps - 1, LONGEST_ECHO)
        )
        psi[1 : len(echoes) + 1] = echoes[:, 0]
    return psi


def _autocorrelations(values: Floats) -> Floats:
    lags = max(min(MOST_LAGS, len(values) // VALUES_A_LAG), 1)
    sums = np.correlate(np.append(values, np.zeros(lags)), values)
    # A trace of noise keeps the equations solvable for an exact pattern.
    sums[0] = sums[0] * 1.001 + 1e-12
    return np.asarray(sums / sums[0])


def _yule_walker(acf: Floats) -> Floats:
    lags = np.arange(len(acf) - 1)
    return np.asarray(np.linalg.solve(acf[np.abs(lags[:, None] - lags)], acf[1:]))
