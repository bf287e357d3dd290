"""What ETS and Theta share: they smooth what is left once the season is taken out."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.pool.member import PointModel, targets
from tsterm.engine.models.smoothing.season import Season, estimate_season
from tsterm.engine.models.transform import Transform
from tsterm.engine.stats.size import unit_of

MOST_VALUES = 500
"""Smoothing forgets the distant past, so it runs over no more than these, the latest."""
MOST_SEASONS = 40


@dataclass(frozen=True, eq=False)
class Adjusted:
    """The latest values, transformed, in a unit that makes them about 1, and less their season."""

    transform: Transform
    unit: float
    season: Season
    values: Floats


def adjust(series: Series, period: int, transform: Transform) -> Adjusted:
    values = _from_first_present(series.values[-max(MOST_VALUES, MOST_SEASONS * period) :])
    values = transform.apply(values)
    unit = unit_of(values)
    season = estimate_season(values / unit, period, may_scale=transform.lam is None)
    adjusted = season.remove(values / unit)
    return Adjusted(transform, unit, season, _from_first_present(adjusted[-MOST_VALUES:]))


def _from_first_present(values: Floats) -> Floats:
    return values[np.argmax(~np.isnan(values)) :]


@dataclass(frozen=True, eq=False)
class SmoothingModel(PointModel):
    adjusted: Adjusted

    @abstractmethod
    def adjusted_forecasts(self, steps: int, rows: int) -> Floats:
        """Return the forecasts, less the season, made after each of the last values."""

    def medians(self, steps: int) -> Floats:
        return self._restore(
            self.adjusted_forecasts(steps, 1)[0], self.adjusted.season.ahead(steps)
        )

    def past_forecasts(self, origins: int, steps: int) -> Floats:
        known = min(origins, len(self.adjusted.values) - 1)
        past = np.full((origins, steps), np.nan)
        indices = targets(self.adjusted.season.held_out, known, steps)
        past[origins - known :] = self._restore(
            self.adjusted_forecasts(steps, known + 1)[:-1], indices
        )
        return past

    @cached_property
    def season_in_words(self) -> str:
        season = self.adjusted.season
        if season.strength < 0.05:
            return "no season to speak of"
        return "a season that grows with the level" if season.proportional else "a fixed season"

    def _restore(self, forecasts: Floats, indices: Floats) -> Floats:
        adjusted = self.adjusted
        return adjusted.transform.invert(
            adjusted.unit * adjusted.season.restore(forecasts, indices)
        )
