"""The model of an Analysis, step by step."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal

import numpy as np

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.spec import Spec
from tsterm.engine.arima.lattice import Lattice
from tsterm.engine.arima.order import Order, difference
from tsterm.engine.choice import make_lattice
from tsterm.engine.forecast import Forecast
from tsterm.engine.model import Model, finish
from tsterm.engine.periods import detect_period
from tsterm.engine.recipe import Groundwork, Recipe, lay_groundwork, less_regression
from tsterm.engine.transform import Transform
from tsterm.errors import ModelError
from tsterm.series import Floats, Series


def period(analysis: Analysis) -> int:
    """Return the steps in a season: as chosen, from the dates, or detected in undated data."""
    series = analysis.series
    if analysis.spec.period is not None:
        return analysis.spec.period
    if series.times is None and series.calendar.period == 1:
        return analysis.step(detect_period, series.values)
    return series.calendar.period


def horizon(analysis: Analysis) -> int:
    """Return the chosen horizon. R's default is two seasons or 10, if regressors reach so far."""
    if analysis.spec.horizon is not None:
        return analysis.spec.horizon
    season, n = period(analysis), len(analysis.series)
    ahead = [int(np.isfinite(x[n:]).sum()) for x in analysis.series.regressors.values()]
    return min([2 * season if season > 1 else 10, *(steps for steps in ahead if steps)])


def recipe(analysis: Analysis) -> Recipe:
    spec, season = analysis.spec, period(analysis)
    if season == 1 and (any(spec.seasonal or ()) or spec.seasonal_diff):
        raise ModelError(
            "Seasonal terms need a period, and this series has none.",
            hint="Set one with --period, or with m in the dashboard.",
        )
    order = None
    if not spec.automatic:
        plain = spec.order or (0, spec.diff or 0, 0)
        order = Order(*plain, *(spec.seasonal or (0, spec.seasonal_diff or 0, 0)), season)
    shared = Recipe(
        _lambda(analysis),
        order,
        season,
        constant=spec.constant,
        trend=spec.trend,
        fourier=spec.fourier,
        outliers=spec.outliers,
        blend=spec.model == "blend",
    )
    if order:
        return shared
    return replace(
        shared,
        cycles=analysis.series.calendar.cycles if spec.period != 1 else (),
        diff=spec.diff,
        seasonal_diff=spec.seasonal_diff,
        criterion=spec.criterion,
        max_p=spec.max_p,
        max_q=spec.max_q,
    )


def groundwork(analysis: Analysis) -> Groundwork:
    """Return what is settled before any fit. It is shared by models that differ in p, q, P, Q."""
    return _groundwork(analysis, recipe(analysis))


def has_groundwork(analysis: Analysis) -> bool:
    return analysis.cache.holds(_lay, analysis.series, _early(recipe(analysis)))


def transform(analysis: Analysis) -> Transform:
    lam = _lambda(analysis)
    return groundwork(analysis).transform if lam else Transform(lam if lam == 0 else None)


def model(analysis: Analysis) -> Model:
    choices = recipe(analysis)
    ground = _groundwork(analysis, choices)
    fits = None if choices.order is None else analysis.step(_lattice, ground)
    return analysis.step(finish, analysis.series.values, ground, choices, analysis.watch, fits)


def lattice(analysis: Analysis) -> tuple[Lattice, Order]:
    """Return the fits of all orders that can be ranked beside the model, and its own order."""
    if order := recipe(analysis).order:
        return analysis.step(_lattice, groundwork(analysis)), order
    choice = model(analysis).choice
    assert choice is not None
    return choice.lattice, choice.order


def forecast(analysis: Analysis) -> Forecast:
    return analysis.step(Model.forecast, model(analysis), horizon(analysis), analysis.spec.levels)


def modelled(analysis: Analysis) -> Floats:
    """Return the series that the ARMA terms describe, aligned with the data. It needs no fit."""
    return analysis.step(_modelled, groundwork(analysis))


def as_told(analysis: Analysis) -> Analysis:
    """Return an Analysis that differences, and allows for other things, only where told to."""
    spec = analysis.spec
    return analysis.varied(order=(0, spec.diff or 0, 0)) if spec.automatic else analysis


def settled(analysis: Analysis) -> Spec:
    """Return the Spec with its automatic choices written out, which gives the same model."""
    if not analysis.spec.automatic:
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
        outliers=True if regression.shocks else None,
    )
    # The next key will likely edit this order, and can start from the fits made so far.
    analysis.cache.offer(lattice(analysis)[0], _lattice, groundwork(given))
    return given.spec


def validate(analysis: Analysis) -> None:
    """Raise at once for a transform or an order that this series cannot take."""
    choices, values = recipe(analysis), analysis.series.values
    if choices.order:
        ground = _groundwork(analysis, choices)
        present = int(np.count_nonzero(~np.isnan(ground.target)))
        choices.order.require(present, len(ground.regression.columns(0, 0)))
    elif choices.lam != "auto":
        Transform(choices.lam).apply(values)


def _lambda(analysis: Analysis) -> float | Literal["auto"] | None:
    spec, series = analysis.spec, analysis.series
    if spec.box_cox is not None:
        return spec.box_cox
    log = series.is_ticker and np.nanmin(series.values) > 0 if spec.log is None else spec.log
    return 0.0 if log else None


def _groundwork(analysis: Analysis, choices: Recipe) -> Groundwork:
    return analysis.step(_lay, analysis.series, _early(choices))


@lru_cache(maxsize=32)
def _early(choices: Recipe) -> Recipe:
    """Blank the choices that groundwork does not depend on, so that they share it."""
    order = choices.order and choices.order._replace(p=0, q=0, P=0, Q=0)
    return replace(choices, order=order, criterion="aicc", max_p=0, max_q=0, blend=False)


def _lay(series: Series, choices: Recipe) -> Groundwork:
    return lay_groundwork(series.values, choices, series.regressors)


def _lattice(ground: Groundwork) -> Lattice:
    return make_lattice(ground.target, ground.order, ground.regression)


def _modelled(ground: Groundwork) -> Floats:
    order, regression = ground.order, replace(ground.regression, constant=None)
    errors = less_regression(ground.target, regression)
    lost = np.full(min(order.lost, len(errors)), np.nan)
    return np.concatenate([lost, difference(errors, order.d, order.D, order.period)])
