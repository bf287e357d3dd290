"""Exponential smoothing: the average of many level and trend models, on top of a season."""

from dataclasses import dataclass
from functools import cached_property

from tsterm.data.series import Floats
from tsterm.engine.models.base import Fitted, Training
from tsterm.engine.models.pool.member import ORIGINS
from tsterm.engine.models.pool.pool import fit_alone
from tsterm.engine.models.smoothing.bank import Smoothed, smooth, trend_bank
from tsterm.engine.models.smoothing.model import SmoothingModel


def fit(data: Training) -> Fitted:
    return fit_alone(data, Ets)


@dataclass(frozen=True, eq=False)
class Ets(SmoothingModel):
    name = "ETS"

    @property
    def description(self) -> str:
        trend = "a trend" if self._latest.chance_of_trend > 0.5 else "a level"
        return f"Smooths {trend}, with {self.season_in_words}"

    def adjusted_forecasts(self, steps: int, rows: int) -> Floats:
        if rows <= ORIGINS + 1:
            return self._latest.forecasts(steps, rows)
        return smooth(self.adjusted.values, trend_bank(), rows).forecasts(steps, rows)

    def psi(self, steps: int) -> Floats:
        return self._latest.psi(steps)

    @cached_property
    def _latest(self) -> Smoothed:
        return smooth(self.adjusted.values, trend_bank(), ORIGINS + 1)
