"""The model of an Analysis, step by step."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal

import numpy as np

from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats, Series
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.model import Model, finish
from tsterm.engine.models.arima.order import Order, difference
from tsterm.engine.models.arima.preparation import (
    ArimaSpec,
    PreparedData,
    less_regression,
    prepare_data,
)
from tsterm.engine.models.arima.selection import make_fit_cache
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.models.transform import Transform
from tsterm.engine.stats.periods import detect_period
from tsterm.errors import ModelError
from tsterm.spec.spec import Spec


def period(analysis: Analysis) -> int:
    """Return the steps in a season: as chosen, from the dates, or detected in undated data."""
    series = analysis.series
    if analysis.spec.model.period is not None:
        return analysis.spec.model.period
    if series.times is None and series.calendar.period == 1:
        return analysis.step(detect_period, series.values)
    return series.calendar.period


def horizon(analysis: Analysis) -> int:
    """Return the chosen horizon. R's default is two seasons or 10, if regressors reach so far."""
    if analysis.spec.forecast.horizon is not None:
        return analysis.spec.forecast.horizon
    season, n = period(analysis), len(analysis.series)
    ahead = [int(np.isfinite(x[n:]).sum()) for x in analysis.series.regressors.values()]
    return min([2 * season if season > 1 else 10, *(steps for steps in ahead if steps)])


def arima_spec(analysis: Analysis) -> ArimaSpec:
    spec, season = analysis.spec, period(analysis)
    if season == 1 and (any(spec.model.seasonal or ()) or spec.model.seasonal_diff):
        raise ModelError(
            "Seasonal terms need a period, and this series has none.",
            hint="Set one with --period, or with m in the dashboard.",
        )
    order = None
    if not spec.model.automatic:
        plain = spec.model.order or (0, spec.model.diff or 0, 0)
        order = Order(
            *plain, *(spec.model.seasonal or (0, spec.model.seasonal_diff or 0, 0)), season
        )
    shared = ArimaSpec(
        _lambda(analysis),
        order,
        season,
        constant=spec.model.constant,
        trend=spec.model.trend,
        fourier=spec.model.fourier,
        outliers=spec.model.outliers,
        blend=spec.model.forecaster == "blend",
    )
    if order:
        return shared
    return replace(
        shared,
        cycles=analysis.series.calendar.cycles if spec.model.period != 1 else (),
        diff=spec.model.diff,
        seasonal_diff=spec.model.seasonal_diff,
        criterion=spec.model.criterion,
        max_p=spec.model.max_p,
        max_q=spec.model.max_q,
    )


def prepared_data(analysis: Analysis) -> PreparedData:
    """Return what is settled before any fit. It is shared by models that differ in p, q, P, Q."""
    return _prepared_data(analysis, arima_spec(analysis))


def is_prepared(analysis: Analysis) -> bool:
    return analysis.cache.holds(_lay, analysis.series, _early(arima_spec(analysis)))


def transform(analysis: Analysis) -> Transform:
    lam = _lambda(analysis)
    return prepared_data(analysis).transform if lam else Transform(lam if lam == 0 else None)


def model(analysis: Analysis) -> Model:
    choices = arima_spec(analysis)
    prepared = _prepared_data(analysis, choices)
    fits = None if choices.order is None else analysis.step(_fit_cache, prepared)
    return analysis.step(finish, analysis.series.values, prepared, choices, analysis.progress, fits)


def fit_cache(analysis: Analysis) -> tuple[FitCache, Order]:
    """Return the fits of all orders that can be ranked beside the model, and its own order."""
    if order := arima_spec(analysis).order:
        return analysis.step(_fit_cache, prepared_data(analysis)), order
    choice = model(analysis).choice
    assert choice is not None
    return choice.fit_cache, choice.order


def forecast(analysis: Analysis) -> Forecast:
    return analysis.step(
        Model.forecast, model(analysis), horizon(analysis), analysis.spec.forecast.levels
    )


def modelled(analysis: Analysis) -> Floats:
    """Return the series that the ARMA terms describe, aligned with the data. It needs no fit."""
    return analysis.step(_modelled, prepared_data(analysis))


def as_told(analysis: Analysis) -> Analysis:
    """Return an Analysis that differences, and allows for other things, only where told to."""
    spec = analysis.spec
    return analysis.varied(order=(0, spec.model.diff or 0, 0)) if spec.model.automatic else analysis


def settled(analysis: Analysis) -> Spec:
    """Return the Spec with its automatic choices written out, which gives the same model."""
    if not analysis.spec.model.automatic:
        return analysis.spec
    chosen = model(analysis)
    order, regression = chosen.fit.order, chosen.regression
    by_default = order.lost == 0
    constant = regression.constant is not None
    given = analysis.varied(
        order=order[:3],
        seasonal=order[3:6] if order.is_seasonal else None,
        diff=None,
        seasonal_diff=None,
        constant=None if constant == by_default else constant,
        fourier=regression.fourier or None,
        outliers=True if regression.outliers else None,
    )
    # The next key will likely edit this order, and can start from the fits made so far.
    analysis.cache.offer(fit_cache(analysis)[0], _fit_cache, prepared_data(given))
    return given.spec


def validate(analysis: Analysis) -> None:
    """Raise at once for a transform or an order that this series cannot take."""
    choices, values = arima_spec(analysis), analysis.series.values
    if choices.order:
        prepared = _prepared_data(analysis, choices)
        present = int(np.count_nonzero(~np.isnan(prepared.target)))
        choices.order.require(present, len(prepared.regression.columns(0, 0)))
    elif choices.lam != "auto":
        Transform(choices.lam).apply(values)


def _lambda(analysis: Analysis) -> float | Literal["auto"] | None:
    spec, series = analysis.spec, analysis.series
    if spec.model.box_cox is not None:
        return spec.model.box_cox
    log = (
        series.is_ticker and np.nanmin(series.values) > 0
        if spec.model.log is None
        else spec.model.log
    )
    return 0.0 if log else None


def _prepared_data(analysis: Analysis, choices: ArimaSpec) -> PreparedData:
    return analysis.step(_lay, analysis.series, _early(choices))


@lru_cache(maxsize=32)
def _early(choices: ArimaSpec) -> ArimaSpec:
    """Blank the choices that groundwork does not depend on, so that they share it."""
    order = choices.order and choices.order._replace(p=0, q=0, P=0, Q=0)
    return replace(choices, order=order, criterion="aicc", max_p=0, max_q=0, blend=False)


def _lay(series: Series, choices: ArimaSpec) -> PreparedData:
    return prepare_data(series.values, choices, series.regressors)


def _fit_cache(prepared: PreparedData) -> FitCache:
    return make_fit_cache(prepared.target, prepared.order, prepared.regression)


def _modelled(prepared: PreparedData) -> Floats:
    order, regression = prepared.order, replace(prepared.regression, constant=None)
    errors = less_regression(prepared.target, regression)
    lost = np.full(min(order.lost, len(errors)), np.nan)
    return np.concatenate([lost, difference(errors, order.d, order.D, order.period)])
