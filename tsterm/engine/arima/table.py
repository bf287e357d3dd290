"""The p × q table of orders."""

from collections.abc import Iterator
from typing import NamedTuple

from tsterm.engine.arima.fit import Fit
from tsterm.engine.arima.lattice import Lattice
from tsterm.engine.arima.order import Order
from tsterm.engine.watch import Watch
from tsterm.errors import ModelError


class Cell(NamedTuple):
    order: Order
    fit: Fit | None
    trouble: str | None
    """Why it failed, or why it should not be trusted."""


def fill_table(
    lattice: Lattice, base: Order, max_p: int, max_q: int, watch: Watch
) -> Iterator[Cell]:
    """Yield each cell as it is fitted. All share the differencing and seasonal part of `base`."""
    problem, feasible = lattice.problem, []
    for order in (base._replace(p=p, q=q) for p in range(max_p + 1) for q in range(max_q + 1)):
        try:
            order.require(problem.n + order.lost, len(problem.terms))
            feasible.append(order)
        except ModelError as refusal:
            yield Cell(order, None, refusal.cause)
    for optimum in lattice.sweep(feasible, watch):
        try:
            fit = Fit(problem, optimum)
            yield Cell(optimum.order, fit, fit.flaw)
        except ModelError as failure:
            yield Cell(optimum.order, None, failure.cause)
