"""Any forecaster, run on the series without its effects, with the effects then put back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.base import Fitted, Forecaster, Member, Training
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.models.terms.effects import Effects, Total, find_effects
from tsterm.engine.models.transform import Transform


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
class FittedAdjusted(Fitted):
    series: Series
    effects: Effects
    inner: Fitted
    """It has not seen the gaps that exclusions or closures leave at either end."""

    @property
    def label(self) -> str:
        return self.inner.label

    @property
    def transform(self) -> Transform:
        return self.inner.transform

    @property
    def notes(self) -> tuple[str, ...]:
        return self.inner.notes

    @property
    def members(self) -> tuple[Member, ...]:
        return self.inner.members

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
        floor = 0.0 if np.nanmin(self.series.values) >= 0 else -np.inf
        return AdjustedForecast(self.inner.forecast(skipped + steps), skipped, total, floor)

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
class AdjustedForecast(Forecast):
    inner: Forecast
    skipped: int
    """The inner forecast's first steps, which lie in the past."""
    total: Total
    floor: float

    def at_scores(self, scores: Floats) -> Floats:
        rows = np.pad(scores, ((self.skipped, 0), (0, 0))) if len(scores) > 1 else scores
        values = self.inner.at_scores(rows)[self.skipped :]
        wider_by_factor, wider_by_amount = self._widening
        log_factor = self.total.log_factor[:, None] + wider_by_factor * scores * np.sign(values)
        values = values * np.exp(log_factor) + self.total.amount[:, None] + wider_by_amount * scores
        return np.where(self.total.closed[:, None], 0.0, np.maximum(values, self.floor))

    @property
    def ordinary(self) -> Floats:
        """The median without the effects."""
        return self.inner.median[self.skipped :]

    @property
    def psi(self) -> Floats:
        return self.inner.psi[: len(self.total.closed)]

    @property
    def members(self) -> Mapping[str, Floats]:
        medians = self.inner.members.items()
        return {name: self.total.added(median[self.skipped :]) for name, median in medians}

    @cached_property
    def _widening(self) -> tuple[Floats, Floats]:
        """Return what a standard deviation grows by, once the doubt of the effects joins it."""
        low, middle, high = self.inner.at_scores(np.array([[-1.0, 0.0, 1.0]]))[self.skipped :].T
        spread, total = (high - low) / 2, self.total
        relative = spread / np.maximum(np.abs(middle), spread + 1e-300)
        by_factor = np.hypot(relative, total.log_doubt) - relative
        return by_factor[:, None], (np.hypot(spread, total.amount_doubt) - spread)[:, None]
