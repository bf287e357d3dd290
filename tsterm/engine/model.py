"""From a series in its own units to a fitted model that forecasts in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tsterm.engine.arima.fit import Fit, fit_arima
from tsterm.engine.arima.lattice import Lattice
from tsterm.engine.choice import Choice, choose, make_lattice
from tsterm.engine.forecast import Forecast, normal_forecast
from tsterm.engine.recipe import Groundwork, Recipe, lay_groundwork, to_target
from tsterm.engine.regression import Regression
from tsterm.engine.shocks import Shock, in_last_unit
from tsterm.engine.transform import Transform
from tsterm.engine.watch import Watch
from tsterm.series import Floats


@dataclass(frozen=True, eq=False)
class Model:
    values: Floats
    """In original units, as given."""
    transform: Transform
    regression: Regression
    fit: Fit
    blend: bool = False
    choice: Choice | None = None
    """How the orders were found, if they were not given."""
    notes: tuple[str, ...] = ()
    start: int = 0
    """The position of the first value, which a sliding window moves on."""

    @property
    def label(self) -> str:
        constant = self.regression.constant == "drift"
        return f"{self.fit.order}{' with drift' if constant else ''}"

    def forecast(self, steps: int, levels: Sequence[float]) -> Forecast:
        future = self.regression.future(self.start + len(self.values), steps)
        arima = normal_forecast(*self.fit.forecast(steps, future), self.transform, levels)
        if not self.blend or self.fit.problem.exact:
            return arima
        from tsterm.engine.blend import blend

        explained = self._explained(len(self.values) + steps)
        return blend(self._calm_values(), self.fit.order.period, arima, steps, levels, explained)

    def refit(self, values: Floats, start: int = 0) -> "Model":
        """Estimate the same model on other values, whose first lies `start` steps further on."""
        start += self.start
        regression = self.regression
        if start:
            inside = tuple(shock for shock in regression.shocks if _is_inside(shock, start))
            regression = replace(regression, shocks=inside)
        even = in_last_unit(values, regression.shocks, start)
        target = to_target(even, self.transform, regression.regressors, start)
        terms = regression.columns(start, start + len(values))
        fit = fit_arima(target, self.fit.order, terms, like=self.fit)
        return Model(values, self.transform, regression, fit, blend=self.blend, start=start)

    def _explained(self, length: int) -> Floats:
        """Return the effect of the regressors and Fourier terms, from the first value on."""
        outside = replace(self.regression, constant=None, trend=False, shocks=())
        columns = outside.columns(self.start, self.start + length)
        slopes = zip(self.fit.problem.terms, self.fit.slopes.tolist(), strict=True)
        return sum((b * columns[name] for name, b in slopes if name in columns), np.zeros(length))

    def _calm_values(self) -> Floats:
        """Return the values as they would be at today's level, without the shocks."""
        values = in_last_unit(self.values, self.regression.shocks, self.start)
        slopes = dict(zip(self.fit.problem.terms, self.fit.slopes, strict=True))
        effect = np.zeros(len(values))
        for shock in self.regression.shocks:
            if shock.name in slopes:
                column = self.fit.problem.terms[shock.name]
                effect += slopes[shock.name] * (column - (shock.kind == "shift"))
        return (
            self.transform.invert(self.transform.apply(values) - effect) if effect.any() else values
        )


def _is_inside(shock: Shock, start: int) -> bool:
    return shock.position >= start + (shock.kind != "outlier")


def build(
    values: Floats,
    recipe: Recipe,
    regressors: Mapping[str, Floats] | None = None,
    watch: Watch | None = None,
) -> Model:
    """Make every choice that the recipe leaves open, and fit the model."""
    ground = lay_groundwork(values, recipe, regressors or {})
    return finish(values, ground, recipe, watch or Watch())


def finish(
    values: Floats, ground: Groundwork, recipe: Recipe, watch: Watch, lattice: Lattice | None = None
) -> Model:
    """Fit the model on laid groundwork. A given order may reuse a `lattice` of that groundwork."""
    order, regression, choice = recipe.order or ground.order, ground.regression, None
    if recipe.order is None:
        choice = choose(ground, recipe, watch)
        order, regression, lattice = choice.order, choice.regression, choice.lattice
    lattice = lattice or make_lattice(ground.target, order, regression)
    order.require(lattice.problem.n + order.lost, len(lattice.problem.terms))
    fit = Fit(lattice.problem, lattice.optimum(order, watch))
    notes = ground.notes + _simplifications(fit)
    return Model(values, ground.transform, regression, fit, recipe.blend, choice, notes)


def _simplifications(fit: Fit) -> tuple[str, ...]:
    if fit.problem.exact:
        return (
            "The series follows its pattern exactly, so the intervals have no width "
            "and the likelihood reflects only rounding.",
        )
    if fit.n < 10:
        return (f"The fit rests on {fit.n} values, so the intervals are only a rough guide.",)
    if 2 * fit.n < len(fit.problem.data.values):
        return ("Most of the series is missing. The gaps are skipped, not filled.",)
    return ()
