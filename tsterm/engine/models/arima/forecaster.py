"""The ARIMA forecaster, in cached steps that the blend and the ARIMA panes share."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal

import numpy as np

from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.model import FittedArima, estimate
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.preparation import ArimaSpec, PreparedData, prepare_data
from tsterm.engine.models.arima.selection import make_fit_cache
from tsterm.engine.models.base import Training
from tsterm.engine.models.terms.exogenous import find_exogenous, has_exogenous
from tsterm.engine.models.transform import suits_logs
from tsterm.engine.progress import Progress
from tsterm.errors import ModelError


def fit(data: Training) -> FittedArima:
    choices = arima_spec(data)
    prepared = prepared_data(data)
    fits = None
    if choices.order:
        prepared.require(choices.order)
        fits = data.step(new_fit_cache, prepared)
    return data.step(estimate, prepared, choices, data.progress, fits)


def fit_frugally(data: Training, most: int, seasonal: bool) -> FittedArima:
    """Search only up to `most` AR and MA terms, and one seasonal MA term if `seasonal`."""
    choices = arima_spec(data)
    most_p, most_q = min(choices.max_p, most), min(choices.max_q, most)
    choices = replace(choices, max_p=most_p, max_q=most_q, frugal=True)
    return data.step(_estimate_frugally, prepared_data(data), choices, seasonal, data.progress)


def _estimate_frugally(
    prepared: PreparedData, choices: ArimaSpec, seasonal: bool, progress: Progress
) -> FittedArima:
    model = estimate(prepared if seasonal else replace(prepared, season=1), choices, progress)
    # The search holds every fit that it tried, and locks that cannot be pickled.
    return replace(model, choice=None)


def arima_spec(data: Training) -> ArimaSpec:
    """Return the user's choices, with what the series settles and without what plays no part."""
    spec, period = data.spec, data.period
    if period == 1 and (any(spec.seasonal or ()) or spec.seasonal_diff):
        raise ModelError(
            "Seasonal terms need a period, and this series has none.",
            hint="Set one with --period, or with m in the dashboard.",
        )
    shared = ArimaSpec(
        box_cox_lambda(data),
        period=period,
        constant=spec.constant,
        trend=spec.trend,
        fourier=spec.fourier,
        outliers=spec.finds_outliers,
    )
    if not spec.automatic:
        plain = spec.order or (0, spec.diff or 0, 0)
        seasonal = spec.seasonal or (0, spec.seasonal_diff or 0, 0)
        return replace(shared, order=Order(*plain, *seasonal, period))
    return replace(
        shared,
        cycles=data.cycles,
        diff=spec.diff,
        seasonal_diff=spec.seasonal_diff,
        criterion=spec.criterion,
        max_p=spec.max_p,
        max_q=spec.max_q,
    )


def box_cox_lambda(data: Training) -> float | Literal["auto"] | None:
    spec, series = data.spec, data.series
    if spec.box_cox is not None:
        return spec.box_cox
    if spec.log is not None:
        return 0.0 if spec.log else None
    # A given order or difference is taken as R takes it, except that a ticker always opens in logs.
    if spec.textbook and not series.is_ticker:
        return None
    if series.is_ticker or series.is_price:
        return 0.0 if np.nanmin(series.values) > 0 else None
    return 0.0 if data.step(suits_logs, series.values, data.period) else None


def prepared_data(data: Training) -> PreparedData:
    """Return what is settled before any fit. It is shared by models that differ in p, q, P, Q."""
    return data.step(prepare_data, data.series, _early(arima_spec(data)), find_exogenous(data))


def is_prepared(data: Training) -> bool:
    choices = _early(arima_spec(data))
    return has_exogenous(data) and data.cache.holds(
        prepare_data, data.series, choices, find_exogenous(data)
    )


def new_fit_cache(prepared: PreparedData) -> FitCache:
    return make_fit_cache(prepared.target, prepared.order, prepared.regression)


@lru_cache(maxsize=32)
def _early(choices: ArimaSpec) -> ArimaSpec:
    """Blank the choices that the preparation does not depend on, so that they share it."""
    order = choices.order and choices.order._replace(p=0, q=0, P=0, Q=0)
    return replace(choices, order=order, criterion="aicc", max_p=0, max_q=0)
