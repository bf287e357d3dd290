"""Exponential smoothing and Theta forecasts, by statsmodels, on seasonally adjusted values."""

import math
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge

FEWEST = 6
MOST = 500
"""Smoothing forgets the distant past, so it is fitted to at most so many of the latest values."""
MOST_SEASONS = 20
SEASON_MEMORY = 0.8
"""The weight of a season in the indices of its neighbour."""
LEAST_INDEX = 0.05
"""Dividing by a seasonal index below this would blow up the noise."""


@dataclass(frozen=True, eq=False)
class Smoothed:
    """One exponential smoothing model's forecast."""

    forecast: Floats
    aicc: float
    alpha: float


def smoothing_forecasts(
    values: Floats, period: int, steps: int, proportional: bool
) -> dict[str, Floats]:
    """Return the ETS and Theta forecasts; none if there is too little to smooth.

    `proportional` lets the season and the errors of positive values scale with their level.
    """
    values = values[-max(MOST, MOST_SEASONS * period) :]
    values = values[np.argmax(~np.isnan(values)) :]
    n = len(values)
    proportional = proportional and bool(np.nanmin(values) > 0)
    with np.errstate(all="ignore"):
        factors, offsets = _season(values, period, steps, proportional)
        adjusted = ((values - offsets[:n]) / factors[:n])[-MOST:]
        if np.sum(~np.isnan(adjusted)) < FEWEST or not np.nanstd(adjusted) > 0:
            return {}
        proportional = proportional and bool(np.nanmin(adjusted) > 0)
        forecasts = _smooth(bridge(adjusted), steps, proportional)
    return {name: path * factors[n:] + offsets[n:] for name, path in forecasts.items()}


def _smooth(values: Floats, steps: int, proportional: bool) -> dict[str, Floats]:
    """Average the ETS models by their Akaike weights, which beats picking the best of them."""
    trends = ["none", "damped", "linear"] if len(values) >= 10 else ["none"]
    errors = ["add", "mul"] if proportional else ["add"]
    models = [_ets(values, steps, error, trend) for error in errors for trend in trends]
    simple = models[0]
    models = [m for m in models if math.isfinite(m.aicc) and np.isfinite(m.forecast).all()]
    if not models:
        return {}
    scores = np.array([model.aicc for model in models])
    weights = np.exp((scores.min() - scores) / 2)
    average = np.average([model.forecast for model in models], axis=0, weights=weights)
    return {"ETS": average, "Theta": _theta(values, simple)}


def _ets(values: Floats, steps: int, error: str, trend: str) -> Smoothed:
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    # The optimiser's steps and tolerances suit numbers near 1.
    origin, unit = (values.mean(), values.std()) if error == "add" else (0.0, values.mean())
    model = ETSModel(
        (values - origin) / unit,
        error=error,
        trend=None if trend == "none" else "add",
        damped_trend=trend == "damped",
    )
    start = np.concatenate([[0.4], model.start_params[1:]])
    # A results object would cost a Hessian, which is as slow as the fit and may warn.
    params = model.fit(start, maxiter=100, disp=False, return_params=True, warn_convergence=False)
    state = model.smooth(params, return_raw=True)[1][-1]
    damping = dict(zip(model.param_names, params, strict=True)).get("damping_trend", 1.0)
    slope = 0.0 if trend == "none" else state[1]
    forecast = state[0] + slope * np.cumsum(damping ** np.arange(1, steps + 1))
    n, k = len(values), len(params) + 1
    loglik = model.loglike(params) - n * math.log(unit)
    return Smoothed(origin + unit * forecast, -2 * loglik + 2 * k * n / (n - k - 1), params[0])


def _theta(values: Floats, simple: Smoothed) -> Floats:
    """Theta is simple smoothing plus half the linear trend (Hyndman and Billah, 2003).

    It is handed the smoothing already fitted, since ThetaModel's own fit cannot be kept quiet.
    """
    from statsmodels.tsa.forecasting.theta import ThetaModel, ThetaModelResults

    slope = np.polyfit(np.arange(len(values)), values - values.mean(), 1)[0]
    model = ThetaModel(values, deseasonalize=False)
    theta = ThetaModelResults(
        slope, simple.alpha, None, simple.forecast[0], np.empty(0), False, model
    )
    return np.asarray(theta.forecast(len(simple.forecast)))


def _season(values: Floats, period: int, steps: int, proportional: bool) -> tuple[Floats, Floats]:
    """Return the seasonal factor and offset of each value and of each future step."""
    from statsmodels.tsa.seasonal import seasonal_decompose

    ones, zeros = np.ones(len(values) + steps), np.zeros(len(values) + steps)
    if period < 2 or np.sum(~np.isnan(values)) <= 2 * period + 1:
        return ones, zeros
    trend = seasonal_decompose(bridge(values), period=period).trend
    if proportional:
        factors = 1 + _indices(values / trend - 1, period, steps)
        if factors.min() > LEAST_INDEX:
            return factors, zeros
    return ones, _indices(values - trend, period, steps)


def _indices(swings: Floats, period: int, steps: int) -> Floats:
    """Return slowly changing seasonal means of the swings about the trend, and their future.

    They are shrunk by the share of their variance that is noise (Miller and Williams, 2003),
    so that a season that is not there comes out flat and needs no test.
    """
    lead = -len(swings) % period
    grid = np.concatenate([np.full(lead, np.nan), swings]).reshape(-1, period)
    seen, grid = ~np.isnan(grid), np.nan_to_num(grid)
    counts = seen.sum(axis=0)
    means = grid.sum(axis=0) / np.maximum(counts, 1)
    scatter = np.sum(seen * (grid - means) ** 2) / np.maximum(counts - 1, 0).sum()
    noise = scatter * np.mean(1 / np.maximum(counts, 1))
    signal = np.fmax(1 - noise / means.var(ddof=1), 0.0)

    seasons = np.arange(len(grid))
    nearness = SEASON_MEMORY ** np.abs(seasons[:, None] - seasons)
    indices = np.nan_to_num((nearness @ grid) / (nearness @ seen))
    indices = signal * (indices - indices.mean(axis=1, keepdims=True))
    return np.concatenate([indices.ravel()[lead:], np.resize(indices[-1], steps)])
