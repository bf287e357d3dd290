"""When a series will cross a limit, and how high and low it may reach."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tsterm.analysis import forecasting, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.calendar.durations import step_seconds, steps_within
from tsterm.data.calendar.steps import SECOND, Step, regular_calendar
from tsterm.data.series import Flags, Floats, Series
from tsterm.engine.anomalies.shape import slope
from tsterm.engine.models.paths import Crossing, first_crossing
from tsterm.spec.duration import Duration
from tsterm.spec.model import ModelSpec

EARLY, LIKELY, LATE = 0.1, 0.5, 0.9
"""The shares of paths that have crossed by the three dates that are given."""
FARTHEST = 7
"""With no horizon, a limit is looked for up to this many times the series' own length ahead."""
SPANS = tuple(
    map(Duration.parse, ["10min", "1h", "6h", "1d", "7d", "30d", "90d", "1y", "2y", "5y", "10y"])
)
MOST_STEPS = 2_500
"""Beyond this many steps, the highest or lowest value of each longer step is forecast."""
LONGER_STEPS = (10, 60, 300, 900, 3_600, 21_600, 86_400)
FEWEST_VALUES = 24
"""A longer step must leave this many values to fit to."""


@dataclass(frozen=True, eq=False)
class CrossingForecast:
    crossing: Crossing
    series: Series
    """What was forecast, whose steps the crossing counts: the data, or its extremes."""
    within: Duration | None
    """How far ahead it looks, if that is a round time."""

    @property
    def steps(self) -> int:
        return len(self.crossing.by_step)


def rises_to(series: Series, limit: float) -> bool:
    """Say whether a limit is one to stay under.

    That is so if the series climbs steadily or, having no steady trend, began under it. A price
    is asked about from where it stands.
    """
    values, last = series.values, series.values[-1]
    if series.is_price or len(values) < 3:
        return bool(limit >= last)
    if trend := slope(values, max(len(values) // 4, 1)):
        return trend > 0
    return bool(limit >= np.nanmedian(values[: len(values) // 2]))


def passed_since(series: Series, limit: float, rising: bool) -> int | None:
    """Return the position since which the series has been past a limit, if it is now."""
    safe = ~_is_past(series, limit, rising) & ~np.isnan(series.values)
    return None if safe[-1] else int(np.flatnonzero(np.append(True, safe))[-1])


def _counts_as_past(series: Series, limit: float, rising: bool) -> bool:
    """Say whether the limit itself is past it: so for a disk at 100%, not for 0 errors."""
    usual = np.nanmedian(series.values)
    return bool(usual < limit if rising else usual > limit)


def _is_past(series: Series, limit: float, rising: bool) -> Flags:
    beyond = series.values > limit if rising else series.values < limit
    return np.asarray(beyond | (series.values == limit) & _counts_as_past(series, limit, rising))


def within_horizon(analysis: Analysis, limit: float, rising: bool) -> CrossingForecast:
    """Return the chance of having crossed the limit by each step of the horizon."""
    horizon = analysis.spec.forecast.horizon
    edge = limit
    if not _counts_as_past(analysis.series, limit, rising):
        edge = math.nextafter(limit, math.inf if rising else -math.inf)
    ahead = _coarse_enough(analysis, rising)
    crossing = analysis.step(first_crossing, forecasting.paths(ahead), edge, rising)
    within = horizon if isinstance(horizon, Duration) else None
    return CrossingForecast(replace(crossing, threshold=limit), ahead.series, within)


def is_open_ended(analysis: Analysis) -> bool:
    """Say whether a limit is looked for beyond the default horizon.

    A price reaches any level in time, and regressors are known only so far.
    """
    series, forecast = analysis.series, analysis.spec.forecast
    return not (forecast.horizon or forecast.holdout or series.is_price or series.regressors)


def until_crossed(analysis: Analysis, limit: float, rising: bool) -> CrossingForecast:
    """Look ever further ahead, until even the late date is in sight or the data can say no more."""
    outlook = within_horizon(analysis, limit, rising)
    for horizon in _longer_horizons(analysis):
        if outlook.crossing.chance >= LATE:
            break
        outlook = within_horizon(analysis.varied(horizon=horizon), limit, rising)
    return outlook


def _longer_horizons(analysis: Analysis) -> list[int | Duration]:
    series, usual = analysis.series, modelling.horizon(analysis)
    if (step := step_seconds(series)) is None:
        return [steps for steps in (30, 100, 300, 1_000) if usual < steps <= FARTHEST * len(series)]
    most = max(_stride(series, math.inf), 1) * MOST_STEPS
    return [
        span
        for span in SPANS
        if usual * step < span.seconds <= min(FARTHEST * len(series), most) * step
    ]


def _stride(series: Series, steps: float) -> int:
    """Return how many steps to take as one, so that a forecast of so many is short enough."""
    step = step_seconds(series)
    if steps <= MOST_STEPS or series.times is None or not step:
        return 1
    if (series.times[-1] - series.times[0]).total_seconds() > step * (len(series) + 24):
        return 1  # It has closed hours.
    strides = [
        round(longer / step)
        for longer in LONGER_STEPS
        if (longer / step).is_integer() and len(series) * step >= FEWEST_VALUES * longer
    ]
    return next((each for each in strides if steps <= MOST_STEPS * each), max(strides, default=1))


def _coarse_enough(analysis: Analysis, rising: bool) -> Analysis:
    series, horizon = analysis.series, analysis.spec.forecast.horizon
    if isinstance(horizon, Duration):
        steps = max(steps_within(series, horizon, "--horizon"), 1)
    else:
        steps = modelling.horizon(analysis)
    if series.regressors or (stride := _stride(series, steps)) == 1:
        return analysis.varied(horizon=steps)
    # Orders and periods were meant for the data's own step.
    model = ModelSpec(log=analysis.spec.model.log, exclude=analysis.spec.model.exclude)
    spec = replace(analysis.spec, model=model).varied(horizon=math.ceil(steps / stride))
    return replace(analysis, series=analysis.step(_extremes, series, stride, rising), spec=spec)


def _extremes(series: Series, stride: int, rising: bool) -> Series:
    """Return the highest or lowest of each `stride` values, dated by the last of them."""
    step, skipped = step_seconds(series), len(series) % stride
    assert series.times is not None
    assert step is not None
    extreme = np.fmax if rising else np.fmin
    values = extreme.reduce(series.values[skipped:].reshape(-1, stride), axis=1)
    times = series.times[skipped + stride - 1 :: stride]
    calendar = regular_calendar(Step(round(stride * step * SECOND)))
    return replace(series, values=values, times=times, calendar=calendar).between(0, len(values))


def extremes(analysis: Analysis, rising: bool) -> Floats:
    """Return the highest or the lowest value of each path over the horizon."""
    paths = forecasting.paths(_coarse_enough(analysis, rising))
    return np.asarray(paths.max(axis=0) if rising else paths.min(axis=0))
