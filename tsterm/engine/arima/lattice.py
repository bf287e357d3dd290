"""The best fit found for each order, each started from the models nested inside it."""

import math
import os
import threading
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
        self._locks: dict[Order, threading.Lock] = {}

    def optimum(self, order: Order, watch: Watch) -> Optimum:
        # A lock is taken before those of smaller orders only, so threads cannot deadlock.
        with self._locks.setdefault(order, threading.Lock()):
            if order not in self._optima:
                starts = self._starts(order, watch)
                watch.check()
                climbs = [self.problem.climb(order, start) for start in starts]
                self._optima[order] = max(climbs, key=lambda climb: climb.loglik)
            return self._optima[order]

    def sweep(self, orders: list[Order], watch: Watch) -> Iterator[Optimum]:
        """Yield the optimum of each order, smallest first, using several cores where that pays."""
        orders = sorted(orders, key=lambda order: order.n_arma)
        if self.problem.n < WORTH_A_THREAD or all(order in self._optima for order in orders):
            yield from (self.optimum(order, watch) for order in orders)
            return
        pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
        try:
            yield from pool.map(lambda order: self.optimum(order, watch), orders)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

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

        mode = os.environ.get("MODE", "1c")
        if mode == "0":
            return [cold]
        return (starts[: int(mode[0])] + [cold] * ("c" in mode)) or [cold]
