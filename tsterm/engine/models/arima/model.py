"""A seasonal ARIMA model with its transform and regression, forecasting in the data's units."""

from dataclasses import dataclass, replace

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.arima.fit import Fit, fit_arima
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.preparation import ArimaSpec, PreparedData, to_target
from tsterm.engine.models.arima.selection import OrderChoice, choose, make_fit_cache
from tsterm.engine.models.base import Fitted, Member
from tsterm.engine.models.forecast import NormalForecast
from tsterm.engine.models.terms.exogenous import ForecastWithClosures
from tsterm.engine.models.terms.regression import Regression
from tsterm.engine.models.transform import Transform
from tsterm.engine.progress import Progress
from tsterm.engine.stats.outliers import in_last_unit

FEW_VALUES = 10
"""Below this, the error in the estimated variance makes the bands clearly too narrow."""


@dataclass(frozen=True, eq=False)
class FittedArima(Fitted):
    series: Series
    scale: Transform
    regression: Regression
    fit: Fit
    choice: OrderChoice | None = None
    """How the orders were found, if they were not given."""
    remarks: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        constant = self.regression.constant == "drift"
        return f"{self.fit.order}{' with drift' if constant else ''}"

    @property
    def transform(self) -> Transform:
        return self.scale

    @property
    def notes(self) -> tuple[str, ...]:
        return self.remarks

    @property
    def members(self) -> tuple[Member, ...]:
        return (Member("ARIMA", 1.0),)

    @property
    def residuals(self) -> Floats:
        return self.fit.residuals

    @property
    def sigma2(self) -> float:
        return self.fit.sigma2

    @property
    def slopes(self) -> dict[str, float]:
        """The coefficient of each regression term."""
        return dict(zip(self.fit.problem.terms, self.fit.slopes.tolist(), strict=True))

    @property
    def fitted_values(self) -> Floats:
        errors, exogenous = self.residuals, self.regression.exogenous
        values = self.transform.invert(self.transform.apply(self.regression.values) - errors)
        return np.where(exogenous.closed(0), 0.0, values) if exogenous else values

    def forecast(self, steps: int) -> NormalForecast:
        center, se = self.fit.forecast(steps, self.regression.future(steps))
        if (exogenous := self.regression.exogenous) is None:
            return NormalForecast(center, se, self.transform, self.fit.psi)
        se = np.hypot(se, exogenous.doubt_of_held(self.slopes, steps))
        closed = exogenous.closed(steps)[len(self.series) :]
        return ForecastWithClosures(center, se, self.transform, self.fit.psi, closed)

    def refit(self, series: Series) -> "FittedArima":
        regression = self.regression.moved_to(series)
        terms = regression.columns(0, len(series))
        fit = fit_arima(self._target(regression), self.fit.order, terms, like=self.fit)
        return FittedArima(series, self.transform, regression, fit)

    def applied(self, series: Series) -> "FittedArima":
        """Return the same coefficients on another stretch of the series, with nothing estimated."""
        regression = self.regression.moved_to(series)
        end = regression.elapsed + len(series)
        inside = tuple(outlier for outlier in regression.outliers if outlier.position < end)
        regression = replace(regression, outliers=inside)
        fit = self.fit.applied(self._target(regression), regression.columns(0, len(series)))
        return FittedArima(series, self.transform, regression, fit)

    def _target(self, regression: Regression) -> Floats:
        even = in_last_unit(regression.values, regression.outliers, regression.elapsed)
        exogenous = regression.exogenous
        return to_target(even, self.transform, exogenous.past if exogenous else {})


def estimate(
    prepared: PreparedData,
    arima_spec: ArimaSpec,
    progress: Progress,
    fit_cache: FitCache | None = None,
) -> FittedArima:
    """Search for the order, or fit the given one, which may reuse a `fit_cache` of this data."""
    order, regression, choice = arima_spec.order or prepared.order, prepared.regression, None
    if arima_spec.order is None:
        choice = choose(prepared, arima_spec, progress)
        order, regression, fit_cache = choice.order, choice.regression, choice.fit_cache
    fit_cache = fit_cache or make_fit_cache(prepared.target, order, regression)
    fit_cache.problem.require(order)
    fit = Fit(fit_cache.problem, fit_cache.optimum(order, progress))
    notes = prepared.notes + _simplifications(fit)
    return FittedArima(regression.series, prepared.transform, regression, fit, choice, notes)


def _simplifications(fit: Fit) -> tuple[str, ...]:
    if fit.problem.exact:
        return (
            "The series follows its pattern exactly, so the intervals have no width "
            "and the likelihood reflects only rounding.",
        )
    if fit.n < FEW_VALUES:
        return (f"The fit rests on {fit.n} values, so the intervals are only a rough guide.",)
    if 2 * fit.n < len(fit.problem.data.values):
        return ("Most of the series is missing. The gaps are skipped, not filled.",)
    return ()
