"""The best fit found for each order, each started from the models nested inside it."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import attrgetter

from tsterm.engine.cores import count_cores
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.polynomials import with_root
from tsterm.engine.models.arima.problem import Optimum, Problem
from tsterm.engine.progress import Progress

WORTH_A_THREAD = 500
"""The length from which a fit takes longer than handing it to another core."""
WORTH_SPLITTING = 15_000
"""Values times lags, from which the starts of one fit are worth a thread each."""
THREADS = min(4, count_cores())
NEW_PEAK = 4.0
"""A gain in log likelihood that one more term seldom makes by chance."""


class FitCache:
    """The optima of one Problem.

    A fit is defined by its order alone: it starts from zero and from the optima with one AR term
    fewer, one MA term fewer, or both. A larger model therefore never scores below one inside it,
    and the order table, the search and a single fit all report the same numbers.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._optima: dict[Order, Optimum] = {}
        self._locks: dict[Order, threading.Lock] = {}
        self._optimising: set[Order] = set()
        self._pilot = None if (pilot := problem.pilot()) is None else FitCache(pilot)

    def optimum(self, order: Order, progress: Progress) -> Optimum:
        # A lock is taken before those of smaller orders only, so threads cannot deadlock.
        with self._locks.setdefault(order, threading.Lock()):
            if order not in self._optima:
                self._optima[order] = self._optimise(order, progress)
            return self._optima[order]

    def sweep(self, orders: list[Order], progress: Progress) -> Iterator[Optimum]:
        """Yield the optimum of each order, smallest first, using several cores where that pays."""
        orders = sorted(orders, key=lambda order: order.n_arma)
        if self.problem.n < WORTH_A_THREAD or all(order in self._optima for order in orders):
            yield from (self.optimum(order, progress) for order in orders)
            return
        pool = ThreadPoolExecutor(THREADS)
        try:
            yield from pool.map(lambda order: self.optimum(order, progress), orders)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _optimise(self, order: Order, progress: Progress) -> Optimum:
        """Optimise from each start and keep the highest; the likelihood often has several peaks."""
        nested = self._nested(order, progress)
        progress.check()
        if self._pilot is None or not order.n_arma:
            lone = order.n_arma == 1 and nested
            starts = [start for _, start in nested] + ([] if lone else [[]])
            if order.p and order.q:
                starts.append(self._cancelling(order, progress))
            return self._highest(order, starts)
        # Each pass is costly here, so the pilot's peak is visited only if it is a new one.
        hint, leader = self._pilot.optimum(order, progress), max(nested, default=None)
        if leader is None or hint.loglik > max(self._pilot._nested(order, progress))[0] + NEW_PEAK:
            found = self.problem.optimise(order, hint.point)
            if leader is None or found.loglik >= leader[0]:
                return found
        progress.check()
        return self.problem.optimise(order, leader[1])

    def _highest(self, order: Order, starts: list[list[float]]) -> Optimum:
        """Share the starts among the cores, unless other fits are keeping those busy."""
        optimise, height = partial(self.problem.optimise, order), attrgetter("loglik")
        lags = order.p + order.q + order.period * (order.P + order.Q)
        self._optimising.add(order)
        try:
            alone = len(self._optimising) == 1
            if not alone or len(starts) == 1 or self.problem.n * lags < WORTH_SPLITTING:
                return max(map(optimise, starts), key=height)
            with ThreadPoolExecutor(THREADS) as pool:
                return max(pool.map(optimise, starts), key=height)
        finally:
            self._optimising.remove(order)

    def _nested(self, order: Order, progress: Progress) -> list[tuple[float, list[float]]]:
        """Return the likelihood of each model with one term fewer, and that model as a start."""
        p, d, q, P, D, Q, period = order
        nested = []
        for fewer_p, fewer_q, at in ((p - 1, q, p - 1), (p, q - 1, p + q - 1)):
            if min(fewer_p, fewer_q) >= 0:
                inner = self.optimum(Order(fewer_p, d, fewer_q, P, D, Q, period), progress)
                nested.append((inner.loglik, [*inner.point[:at], 0.0, *inner.point[at:]]))
        return nested

    def _cancelling(self, order: Order, progress: Progress) -> list[float]:
        """Return the model with an AR and an MA term fewer, times a factor that cancels.

        Its root changes sign from one diagonal to the next, so both reach the larger orders.
        """
        p, q = order.p - 1, order.q - 1
        point = self.optimum(order._replace(p=p, q=q), progress).point
        root = -0.9 if (p + q) % 2 else 0.9
        return with_root(point[:p], root) + with_root(point[p : p + q], root) + point[p + q :]
