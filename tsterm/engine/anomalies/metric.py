"""A series with its gaps closed, taken apart into what is usual and the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.engine.anomalies.rarity import usual_peak
from tsterm.engine.anomalies.shape import Mask, seasonal_shape, slope
from tsterm.engine.anomalies.windows import median_around, median_before

MEMORY = 24
"""The recent level is the median of this many earlier values, or of so many windows."""
LEVEL_GROUPS, SMALLEST_GROUP = 8, 25
QUIETEST = 0.2
"""The least share of the usual noise, so that one request in a silent hour is no incident."""
JITTER = 0.3
"""A sharp edge of the shape, such as a nightly job, comes early or late by this share of a step."""
SHARP = 2.0
"""An edge is sharp beyond this many times the common bend of the shape."""
ROUNDING = 1e-9
BURST_LAGS = ((1, 2), (3, 10), (11, 50))
BURST_LIMIT = 5.0
"""In standard errors. Steady noise stays under 3, which leaves room for a shape that fits badly."""
MOST_FOR_BURSTS = 20_000
"""Beyond this many values, any trifle would count as a burst, so it is measured as if on these."""


@dataclass(frozen=True, eq=False)
class Metric:
    values: Floats
    positions: NDArray[np.intp]
    """Where each value stands in the series."""
    shape: Floats
    """What the cycles add to each value."""
    trend: Floats
    cycles: tuple[int, ...]

    @staticmethod
    def of(
        values: Floats,
        cycles: Sequence[int],
        weekend: Mask | None,
        clock: NDArray[np.intp] | None = None,
    ) -> "Metric":
        positions = np.flatnonzero(~np.isnan(values))
        clock = np.arange(len(values)) if clock is None else clock
        by_clock = np.full(clock.max() + 1, -1)
        by_clock[clock] = np.arange(len(values))
        laid = np.where(by_clock < 0, np.nan, values[by_clock])
        shape = seasonal_shape(laid, cycles, None if weekend is None else weekend[by_clock])[clock]
        trend = slope(values - shape, len(values) // 8) * positions.astype(np.float64)
        return Metric(values[positions], positions, shape[positions], trend, tuple(cycles))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def usual(self) -> Floats:
        return self.shape + self.trend

    @cached_property
    def rest(self) -> Floats:
        """The level, the noise and the incidents."""
        return self.values - self.usual

    @cached_property
    def settled_level(self) -> Floats:
        """The level of the rest that a long incident does not yet move."""
        return median_before(self.rest, max(len(self) // 4, MEMORY))

    @cached_property
    def resolution(self) -> float:
        """The least difference that means anything: 1 for counts, 0.01 for cents."""
        steps = np.diff(np.unique(self.values))
        least = float(np.median(steps)) if len(steps) > 2 else float(steps.min(initial=1.0))
        return max(least, ROUNDING * float(np.abs(self.values).max()))

    @cached_property
    def _errors(self) -> Floats:
        return np.abs(self.rest - median_before(self.rest, MEMORY))

    @cached_property
    def jitter(self) -> Floats:
        """How many times the usual error the timing of the shape can cause at each value."""
        bends = np.abs(np.diff(np.pad(self.shape, 3, mode="edge"), 2))
        bends = np.maximum(bends - SHARP * np.quantile(bends, 0.8), 0)
        usual_error = max(float(np.quantile(self._errors, 0.8)), self.resolution)
        return np.asarray(JITTER * sliding_window_view(bends, 5).max(axis=1) / usual_error)

    @cached_property
    def noise(self) -> Floats:
        """The size of the noise at each value, as a multiple of its usual size."""
        expected = self.settled_level + self.usual
        count = max(min(LEVEL_GROUPS, len(self) // SMALLEST_GROUP), 1)
        groups = np.array_split(np.argsort(expected, kind="stable"), count)
        sizes = np.array([np.quantile(self._errors[group], 0.8) for group in groups])
        sizes = np.maximum(sizes, self.resolution)
        levels = [np.median(expected[group]) for group in groups]
        by_level = np.interp(expected, levels, np.maximum(sizes / sizes.mean(), QUIETEST))
        return np.asarray(np.hypot(by_level, self.jitter))

    @cached_property
    def usual_departure(self) -> float:
        return max(usual_peak(self._errors / np.maximum(self.noise, 1)), self.resolution)

    def has_bursts(self) -> bool:
        """Say whether large surprises come together, which steady noise of any tail never does.

        It tests the autocorrelation of the ranks of their sizes, less what the time of day,
        the level and the trend explain.
        """
        if len(self) < 4 * BURST_LAGS[-1][1]:
            return False
        recent = sliding_window_view(self.rest - self.rest.mean(), 5)
        surprises = _unexplained(recent[:, -1], recent[:, :-1])
        sizes = np.abs(surprises - median_around(surprises, 201))
        if np.quantile(sizes, 0.999) < self.resolution:
            return False
        time, level = np.linspace(-1, 1, len(sizes)), _ranks(self.shape[4:])
        causes = [np.ones(len(sizes)), time, time**2, level, level**2]
        for cycle in self.cycles[:2]:
            angles = 2 * np.pi * np.arange(1, 4)[:, None] * self.positions[4:] / cycle
            causes += [*np.sin(angles), *np.cos(angles)] if cycle < len(self) else []
        ranks = _unexplained(_ranks(sizes), np.array(causes).T)
        for first, last in BURST_LAGS:
            products = [ranks[lag:] @ ranks[:-lag] for lag in range(first, last + 1)]
            error = 1 / np.sqrt(min(len(ranks), MOST_FOR_BURSTS) * len(products))
            if abs(np.mean(products)) > BURST_LIMIT * error * (ranks @ ranks):
                return True
        return False


def _unexplained(effect: Floats, causes: Floats) -> Floats:
    slopes = np.linalg.lstsq(causes.T @ causes, causes.T @ effect)[0]
    return np.asarray(effect - causes @ slopes)


def _ranks(values: Floats) -> Floats:
    return np.asarray(pd.Series(values).rank(pct=True), np.float64)
