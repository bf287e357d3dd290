"""The order and coefficients of a pure AR model, chosen by AIC as R's `ar` does."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.differencing import is_constant
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.problem import prepare
from tsterm.engine.progress import Progress
from tsterm.engine.stats.correlation import correlogram, trimmed
from tsterm.errors import ModelError

Method = Literal["yule-walker", "mle"]
FEWEST = 5
MOST_BY_LIKELIHOOD = 12


@dataclass(frozen=True, eq=False)
class Autoregression:
    coefficients: Floats
    se: Floats
    """Asymptotic: the roots of the diagonal of σ² Γ⁻¹ / n, with Γ the sample autocovariances."""
    mean: float
    sigma: float
    aic: Floats
    """For each order from 0, less the lowest."""
    n: int

    @property
    def sigma2(self) -> float:
        return self.sigma * self.sigma

    @property
    def order(self) -> int:
        return len(self.coefficients)


def select_ar(values: Floats, method: Method, progress: Progress) -> Autoregression:
    """Try orders up to 10 log10 n, and by maximum likelihood no more than 12."""
    values = trimmed(values)
    present = values[~np.isnan(values)]
    if (n := len(present)) < FEWEST:
        raise ModelError(
            f"Choosing an AR order needs at least {FEWEST} values, and there are {n}.",
            hint="Load a longer series, or difference less.",
        )
    if is_constant(present, size := float(np.abs(present).max())):
        raise ModelError("The series as modelled is constant, so no AR model describes it.")
    sample = correlogram(values, min(n - 2, int(10 * math.log10(n))))
    # What each order leaves of the variance. Gaps or an exact pattern can cut this short.
    left = np.cumprod([1.0, *(1 - sample.pacf[1:] ** 2)])
    left, spread = left[left > 1e-12], float((present / size).std()) * size
    if method == "mle":
        fits = _by_likelihood(values, min(len(left) - 1, MOST_BY_LIKELIHOOD, n - 4), progress)
        aic = np.array([fit.aic for fit in fits])
        best = fits[order := int(aic.argmin())]
        coefficients, mean = best.arma, float(best.slopes[0])
        share = best.optimum.squares / n * (best.problem.scale / spread) ** 2
    else:
        aic = n * np.log(left) + 2 * np.arange(len(left))
        order = int(aic.argmin())
        acf = sample.acf
        coefficients = np.asarray(np.linalg.solve(_toeplitz(acf, order), acf[1 : order + 1]))
        mean, share = float(present.mean()), float(left[order]) * n / (n - order - 1)
    se = np.sqrt(share / n * np.linalg.inv(_toeplitz(sample.acf, order)).diagonal())
    return Autoregression(coefficients, se, mean, math.sqrt(share) * spread, aic - aic.min(), n)


def _toeplitz(acf: Floats, order: int) -> Floats:
    return acf[np.abs(np.subtract.outer(np.arange(order), np.arange(order)))]


def _by_likelihood(values: Floats, most: int, progress: Progress) -> list[Fit]:
    fit_cache, fits = FitCache(prepare(values, Order(), {"mean": np.ones(len(values))})), []
    for p in range(most + 1):
        progress.report("Fitting AR orders", p, most + 1)
        fits.append(Fit(fit_cache.problem, fit_cache.optimum(Order(p), progress)))
    return fits
