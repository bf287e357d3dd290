"""ARCH, GARCH and GJR-GARCH on a model's residuals, estimated by the `arch` package.

    σ²[t] = ω + (α + γ·[ε[t-1] < 0])·ε²[t-1] + β·σ²[t-1]

ARCH (Engle, 1982) has β = γ = 0 and GARCH (Bollerslev, 1986) has γ = 0. With γ, a fall may move
the variance more than a rise (Glosten, Jagannathan and Runkle, 1993).
"""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from tsterm.data.series import Floats
from tsterm.errors import ModelError

Kind = Literal["arch", "garch", "gjr"]
Errors = Literal["normal", "t"]

LABELS = {"arch": "ARCH(1)", "garch": "GARCH(1,1)", "gjr": "GJR-GARCH(1,1)"}
FEWEST = 50
MOST = 20_000
"""The parameters are estimated on at most so many residuals, the latest."""


@dataclass(frozen=True, eq=False)
class Garch:
    """A fitted variance model, in the units of the residuals."""

    kind: Kind
    estimates: dict[str, float]
    """omega and alpha1, then gamma1, beta1 and nu where the model has them."""
    residuals: Floats
    volatility: Floats
    """The standard deviation of each residual, given the earlier ones; NaN where it is NaN."""

    @property
    def name(self) -> str:
        return LABELS[self.kind]

    @property
    def label(self) -> str:
        return f"{self.name} with {'normal' if math.isinf(self.dof) else 'Student-t'} errors"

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
        return alpha + gamma / 2 > 1e-3

    @property
    def half_life(self) -> float | None:
        """Steps until half of a shock to the variance is gone; None if it all but never fades."""
        if self.persistence > 0.9995:
            return None
        return math.log(0.5) / math.log(max(self.persistence, 1e-12))

    @property
    def long_run(self) -> float | None:
        """The volatility that forecasts return to, if there is one."""
        if self.half_life is None:
            return None
        return math.sqrt(self.estimates["omega"] / (1 - self.persistence))

    def variances(self, steps: int) -> Floats:
        """Return the expected variance of each of the next residuals."""
        decay = self.persistence ** np.arange(steps, dtype=float)
        earlier = np.cumsum(decay) - decay
        return np.asarray(self._next_variance * decay + self.estimates["omega"] * earlier)

    def accumulated(self, psi: Floats) -> Floats:
        """Return the variance of the forecast error Σ ψ[j]·ε[h-j] at each step h.

        It is V[h] = Σ ψ²[j]·E σ²[h-j] = ψ²[h]·σ²[0] + ω·Σ(j<h) ψ²[j] + persistence·V[h-1].
        """
        from scipy.signal import lfilter

        earlier = np.cumsum(psi**2) - psi**2
        added = psi**2 * self._next_variance + self.estimates["omega"] * earlier
        return np.asarray(lfilter([1.0], [1.0, -self.persistence], added))

    def shocks(self, steps: int, count: int, rng: np.random.Generator) -> Floats:
        """Simulate future residuals, a row a step and a column a path."""
        if math.isinf(self.dof):
            shocks = rng.standard_normal((steps, count))
        else:
            shocks = rng.standard_t(self.dof, (steps, count)) * math.sqrt(1 - 2 / self.dof)
        variance = np.full(count, self._next_variance)
        for row in shocks:
            row *= np.sqrt(variance)
            variance = self._advance(variance, row)
        return shocks

    @property
    def _terms(self) -> list[float]:
        return [self.estimates.get(name, 0.0) for name in ("omega", "alpha1", "gamma1", "beta1")]

    @property
    def _next_variance(self) -> float:
        last = np.flatnonzero(~np.isnan(self.residuals))[-1:]
        return float(self._advance(self.volatility[last] ** 2, self.residuals[last])[0])

    def _advance(self, variance: Floats, shock: Floats) -> Floats:
        omega, alpha, gamma, beta = self._terms
        # The optimiser keeps α + γ ≥ 0 only to within its tolerance.
        weight: Floats = np.maximum(alpha + gamma * (shock < 0), 0.0)
        return omega + weight * shock**2 + beta * variance


def fit_garch(residuals: Floats, kind: Kind = "garch", errors: Errors = "normal") -> Garch:
    """Fit by maximum likelihood. The recursion steps over gaps."""
    present = ~np.isnan(residuals)
    scaled, unit = _scaled(residuals)
    with np.errstate(all="ignore"):
        result = _maximise(_model(scaled[-MOST:], kind, errors))
        if len(scaled) > MOST:
            result = _model(scaled, kind, errors).fix(result.params)
    volatility = np.full(len(residuals), np.nan)
    volatility[present] = result.conditional_volatility * unit
    # Rounding puts an estimate that stopped a hair from its bound of zero on it.
    estimates = {_name(name): round(float(value), 8) + 0.0 for name, value in result.params.items()}
    estimates["omega"] *= unit**2
    return Garch(kind, estimates, residuals, volatility)


def standard_errors(garch: Garch) -> dict[str, float]:
    """Return Bollerslev-Wooldridge robust standard errors; NaN where the likelihood is flat."""
    scaled, unit = _scaled(garch.residuals)
    units = np.array([unit**2 if name == "omega" else 1.0 for name in garch.estimates])
    model = _model(scaled[-MOST:], garch.kind, "t" if "nu" in garch.estimates else "normal")
    estimates = np.array(list(garch.estimates.values())) / units
    with np.errstate(all="ignore"):
        try:
            se = np.sqrt(np.diag(model.fix(estimates).model.compute_param_cov(estimates)))
        except (np.linalg.LinAlgError, ValueError):
            # An estimate on the edge of its range has no curvature on one side.
            se = np.full(len(units), np.nan)
    return dict(zip(garch.estimates, (se * units).tolist(), strict=True))


def quantile(probability: float | Floats, dof: float | Floats) -> Floats:
    """Return quantiles of Student's t scaled to variance 1. Infinite `dof` gives the normal's."""
    from scipy.special import stdtrit

    return np.asarray(stdtrit(dof, probability) * np.sqrt(1 - 2 / dof))


def _scaled(residuals: Floats) -> tuple[Floats, float]:
    """Return the residuals present in units of their root mean square, and that unit."""
    present = residuals[~np.isnan(residuals)]
    if len(present) < FEWEST:
        raise ModelError(
            f"A volatility model needs at least {FEWEST} residuals, and there are {len(present)}.",
            hint="Load a longer series.",
        )
    unit = float(np.sqrt(np.mean(present[-MOST:] ** 2)))
    if not unit:
        raise ModelError(
            "The model fits exactly, so there is no volatility to describe.",
            hint="Load a series with noise in it.",
        )
    return present / unit, unit


def _model(scaled: Floats, kind: Kind, errors: Errors) -> Any:
    from arch import arch_model

    asymmetric, lagged = int(kind == "gjr"), int(kind != "arch")
    return arch_model(scaled, mean="Zero", p=1, o=asymmetric, q=lagged, dist=errors, rescale=False)


def _maximise(model: Any) -> Any:
    # SLSQP can stall against a constraint, where a looser tolerance lets it stop.
    for tolerance in (None, 1e-3, 1e-1):
        result = model.fit(disp="off", show_warning=False, tol=tolerance)
        if result.convergence_flag == 0:
            return result
    raise ModelError(
        "The volatility model did not converge on these residuals.",
        hint="Try the other error distribution, or allow for outliers.",
    )


def _name(name: str) -> str:
    """Turn arch's `alpha[1]` into `alpha1`."""
    return name.replace("[", "").replace("]", "")
