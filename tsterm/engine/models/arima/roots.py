"""The inverse roots of each factor of a model, for drawing on the unit circle."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.polynomials import factors

NEAR = 0.1
"""An AR and an MA inverse root that are nearer than this all but undo each other."""


@dataclass(frozen=True, eq=False)
class Factor:
    name: str
    lag: int
    """It is a polynomial in B to this power."""
    inverse_roots: NDArray[np.complex128]

    @property
    def largest(self) -> float:
        return float(np.abs(self.inverse_roots).max(initial=0.0))


def factorise(order: Order, arma: Floats) -> list[Factor]:
    """Return the AR, MA, seasonal AR and seasonal MA factors, each largest root first."""
    kinds = product((("", 1), ("seasonal ", order.period)), (("AR", -1), ("MA", 1)))
    found = []
    for ((prefix, lag), (name, sign)), part in zip(
        kinds, factors(order, arma.tolist()), strict=True
    ):
        roots = np.roots([1.0, *(sign * value for value in part)]).astype(complex)
        found.append(Factor(prefix + name, lag, roots[np.argsort(-np.abs(roots), kind="stable")]))
    return found


def nearest_pair(ar: Factor, ma: Factor) -> float:
    """Return the least distance between an inverse root of each."""
    distances = np.abs(np.subtract.outer(ar.inverse_roots, ma.inverse_roots))
    return float(distances.min(initial=np.inf))
