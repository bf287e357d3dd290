"""From a series in its own units to a fitted model that forecasts in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.fit import Fit, fit_arima
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.preparation import ArimaSpec, PreparedData, prepare_data, to_target
from tsterm.engine.models.arima.selection import Choice, choose, make_fit_cache
from tsterm.engine.models.forecast import Forecast, normal_forecast
from tsterm.engine.models.terms.regression import Regression
from tsterm.engine.models.transform import Transform
from tsterm.engine.progress import Progress
from tsterm.engine.stats.outliers import Outlier, in_last_unit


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
        from tsterm.engine.models.blend import blend

        explained = self._explained(len(self.values) + steps)
        return blend(self._calm_values(), self.fit.order.period, arima, steps, levels, explained)

    def refit(self, values: Floats, start: int = 0) -> "Model":
        """Estimate the same model on other values, whose first lies `start` steps further on."""
        start += self.start
        regression = self.regression
        if start:
            inside = tuple(outlier for outlier in regression.outliers if _is_inside(outlier, start))
            regression = replace(regression, outliers=inside)
        even = in_last_unit(values, regression.outliers, start)
        target = to_target(even, self.transform, regression.regressors, start)
        terms = regression.columns(start, start + len(values))
        fit = fit_arima(target, self.fit.order, terms, like=self.fit)
        return Model(values, self.transform, regression, fit, blend=self.blend, start=start)

    def _explained(self, length: int) -> Floats:
        """Return the effect of the regressors and Fourier terms, from the first value on."""
        outside = replace(self.regression, constant=None, trend=False, outliers=())
        columns = outside.columns(self.start, self.start + length)
        slopes = zip(self.fit.problem.terms, self.fit.slopes.tolist(), strict=True)
        return sum((b * columns[name] for name, b in slopes if name in columns), np.zeros(length))

    def _calm_values(self) -> Floats:
        """Return the values as they would be at today's level, without the shocks."""
        values = in_last_unit(self.values, self.regression.outliers, self.start)
        slopes = dict(zip(self.fit.problem.terms, self.fit.slopes, strict=True))
        effect = np.zeros(len(values))
        for outlier in self.regression.outliers:
            if outlier.name in slopes:
                column = self.fit.problem.terms[outlier.name]
                effect += slopes[outlier.name] * (column - (outlier.kind == "shift"))
        return (
            self.transform.invert(self.transform.apply(values) - effect) if effect.any() else values
        )


def _is_inside(outlier: Outlier, start: int) -> bool:
    return outlier.position >= start + (outlier.kind != "outlier")


def build(
    values: Floats,
    arima_spec: ArimaSpec,
    regressors: Mapping[str, Floats] | None = None,
    progress: Progress | None = None,
) -> Model:
    """Make every choice that the recipe leaves open, and fit the model."""
    prepared = prepare_data(values, arima_spec, regressors or {})
    return finish(values, prepared, arima_spec, progress or Progress())


def finish(
    values: Floats,
    prepared: PreparedData,
    arima_spec: ArimaSpec,
    progress: Progress,
    fit_cache: FitCache | None = None,
) -> Model:
    """Fit the model on laid groundwork. A given order may reuse a `lattice` of that groundwork."""
    order, regression, choice = arima_spec.order or prepared.order, prepared.regression, None
    if arima_spec.order is None:
        choice = choose(prepared, arima_spec, progress)
        order, regression, fit_cache = choice.order, choice.regression, choice.fit_cache
    fit_cache = fit_cache or make_fit_cache(prepared.target, order, regression)
    order.require(fit_cache.problem.n + order.lost, len(fit_cache.problem.terms))
    fit = Fit(fit_cache.problem, fit_cache.optimum(order, progress))
    notes = prepared.notes + _simplifications(fit)
    return Model(values, prepared.transform, regression, fit, arima_spec.blend, choice, notes)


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
