"""Clean-ups: the sudden cuts of a series that otherwise grows, such as the use of a disk."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.series import Floats, Series
from tsterm.engine.models.arima.gaps import bridge

LATEST = 50_000
"""The values that are searched."""
FEWEST = 2
MANY = 15
"""From so many irregular ones on, a forecaster has learned from past errors what they do."""
A_CYCLE = 6
"""So many at a fixed interval are a cycle."""
SUDDEN = 12.0
"""A clean-up is at least this many times as large as the usual change strays."""
ALIKE = 3.0
"""The largest is at most this many times the smallest, and times any change the other way."""
REGROWN = 0.3
"""Between two clean-ups, the series makes up at least this share of one."""
IRREGULAR = 0.3
"""Intervals that differ are taken to vary by this share, as if seen once more."""


@dataclass(frozen=True, eq=False)
class CleanUps:
    positions: NDArray[np.intp]
    """Of the first value after each."""
    sizes: Floats
    """Negative for a fall."""
    is_monthly: bool

    def undone(self, series: Series) -> Series:
        """Return the growth alone, ending at today's level."""
        later = np.zeros(len(series))
        later[self.positions - 1] = self.sizes
        return replace(series, values=series.values + np.cumsum(later[::-1])[::-1])

    @property
    def interval(self) -> float:
        return float(np.diff(self.positions).mean())

    @property
    def scatter(self) -> float:
        """The standard deviation of the intervals."""
        strays = np.diff(self.positions) - self.interval
        if self.is_monthly or np.abs(strays).max() <= self.interval / 100:
            return 0.0
        return float(np.sqrt((strays @ strays + (IRREGULAR * self.interval) ** 2) / len(strays)))

    def intervals_passed(self, series: Series, steps: int) -> Floats:
        """Return the time from the last clean-up to each step ahead, in intervals."""
        last = int(self.positions[-1])
        future = series.future(steps) if self.is_monthly else None
        if future is None or series.times is None:
            return (len(series) - last + np.arange(steps)) / self.interval + 1e-9
        months, into = _in_months(future.insert(0, series.times[last]))
        return np.asarray(months[1:] - months[0] - (into[1:] < into[0]) + 0.5)


def find_clean_ups(series: Series) -> CleanUps | None:
    """Return the cuts of a series that creeps the other way, unless a cycle can stand for them."""
    first = max(len(series) - LATEST, 0)
    if series.is_price or np.count_nonzero(~np.isnan(series.values[first:])) < 20:
        return None
    values = bridge(series.values[first:])
    changes = np.diff(values)
    changes -= np.median(changes)
    largest = changes[np.argmax(np.abs(changes))]
    sudden = np.abs(changes) * ALIKE > abs(largest)
    at, sizes = np.flatnonzero(sudden) + 1, changes[sudden]
    if len(at) < FEWEST or np.any(np.sign(sizes) != np.sign(largest)):
        return None
    if np.abs(sizes).min() < SUDDEN * np.abs(changes[~sudden]).mean():
        return None
    # It must creep back through each third of the interval, and not heal early as a dip does.
    thirds = np.linspace(at[:-1], at[1:] - 1, 4).round().astype(int)
    regrown = -np.diff(values[thirds], axis=0) / sizes.mean()
    if (
        regrown.min() <= 0
        or regrown.sum(axis=0).min() < REGROWN
        or regrown[1:].sum() < regrown[0].sum()
    ):
        return None
    found = CleanUps(first + at, sizes, _is_monthly(series, first + at))
    is_learned = not found.is_monthly and len(at) >= (MANY if found.scatter else A_CYCLE)
    has_ceased = len(values) - at[-1] > 1.1 * found.interval + 2 * found.scatter
    return None if is_learned or has_ceased else found


def _in_months(times: pd.DatetimeIndex) -> tuple[Floats, Floats]:
    """Return each time's month, and the minutes into it."""
    minutes = (times.day * 24 + times.hour) * 60 + times.minute
    return np.asarray(times.year * 12 + times.month, float), np.asarray(minutes, float)


def _is_monthly(series: Series, positions: NDArray[np.intp]) -> bool:
    if series.times is None or not series.is_finer_than_weeks:
        return False
    months, into = _in_months(series.times[positions])
    return bool((np.diff(months) == 1).all() and np.ptp(into) <= 60)
