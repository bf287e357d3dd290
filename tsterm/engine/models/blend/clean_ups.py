"""A series that grows and is cut back now and then, such as a disk that is cleaned up.

The members forecast the growth alone, and the clean-ups to come are then taken off. Many clean-ups
at a fixed interval need none of this, for they are a cycle.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.base import Fitted, Member
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.stats.clean_ups import CleanUps, find_clean_ups
from tsterm.errors import ModelError


@dataclass(frozen=True, eq=False)
class FittedCleanUps(Fitted):
    series: Series
    clean_ups: CleanUps
    growth: Fitted

    @property
    def label(self) -> str:
        return self.growth.label

    @property
    def members(self) -> tuple[Member, ...]:
        return self.growth.members

    @property
    def notes(self) -> tuple[str, ...]:
        found, series = self.clean_ups, self.series
        size = float(found.sizes.mean())
        amount = np.format_float_positional(abs(size), 2, fractional=False, trim="-")
        every = f"every {found.interval:,.0f} {series.calendar.unit}s"
        often = (
            "once a month" if found.is_monthly else f"roughly {every}" if found.scatter else every
        )
        note = (
            f"The series {'drops' if size < 0 else 'is topped up'} by about {amount} {often}, most "
            f"recently at {series.label(int(found.positions[-1]))}. The forecast carries that on."
        )
        return (note, *self.growth.notes)

    @cached_property
    def residuals(self) -> Floats:
        return self.growth.series.values - self.growth.fitted_values

    def forecast(self, steps: int) -> "CleanUpForecast":
        passed = self.clean_ups.intervals_passed(self.series, steps)
        return CleanUpForecast(self.growth.forecast(steps), self.clean_ups, passed)

    def refit(self, series: Series) -> "FittedCleanUps":
        if not (found := find_clean_ups(series)):
            raise ModelError("The clean-ups no longer follow their pattern.", "Fit afresh.")
        return FittedCleanUps(series, found, self.growth.refit(found.undone(series)))


@dataclass(frozen=True, eq=False)
class CleanUpForecast(Forecast):
    growth: Forecast
    clean_ups: CleanUps
    passed: Floats

    def at_scores(self, scores: Floats) -> Floats:
        """Share each score among the doubts of growth, timing and size, as their variances add."""
        found, passed = self.clean_ups, self.passed[:, None]
        size = float(found.sizes.mean())
        # Each interval and each size strays on its own, and the mean of each is in doubt too.
        doubt = np.sqrt(passed + passed**2 / len(found.sizes))
        of_timing = doubt * found.scatter / found.interval
        of_size = doubt * found.sizes.std(ddof=1) * (passed >= 1)
        of_growth = np.diff(self.growth.at_scores(np.array([[-1.0, 1.0]]))) / 2
        smooth = np.hypot(of_growth, of_size) + 1e-300
        late = scores * size * of_timing**2 / np.hypot(smooth, size * of_timing)
        count = np.floor(np.maximum(passed + late, 0))
        # The count moves in whole steps, so at each of them the smooth doubts remain in full.
        growth = self.growth.at_scores(scores * (of_growth / smooth))
        return np.asarray(growth + count * size + scores * (of_size / smooth) * of_size)

    @property
    def psi(self) -> Floats:
        return self.growth.psi
