"""Three 95% intervals for the mean, which differ in what they assume about correlation."""

import math
from typing import NamedTuple

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.models.arima.polynomials import expand
from tsterm.engine.stats.correlation import Z95, lagged_sums, trimmed


class Interval(NamedTuple):
    estimate: float
    se: float

    @property
    def lower(self) -> float:
        return self.estimate - Z95 * self.se

    @property
    def upper(self) -> float:
        return self.estimate + Z95 * self.se

    def covers(self, value: float) -> bool:
        return self.lower <= value <= self.upper


def newey_west_lags(n: int) -> int:
    """Return the usual rule of thumb (Newey and West, 1994)."""
    return int(4 * (n / 100) ** (2 / 9))


def mean_intervals(values: Floats, fit: Fit) -> dict[str, Interval]:
    """Return the `naive`, `newey_west` and `model` intervals.

    `values` are the series that the fit's ARMA terms describe: after its differencing.
    """
    values = trimmed(values)
    n, mean = int(np.count_nonzero(~np.isnan(values))), float(np.nanmean(values))
    size = float(np.nanmax(np.abs(values))) or 1.0
    lags = newey_west_lags(n)
    sums = lagged_sums(np.nan_to_num((values - mean) / size), lags)
    weighted = 2 * sums @ (1 - np.arange(lags + 1) / (lags + 1)) - sums[0]
    return {
        "naive": Interval(mean, size * math.sqrt(sums[0] / (n - 1) / n)),
        "newey_west": Interval(mean, size * math.sqrt(max(weighted, 0)) / n),
        "model": _fitted(fit) or Interval(mean, _long_run_sd(fit) / math.sqrt(n)),
    }


def _fitted(fit: Fit) -> Interval | None:
    """Return the model's own constant. A seasonal difference adds up a season of drift."""
    for name, estimate, se in zip(fit.names, fit.estimates, fit.se, strict=True):
        if name == ("drift" if fit.order.lost else "mean") and math.isfinite(se):
            steps = max(fit.order.lost, 1)
            return Interval(float(estimate) * steps, float(se) * steps)
    return None


def _long_run_sd(fit: Fit) -> float:
    """Return σ θ(1) / φ(1), which is √n times the standard error of a long sample's mean."""
    ar, ma = expand(fit.order, fit.arma)
    return math.sqrt(fit.sigma2) * abs(float(ma.sum())) / max(float(ar.sum()), 1e-16)
