"""The Theta method: simple smoothing plus half the linear trend (Hyndman and Billah, 2003)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.base import Fitted, Training
from tsterm.engine.models.pool.pool import fit_alone
from tsterm.engine.models.smoothing.bank import Smoothed, level_bank, smooth
from tsterm.engine.models.smoothing.model import SmoothingModel


def fit(data: Training) -> Fitted:
    return fit_alone(data, Theta)


@dataclass(frozen=True, eq=False)
class Theta(SmoothingModel):
    name = "Theta"

    @property
    def description(self) -> str:
        return f"Carries on half the long-run trend, with {self.season_in_words}"

    def adjusted_forecasts(self, steps: int, rows: int) -> Floats:
        values, smoothed = self._values, self._smoothed
        alpha = np.minimum(smoothed.weights[-rows:] @ smoothed.bank.parameters[0], 1.0)
        counts = np.arange(1.0, len(values) + 1)[-rows:]
        drift = half_trend(running_slopes(values)[-rows:], alpha, counts, steps)
        forecasts = smoothed.forecasts(steps, rows) + drift
        return np.maximum(forecasts, 0) ** 2 if self._takes_roots else forecasts

    def psi(self, steps: int) -> Floats:
        return self._smoothed.psi(steps)

    @cached_property
    def _takes_roots(self) -> bool:
        """Square roots put the trend of positive values halfway between an amount and a rate."""
        return self.adjusted.transform.lam is None and bool(np.nanmin(self.adjusted.values) > 0)

    @cached_property
    def _values(self) -> Floats:
        return np.sqrt(self.adjusted.values) if self._takes_roots else self.adjusted.values

    @cached_property
    def _smoothed(self) -> Smoothed:
        return smooth(self._values, level_bank(), len(self._values))


def half_trend(slopes: Floats, alpha: Floats, counts: Floats, steps: int) -> Floats:
    """Return what Theta adds to simple smoothing, whose level lags behind a trend."""
    lag = (1 - (1 - alpha) ** counts) / alpha
    return np.asarray(slopes[:, None] / 2 * (lag[:, None] + np.arange(steps)))


def running_slopes(values: Floats) -> Floats:
    """Return the least-squares slope of the values up to each one."""
    seen = ~np.isnan(values)
    time, y = np.arange(len(values)) * seen, np.where(seen, values - values[0], 0.0)
    count, sum_time, sum_y, sum_squares, sum_products = np.cumsum(
        [seen, time, y, time * time, time * y], axis=1
    )
    spread = count * sum_squares - sum_time**2
    return np.asarray((count * sum_products - sum_time * sum_y) / np.maximum(spread, 1))
