"""A series with its gaps closed, taken apart into what is usual and the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tsterm.data.series import Flags, Floats
from tsterm.engine.anomalies.rarity import usual_peak
from tsterm.engine.anomalies.shape import seasonal_shape, slope
from tsterm.engine.anomalies.windows import median_before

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
        weekend: Flags | None,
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

    def usual_departure(self, in_bursts: bool) -> float:
        """Return what a departure is measured against: the usual burst, or else the noise."""
        errors = self._errors / np.maximum(self.noise, 1)
        size = usual_peak(errors) if in_bursts else 2 * float(np.quantile(errors, 0.8))
        return max(size, self.resolution)

    @cached_property
    def persistence(self) -> float:
        """How much of a departure's sign is left a step later: 0 for independent noise."""
        signs = np.sign(self.rest - median_before(self.rest, MEMORY))
        return float(np.sin(np.pi / 2 * max(np.mean(signs[1:] * signs[:-1]), 0)))
