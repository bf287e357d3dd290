"""Advice from the look of the forecast: one that is impossible, and one that is flat."""

from dataclasses import replace

import numpy as np

from tsterm.analysis import diagnosis, forecasting, modelling
from tsterm.analysis.advice import on_order, remedies
from tsterm.analysis.advice.piece import Advice, rounded
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.stats.mean import mean_intervals

ROUNDING = 1e-9
"""A forecast this little below zero, beside the largest value, is zero."""
FLAT = 0.02
"""A forecast that moves by less than this share of its standard error is drawn as a level line."""


def negative_forecast(analysis: Analysis) -> Advice | None:
    series, median = analysis.series, forecasting.forecast(analysis).median
    if (when := _first_impossible(analysis, median)) is None:
        return None
    cause = f"The forecast falls below zero at {when}, though the series never has"
    evidence = f"it reaches {rounded(median.min())}"
    return Advice("negative", cause, evidence, remedies.keep_positive(series.values))


def negative_band(analysis: Analysis) -> Advice | None:
    series, level = analysis.series, min(analysis.spec.forecast.levels)
    lower, _ = forecasting.forecast(analysis).band(level)
    if (when := _first_impossible(analysis, lower)) is None or negative_forecast(analysis):
        return None
    cause = f"The {level:g}% band falls below zero at {when}, though the series never has"
    remedy = remedies.keep_positive(series.values)
    evidence = f"it reaches {rounded(lower.min())}"
    return Advice("negative band", cause, evidence, remedy, alarm=False)


def _first_impossible(analysis: Analysis, ahead: Floats) -> str | None:
    """Name the first step that is negative, in a series that never is."""
    series = analysis.series
    below = ahead < -ROUNDING * np.nanmax(series.values)
    if np.nanmin(series.values) < 0 or not below.any():
        return None
    step = int(below.argmax())
    times = series.future(step + 1)
    return replace(series, times=times).label(len(series) + step if times is None else step)


def flat_forecast(analysis: Analysis) -> Advice | None:
    """Explain a level line, which is often taken for a failure."""
    model = modelling.arima(analysis)
    if modelling.fitted(analysis) is not model:
        return None
    fit, ahead = model.fit, modelling.arima_forecast(analysis)
    later = ahead.center[len(ahead.center) // 2 :]
    if len(later) < 2 or not np.ptp(later) < FLAT * ahead.se[-1]:
        return None
    if on_order.is_correlated(analysis):
        return None
    if not fit.order.lost:
        cause = "The forecast levels off because a stationary model returns to its mean"
        return Advice("flat", cause, alarm=False)
    if fit.order.lost > 1 or "drift" in fit.names:
        cause = "The forecast looks flat because its slope is tiny beside the noise"
        return Advice("flat", cause, alarm=False)
    change = mean_intervals(diagnosis.varying(analysis), fit)["newey_west"]
    in_percent = model.transform.lam == 0
    factor, unit = (100, "%") if in_percent else (1, "")
    mean = f"{rounded(factor * change.estimate, 2)}{unit} a {analysis.series.calendar.unit}"
    if change.covers(0):
        cause = "The forecast is flat because the series has no clear drift"
        evidence = (
            f"{mean}, give or take {rounded(factor * (change.upper - change.estimate), 2)}{unit}"
        )
        return Advice("flat", cause, evidence, alarm=False)
    cause = (
        f"The forecast is flat, though the series drifts {'up' if change.estimate > 0 else 'down'}"
    )
    return Advice("flat", cause, mean, remedies.ADD_DRIFT, alarm=False)
