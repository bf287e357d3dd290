"""Maximum-likelihood estimates of the variance models, by the `arch` package."""

import math
from functools import cache
from typing import Any

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.risk.garch import LABELS, Egarch, Errors, Garch, Kind
from tsterm.engine.stats.size import root_mean_square
from tsterm.errors import ModelError

FEWEST = 50
"""With fewer residuals, the likelihood hardly tells α from β."""
MOST = 20_000
"""The parameters are estimated on at most so many residuals, the latest."""
LARGEST_UNIT = 1e70
"""The variance of ω is in the fourth power of the residuals' unit, and floats end near 1e308."""

_PROCESSES: dict[Kind, dict[str, Any]] = {
    "constant": {"vol": "Constant"},
    "arch": {"vol": "GARCH", "p": 1, "o": 0, "q": 0},
    "garch": {"vol": "GARCH", "p": 1, "o": 0, "q": 1},
    "gjr": {"vol": "GARCH", "p": 1, "o": 1, "q": 1},
    "egarch": {"vol": "EGARCH", "p": 1, "o": 1, "q": 1},
}


def fit_garch(residuals: Floats, kind: Kind = "garch", errors: Errors = "normal") -> Garch:
    """Fit by maximum likelihood. The recursion steps over gaps."""
    scaled, unit = _scaled(residuals)
    n = min(len(scaled), MOST)
    with np.errstate(all="ignore"):
        result = _maximise(_model(scaled[-n:], kind, errors), kind)
        loglik = float(result.loglikelihood) - n * math.log(unit)
        if len(scaled) > n:
            result = _model(scaled, kind, errors).fix(result.params)
    volatility = np.full(len(residuals), np.nan)
    volatility[~np.isnan(residuals)] = result.conditional_volatility * unit
    # Rounding puts an estimate that stopped a hair from its bound of zero on it.
    estimates = {_name(name): round(float(value), 8) + 0.0 for name, value in result.params.items()}
    matrix, shift = _change_of_unit(kind, list(estimates), unit)
    values = matrix @ np.array(list(estimates.values())) + shift
    estimates = dict(zip(estimates, values.tolist(), strict=True))
    return (Egarch if kind == "egarch" else Garch)(
        kind, estimates, residuals, volatility, loglik, n
    )


def standard_errors(garch: Garch) -> dict[str, float]:
    """Return Bollerslev-Wooldridge robust standard errors; NaN where the likelihood is flat."""
    scaled, unit = _scaled(garch.residuals)
    matrix, shift = _change_of_unit(garch.kind, list(garch.estimates), unit)
    model = _model(scaled[-MOST:], garch.kind, garch.errors)
    with np.errstate(all="ignore"):
        try:
            estimates = np.linalg.solve(matrix, np.array(list(garch.estimates.values())) - shift)
            covariance = model.fix(estimates).model.compute_param_cov(estimates)
            se = np.sqrt(np.diag(matrix @ covariance @ matrix.T))
        except (np.linalg.LinAlgError, ValueError):
            # An estimate on the edge of its range has no curvature on one side.
            se = np.full(len(shift), np.nan)
    return dict(zip(garch.estimates, se.tolist(), strict=True))


def _change_of_unit(kind: Kind, names: list[str], unit: float) -> tuple[Floats, Floats]:
    """Return the matrix and the shift that take estimates on scaled residuals to their own unit.

    Only ω changes: it is multiplied by unit², or for EGARCH gains (1 − β)·ln unit².
    """
    matrix, shift = np.eye(len(names)), np.zeros(len(names))
    if kind == "egarch":
        shift[0] = 2 * math.log(unit)
        matrix[0, names.index("beta1")] = -shift[0]
    else:
        matrix[0, 0] = unit**2
    return matrix, shift


def _scaled(residuals: Floats) -> tuple[Floats, float]:
    """Return the residuals present in units of their root mean square, and that unit."""
    present = residuals[~np.isnan(residuals)]
    if len(present) < FEWEST:
        raise ModelError(
            f"A volatility model needs at least {FEWEST} residuals, and there are {len(present)}.",
            hint="Load a longer series.",
        )
    unit = root_mean_square(present[-MOST:])
    if not unit:
        raise ModelError(
            "The model fits exactly, so there is no volatility to describe.",
            hint="Load a series with noise in it.",
        )
    if not 1 / LARGEST_UNIT < unit < LARGEST_UNIT:
        raise ModelError(
            f"Errors of about {unit:.0e} are too {'large' if unit > 1 else 'small'} to square, "
            "which a volatility model must do.",
            hint="Give the values in another unit, or use --log.",
        )
    return present / unit, unit


def _model(scaled: Floats, kind: Kind, errors: Errors) -> Any:
    from arch import arch_model

    model = arch_model(scaled, mean="Zero", dist=errors, rescale=False, **_PROCESSES[kind])
    if kind == "egarch":
        model.volatility = _stable_egarch()(p=1, o=1, q=1)
    return model


@cache
def _stable_egarch() -> Any:
    from arch.univariate import EGARCH

    class StableEgarch(EGARCH):  # type: ignore[misc]
        """With α < 0 a large shock lowers σ, so the next seems larger, and the filter runs away."""

        def bounds(self, resids: Floats) -> list[tuple[float, float]]:
            omega, _, *others = super().bounds(resids)
            return [omega, (0.0, math.inf), *others]

    return StableEgarch


def _maximise(model: Any, kind: Kind) -> Any:
    # SLSQP can stall against a constraint, where a looser tolerance lets it stop.
    for tolerance in (None, 1e-3, 1e-1):
        result = model.fit(disp="off", show_warning=False, tol=tolerance)
        if result.convergence_flag == 0:
            return result
    raise ModelError(
        f"The {LABELS[kind]} model did not converge on these residuals.",
        hint="Try another variance model or error distribution, or allow for outliers.",
    )


def _name(name: str) -> str:
    """Turn arch's `alpha[1]` into `alpha1`. A constant variance is ω alone."""
    return "omega" if name == "sigma2" else name.replace("[", "").replace("]", "")
