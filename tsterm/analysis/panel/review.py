"""Which series need a person: how much is at stake in each, and what has changed in it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tsterm.analysis import forecasting, totals
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import Backtest, Verdict, backtest
from tsterm.analysis.cross_validation import origins
from tsterm.analysis.holdout import between
from tsterm.data.dataset import YEAR, PanelSpan
from tsterm.data.series import Floats, Series
from tsterm.engine.evaluation.accuracy import LEAST_ORIGINS
from tsterm.errors import DataError, ModelError

Flag = Literal["new", "ended", "jumped", "outside"]

UNTESTED_ERROR = 1.0
"""A forecast that cannot be backtested is ranked as if it could be wholly wrong."""
JUMP_STEPS, JUMP_LEVEL, JUMP_SHARE = 3, 80.0, 0.25
"""A series has jumped if so many last values lie beyond that band, and this far off in all."""
OUTSIDE_LEVEL = 95.0
FEWEST_FOR_A_BAND = 6
"""A band from fewer values is no standard to hold the next one to."""


@dataclass(frozen=True)
class Review:
    steps: int
    """How many steps `total` covers: the horizon, or its first year."""
    total: float
    year_ago: float
    volume: float
    """What so many steps came to, on average, over the last year."""
    flags: tuple[Flag, ...] = ()
    error: float = np.nan
    """The backtest's absolute errors, as a share of the actual values."""
    tried_steps: int = 0
    """How far ahead the backtest forecast."""
    verdict: Verdict = "unknown"
    baseline: str | None = None
    held: float = np.nan
    has_doubts: bool = False
    """Whether the latest forecasts missed badly, or the band was far too narrow."""

    @property
    def change(self) -> float:
        return self.total / self.year_ago - 1 if self.year_ago > 0 else np.nan

    @property
    def at_stake(self) -> float:
        """The volume that the forecast can be expected to miss by."""
        return self.volume * (UNTESTED_ERROR if np.isnan(self.error) else self.error)


def outline(analysis: Analysis, span: PanelSpan | None, mean: Floats, has_ended: bool) -> Review:
    """Return as much of a review as takes no further fit."""
    series = analysis.series
    behind = span.steps_behind(series) if span else 0
    steps = totals.steps_in_a_year(series, len(mean))
    (year_ago,) = totals.year_ago(series, np.array([behind]), np.array([behind + steps]), span)
    found = Review(steps, float(mean[:steps].sum()), year_ago, steps * usual_size(series, span))
    if has_ended:
        return replace(found, flags=("ended",))
    return replace(found, flags=("new",)) if span and span.is_new(series) else found


def review(analysis: Analysis, span: PanelSpan | None, mean: Floats, has_ended: bool) -> Review:
    found = outline(analysis, span, mean, has_ended)
    if has_ended:
        return found
    flags: dict[Flag, bool] = {"jumped": _has_jumped(analysis), "outside": _is_outside(analysis)}
    found = replace(found, flags=(*found.flags, *(flag for flag in flags if flags[flag])))
    try:
        result = tried(analysis)
    except (DataError, ModelError):
        return found
    if actual := np.nansum(np.abs(result.actual)):
        missed = np.nansum(np.abs(result.actual - result.rolling.median))
        found = replace(found, error=float(missed / actual), tried_steps=result.origins.horizon)
    found = replace(found, has_doubts=bool(result.latest_miss or result.bands_fail))
    if result.verdict == "unknown":
        return found
    return replace(found, verdict=result.verdict, baseline=result.best.name, held=result.coverage)


def tried(analysis: Analysis) -> Backtest:
    """Return the backtest, over fewer steps if the horizon leaves too few origins to judge by."""
    if analysis.spec.forecast.horizon is not None:
        shorter = analysis.varied(horizon=None)
        try:
            if len(origins(analysis)) >= LEAST_ORIGINS:
                return backtest(analysis)
        except ModelError:
            return backtest(shorter)
        if origins(shorter).horizon < origins(analysis).horizon:
            return backtest(shorter)
    return backtest(analysis)


def usual_size(series: Series, span: PanelSpan | None) -> float:
    """Return the mean size of a step over the panel's last year."""
    if series.times is None:
        return float(np.nanmean(np.abs(series.values)))
    recent = series.values[series.times > (span.end if span else series.times[-1]) - YEAR]
    return float(np.nanmean(np.abs(recent))) if len(recent) else 0.0


def _has_jumped(analysis: Analysis) -> bool:
    if (issued := _as_issued(analysis, JUMP_STEPS, JUMP_LEVEL)) is None:
        return False
    actual, (expected, lower, upper) = analysis.series.values[-JUMP_STEPS:], issued
    is_far = abs(actual.sum() - expected.sum()) > JUMP_SHARE * abs(expected.sum())
    return bool(is_far and ((actual > upper).all() or (actual < lower).all()))


def _is_outside(analysis: Analysis) -> bool:
    if (issued := _as_issued(analysis, 1, OUTSIDE_LEVEL)) is None:
        return False
    last, (_, lower, upper) = analysis.series.values[-1], issued
    limit = np.clip(last, lower[0], upper[0])
    return not np.isclose(last, limit, atol=0)


def _as_issued(analysis: Analysis, steps: int, level: float) -> tuple[Floats, ...] | None:
    """Return the mean and the band that the last steps were given before they were known."""
    stop = len(analysis.series) - steps
    if stop < FEWEST_FOR_A_BAND or np.isnan(analysis.series.values[stop - 1 :]).any():
        return None
    with suppress(DataError, ModelError):
        ahead = forecasting.forecast(between(analysis, 0, stop).varied(horizon=steps))
        return ahead.mean, *ahead.band(level)
    return None
