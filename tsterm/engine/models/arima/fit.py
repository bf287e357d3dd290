"""A fitted seasonal ARIMA model, with the conventions of R's forecast::Arima."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima import polynomials
from tsterm.engine.models.arima.criteria import Criterion, criterion
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.problem import Optimum, Problem, prepare
from tsterm.engine.progress import Progress
from tsterm.errors import ModelError


@dataclass(frozen=True, eq=False)
class Fit:
    """Everything beyond the likelihood is worked out when it is first asked for."""

    problem: Problem
    optimum: Optimum

    def __post_init__(self) -> None:
        if not math.isfinite(self.loglik):
            raise ModelError(
                f"The likelihood of {self.order} cannot be computed for this series.",
                hint="Difference the series, or lower the order.",
            )

    @property
    def order(self) -> Order:
        return self.optimum.order

    @property
    def loglik(self) -> float:
        return self.optimum.loglik

    @property
    def n(self) -> int:
        """Values present, less d + mD."""
        return self.problem.n

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.order.names, *self.problem.terms)

    @property
    def sigma2(self) -> float:
        """The innovation variance, corrected for degrees of freedom."""
        return self.sigma * self.sigma

    @property
    def aic(self) -> float:
        return self.score("aic")

    @property
    def aicc(self) -> float:
        return self.score("aicc")

    @property
    def bic(self) -> float:
        return self.score("bic")

    def score(self, kind: Criterion) -> float:
        return criterion(kind, self.loglik, len(self.optimum.point) + 1, self.n)

    @cached_property
    def arma(self) -> Floats:
        """The coefficients ar, ma, sar and sma. MA terms carry a plus sign."""
        return np.array(polynomials.from_angles(self.order, self.optimum.point))

    @cached_property
    def slopes(self) -> Floats:
        changes: Floats = np.array(self.optimum.point[self.order.n_arma :])
        return self.problem.slopes + changes * self.problem.slope_units

    @property
    def estimates(self) -> Floats:
        return np.concatenate([self.arma, self.slopes])

    @cached_property
    def inadmissibility(self) -> str | None:
        """Why this model should not be chosen automatically, if there is a reason."""
        unfinished = None if self.optimum.converged else "The optimiser did not converge."
        return polynomials.inadmissibility(self.order, self.arma) or unfinished

    @cached_property
    def se(self) -> Floats:
        """Standard errors from the Hessian; NaN where the likelihood has no peak."""
        variances = None if self.problem.exact else self._variances()
        if variances is None:
            return np.full(len(self.optimum.point), np.nan)
        units = np.concatenate([np.ones(self.order.n_arma), self.problem.slope_units])
        return np.asarray(np.sqrt(np.where(variances > 0, variances, np.nan)) * units)

    @cached_property
    def residuals(self) -> Floats:
        """Innovations scaled to a common variance; NaN at gaps and at the first d + mD values."""
        errors, variances = self._predict(self._errors)
        scaled = np.where(self.problem.data.gaps < 0, errors / np.sqrt(variances), np.nan)
        return np.concatenate([np.full(self.order.lost, np.nan), scaled * (not self.problem.exact)])

    @property
    def innovations(self) -> Floats:
        """Each value less its forecast from the earlier ones; NaN where `residuals` is."""
        errors = np.concatenate([np.full(self.order.lost, np.nan), self._predict(self._errors)[0]])
        return np.where(np.isnan(self.residuals), np.nan, errors)

    def applied(self, values: Floats, terms: Mapping[str, Floats]) -> "Fit":
        """Return the same coefficients and variance on other values, with nothing estimated."""
        slopes = dict(zip(self.problem.terms, self.slopes.tolist(), strict=True))
        # An event that first happens in these values has no slope yet.
        terms = {name: term for name, term in terms.items() if name in slopes}
        present, needed = np.count_nonzero(~np.isnan(values)), self.order.needs(len(terms))
        if present < needed:
            raise ModelError(
                f"{self.order} needs at least {needed} values, and the new data has {present}.",
                hint="Pass the earlier values together with the new ones.",
            )
        problem = prepare(values, self.order, terms, np.array([slopes[name] for name in terms]))
        point = [*self.optimum.point[: self.order.n_arma], *[0.0] * len(terms)]
        optimum = problem.optimise(self.order, point, steps=0)
        squares = (self.sigma / problem.scale) ** 2 * (problem.n - len(point))
        converged = self.optimum.converged
        return Fit(problem, optimum._replace(point=point, squares=squares, converged=converged))

    def forecast(
        self, steps: int, future_terms: Mapping[str, Floats] | None = None
    ) -> tuple[Floats, Floats]:
        """Return the mean and the standard error of the next values, by filtering them as gaps."""
        guess = self._errors[-1]
        errors, variances = self._predict(np.concatenate([self._errors, np.full(steps, guess)]))
        mean = guess - errors[-steps:] + self._regression(future_terms or {})
        return mean, np.sqrt(variances[-steps:]) * self.sigma

    def psi(self, steps: int) -> Floats:
        """Return the effect of a unit shock now and on later values, through the differencing."""
        ar, ma = polynomials.expand(self.order, self.arma)
        integrated = np.convolve(ar, polynomials.differencing(self.order))
        return polynomials.divide(ma, integrated, steps)

    @property
    def sigma(self) -> float:
        """The root of `sigma2`, which is in range where that overflows."""
        spare = self.n - len(self.optimum.point)
        return math.sqrt(self.optimum.squares / spare) * self.problem.scale

    @cached_property
    def _errors(self) -> Floats:
        values, terms = self.problem.values, self.problem.terms
        return values - self._regression(terms) if terms else values

    def _regression(self, terms: Mapping[str, Floats]) -> Floats | float:
        return sum((self.slopes[j] * terms[name] for j, name in enumerate(self.problem.terms)), 0.0)

    def _predict(self, errors: Floats) -> tuple[Floats, Floats]:
        return self.problem.predict(self.order, self.optimum.point[: self.order.n_arma], errors)

    def _variances(self) -> Floats | None:
        """Invert the Hessian: the gradient differenced in the ARMA terms, Gauss-Newton in slopes.

        The differences are taken along the principal axes, flattest first. Along the coefficients
        themselves the steps would be so short that rounding hid the curvature of a ridge.
        """
        order, k = self.order, self.order.n_arma
        signs = [1.0] * order.p + [-1.0] * order.q + [1.0] * order.P + [-1.0] * order.Q
        point = np.concatenate([self.arma * signs, self.optimum.point[k:]])
        center = self.problem.derivatives(order, point)
        if center is None:
            return None
        axes = np.eye(len(point))
        axes[:k, :k] = np.linalg.eigh(center[1][:k, :k]).eigenvectors.T
        hessian = axes @ center[1] @ axes.T
        for i, axis in enumerate(axes[:k]):
            # A fraction of the standard error along this axis, however sharp the peak is.
            step = 0.02 / math.sqrt(max(hessian[i, i], self.n))
            up = self.problem.derivatives(order, point + step * axis)
            down = self.problem.derivatives(order, point - step * axis)
            if up and down:
                hessian[i, i:] = hessian[i:, i] = axes[i:] @ (up[0] - down[0]) / (2 * step)
        try:
            return np.asarray((axes.T @ np.linalg.solve(hessian, axes)).diagonal())
        except np.linalg.LinAlgError:
            return None


def fit_arima(
    values: Floats, order: Order, terms: Mapping[str, Floats] | None = None, like: Fit | None = None
) -> Fit:
    """Fit by exact maximum likelihood. `terms` are named regression columns.

    `like` is a fit of the same model to similar data, whose ARMA estimates are the start.
    """
    problem = prepare(values, order, terms or {})
    if like is not None:
        optimum = problem.optimise(order, like.optimum.point[: order.n_arma])
        if optimum.loglik > -math.inf:
            return Fit(problem, optimum)
    return Fit(problem, FitCache(problem).optimum(order, Progress()))
