"""The automatic choice of the orders and the constant."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from tsterm.engine.models.arima.criteria import Criterion, criterion
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.order import Order
from tsterm.engine.progress import Progress

LIGHT_WORK = 30_000
"""Values times the period, up to which the search is at its widest."""


class Candidate(NamedTuple):
    order: Order
    constant: bool


@dataclass(frozen=True, eq=False)
class Search:
    """A stepwise walk (Hyndman and Khandakar, 2008) that also weighs every nested model."""

    fit_caches: Mapping[bool, FitCache]
    """With the constant, without it, or both."""
    base: Order
    """The differencing and the period."""
    seasonal: bool
    kind: Criterion
    max_p: int
    max_q: int
    progress: Progress
    frugal: bool = False

    @cached_property
    def scores(self) -> dict[Candidate, float]:
        """The criterion of each model tried so far."""
        return {}

    @cached_property
    def _is_light(self) -> bool:
        length = len(next(iter(self.fit_caches.values())).problem.values)
        return length * (self.base.period if self.seasonal else 1) <= LIGHT_WORK

    def fit(self, candidate: Candidate) -> Fit:
        fit_cache = self.fit_caches[candidate.constant]
        return Fit(fit_cache.problem, fit_cache.optimum(candidate.order, self.progress))

    def run(self) -> Candidate:
        """Move to the best admissible neighbour for as long as there is a better one."""
        constant = True in self.fit_caches
        best = Candidate(self.base, constant)
        self._try(best)
        if self.fit_caches[constant].problem.exact:
            plain = False in self.fit_caches and self.fit_caches[False].problem.exact
            return Candidate(self.base, constant and not plain)
        season = int(self.seasonal)
        starts = [(1, 0, season, 0), (0, 1, 0, season), (2, 2, 0, season)]
        moves = [Candidate(self._order(*start), constant) for start in starts]
        rejected: set[Candidate] = set()
        most = 150 if self._is_light else 40
        while True:
            self._try_all(moves)
            self.progress.report("Searching", min(len(self.scores), most), most)
            leader = self._leader(rejected)
            moves = [move for move in self._neighbours(leader) if move not in self.scores]
            if not moves or len(self.scores) >= most:
                return leader

    def _order(self, p: int, q: int, P: int, Q: int) -> Order:
        if self.frugal:
            P, Q = 0, min(Q, 1)
        return Order(
            min(p, self.max_p), self.base.d, min(q, self.max_q), P, self.base.D, Q, self.base.period
        )

    def _leader(self, rejected: set[Candidate]) -> Candidate:
        """Return the best admissible model. Roots are found only for those in the running."""
        for candidate in sorted(self.scores, key=self.scores.__getitem__):
            if candidate in rejected:
                continue
            if not candidate.order.n_arma or (
                self.scores[candidate] < math.inf and not self.fit(candidate).inadmissibility
            ):
                return candidate
            rejected.add(candidate)
        raise AssertionError("the model without ARMA terms is always admissible")

    def _try_all(self, candidates: list[Candidate]) -> None:
        for constant, fit_cache in self.fit_caches.items():
            orders = [c.order for c in candidates if c.constant == constant and self._affordable(c)]
            deque(fit_cache.sweep(orders, self.progress), maxlen=0)
        for candidate in candidates:
            self._try(candidate)

    def _try(self, candidate: Candidate) -> None:
        """Score a model and those nested in it, which its fit has to visit anyway."""
        if candidate in self.scores:
            return
        order, constant = candidate
        fit_cache = self.fit_caches[constant]
        n, terms = fit_cache.problem.n, len(fit_cache.problem.terms)
        if order.n_arma and not self._affordable(candidate):
            self.scores[candidate] = math.inf
            return
        if order.p:
            self._try(Candidate(order._replace(p=order.p - 1), constant))
        if order.q:
            self._try(Candidate(order._replace(q=order.q - 1), constant))
        loglik = fit_cache.optimum(order, self.progress).loglik
        self.scores[candidate] = criterion(self.kind, loglik, order.n_arma + terms + 1, n)

    def _affordable(self, candidate: Candidate) -> bool:
        """Apply R's limit, that no term looks back further than a third of the series."""
        order, problem = candidate.order, self.fit_caches[candidate.constant].problem
        length, terms = problem.n + order.lost, len(problem.terms)
        return (
            length >= order.needs(terms)
            and 3 * max(order.p, order.q, order.period * max(order.P, order.Q)) <= length
        )

    def _neighbours(self, candidate: Candidate) -> Iterator[Candidate]:
        (p, _, q, P, _, Q, _), constant = candidate
        allowed = {0, 1, 2} if self._is_light else {0, 1}
        for a, b in product((-1, 0, 1), repeat=2):
            if min(p + a, q + b) >= 0:
                yield Candidate(self._order(p + a, q + b, P, Q), constant)
            if self.seasonal and {P + a, Q + b} <= allowed and P + a + Q + b <= 2:
                yield Candidate(self._order(p, q, P + a, Q + b), constant)
        if (not constant) in self.fit_caches:
            yield Candidate(candidate.order, not constant)
