"""Autocorrelations of a series and of a model, with limits that allow for volatility."""

import math
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.polynomials import expand

Z95 = 1.959963984540054
MOST_LAGS = 5000


@dataclass(frozen=True, eq=False)
class Correlogram:
    """Every array is indexed by lag, from 0. A lag at which no two values are present is NaN."""

    acf: Floats
    pacf: Floats
    n: int
    """Values present."""
    limit: Floats
    """What an uncorrelated series stays within, at 95% of lags."""
    scores: Floats
    """The autocorrelations in standard errors."""
    clustered: bool
    """Whether large values come in runs, so that the limits and scores allow for it."""

    @property
    def lags(self) -> int:
        return len(self.acf) - 1


def default_lags(length: int, period: int) -> int:
    """Return R's 10 log10 n, or two seasons if that is more."""
    return min(max(int(10 * math.log10(max(length, 2))), 2 * period), MOST_LAGS)


def trimmed(values: Floats) -> Floats:
    """Return the values from the first that is present to the last."""
    present = ~np.isnan(values)
    return values[present.argmax() : len(values) - present[::-1].argmax()]


def standardised(values: Floats) -> Floats:
    """Return values that vary at mean 0 and variance 1, whatever their unit. Gaps stay."""
    scaled = values / np.nanmax(np.abs(values))
    scaled -= np.nanmean(scaled)
    return np.asarray(scaled / math.sqrt(np.nanmean(scaled * scaled)))


def lagged_sums(values: Floats, lags: int) -> Floats:
    """Return the sum of x(t) x(t-k) for each k from 0. There must be no NaN."""
    from statsmodels.tsa.stattools import acovf

    return np.asarray(acovf(values, demean=False, fft=lags > 300, nlag=lags) * len(values))


def correlogram(values: Floats, lags: int, robust: bool = True) -> Correlogram:
    """Return R's `acf` and `pacf` with `na.pass`: each lag uses the pairs that are present.

    Under volatility clustering the variance of r(k) is not 1/n but E[z(t)² z(t-k)²]/n (Diebold,
    1986). Correlation alone adds 2 r(k)² to that moment, so this much is taken off again.
    """
    z = standardised(trimmed(values))
    present = ~np.isnan(z)
    z[~present] = 0.0
    n, lags = int(np.count_nonzero(present)), min(lags, len(z) - 1)
    # The evidence for clustering must not depend on how many lags are shown.
    reach = min(max(lags, 10), len(z) - 1)
    lag = np.arange(reach + 1.0)
    pairs = n - lag if n == len(z) else np.rint(lagged_sums(present.astype(float), reach))
    pairs[pairs == 0] = np.nan
    acf = np.clip(lagged_sums(z, reach) / (pairs + lag), -1, 1)
    acf[0] = 1.0
    moments = lagged_sums(z * z, reach) / pairs
    excess = moments - 2 * acf * acf - 1
    clustered = robust and _clusters(excess[1:11] * np.sqrt(pairs[1:11]), moments[0] - 1)
    widening = np.sqrt(1 + np.maximum(excess, 0)) if clustered else 1.0
    limit = Z95 * widening / np.sqrt(pairs + lag)
    scores = acf * (pairs + lag) / np.sqrt(pairs) / widening
    limit[0] = np.nan
    shown = slice(lags + 1)
    return Correlogram(acf[shown], partial(acf[shown]), n, limit[shown], scores[shown], clustered)


def _clusters(excess: Floats, spread: float) -> bool:
    """Say whether the squares are correlated, at one lag or over all, at about the 1% level."""
    excess = excess[~np.isnan(excess)]
    if not len(excess) or spread < 1e-9:
        return False
    return bool(max(excess.max() / 3.3, excess.sum() / math.sqrt(len(excess)) / 2.6) > spread)


def partial(acf: Floats) -> Floats:
    """Return the partial autocorrelations by the Durbin-Levinson recursion.

    They are NaN from the lag at which gaps, or an exact pattern, leave them undefined.
    statsmodels' recursion runs on past that lag, and takes time and memory in lags².
    """
    pacf, phi = np.full(len(acf), np.nan), np.zeros(len(acf))
    pacf[0] = variance = 1.0
    for k in range(1, len(acf)):
        last = (acf[k] - phi[1:k] @ acf[k - 1 : 0 : -1]) / variance
        if not abs(last) <= 1:
            break
        phi[1:k] -= last * phi[k - 1 : 0 : -1]
        pacf[k] = phi[k] = last
        variance *= 1 - last * last
        if variance < 1e-12:
            break
    return pacf


def theoretical(order: Order, arma: Floats, lags: int) -> tuple[Floats, Floats]:
    """Return the ACF and PACF of a model's ARMA part from lag 0; NaN if it is not stationary."""
    from statsmodels.tsa.arima_process import arma_acf

    try:
        acf = arma_acf(*expand(order, arma), lags=lags + 1)
    except ValueError:
        acf = np.full(lags + 1, np.nan)
    # Rounding lets a cut-off read as exactly zero.
    return acf.round(12) + 0.0, partial(acf).round(12) + 0.0
