"""Which series need a person: how much is at stake in each, and what has changed in it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tsterm.analysis import forecasting, totals
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import Verdict, backtest
from tsterm.analysis.holdout import between
from tsterm.data.dataset import YEAR, Span
from tsterm.data.series import Floats, Series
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
    verdict: Verdict = "unknown"
    baseline: str | None = None
    held: float = np.nan

    @property
    def change(self) -> float:
        return self.total / self.year_ago - 1 if self.year_ago > 0 else np.nan

    @property
    def at_stake(self) -> float:
        """The volume that the forecast can be expected to miss by."""
        return self.volume * (UNTESTED_ERROR if np.isnan(self.error) else self.error)


def review(analysis: Analysis, span: Span | None, mean: Floats, has_ended: bool) -> Review:
    series = analysis.series
    behind = span.steps_behind(series) if span else 0
    steps = totals.steps_in_a_year(series, len(mean))
    (year_ago,) = totals.year_ago(series, np.array([behind]), np.array([behind + steps]))
    found = Review(steps, float(mean[:steps].sum()), year_ago, steps * usual_size(series, span))
    if has_ended:
        return replace(found, flags=("ended",))
    flags: dict[Flag, bool] = {
        "new": bool(span and span.is_new(series)),
        "jumped": _has_jumped(analysis),
        "outside": _is_outside(analysis),
    }
    found = replace(found, flags=tuple(flag for flag, holds in flags.items() if holds))
    try:
        result = backtest(analysis)
    except (DataError, ModelError):
        return found
    if actual := np.nansum(np.abs(result.actual)):
        missed = np.nansum(np.abs(result.actual - result.trial.median))
        found = replace(found, error=float(missed / actual))
    if result.verdict == "unknown":
        return found
    return replace(found, verdict=result.verdict, baseline=result.best.name, held=result.coverage)


def usual_size(series: Series, span: Span | None) -> float:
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
