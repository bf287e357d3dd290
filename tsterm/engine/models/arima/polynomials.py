"""The lag polynomials of a model, and what their roots say about it."""

import math
from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.order import Order

REACH = 1 - 1e-8
"""The largest partial autocorrelation, which keeps the variance of an AR process finite."""
NEAREST_ROOT = 1.01
"""As in R's auto.arima, a root nearer to the origin counts as on the unit circle."""
CANCELLING = 0.05
"""An AR and an MA root cancel when their inverses are nearer than this (see `_cancel`)."""


def factors(order: Order, arma: Sequence[float]) -> list[list[float]]:
    """Split ARMA parameters into their AR, MA, seasonal AR and seasonal MA parts."""
    p, q, P = order.p, order.p + order.q, order.p + order.q + order.P
    return [list(part) for part in (arma[:p], arma[p:q], arma[q:P], arma[P : order.n_arma])]


def from_angles(order: Order, angles: Sequence[float]) -> list[float]:
    """Return the coefficients whose partial autocorrelations are the sines of `angles`."""
    coefficients: list[float] = []
    for part, sign in zip(factors(order, angles), (1, -1, 1, -1), strict=True):
        coefficients += [sign * value for value in _step_up(part)]
    return coefficients


def with_root(angles: Sequence[float], inverse_root: float) -> list[float]:
    """Return the angles of one polynomial after multiplying it by 1 - inverse_root B."""
    c = _step_up(angles)
    c = [a - inverse_root * b for a, b in zip([*c, 0.0], [-1.0, *c], strict=True)]
    stepped: list[float] = []
    while c:
        partial = max(-0.9999, min(c.pop(), 0.9999))
        c = [(a + partial * b) / (1 - partial**2) for a, b in zip(c, c[::-1], strict=True)]
        stepped.insert(0, math.asin(partial))
    return stepped


def _step_up(angles: Sequence[float]) -> list[float]:
    """Return c in 1 - c[0] B - ..., by the Durbin-Levinson recursion."""
    c: list[float] = []
    for angle in angles:
        partial = math.sin(angle) * REACH
        c = [a - partial * b for a, b in zip(c, c[::-1], strict=True)] + [partial]
    return c


def _lagged(coefficients: Sequence[float], sign: int, lag: int) -> Floats:
    polynomial = np.zeros(len(coefficients) * lag + 1)
    polynomial[::lag] = [1.0, *(sign * value for value in coefficients)]
    return polynomial


def expand(order: Order, arma: Floats) -> tuple[Floats, Floats]:
    """Return φ(B)Φ(B^m) and θ(B)Θ(B^m), each from its leading 1."""
    ar, ma, sar, sma = factors(order, arma.tolist())
    return (
        np.convolve(_lagged(ar, -1, 1), _lagged(sar, -1, order.period)),
        np.convolve(_lagged(ma, 1, 1), _lagged(sma, 1, order.period)),
    )


@lru_cache(maxsize=64)
def differencing(order: Order) -> Floats:
    """Return (1 - B)^d (1 - B^m)^D, from its leading 1. The array is shared: do not change it."""
    lags = [1] * order.d + [order.period] * order.D
    return reduce(np.convolve, (_lagged([1.0], -1, lag) for lag in lags), np.ones(1))


def divide(top: Floats, bottom: Floats, count: int) -> Floats:
    """Return the first terms of top(B) / bottom(B), where `bottom` has a leading 1."""
    series = top.tolist() + [0.0] * (count + len(bottom))
    terms = [(lag, weight) for lag, weight in enumerate(bottom.tolist()) if lag and weight]
    for i in range(count):
        for lag, weight in terms:
            series[i + lag] -= series[i] * weight
    return np.array(series[:count])


def _inverse_roots(c: list[float]) -> list[complex]:
    """Return the inverse roots of 1 - c[0] B - ...; the short cases spare a call to LAPACK."""
    if len(c) < 2:
        return list(c)
    if len(c) == 2:
        spread = complex(c[0] * c[0] + 4 * c[1]) ** 0.5
        return [(c[0] + spread) / 2, (c[0] - spread) / 2]
    companion = np.eye(len(c), k=-1)
    companion[0] = c
    return list(np.linalg.eigvals(companion).tolist())


def _cancel(ar: list[complex], ma: list[complex]) -> bool:
    """Say whether a cycle near the unit circle is all but undone by an MA root beside it.

    A positive real pair is left alone: it is how ARMA(1,1) describes a slowly moving level.
    """
    cycles = [a for a in ar if abs(a) > 0.9 and (a.imag or a.real < 0)]
    return any(abs(a - b) < CANCELLING for a in cycles for b in ma)


def inadmissibility(order: Order, arma: Sequence[float] | Floats) -> str | None:
    """Say why a model should not be trusted to forecast, judging each factor on its own."""
    signs = {"An AR": 1, "An MA": -1, "A seasonal AR": 1, "A seasonal MA": -1}
    roots = []
    for (name, sign), part in zip(signs.items(), factors(order, list(arma)), strict=True):
        roots.append(_inverse_roots([sign * float(value) for value in part]))
        largest = max(map(abs, roots[-1]), default=0.0)
        if largest * NEAREST_ROOT > 1:
            return f"{name} root is on the unit circle (modulus {1 / largest:.3f})."
    if _cancel(roots[0], roots[1]) or _cancel(roots[2], roots[3]):
        return "An AR and an MA root nearly cancel, close to the unit circle."
    return None
