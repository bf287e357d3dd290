"""The automatic model: the search, scaled to the series, and the reasons for its outcome."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.criteria import LABELS
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.order_table import fill_table
from tsterm.engine.models.arima.preparation import (
    ArimaSpec,
    PreparedData,
    less_regression,
    recent_start,
)
from tsterm.engine.models.arima.problem import MANY_TERMS, prepare
from tsterm.engine.models.arima.search import Candidate, Search
from tsterm.engine.models.terms.regression import Regression
from tsterm.engine.progress import Progress


class RunnerUp(NamedTuple):
    order: Order
    constant: bool
    score: float
    inadmissibility: str | None


@dataclass(frozen=True, eq=False)
class OrderChoice:
    search: Search
    winner: Candidate
    regression: Regression
    fit_cache: FitCache
    """The fits to the whole series. The search's own may be to a stand-in."""
    earlier_reasons: tuple[str, ...]

    @property
    def order(self) -> Order:
        return self.winner.order

    def rivals(self, count: int) -> list[RunnerUp]:
        """Return the best models tried, in order, inadmissible ones included."""
        scores = self.search.scores
        ranked = sorted((c for c in scores if scores[c] < math.inf), key=scores.__getitem__)
        shown = (
            ranked[:count] if self.winner in ranked[:count] else [*ranked[: count - 1], self.winner]
        )
        return [
            RunnerUp(*c, scores.get(c, math.inf), self.search.fit(c).inadmissibility) for c in shown
        ]

    @property
    def reasons(self) -> tuple[str, ...]:
        scores, label = self.search.scores, LABELS[self.search.kind]
        tried = sum(score < math.inf for score in scores.values())
        ranked = (
            f"Of {tried} models tried stepwise, the admissible one with the lowest {label} wins."
        )
        reasons = [ranked if tried > 1 else "There is no room for AR or MA terms to improve on it."]
        other = scores.get(Candidate(self.order, not self.winner.constant), math.inf)
        if other < math.inf and self.winner in scores:
            name = "drift" if self.order.lost else "mean"
            verb = "kept: dropping" if self.winner.constant else "left out: adding"
            change = other - scores[self.winner]
            reasons.append(f"The {name} is {verb} it changes the {label} by {change:+.1f}.")
        return (*self.earlier_reasons, *reasons)


def choose(prepared: PreparedData, arima_spec: ArimaSpec, progress: Progress) -> OrderChoice:
    """Search for the orders and the constant."""
    target, regression, reasons = prepared.target, prepared.regression, prepared.reasons
    start = recent_start(target)
    terms = regression.columns(start, len(target))
    constant = regression.constant
    stand_in = start > 0 or len(terms) > MANY_TERMS
    if stand_in:
        target = less_regression(target, replace(regression, constant=None), start)
        terms = {name: column for name, column in terms.items() if name == constant}
        reasons += (
            f"The search ran on the last {len(target):,} steps, less any regression terms, "
            "so its scores differ from the final fit's.",
        )
    present = int(np.count_nonzero(~np.isnan(target)))
    fit_caches: dict[bool, FitCache] = {}
    for keep in _constants(prepared, arima_spec):
        kept = {name: column for name, column in terms.items() if keep or name != constant}
        if not fit_caches or present >= prepared.order.needs(len(kept)):
            fit_caches[keep] = FitCache(prepare(target, prepared.order, kept))
    search = Search(
        fit_caches,
        prepared.order,
        prepared.season > 1,
        arima_spec.criterion,
        arima_spec.max_p,
        arima_spec.max_q,
        progress,
        arima_spec.frugal,
    )
    winner = search.run()
    regression = regression if winner.constant else replace(regression, constant=None)
    if not stand_in:
        return OrderChoice(search, winner, regression, fit_caches[winner.constant], reasons)
    fit_cache = make_fit_cache(prepared.target, prepared.order, regression)
    if (order := _best_inside(fit_cache, winner.order, arima_spec, progress)) != winner.order:
        reasons += (f"It found {winner.order}, but on the whole series {order} is better.",)
    return OrderChoice(search, Candidate(order, winner.constant), regression, fit_cache, reasons)


def make_fit_cache(target: Floats, order: Order, regression: Regression) -> FitCache:
    return FitCache(prepare(target, order, regression.columns(0, len(target))))


def _best_inside(
    fit_cache: FitCache, order: Order, arima_spec: ArimaSpec, progress: Progress
) -> Order:
    """Return the best admissible order up to this one, whose fit visits them all anyway."""
    cells = fill_table(fit_cache, order, order.p, order.q, progress)
    admissible = [cell.fit for cell in cells if cell.fit and not cell.trouble]
    if admissible:
        return min(admissible, key=lambda fit: fit.score(arima_spec.criterion)).order
    if order.P or order.Q:
        return _best_inside(fit_cache, order._replace(P=0, Q=0), arima_spec, progress)
    return order._replace(p=0, q=0)


def _constants(prepared: PreparedData, arima_spec: ArimaSpec) -> tuple[bool, ...]:
    """Return whether the search may leave the constant out, put it in, or both."""
    constant = prepared.regression.constant
    if constant is None:
        return (False,)
    # Zero means nothing on a transformed scale, and little beside values that never reach it.
    one_sided = np.nanmin(prepared.target) >= 0 or np.nanmax(prepared.target) <= 0
    needed = constant == "mean" and (prepared.transform.lam is not None or one_sided)
    return (True,) if arima_spec.constant or arima_spec.trend or needed else (False, True)
