"""A forecast whose spread follows the volatility of the moment."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.base import Fitted
from tsterm.engine.models.forecast import Forecast, ForecastWrapper, NormalForecast, carried_forward
from tsterm.engine.risk.garch import Garch, quantile


@dataclass(frozen=True, eq=False)
class GarchForecast(ForecastWrapper):
    """Any forecast, widened or narrowed by a GARCH model of residuals whose variance is `sigma2`.

    The error h steps ahead is Σ ψ[j]·ε[h-j], where ψ runs through the differencing, so its
    variance is Σ ψ²[j]·E σ²[h-j] in place of σ²·Σ ψ²[j]. The inner forecast's spread is scaled by
    the ratio of the two, which keeps whatever else it allows for, such as recent gaps.
    """

    inner: Forecast
    garch: Garch
    sigma2: float

    def at_scores(self, scores: Floats) -> Floats:
        if not math.isinf(self.garch.dof):
            from scipy.special import ndtr

            # The lower tail keeps its precision, so the upper one is its mirror image.
            lower = quantile(ndtr(-np.abs(scores)), self._dof[:, None])
            scores = -np.sign(scores) * lower
        deviations = np.sqrt(self.garch.accumulated(self.psi))
        return self._at_errors(scores * deviations[:, None])

    def paths(self, count: int, seed: int) -> Floats:
        innovations = self.garch.shocks(len(self.psi), count, np.random.default_rng(seed))
        return self._at_errors(carried_forward(innovations, self.psi))

    def _at_errors(self, errors: Floats) -> Floats:
        usual = np.sqrt(self.sigma2 * np.cumsum(self.psi**2))
        return self.inner.at_scores(errors / usual[:, None])

    @cached_property
    def _dof(self) -> Floats:
        """The degrees of freedom of a t that is shaped like each step's sum of t errors.

        Summing n errors divides the excess kurtosis 6/(ν - 4) by n. Below ν = 5, where kurtosis
        is huge or infinite, each further error adds one degree.
        """
        weights = self.psi**2
        effective: Floats = np.cumsum(weights) ** 2 / np.cumsum(weights**2)
        return self.garch.dof + max(self.garch.dof - 4, 1.0) * (effective - 1)


def variance_behind(forecast: Forecast, model: Fitted) -> float:
    """Return the variance of `model`'s residuals that a forecast's bands stand for.

    Bands from past errors already follow the recent volatility, which must not count twice. Theirs
    is read off the first step's 95% band.
    """
    middle, upper = forecast.quantiles((0.5, 0.975))[0]
    if (
        isinstance(forecast, NormalForecast)
        or upper <= middle
        or (model.transform.lam is not None and middle <= 0)
    ):
        return model.sigma2
    reach = np.diff(model.transform.apply(np.array([middle, upper])))[0]
    return float(reach / NormalDist().inv_cdf(0.975)) ** 2
