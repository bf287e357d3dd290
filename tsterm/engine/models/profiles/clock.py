"""Laying values on the local clock, whose days are not all 24 hours long."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.series import Floats, Series

_LARGEST_CHANGE = pd.Timedelta(hours=2)
"""Times that stray further from a regular grid do so for another reason than summer time."""


@dataclass(frozen=True, eq=False)
class Clock:
    """The latest values of a series, with a skipped hour as a gap and a repeated one held once."""

    series: Series
    slots: NDArray[np.int64]
    """The place of each of those values on the grid."""
    step: pd.Timedelta | None
    """The grid's step, or None where the steps simply follow each other."""

    @classmethod
    def of(cls, series: Series, kept: int) -> "Clock":
        """Lay out at most `kept` steps up to the last value that is present, and any gap after."""
        present = np.flatnonzero(~np.isnan(series.values))
        start = present[np.searchsorted(present, present[-1] + 1 - kept)]
        plain = cls(series, np.arange(len(series) - start), None)
        if series.times is None or len(plain.slots) < 3:
            return plain
        times = series.times[start:]
        step = min(abs(times[1] - times[0]), abs(times[2] - times[1]))
        if not pd.Timedelta(0) < step <= _LARGEST_CHANGE:
            return plain
        slots = _slots(times, times[0], step)
        regular = np.abs(slots - plain.slots).max() <= _LARGEST_CHANGE / step and slots.min() == 0
        return cls(series, slots, step) if regular else plain

    def values(self) -> Floats:
        latest = self.series.values[-len(self.slots) :]
        laid = np.full(self.slots.max() + 1, np.nan)
        present = ~np.isnan(latest)
        laid[self.slots[present]] = latest[present]
        return laid[: self.origin + 1]

    def weekdays(self) -> NDArray[np.int64] | None:
        """Return the day of the week for each of those values, where there are dates."""
        if self.series.times is None:
            return None
        days = self.series.times[-len(self.slots) :].day_of_week.to_numpy(np.int64)
        nearest = np.searchsorted(np.maximum.accumulate(self.slots), np.arange(self.origin + 1))
        return np.asarray(days[nearest])

    @property
    def origin(self) -> int:
        """The place of the latest value."""
        present = ~np.isnan(self.series.values[-len(self.slots) :])
        return int(self.slots[present][-1])

    def leads(self, steps: int) -> NDArray[np.int64]:
        """Return how far each of the next steps lies beyond the latest value, by the clock."""
        times, ahead = self.series.times, np.arange(1, steps + 1)
        if self.step is not None and times is not None and times.tz is not None:
            future = self.series.future(steps)
            if future is not None:
                ahead = _slots(future, times[-1], self.step)
        return np.asarray(np.maximum(ahead + self.slots[-1] - self.origin, 1))


def _slots(times: pd.DatetimeIndex, first: pd.Timestamp, step: pd.Timedelta) -> NDArray[np.int64]:
    elapsed = times.tz_localize(None).to_numpy() - first.tz_localize(None).to_datetime64()
    return np.asarray(elapsed // step.to_timedelta64(), np.int64)
