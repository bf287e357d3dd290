"""The best fit found for each order, each started from the models nested inside it."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from tsterm.engine.arima.order import Order
from tsterm.engine.arima.problem import Optimum, Problem
from tsterm.engine.watch import Watch

WORTH_A_THREAD = 500
"""The length from which a fit takes longer than handing it to another core."""


class Lattice:
    """The optima of one Problem.

    A fit is defined by its order alone: it starts from the optimum with one AR term fewer or
    one MA term fewer, and so on down. A larger model therefore never scores below one inside it,
    and the order table, the search and a single fit all report the same numbers.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._optima: dict[Order, Optimum] = {}

    def optimum(self, order: Order, watch: Watch) -> Optimum:
        found = self._optima.get(order)
        if found is None:
            starts = self._starts(order, watch)
            watch.check()
            climbs = [self.problem.climb(order, start) for start in starts]
            found = self._optima[order] = max(climbs, key=lambda climb: climb.loglik)
        return found

    def sweep(self, orders: list[Order], watch: Watch) -> Iterator[list[Optimum]]:
        """Yield the optima a diagonal of p + q at a time; those on one diagonal are independent."""
        with ThreadPoolExecutor(4) as pool:
            each = pool.map if self.problem.n >= WORTH_A_THREAD else map
            for size in sorted({order.n_arma for order in orders}):
                diagonal = [order for order in orders if order.n_arma == size]
                yield list(each(lambda order: self.optimum(order, watch), diagonal))

    def _starts(self, order: Order, watch: Watch) -> list[list[float]]:
        p, d, q, P, D, Q, period = order
        cold = [0.0] * (order.n_arma + len(self.problem.terms))
        nested = []
        if p:
            nested.append((self.optimum(Order(p - 1, d, q, P, D, Q, period), watch), p - 1))
        if q:
            nested.append((self.optimum(Order(p, d, q - 1, P, D, Q, period), watch), p + q - 1))
        nested.sort(key=lambda pair: -pair[0].loglik)
        starts = [[*o.point[:at], 0.0, *o.point[at:]] for o, at in nested if o.loglik > -math.inf]
        import os

        mode = os.environ.get("MODE", "1c")
        if mode == "0":
            return [cold]
        return (starts[: int(mode[0])] + [cold] * ("c" in mode)) or [cold]
