"""A Spec's forecasts from past origins, and the baselines' from the same ones."""

from dataclasses import dataclass

import numpy as np

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.holdout import between
from tsterm.data.calendar.durations import as_steps
from tsterm.data.series import Floats, Series
from tsterm.engine.evaluation.accuracy import mase_scale
from tsterm.engine.evaluation.cross_validation import Method, RollingForecasts, roll
from tsterm.engine.evaluation.origins import Origins, last_origins, spread_origins
from tsterm.engine.models import baselines
from tsterm.engine.models.base import Fitted, Training
from tsterm.engine.models.chosen import fit_chosen
from tsterm.engine.models.terms.effects import find_known
from tsterm.engine.progress import Progress
from tsterm.engine.risk.garch import Errors, Kind
from tsterm.spec.model import ModelSpec

VERDICT_LEVEL = 95.0
"""This band is always scored."""

# Unless the user sets the origins, these bound the work however long the series is.
LONGEST_WINDOW = 20_000
POINTS_FITTED = 1_500_000
FEWEST_ORIGINS, MOST_ORIGINS = 40, 250


@dataclass(frozen=True, eq=False)
class Baselines:
    forecasts: dict[str, Floats]
    """By name, simplest first. A seasonal one is left out where there is no such season."""
    scale: Floats
    """MASE's divisor at each origin."""


def window(analysis: Analysis) -> int | None:
    """Return how many values each origin is fitted to, or None for all that came before it."""
    spec = analysis.spec
    if (
        spec.backtest.window is None
        and spec.backtest.origins is None
        and len(analysis.series) > LONGEST_WINDOW
    ):
        return LONGEST_WINDOW
    chosen = spec.backtest.window
    return None if chosen is None else as_steps(analysis.series, chosen, "--window")


def scored_values(analysis: Analysis) -> Floats:
    """Return the values that forecasts are judged by: all but the excluded ones."""
    return find_known(analysis.training).values


def origins(analysis: Analysis) -> Origins:
    values, spec, size = scored_values(analysis), analysis.spec, window(analysis)
    n, period = len(values), modelling.period(analysis)
    earliest = max(n // 2, min(3 * period, n * 3 // 4))
    # A default horizon gives way where it would use up the room for origins.
    horizon = modelling.horizon(analysis)
    if spec.forecast.horizon is None:
        horizon = min(horizon, max(1, (n - earliest) // 3))
    if spec.backtest.origins is not None:
        return analysis.step(last_origins, values, horizon, spec.backtest.origins, size)
    # A seasonal model's work at each point grows with its period.
    work = min(n, size or n) * max(1, period // 4)
    count = min(max(POINTS_FITTED // work, FEWEST_ORIGINS), MOST_ORIGINS)
    return analysis.step(spread_origins, values, horizon, count, size, earliest, period)


def rolling_forecasts(analysis: Analysis, at: Origins) -> RollingForecasts:
    spec = analysis.spec
    # Only what shapes the forecasts is passed on, so that other choices cost no new backtest.
    levels = tuple(sorted({*spec.forecast.levels, VERDICT_LEVEL}))
    garch = (spec.risk.garch, spec.risk.errors) if spec.risk.garch_bands else None
    return analysis.step(
        _rolling_forecasts, analysis.series, spec.model, levels, garch, at, analysis.progress
    )


def _rolling_forecasts(
    series: Series,
    model: ModelSpec,
    levels: tuple[float, ...],
    garch: tuple[Kind, Errors] | None,
    at: Origins,
    progress: Progress,
) -> RollingForecasts:
    def choose(known: Series) -> Fitted:
        # Its own cache, since nothing else will ask about this stretch of the series.
        return fit_chosen(Training(known, model, progress=Progress(progress.abandoned)))

    return roll(series, at, Method(choose, levels, garch, model.finds_outliers), progress)


def benchmarks(analysis: Analysis, at: Origins) -> Baselines:
    # The period of undated data is detected, so it too must come from before the origin.
    periods = tuple(
        modelling.period(between(analysis, int(at.starts[run[0]]), int(at.stops[run[0]])))
        for run in at.runs
    )
    return analysis.step(_benchmarks, analysis.series, scored_values(analysis), at, periods)


def _benchmarks(series: Series, values: Floats, at: Origins, periods: tuple[int, ...]) -> Baselines:
    runs = [(values, at.take(run), m) for run, m in zip(at.runs, periods, strict=True)]
    forecasts = {"naive": baselines.naive(values, at)}
    if max(periods) > 1:
        forecasts["seasonal naive"] = np.vstack([baselines.seasonal_naive(*run) for run in runs])
    if (week := baselines.steps_in_a_week(series)) is not None:
        forecasts["weekly naive"] = baselines.seasonal_naive(values, at, week)
    forecasts["drift"] = baselines.drift(values, at)
    forecasts["mean"] = baselines.mean(values, at)
    return Baselines(forecasts, np.concatenate([mase_scale(*run) for run in runs]))
