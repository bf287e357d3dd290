"""The automatic model: the search, scaled to the series, and the reasons for its outcome."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tsterm.engine.arima.criteria import LABELS
from tsterm.engine.arima.lattice import Lattice
from tsterm.engine.arima.order import Order
from tsterm.engine.arima.problem import MANY_TERMS, prepare
from tsterm.engine.arima.search import Candidate, Search
from tsterm.engine.arima.table import fill_table
from tsterm.engine.recipe import Groundwork, Recipe, less_regression, recent_start
from tsterm.engine.regression import Regression
from tsterm.engine.watch import Watch
from tsterm.series import Floats


class Rival(NamedTuple):
    order: Order
    constant: bool
    score: float
    flaw: str | None


@dataclass(frozen=True, eq=False)
class Choice:
    search: Search
    winner: Candidate
    regression: Regression
    lattice: Lattice
    """The fits to the whole series. The search's own may be to a stand-in."""
    earlier_reasons: tuple[str, ...]

    @property
    def order(self) -> Order:
        return self.winner.order

    def rivals(self, count: int) -> list[Rival]:
        """Return the best models tried, in order, with those that were passed over as flawed."""
        scores = self.search.scores
        ranked = sorted((c for c in scores if scores[c] < math.inf), key=scores.__getitem__)
        shown = (
            ranked[:count] if self.winner in ranked[:count] else [*ranked[: count - 1], self.winner]
        )
        return [Rival(*c, scores.get(c, math.inf), self.search.fit(c).flaw) for c in shown]

    @property
    def reasons(self) -> tuple[str, ...]:
        scores, label = self.search.scores, LABELS[self.search.kind]
        tried = sum(score < math.inf for score in scores.values())
        ranked = f"Of {tried} models tried stepwise, the sound one with the lowest {label} wins."
        reasons = [ranked if tried > 1 else "There is no room for AR or MA terms to improve on it."]
        other = scores.get(Candidate(self.order, not self.winner.constant), math.inf)
        if other < math.inf and self.winner in scores:
            name = "drift" if self.order.lost else "mean"
            verb = "kept: dropping" if self.winner.constant else "left out: adding"
            change = other - scores[self.winner]
            reasons.append(f"The {name} is {verb} it changes the {label} by {change:+.1f}.")
        return (*self.earlier_reasons, *reasons)


def choose(ground: Groundwork, recipe: Recipe, watch: Watch) -> Choice:
    """Search for the orders and the constant."""
    target, regression, reasons = ground.target, ground.regression, ground.reasons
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
    lattices: dict[bool, Lattice] = {}
    for keep in _constants(ground, recipe):
        kept = {name: column for name, column in terms.items() if keep or name != constant}
        if not lattices or present >= ground.order.needs(len(kept)):
            lattices[keep] = Lattice(prepare(target, ground.order, kept))
    search = Search(
        lattices,
        ground.order,
        ground.season > 1,
        recipe.criterion,
        recipe.max_p,
        recipe.max_q,
        watch,
    )
    winner = search.run()
    regression = regression if winner.constant else replace(regression, constant=None)
    if not stand_in:
        return Choice(search, winner, regression, lattices[winner.constant], reasons)
    lattice = make_lattice(ground.target, ground.order, regression)
    if (order := _best_inside(lattice, winner.order, recipe, watch)) != winner.order:
        reasons += (f"It found {winner.order}, but on the whole series {order} is better.",)
    return Choice(search, Candidate(order, winner.constant), regression, lattice, reasons)


def make_lattice(target: Floats, order: Order, regression: Regression) -> Lattice:
    return Lattice(prepare(target, order, regression.columns(0, len(target))))


def _best_inside(lattice: Lattice, order: Order, recipe: Recipe, watch: Watch) -> Order:
    """Return the best sound order up to this one. Its own fit has to visit them all anyway."""
    cells = fill_table(lattice, order, order.p, order.q, watch)
    sound = [cell.fit for cell in cells if cell.fit and not cell.trouble]
    if sound:
        return min(sound, key=lambda fit: fit.score(recipe.criterion)).order
    if order.P or order.Q:
        return _best_inside(lattice, order._replace(P=0, Q=0), recipe, watch)
    return order._replace(p=0, q=0)


def _constants(ground: Groundwork, recipe: Recipe) -> tuple[bool, ...]:
    """Return whether the search may leave the constant out, put it in, or both."""
    constant = ground.regression.constant
    if constant is None:
        return (False,)
    # Zero means nothing on a transformed scale, and little beside values that never reach it.
    one_sided = np.nanmin(ground.target) >= 0 or np.nanmax(ground.target) <= 0
    needed = constant == "mean" and (ground.transform.lam is not None or one_sided)
    return (True,) if recipe.constant or recipe.trend or needed else (False, True)
