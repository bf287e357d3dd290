"""The model of an Analysis, step by step."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from tsterm.analysis.analysis import Analysis
from tsterm.data.calendar.durations import as_steps
from tsterm.data.series import Floats, Series
from tsterm.engine.models.arima import forecaster
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.models.arima.order import Order, difference
from tsterm.engine.models.arima.preparation import (
    PreparedData,
    less_regression,
)
from tsterm.engine.models.base import Fitted
from tsterm.engine.models.chosen import fit_chosen
from tsterm.engine.models.forecast import Forecast, NormalForecast
from tsterm.engine.models.terms.calendar.countries import checked_code
from tsterm.engine.models.terms.exogenous import find_exogenous
from tsterm.engine.models.transform import Transform
from tsterm.errors import ModelError
from tsterm.spec.forecast import LONGEST_HORIZON
from tsterm.spec.spec import Spec

Model = TypeVar("Model", bound=Fitted)


def period(analysis: Analysis) -> int:
    return analysis.training.period


def horizon(analysis: Analysis) -> int:
    """Return the chosen horizon. R's default is two seasons or 10, if regressors reach so far."""
    if (chosen := analysis.spec.forecast.horizon) is not None:
        return as_steps(analysis.series, chosen, "--horizon", LONGEST_HORIZON)
    season, n = period(analysis), len(analysis.series)
    # The steps that a lag alone supplies are no sign of how far the user wants to look.
    ahead = [
        int(np.isfinite(x[n:]).sum())
        for name, x in analysis.series.regressors.items()
        if len(x) > n + analysis.series.regressor(name).lag
    ]
    # A season that the data shows too little of is left out of the model, and sets no horizon.
    seasons = 2 if analysis.spec.model.seasonal else min(2, (n - 1) // season)
    usual = seasons * season if season > 1 and seasons else 10
    return min([usual, *(steps for steps in ahead if steps)])


def fitted(analysis: Analysis) -> Fitted:
    """Return the model that makes the forecast."""
    return analysis.once(_fitted)


def _fitted(analysis: Analysis) -> Fitted:
    return analysis.fixed or _updated(analysis, fitted) or fit_chosen(analysis.training)


def forecast(analysis: Analysis) -> Forecast:
    """Return that model's own forecast."""
    return analysis.step(_forecast, fitted(analysis), horizon(analysis))


def arima(analysis: Analysis) -> FittedArima:
    """Return the ARIMA model, which the keys edit and the ARIMA panes show, whatever forecasts."""
    return analysis.fixed or _updated(analysis, arima) or forecaster.fit(analysis.training)


def _updated(analysis: Analysis, model_of: Callable[[Analysis], Model]) -> Model | None:
    """Return the model of an earlier search, refitted to the newer series, if that can be done."""
    if analysis.searched is None:
        return None
    try:
        return cast(Model, analysis.step(_refit, model_of(analysis.searched), analysis.series))
    except ModelError:
        return None


def _refit(model: Fitted, series: Series) -> Fitted:
    newer = model.refit(series)
    if isinstance(model, FittedArima) and isinstance(newer, FittedArima):
        return replace(newer, choice=model.choice, remarks=model.remarks)
    return newer


def arima_forecast(analysis: Analysis) -> NormalForecast:
    return cast(NormalForecast, analysis.step(_forecast, arima(analysis), horizon(analysis)))


def prepared_data(analysis: Analysis) -> PreparedData:
    return forecaster.prepared_data(analysis.training)


def is_prepared(analysis: Analysis) -> bool:
    return forecaster.is_prepared(analysis.training)


def transform(analysis: Analysis) -> Transform:
    """Return the ARIMA model's transform. It needs no fit."""
    lam = forecaster.box_cox_lambda(analysis.training)
    return prepared_data(analysis).transform if lam else Transform(lam if lam == 0 else None)


def fit_cache(analysis: Analysis) -> tuple[FitCache, Order]:
    """Return the fits of all orders that can be ranked beside the model, and its own order."""
    if order := forecaster.arima_spec(analysis.training).order:
        return analysis.step(forecaster.new_fit_cache, prepared_data(analysis)), order
    choice = arima(analysis).choice
    assert choice is not None
    return choice.fit_cache, choice.order


def modelled(analysis: Analysis) -> Floats:
    """Return the series that the ARMA terms describe, aligned with the data. It needs no fit."""
    return analysis.step(_modelled, prepared_data(analysis))


def as_told(analysis: Analysis) -> Analysis:
    """Return an Analysis that transforms, differences and allows for things only as told to."""
    spec = analysis.spec
    if not spec.model.automatic:
        return analysis
    return analysis.varied(order=(0, spec.model.diff or 0, 0))


def _written_log(analysis: Analysis) -> bool | None:
    """Return what `log` must say for a given order to keep the automatic model's transform."""
    model = analysis.spec.model
    if model.log is not None or model.box_cox is not None or analysis.series.is_ticker:
        return model.log
    return forecaster.box_cox_lambda(analysis.training) == 0 or None


def settled(analysis: Analysis) -> Spec:
    """Return the Spec with its automatic choices written out, which gives the same model."""
    if not analysis.spec.model.automatic:
        return analysis.spec
    chosen = arima(analysis)
    order, regression = chosen.fit.order, chosen.regression
    by_default = order.lost == 0
    constant = regression.constant is not None
    given = analysis.varied(
        order=order[:3],
        seasonal=order[3:6] if order.is_seasonal else None,
        diff=None,
        seasonal_diff=None,
        log=_written_log(analysis),
        constant=None if constant == by_default else constant,
        fourier=regression.fourier or None,
        outliers=True if regression.outliers else None,
    )
    if exogenous := regression.exogenous:
        model = analysis.spec.model
        given = given.varied(
            holidays=model.holidays or ("auto" if exogenous.effects.calendar else None),
            log_regressors=any(map(exogenous.is_logged, exogenous.names)) or model.log_regressors,
        )
    # The next key will likely edit this order, and can start from the fits made so far.
    if analysis.searched is None:
        analysis.cache.offer(fit_cache(analysis)[0], forecaster.new_fit_cache, prepared_data(given))
    return given.spec


def validate(analysis: Analysis) -> None:
    """Raise at once for a transform or an order that this series cannot take."""
    choices = forecaster.arima_spec(analysis.training)
    if (code := analysis.spec.model.holidays) not in (None, "auto", "none"):
        checked_code(str(code))
    if choices.order:
        prepared_data(analysis).require(choices.order)
    elif choices.lam != "auto":
        exogenous = find_exogenous(analysis.varied(holidays="none").training)
        values = (exogenous.series if exogenous else analysis.series).values
        Transform(choices.lam).apply(values)


def _forecast(model: Fitted, steps: int) -> Forecast:
    return model.forecast(steps)


def _modelled(prepared: PreparedData) -> Floats:
    order, regression = prepared.order, replace(prepared.regression, constant=None)
    errors = less_regression(prepared.target, regression)
    lost = np.full(min(order.lost, len(errors)), np.nan)
    return np.concatenate([lost, difference(errors, order.d, order.D, order.period)])
