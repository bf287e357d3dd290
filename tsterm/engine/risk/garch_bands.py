"""Forecast bands that follow the volatility of the moment."""

import math
from dataclasses import replace

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.risk.garch import Garch, quantile


def garch_bands(forecast: Forecast, fit: Fit, garch: Garch) -> Forecast:
    """Return the forecast with bands from `garch = fit_garch(fit.residuals, ...)`.

    The error h steps ahead is Σ ψ[j]·ε[h-j], where ψ runs through the differencing, so its
    variance is Σ ψ²[j]·E σ²[h-j] in place of σ²·Σ ψ²[j]. The standard error is scaled by the
    ratio of the two, which keeps whatever else it allows for, such as recent gaps.
    """
    psi = fit.psi(len(forecast.center))
    se = forecast.se * np.sqrt(garch.accumulated(psi) / (fit.sigma2 * np.cumsum(psi**2)))
    dof = _dof_of_sum(garch.dof, psi**2)
    bands = {}
    for level in forecast.bands:
        reach = se * quantile(0.5 + level / 200, dof)
        lower, upper = (forecast.transform.invert(forecast.center + x) for x in (-reach, reach))
        bands[level] = lower, upper
    return replace(forecast, se=se, bands=bands)


def _dof_of_sum(dof: float, weights: Floats) -> float | Floats:
    """Return the degrees of freedom of a t that is shaped like a weighted sum of t errors.

    Summing n errors divides the excess kurtosis 6/(ν - 4) by n. Below ν = 5, where kurtosis is
    huge or infinite, each further error adds one degree.
    """
    if math.isinf(dof):
        return dof
    effective: Floats = np.cumsum(weights) ** 2 / np.cumsum(weights**2)
    return dof + max(dof - 4, 1.0) * (effective - 1)
