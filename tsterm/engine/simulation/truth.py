"""What a fit to a simulated series ought to find."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from tsterm.data.series import Series
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.roots import Factor
from tsterm.engine.models.terms.regression import Regression
from tsterm.engine.simulation.sampler import ON_CIRCLE, factors_of, order_of, persistence
from tsterm.errors import ModelError
from tsterm.spec.process import Process

Coefficients = tuple[float, ...]


_UNDATED = Series(np.empty(0))
"""The terms of a process need no dates and no regressors."""


@dataclass(frozen=True, eq=False)
class Truth:
    """A process in the stationary and invertible form that estimates take."""

    order: Order
    regression: Regression
    coefficients: Mapping[str, float]
    """Named and ordered as in a Fit."""
    sigma2: float
    mean: float | None
    """Of the differenced series; None if a trend or a wave moves it."""
    notes: tuple[str, ...]
    """How this form differs from what was typed."""


def truth_of(process: Process) -> Truth:
    """Turn AR roots at 1 into differences, and MA roots inside the circle into their mirrors."""
    typed = order_of(process)
    ar, d = _without_unit_roots(process.ar, typed.d)
    sar, D = _without_unit_roots(process.sar, typed.D)
    if persistence(replace(process, ar=ar, sar=sar)) >= 1:
        raise ModelError(
            "No differencing makes this process stationary, so no estimate can match it.",
            hint="Choose AR coefficients whose roots lie outside the unit circle, or at 1.",
        )
    if process.intercept and d + D > 1:
        raise ModelError(
            "After two differences an intercept is a curved trend, which no model here fits.",
            hint="Leave out the intercept.",
        )
    factors = factors_of(process)
    ma, plain_gain = _invertible(process.ma, factors[1])
    sma, seasonal_gain = _invertible(process.sma, factors[3])
    order = Order(len(ar), d, len(ma), len(sar), D, len(sma), typed.period)
    gain, notes = plain_gain * seasonal_gain, []
    if order.lost != typed.lost:
        notes.append(f"An AR root at 1 is a difference, so this is compared as {order}.")
    if gain > 1:
        mirrors = [("θ", ma, plain_gain), ("Θ", sma, seasonal_gain)]
        written = " and ".join(f"{name} = {listed(c)}" for name, c, by in mirrors if by > 1)
        notes.append(
            f"The MA part is not invertible, so it is compared through its invertible equivalent: "
            f"{written} with {gain:.4g} times the variance, which has the same autocovariances."
        )
    level = process.intercept / (1 - sum(ar)) / (1 - sum(sar))
    regression, slopes, mean = _deterministic(process, order, level)
    variance = 4 * process.up * (1 - process.up) if process.kind == "steps" else process.sigma**2
    arma = dict(zip(order.names, (*ar, *ma, *sar, *sma), strict=True))
    return Truth(order, regression, arma | slopes, variance * gain, mean, tuple(notes))


def listed(coefficients: Coefficients) -> str:
    text = ", ".join(f"{round(c, 10) + 0:.4g}" for c in coefficients).replace("-", "−")
    return f"({text})" if len(coefficients) > 1 else text


def _without_unit_roots(ar: Coefficients, differences: int) -> tuple[Coefficients, int]:
    """Divide 1 − φ₁B − ... by 1 − B while that leaves no remainder, up to two differences."""
    while ar and differences < 2 and abs(1 - sum(ar)) < 1e-9:
        ar, differences = tuple((np.cumsum(ar[:-1]) - 1).tolist()), differences + 1
    return ar, differences


def _invertible(ma: Coefficients, factor: Factor) -> tuple[Coefficients, float]:
    """Return the invertible coefficients with the same ACF, and the factor on the variance."""
    inverses = factor.inverse_roots.copy()
    if not (wrong := np.abs(inverses) > 1 + ON_CIRCLE).any():
        return ma, 1.0
    gain = float(np.prod(np.abs(inverses[wrong]) ** 2))
    inverses[wrong] = 1 / inverses[wrong].conj()
    return tuple(np.poly(inverses).real[1:].tolist()), gain


def _deterministic(
    process: Process, order: Order, level: float
) -> tuple[Regression, dict[str, float], float | None]:
    """Return the regression terms, their true slopes, and the mean after differencing."""
    if order.d + order.D > 1:
        return (
            Regression(
                _UNDATED,
            ),
            {},
            0.0,
        )
    if order.lost:
        bias = 2 * process.up - 1 if process.kind == "steps" else 0.0
        drift = process.drift + bias + level / order.lost
        return Regression(_UNDATED, "drift"), {"drift": drift}, drift * order.lost
    waves = ((float(process.period), 1),) if process.kind == "sine" else ()
    regression = Regression(_UNDATED, "mean", bool(process.drift), waves)
    known = {"mean": process.mean + level, "trend": process.drift}
    known[f"sin1[{process.period:g}]"] = process.amplitude
    slopes = {name: known.get(name, 0.0) for name in regression.columns(0, 0)}
    return regression, slopes, slopes["mean"] if len(slopes) == 1 else None
