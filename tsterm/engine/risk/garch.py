"""Models of the variance of a model's residuals, estimated by the `arch` package.

    σ²[t] = ω + (α + γ·[ε[t-1] < 0])·ε²[t-1] + β·σ²[t-1]

A constant variance has only ω, ARCH (Engle, 1982) adds α and GARCH (Bollerslev, 1986) adds β. With
γ, a fall may move the variance more than a rise (Glosten, Jagannathan and Runkle, 1993). EGARCH
(Nelson, 1991) does the same for its log, from the standardised residuals z = ε/σ:

    ln σ²[t] = ω + α·(|z[t-1]| − √(2/π)) + γ·z[t-1] + β·ln σ²[t-1]
"""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.criteria import Criterion, criterion

Kind = Literal["constant", "arch", "garch", "gjr", "egarch"]
Errors = Literal["normal", "t"]

LABELS: dict[Kind, str] = {
    "constant": "constant variance",
    "arch": "ARCH(1)",
    "garch": "GARCH(1,1)",
    "gjr": "GJR-GARCH(1,1)",
    "egarch": "EGARCH(1,1)",
}
NEVER_FADES = 0.9995
"""From this persistence on, the half-life is longer than most series."""
LEAST_REACTION = 1e-3
"""A smaller weight on the last shock is the optimiser's way of writing zero."""
MEAN_SIZE = math.sqrt(2 / math.pi)
"""E|z| for normal errors. `arch` subtracts it whatever their distribution."""
LARGEST_LOG_STEP = 20.0
"""EGARCH turns one wild residual into an overflow, unless its effect on ln σ² stops somewhere."""
LARGEST_LOG = 700.0
"""Floats end a little beyond the exponential of this."""
QUANTILES = 4096
"""EGARCH's expectations are means over so many quantiles of the errors. Over the whole of
Student's t they would be infinite."""


@dataclass(frozen=True, eq=False)
class Garch:
    """A fitted variance model, in the units of the residuals."""

    kind: Kind
    estimates: dict[str, float]
    """omega, then alpha1, gamma1, beta1 and nu where the model has them."""
    residuals: Floats
    volatility: Floats
    """The standard deviation of each residual, given the earlier ones; NaN where it is NaN."""
    loglik: float
    n: int
    """How many residuals the estimates and the likelihood rest on."""

    @property
    def name(self) -> str:
        return LABELS[self.kind]

    @property
    def errors(self) -> Errors:
        return "t" if "nu" in self.estimates else "normal"

    @property
    def label(self) -> str:
        return f"{self.name} with {'Student-t' if self.errors == 't' else 'normal'} errors"

    @property
    def dof(self) -> float:
        """Degrees of freedom of the errors; infinite for normal ones."""
        return self.estimates.get("nu", math.inf)

    @property
    def standardized(self) -> Floats:
        return self.residuals / self.volatility

    @property
    def normal_scores(self) -> Floats:
        """The standardised residuals, mapped to be normal if the errors are as assumed."""
        from scipy.special import ndtri, stdtr

        z = self.standardized
        if math.isinf(self.dof):
            return z
        tail = stdtr(self.dof, -np.abs(z) / math.sqrt(1 - 2 / self.dof))
        return np.asarray(np.copysign(ndtri(np.maximum(tail, 1e-300)), z))

    @property
    def persistence(self) -> float:
        """The share of today's excess variance that is left a step later: α + γ/2 + β."""
        _, alpha, gamma, beta = self._terms
        return min(alpha + gamma / 2 + beta, 1.0)

    @property
    def reacts(self) -> bool:
        """Whether shocks move the variance at all. If not, β and the persistence mean nothing."""
        _, alpha, gamma, _ = self._terms
        return max(abs(alpha), abs(gamma)) > LEAST_REACTION

    @property
    def leverage(self) -> float:
        """Above zero if a fall raises the variance more than a rise does."""
        return self.estimates.get("gamma1", 0.0)

    @property
    def half_life(self) -> float | None:
        """Steps until half of a shock to the variance is gone; None if it all but never fades."""
        if self.persistence > NEVER_FADES:
            return None
        return math.log(0.5) / math.log(max(self.persistence, 1e-12))

    @property
    def long_run(self) -> float | None:
        """The volatility that forecasts return to, if there is one."""
        if self.half_life is None:
            return None
        # After 30 half-lives, a billionth of today's excess is left.
        return math.sqrt(self.variances(2 + math.ceil(30 * self.half_life))[-1])

    @property
    def next_variance(self) -> float:
        last = np.flatnonzero(~np.isnan(self.residuals))[-1:]
        return float(self._advance(self.volatility[last] ** 2, self.residuals[last])[0])

    def score(self, kind: Criterion) -> float:
        """Return a criterion that counts the variance model's own parameters."""
        return criterion(kind, self.loglik, len(self.estimates), self.n)

    def variances(self, steps: int) -> Floats:
        """Return the expected variance of each of the next residuals."""
        decay = self.persistence ** np.arange(steps, dtype=float)
        earlier = np.cumsum(decay) - decay
        return np.asarray(self.next_variance * decay + self.estimates["omega"] * earlier)

    def accumulated(self, psi: Floats) -> Floats:
        """Return the variance of the forecast error at each step h: Σ ψ²[j]·E σ²[h-j]."""
        variances = self.variances(len(psi))
        # Only the variances that have yet to settle need a convolution.
        excess = variances - variances[-1]
        unsettled = np.flatnonzero(np.abs(excess) > 1e-12 * variances[-1]).max(initial=0) + 1
        settled = variances[-1] * np.cumsum(psi**2)
        return np.asarray(settled + np.convolve(psi**2, excess[:unsettled])[: len(psi)])

    def shocks(
        self, steps: int, count: int, rng: np.random.Generator, variance: float | None = None
    ) -> Floats:
        """Simulate residuals, a row a step and a column a path.

        The first has the given variance, or that of the next residual.
        """
        if math.isinf(self.dof):
            shocks = rng.standard_normal((steps, count))
        else:
            shocks = rng.standard_t(self.dof, (steps, count)) * math.sqrt(1 - 2 / self.dof)
        variances = np.full(count, self.next_variance if variance is None else variance)
        for row in shocks:
            row *= np.sqrt(variances)
            variances = self._advance(variances, row)
        return shocks

    def continued(self, residuals: Floats) -> Self:
        """Return the same estimates run on through later residuals, and holding only those."""
        present = np.flatnonzero(~np.isnan(residuals))
        if not len(present):
            return self
        variances, variance = np.full(len(residuals), np.nan), np.array(self.next_variance)
        for at in present:
            variances[at] = variance
            variance = self._advance(variance, residuals[at])
        return replace(self, residuals=residuals, volatility=np.sqrt(variances))

    @property
    def _terms(self) -> list[float]:
        return [self.estimates.get(name, 0.0) for name in ("omega", "alpha1", "gamma1", "beta1")]

    def _advance(self, variance: Floats, shock: Floats) -> Floats:
        omega, alpha, gamma, beta = self._terms
        # The optimiser keeps α + γ ≥ 0 only to within its tolerance.
        weight: Floats = np.maximum(alpha + gamma * (shock < 0), 0.0)
        return omega + weight * shock**2 + beta * variance


class Egarch(Garch):
    @property
    def persistence(self) -> float:
        """The share of today's excess log variance that is left a step later: β."""
        return min(self.estimates["beta1"], 1.0)

    @property
    def leverage(self) -> float:
        return -self.estimates["gamma1"]

    def variances(self, steps: int) -> Floats:
        """Each later shock z multiplies the expected variance by E exp(βʲ·news(z))."""
        news = self._news(quantile((np.arange(QUANTILES) + 0.5) / QUANTILES, self.dof))
        shares = np.linspace(0, 1, 129)
        growth = np.log(np.exp(np.outer(shares, news)).mean(axis=1))
        decay = self.persistence ** np.arange(steps, dtype=float)
        # Growth is nearly linear in the square of the share, once its slope at zero is taken out.
        curved = np.interp(decay**2, shares**2, growth - shares * news.mean())
        added = (self.estimates["omega"] + news.mean()) * decay + curved
        logs = math.log(self.next_variance) * decay + np.cumsum(added) - added
        return np.asarray(np.exp(np.minimum(logs, min(logs[0] + LARGEST_LOG_STEP, LARGEST_LOG))))

    def _news(self, z: Floats) -> Floats:
        _, alpha, gamma, _ = self._terms
        news = alpha * (np.abs(z) - MEAN_SIZE) + gamma * z
        return np.asarray(np.clip(news, -LARGEST_LOG_STEP, LARGEST_LOG_STEP))

    def _advance(self, variance: Floats, shock: Floats) -> Floats:
        omega, _, _, beta = self._terms
        logs = omega + self._news(shock / np.sqrt(variance)) + beta * np.log(variance)
        return np.asarray(np.exp(np.clip(logs, -LARGEST_LOG, LARGEST_LOG)))


def quantile(probability: float | Floats, dof: float | Floats) -> Floats:
    """Return quantiles of Student's t scaled to variance 1. Infinite `dof` gives the normal's."""
    from scipy.special import stdtrit

    return np.asarray(stdtrit(dof, probability) * np.sqrt(1 - 2 / dof))
