"""The forecasts that a model has to beat.

Each rule gives a row of forecasts for each origin, from the values before that origin alone, so a
whole backtest of it is one call.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from tsterm.data.series import Floats, Series
from tsterm.engine.evaluation.origins import Origins, Positions
from tsterm.engine.models.base import FEWEST_VALUES, Fitted, Training
from tsterm.engine.models.forecast import NormalForecast
from tsterm.engine.models.transform import Transform, make_transform
from tsterm.engine.stats.size import root_mean_square
from tsterm.errors import ModelError


def naive(values: Floats, origins: Origins, period: int = 1) -> Floats:
    """Repeat the last value."""
    return np.repeat(values[origins.stops - 1, None], origins.horizon, axis=1)


def seasonal_naive(values: Floats, origins: Origins, period: int) -> Floats:
    """Repeat the latest value from the same point of the season, or failing that the last one."""
    padded = np.append(values, np.full(-len(values) % period, np.nan))
    positions = np.where(np.isnan(padded), -1, np.arange(len(padded)))
    latest = np.maximum.accumulate(positions.reshape(-1, period), axis=0).ravel()
    wanted = origins.stops[:, None] - period + np.arange(origins.horizon) % period
    source = latest[np.maximum(wanted, 0)]
    known = (wanted >= 0) & (source >= origins.starts[:, None])
    return np.where(known, values[source], naive(values, origins))


def drift(values: Floats, origins: Origins, period: int = 1) -> Floats:
    """Continue the line from the first value through the last."""
    last = origins.stops - 1
    slope = (values[last] - values[origins.starts]) / np.maximum(last - origins.starts, 1)
    rise: Floats = np.outer(slope, np.arange(1, origins.horizon + 1))
    return naive(values, origins) + rise


def mean(values: Floats, origins: Origins, period: int = 1) -> Floats:
    """Repeat the mean of the values."""
    return np.repeat(origins.means(values)[:, None], origins.horizon, axis=1)


def steps_in_a_week(series: Series) -> int | None:
    """Count them, for a series with steps under a day that spans more than a week."""
    times, week = series.times, pd.Timedelta(weeks=1)
    if times is None or times[-1] - times[0] <= week:
        return None
    # A clock change or a holiday alters one week's count, but not the median of several.
    ends = np.linspace(times.searchsorted(times[0] + week), len(times) - 1, 9).astype(np.intp)
    count = int(np.median(ends - times.searchsorted(times[ends] - week)))
    return count if count > 7 else None


@dataclass(frozen=True)
class Baseline:
    name: str
    rule: Callable[[Floats, Origins, int], Floats]
    carries: Callable[[Floats, int], Floats]
    """From the steps since an error, and the period, to its effect: the rule's ψ weights."""

    def fit(self, data: Training) -> "FittedBaseline":
        if np.count_nonzero(~np.isnan(data.series.values)) < FEWEST_VALUES:
            raise ModelError(
                f"A forecast needs at least {FEWEST_VALUES} values.", "Load a longer series."
            )
        given = 0.0 if data.spec.log else data.spec.box_cox
        scale = make_transform(data.series.values, given, data.period)
        return data.step(FittedBaseline, data.series, self, data.period, scale)


@dataclass(frozen=True, eq=False)
class FittedBaseline(Fitted):
    series: Series
    baseline: Baseline
    period: int
    scale: Transform

    @property
    def label(self) -> str:
        return self.baseline.name

    @property
    def transform(self) -> Transform:
        return self.scale

    @property
    def residuals(self) -> Floats:
        return self._residuals

    def forecast(self, steps: int) -> NormalForecast:
        center = self._forecasts(self._present[-1:] + 1, steps + self._trailing_gap)[0]
        se = root_mean_square(self.residuals) * np.sqrt(np.cumsum(self._psi(len(center)) ** 2))
        return NormalForecast(center[-steps:], se[-steps:], self.transform, self._psi)

    def refit(self, series: Series) -> "FittedBaseline":
        return replace(self, series=series)

    @cached_property
    def _target(self) -> Floats:
        return self.transform.apply(self.series.values)

    @cached_property
    def _present(self) -> Positions:
        return np.flatnonzero(~np.isnan(self._target))

    @property
    def _trailing_gap(self) -> int:
        return len(self.series) - 1 - int(self._present[-1])

    @cached_property
    def _residuals(self) -> Floats:
        residuals, stops = np.full(len(self.series), np.nan), self._present[:-1] + 1
        residuals[stops] = self._target[stops] - self._forecasts(stops, 1)[:, 0]
        if np.isnan(residuals).all():
            raise ModelError(
                f"No two values are neighbours, so {self.label} has no errors to make bands from.",
                hint="Resample to a coarser step.",
            )
        return residuals

    def _forecasts(self, stops: Positions, steps: int) -> Floats:
        origins = Origins(np.full(len(stops), self._present[0]), stops, steps)
        return self.baseline.rule(self._target, origins, self.period)

    def _psi(self, steps: int) -> Floats:
        return self.baseline.carries(np.arange(float(steps)), self.period)


def _for_ever(since: Floats, period: int) -> Floats:
    return np.ones(len(since))


def _each_season(since: Floats, period: int) -> Floats:
    return np.where(since % period == 0, 1.0, 0.0)


def _not_at_all(since: Floats, period: int) -> Floats:
    return np.where(since == 0, 1.0, 0.0)


NAIVE = Baseline("naive", naive, _for_ever)
SEASONAL_NAIVE = Baseline("seasonal naive", seasonal_naive, _each_season)
DRIFT = Baseline("drift", drift, _for_ever)
MEAN = Baseline("mean", mean, _not_at_all)
