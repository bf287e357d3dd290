"""The limits that a series keeps to, and any forecast held inside them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.series import Floats, Series
from tsterm.engine.models.base import Fitted, FittedWrapper, Training, told
from tsterm.engine.models.forecast import Forecast, ForecastWrapper
from tsterm.engine.models.terms.effects import find_known

WHOLES = (1.0, 100.0)
"""What a share is a share of."""
REACHED = 0.93
"""A series that has not come this near to a whole says nothing of whether it could pass it."""
NEAR, STAYED_NEAR, FAR_BELOW = 0.9, 0.85, 0.7
"""Shares of the whole: where a series arrives, what it then stays above, and where it came from."""
FEWEST_TOUCHES = 3
"""So many values exactly at the whole, and none above it, are no coincidence."""
FEWEST_NEAR, FEWEST_CROWDED = 6, 20
"""The values that it takes to see a rise stall, and to see that their spread is lopsided."""
STALLED = 0.6
"""A rise has stalled once it has lingered for this share of the time that it took."""
LOPSIDED = 1.5
FEWEST_CLOSURES = 3
CLOSURES_CHECKED = 8
"""A step of the week or season is closed if it was zero the last so many times."""
BY_CHANCE = 0.01
MINUTES_A_DAY = 24 * 60


@dataclass(frozen=True, eq=False)
class Bounds:
    low: float = -math.inf
    high: float = math.inf
    closed: tuple[int, ...] = ()
    """The phases, as `_phases` numbers them, at which the series is always zero."""


def bounded(data: Training, model: Fitted) -> Fitted:
    """Hold a model to the bounds that were given, or else to those that the data shows."""
    given = data.spec.bounds
    # ARIMA alone keeps its textbook bands.
    if given == () or (given is None and data.spec.chosen == "arima"):
        return model
    # A flag that accounts for the zeros also says when a day that was always shut will open.
    period = 1 if find_known(told(data)).explains_zeros else data.period
    return data.step(FittedBounded, data.series, period, given or None, model)


def find_bounds(series: Series, period: int) -> Bounds:
    values = series.values[~np.isnan(series.values)]
    if values.min() < 0:
        return Bounds(high=0.0 if values.max() <= 0 else math.inf)
    high = next((whole for whole in WHOLES if _presses_against(values, whole)), math.inf)
    if series.is_percent and values.max() <= 100:
        high = 100.0
    return Bounds(0.0, high, _closed_phases(series, period))


def _presses_against(values: Floats, whole: float) -> bool:
    """Say whether the series has had every chance to pass this value, and never has."""
    if not REACHED * whole <= values.max() <= whole or np.ptp(values) == 0:
        return False
    if whole == 1 and np.array_equal(values, values.round()):
        return False  # A count that has not yet reached 2.
    if np.count_nonzero(values == whole) >= FEWEST_TOUCHES:
        return True
    near = int(np.argmax(values >= NEAR * whole))
    lingered = values[near:]
    if len(lingered) < FEWEST_NEAR:
        return False
    if near >= FEWEST_NEAR:
        # Its rise through the last fifth of the way would have carried it well over by now.
        rise = near - np.argmax(values >= FAR_BELOW * whole)
        if (
            values[0] < FAR_BELOW * whole
            and len(lingered) > STALLED * rise
            and lingered.min() > STAYED_NEAR * whole
        ):
            return True
    # Values crowd up against it, and fall away much further than they ever rise.
    low, middle = np.quantile(lingered, (0.05, 0.5))
    return len(lingered) >= FEWEST_CROWDED and middle - low > LOPSIDED * (whole - middle)


def _phases(series: Series, period: int, times: pd.DatetimeIndex | None, at: range) -> Floats:
    """Number each step by its place in the week on the local clock, or else in the season."""
    if times is not None and series.is_finer_than_weeks:
        minutes = times.day_of_week * MINUTES_A_DAY + times.hour * 60 + times.minute
        return np.asarray(minutes, dtype=float)
    return np.arange(at.start, at.stop, dtype=float) % period


def _closed_phases(series: Series, period: int) -> tuple[int, ...]:
    start = max(len(series) - 7 * CLOSURES_CHECKED * max(period, 7), 0)
    values = series.values[start:]
    if period == 1 or np.count_nonzero(values == 0) < FEWEST_CLOSURES:
        return ()
    times = None if series.times is None else series.times[start:]
    phases = _phases(series, period, times, range(start, len(series)))
    latest = (
        pd.Series(values == 0, phases)[~np.isnan(values)].groupby(level=0).tail(CLOSURES_CHECKED)
    )
    tally = latest.groupby(level=0).agg(["all", "size"])
    closed = tally[tally["all"] & (tally["size"] >= FEWEST_CLOSURES)]
    if closed.empty or len(closed) == len(tally):
        return ()
    # Where zeros are common anyway, some phases will have nothing else by luck.
    zeros = latest[~latest.index.isin(closed.index)].mean()
    if len(tally) * zeros ** closed["size"].min() > BY_CHANCE * len(closed):
        return ()
    return tuple(int(phase) for phase in closed.index)


@dataclass(frozen=True, eq=False)
class BoundedForecast(ForecastWrapper):
    inner: Forecast
    bounds: Bounds
    closed: NDArray[np.bool_]

    def at_scores(self, scores: Floats) -> Floats:
        return self._held(self.inner.at_scores(scores))

    @property
    def members(self) -> Mapping[str, Floats]:
        return {name: self._held(path) for name, path in self.inner.members.items()}

    @cached_property
    def mean(self) -> Floats:
        """The inner forecast's own mean, which may be exact, moved by what the bounds cut off."""
        cut_off = self.expectation() - self.inner.expectation()
        return self._held(self.inner.mean + cut_off)

    def paths(self, count: int, seed: int) -> Floats:
        return self._held(self.inner.paths(count, seed))

    def _held(self, values: Floats) -> Floats:
        held = np.clip(values, self.bounds.low, self.bounds.high)
        held[self.closed] = 0.0
        return held


@dataclass(frozen=True, eq=False)
class FittedBounded(FittedWrapper):
    series: Series
    period: int
    given: tuple[float, ...] | None
    inner: Fitted

    @property
    def residuals(self) -> Floats:
        return self.inner.residuals

    @property
    def fitted_values(self) -> Floats:
        return self.inner.fitted_values

    @property
    def sigma2(self) -> float:
        return self.inner.sigma2

    @cached_property
    def bounds(self) -> Bounds:
        if self.given:
            return Bounds(self.given[0], self.given[1])
        return find_bounds(self.series, self.period)

    def refit(self, series: Series) -> "FittedBounded":
        return FittedBounded(series, self.period, self.given, self.inner.refit(series))

    def forecast(self, steps: int) -> BoundedForecast:
        series, closed = self.series, np.zeros(steps, bool)
        if self.bounds.closed:
            ahead = range(len(series), len(series) + steps)
            phases = _phases(series, self.period, series.future(steps), ahead)
            closed = np.isin(phases, self.bounds.closed)
        return BoundedForecast(self.inner.forecast(steps), self.bounds, closed)

    def bounds_in_words(self, steps: int, level: float) -> list[str]:
        """Name the bounds that cut into this band of a forecast."""
        ahead, bounds = self.forecast(steps), self.bounds
        lower, upper = ahead.inner.band(level)
        said = []
        if self.given:
            if lower.min() < bounds.low or upper.max() > bounds.high:
                said.append("The forecast and its bands are held within the bounds given.")
        elif lower.min() < bounds.low:
            said.append("The series has never been negative, so the bands stop at 0.")
        if not self.given and upper.max() > bounds.high:
            what = f"looks like a share of {bounds.high:g}" if bounds.high else "is never positive"
            said.append(f"The series {what}, so the bands stop at {bounds.high:g}.")
        if ahead.closed.any():
            said.append(f"The series is always zero {self._closures}, and so is the forecast.")
        return said

    @property
    def _closures(self) -> str:
        closed = self.bounds.closed
        if not self.series.is_finer_than_weeks:
            return "at some steps of the season"
        if self.period > 7 or len({phase % MINUTES_A_DAY for phase in closed}) > 1:
            return "at some times of the week"
        names = ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun")
        return "on " + " and ".join(f"{names[phase // MINUTES_A_DAY]}days" for phase in closed)
