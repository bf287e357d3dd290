"""Any forecaster, run on the series without its effects, with the effects then put back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.base import Fitted, FittedWrapper, Forecaster, Training
from tsterm.engine.models.forecast import Forecast, ForecastWrapper, LaterSteps
from tsterm.engine.models.terms.effects import CombinedEffect, Effects, find_effects


def fit_adjusted(forecaster: Forecaster, data: Training) -> Fitted:
    effects = find_effects(data)
    plain = replace(data.spec, holidays="none", exclude=(), events=(), settings=())
    if effects.is_empty:
        return forecaster.fit(replace(data, spec=plain))
    inner = forecaster.fit(replace(data, series=data.step(_trimmed, effects), spec=plain))
    return data.step(FittedAdjusted, data.series, effects, inner)


def _trimmed(effects: Effects) -> Series:
    adjusted = effects.adjusted
    return replace(adjusted.between(0, len(adjusted)), is_stretch=adjusted.is_stretch)


@dataclass(frozen=True, eq=False)
class FittedAdjusted(FittedWrapper):
    series: Series
    effects: Effects
    inner: Fitted
    """It has not seen the gaps that exclusions or closures leave at either end."""

    @cached_property
    def residuals(self) -> Floats:
        """The errors on the adjusted series."""
        return np.where(self.effects.past.closed, np.nan, self._aligned(self.inner.residuals))

    @cached_property
    def fitted_values(self) -> Floats:
        return self.effects.past.added(self._aligned(self.inner.fitted_values))

    def forecast(self, steps: int) -> "AdjustedForecast":
        skipped = len(self.series) - self._start - len(self.inner.series)
        total = self.effects.total(steps).part(slice(len(self.series), None))
        ahead = self.inner.forecast(skipped + steps)
        return AdjustedForecast(LaterSteps(ahead, skipped) if skipped else ahead, total)

    def refit(self, series: Series) -> "FittedAdjusted":
        effects = self.effects.on(series)
        return FittedAdjusted(series, effects, self.inner.refit(_trimmed(effects)))

    @property
    def _start(self) -> int:
        return self.inner.series.offset - self.series.offset

    def _aligned(self, values: Floats) -> Floats:
        after = len(self.series) - self._start - len(values)
        return np.pad(values, (self._start, after), constant_values=np.nan)


@dataclass(frozen=True, eq=False)
class AdjustedForecast(ForecastWrapper):
    inner: Forecast
    total: CombinedEffect

    def at_scores(self, scores: Floats) -> Floats:
        by_factor, by_amount = self._widening
        return self._restored(self.inner.at_scores(scores), by_factor * scores, by_amount * scores)

    @property
    def members(self) -> Mapping[str, Floats]:
        return {name: self.total.added(median) for name, median in self.inner.members.items()}

    @cached_property
    def mean(self) -> Floats:
        """The inner forecast's own mean, which may be exact, with the effects."""
        return self._restored(self.inner.mean[:, None], 0.0, 0.0)[:, 0]

    def paths(self, count: int, seed: int) -> Floats:
        total, paths = self.total, self.inner.paths(count, seed)
        noise = np.random.default_rng([seed, 1]).standard_normal(paths.shape)
        return self._restored(
            paths, total.log_doubt[:, None] * noise, total.amount_doubt[:, None] * noise
        )

    def _restored(
        self, values: Floats, by_factor: Floats | float, by_amount: Floats | float
    ) -> Floats:
        """Put the effects back into columns of values, moved on by errors of their own."""
        total = self.total
        factor = np.exp(total.log_factor[:, None] + by_factor * np.sign(values))
        values = values * factor + total.amount[:, None] + by_amount
        return np.where(total.closed[:, None], 0.0, values)

    @cached_property
    def _widening(self) -> tuple[Floats, Floats]:
        """Return what a standard deviation grows by, once the doubt of the effects joins it."""
        low, middle, high = self.inner.at_scores(np.array([[-1.0, 0.0, 1.0]])).T
        spread, total = (high - low) / 2, self.total
        relative = spread / np.maximum(np.abs(middle), spread + 1e-300)
        by_factor = np.hypot(relative, total.log_doubt) - relative
        return by_factor[:, None], (np.hypot(spread, total.amount_doubt) - spread)[:, None]
