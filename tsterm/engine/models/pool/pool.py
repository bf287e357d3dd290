"""The weighted mean of point models, with bands from its own past errors."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.models.base import Fitted, Member, Training, require_values
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.models.pool.calibration import Calibration, calibrate, recency
from tsterm.engine.models.pool.member import ORIGINS, ArimaMember, PointModel, targets
from tsterm.engine.models.smoothing.model import MOST_VALUES, Adjusted, SmoothingModel, adjust
from tsterm.engine.models.transform import Transform, given_transform
from tsterm.engine.stats.size import MEAN_ABSOLUTE

FEWEST_STEPS, MOST_STEPS = 8, 13
"""Members are judged a season ahead, within these limits, whatever horizon is asked for."""
ARIMA_PRIOR = 0.7
"""Against 1 for the others. ARIMA is one chosen model and they are averages, which err less."""
MOST_REACH = 16
WARM_UP = 2
"""Forecasts from so few values are not judged, if there are later ones."""
LONG_SEASON = 24
"""Beyond this period ARIMA follows a season with a few waves, which blur its peaks."""


def fit_alone(data: Training, kind: type[SmoothingModel]) -> Fitted:
    require_values(data.series)
    scale = given_transform(data.series.values, data.spec, data.period)
    return data.step(FittedPool, data.series, data.period, scale, (kind,), None)


@dataclass(frozen=True, eq=False)
class PooledForecast(Forecast):
    center: Floats
    sizes: Floats
    calibration: Calibration
    carried: Floats
    medians: Mapping[str, Floats]

    def at_scores(self, scores: Floats) -> Floats:
        return self.calibration.quantiles(self.center, self.sizes, scores)

    @property
    def psi(self) -> Floats:
        return self.carried

    @property
    def members(self) -> Mapping[str, Floats]:
        return self.medians


@dataclass(frozen=True, eq=False)
class FittedPool(Fitted):
    series: Series
    period: int
    scale: Transform
    """What the smoothing members work on. ARIMA has its own."""
    smoothers: tuple[type[SmoothingModel], ...]
    arima: FittedArima | None

    @property
    def label(self) -> str:
        return " + ".join(model.name for model in self._models)

    @property
    def transform(self) -> Transform:
        return self.arima.transform if self.arima else self.scale

    @property
    def notes(self) -> tuple[str, ...]:
        # ARIMA would say that it leaves out a season which the others do follow.
        lacks_season = self.period < len(self.series) <= 2 * self.period
        return self.arima.notes if self.arima and not lacks_season else ()

    @property
    def members(self) -> tuple[Member, ...]:
        return tuple(
            Member(model.name, float(weight), f"{model.description}{self._standing(error)}.")
            for model, weight, error in zip(self._models, self._weights, self._errors, strict=True)
        )

    @cached_property
    def residuals(self) -> Floats:
        values = self.series.values
        past = self._joined(np.array([m.past_forecasts(len(values) - 1, 1) for m in self._models]))
        expected = np.append(np.nan, past)
        return self.transform.errors(values, expected)

    def refit(self, series: Series) -> "FittedPool":
        return replace(self, series=series, arima=self.arima and self.arima.refit(series))

    def forecast(self, steps: int) -> PooledForecast:
        medians = np.array([model.medians(steps) for model in self._models])
        center, psi = self._weights @ medians, self._psi(steps)
        sizes = self._calibration.sizes(center, psi)
        # Where the members part ways, at least one of them is wrong in a way not seen before.
        for weight, path in zip(self._weights, medians, strict=True):
            sizes = np.hypot(sizes, MEAN_ABSOLUTE * np.sqrt(weight) * (path - center))
        named = {model.name: path for model, path in zip(self._models, medians, strict=True)}
        return PooledForecast(
            center, sizes, self._calibration, psi, named if len(named) > 1 else {}
        )

    @cached_property
    def _adjusted(self) -> Adjusted:
        return adjust(self.series, self.period, self.scale)

    @cached_property
    def _models(self) -> tuple[PointModel, ...]:
        smoothers = tuple(kind(self._adjusted) for kind in self.smoothers)
        return (ArimaMember(self.arima), *smoothers) if self.arima else smoothers

    @cached_property
    def _actual(self) -> Floats:
        """What followed each origin that is judged."""
        values = self.series.values
        origins = len(values) - 1
        if origins > 4 * WARM_UP:
            origins = min(origins - WARM_UP, ORIGINS)
        return targets(values, origins, min(max(self.period, FEWEST_STEPS), MOST_STEPS))

    @cached_property
    def _past(self) -> Floats:
        return np.array([model.past_forecasts(*self._actual.shape) for model in self._models])

    @cached_property
    def _judged(self) -> Floats:
        """The weight of each target that every member forecast."""
        shared = ~np.isnan(self._past - self._actual).any(axis=0)
        return np.asarray(shared * recency(*self._actual.shape))

    @cached_property
    def _errors(self) -> Floats:
        """Each member's mean absolute error, over the best one's."""
        misses = np.nan_to_num(np.abs(self._past - self._actual))
        totals = np.sum(misses * (self._judged / self._judged.size), axis=(1, 2))
        totals = np.maximum(totals, 1e-9 * totals.max())
        return np.asarray(totals / totals.min()) if totals.any() else np.ones(len(totals))

    @cached_property
    def _weights(self) -> Floats:
        stretches = self._judged.sum() / self._actual.shape[1] ** 2
        # Squaring the log lets small differences pass as luck, and makes large ones tell at once.
        weights = np.exp(-(1 + stretches) * np.log(self._errors) ** 2)
        if self.arima and self.smoothers:
            blurred = self._adjusted.season.strength if self.period > LONG_SEASON else 0.0
            # Only ARIMA learns from the whole of a long history, as a slow drift needs.
            reach = min(max(len(self.series) / MOST_VALUES, 1) ** 2, MOST_REACH)
            weights[0] *= ARIMA_PRIOR * reach * (1 - blurred) ** 2
        return np.asarray(weights / weights.sum())

    @cached_property
    def _calibration(self) -> Calibration:
        psi = self._psi(self._actual.shape[1])
        return calibrate(self.series.values, self._actual, self._joined(self._past), psi)

    def _psi(self, steps: int) -> Floats:
        return np.asarray(self._weights @ np.array([model.psi(steps) for model in self._models]))

    def _joined(self, forecasts: Floats) -> Floats:
        """Return the weighted mean of the members that have a forecast, or NaN."""
        weights = self._weights[:, None, None] * ~np.isnan(forecasts)
        totals = weights.sum(axis=0)
        return np.asarray(
            np.sum(weights * np.nan_to_num(forecasts), axis=0) / np.where(totals, totals, np.nan)
        )

    def _standing(self, error: float) -> str:
        if len(self._models) == 1 or not self._judged.any():
            return ""
        if error == 1:
            return "; the smallest past errors"
        if error < 1.005:
            return "; past errors level with the best"
        return f"; past errors {error - 1:.0%} above the best"
