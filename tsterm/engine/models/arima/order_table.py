"""The p × q table of orders."""

from collections.abc import Iterator
from typing import NamedTuple

from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.order import Order
from tsterm.engine.progress import Progress
from tsterm.errors import ModelError


class Cell(NamedTuple):
    order: Order
    fit: Fit | None
    trouble: str | None
    """Why it failed, or why it should not be trusted."""


def fill_table(
    fit_cache: FitCache, base: Order, max_p: int, max_q: int, progress: Progress
) -> Iterator[Cell]:
    """Yield each cell as it is fitted. All share the differencing and seasonal part of `base`."""
    problem, feasible = fit_cache.problem, []
    for order in (base._replace(p=p, q=q) for p in range(max_p + 1) for q in range(max_q + 1)):
        try:
            problem.require(order)
            feasible.append(order)
        except ModelError as refusal:
            yield Cell(order, None, refusal.cause)
    for optimum in fit_cache.sweep(feasible, progress):
        try:
            fit = Fit(problem, optimum)
            yield Cell(optimum.order, fit, fit.inadmissibility)
        except ModelError as failure:
            yield Cell(optimum.order, None, failure.cause)
