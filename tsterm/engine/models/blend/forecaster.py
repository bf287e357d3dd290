"""The blend: the members that suit a series, fitted to the part of its history that still holds."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models import intermittent
from tsterm.engine.models.arima import forecaster as arima
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.models.base import (
    FEWEST_VALUES,
    Fitted,
    FittedWrapper,
    Training,
    require_values,
)
from tsterm.engine.models.blend.average import FittedAverage
from tsterm.engine.models.blend.clean_ups import FittedCleanUps
from tsterm.engine.models.blend.history import History, HistoryReader
from tsterm.engine.models.blend.scenarios import Mixture
from tsterm.engine.models.ets import Ets
from tsterm.engine.models.forecast import Forecast, LaterSteps
from tsterm.engine.models.pool.pool import LONG_SEASON, FittedPool
from tsterm.engine.models.profiles import forecaster as profiles
from tsterm.engine.models.profiles.suitability import share_of_blend
from tsterm.engine.models.theta import Theta
from tsterm.engine.models.transform import given_transform
from tsterm.engine.stats.clean_ups import CleanUps, find_clean_ups
from tsterm.errors import ModelError

MANY_ZEROS, MOSTLY_ZEROS = 0.25, 0.5
"""From this share of zeros on a series is intermittent; the second, if profiles suit it too."""
CLEARLY_CORRELATED = 2.7
"""In standard errors. One of three lags passes it in one series of fifty by chance."""
MANY_VALUES = 700
"""So many values can pin down more AR and MA terms. Seasonal ones would cost too much."""


def fit(data: Training) -> Fitted:
    require_values(data.series)
    spec = data.spec
    is_free = (
        spec.automatic and spec.outliers is not False and not spec.log and spec.box_cox is None
    )
    if is_free and (clean_ups := data.step(find_clean_ups, data.series)):
        growth = replace(data, series=data.step(CleanUps.undone, clean_ups, data.series))
        return data.step(FittedCleanUps, data.series, clean_ups, _fit_history(growth))
    return _fit_history(data)


def _fit_history(data: Training) -> Fitted:
    is_robust = _profiles_share(data) == 1
    reader = HistoryReader(data.period, data.spec.outliers is not False, is_robust)
    history = data.step(HistoryReader.read, reader, data.series)
    inner = _fit_members(replace(data, series=history.series), data.period)
    return data.step(FittedBlend, data.series, reader, history, inner)


def _profiles_share(data: Training) -> float:
    return share_of_blend(data) if data.spec.automatic else 0.0


def _fit_members(data: Training, period: int) -> Fitted:
    series, spec = data.series, data.spec
    scale = given_transform(series.values, spec, period)
    if np.count_nonzero(~np.isnan(series.values)) < FEWEST_VALUES:
        return data.step(FittedPool, series, 1, scale, (Ets,), None)
    share = _profiles_share(data)
    is_long = share == 1
    # Under a day, zeros follow the clock or come in runs, which the profiles allow for.
    if spec.automatic and not (is_long and period > 7 and series.is_finer_than_weeks):
        zeros = MOSTLY_ZEROS if is_long else MANY_ZEROS
        if data.step(intermittent.suits, series.values, period, zeros):
            return intermittent.fit(data)
    if is_long and not _is_exact(series.values, period):
        return profiles.fit(data)
    try:
        model = _fit_arima(data)
    except ModelError:
        if not spec.automatic:
            raise
        # A few values, some of them outliers, can be too few for any ARIMA.
        return data.step(FittedPool, series, period, scale, (Ets, Theta), None)
    if model.fit.problem.exact:
        return model
    # Only ARIMA's waves can follow a cycle that is no whole number of steps.
    smoothers = () if data.cycle % 1 else (Ets, Theta)
    pool = data.step(FittedPool, series, period, scale, smoothers, model)
    return data.step(FittedAverage, series, pool, profiles.fit(data), share) if share else pool


def _fit_arima(data: Training) -> FittedArima:
    """Return the given ARIMA, or a small one, which in a blend does as well as a full search."""
    if not data.spec.automatic:
        return arima.fit(data)
    if data.period > LONG_SEASON and len(data.series) < 2 * data.period:
        # It would take a peak seen once for outliers, and so seem to have forecast it.
        data = replace(data, spec=replace(data.spec, outliers=False))
    if len(data.series) > MANY_VALUES:
        return arima.fit_frugally(data, most=5, seasonal=False)
    seasonal = data.period <= LONG_SEASON
    small = arima.fit_frugally(data, most=1, seasonal=seasonal)
    if data.step(_leaves_a_cycle, small):
        return arima.fit_frugally(data, most=3, seasonal=seasonal)
    return small


def _leaves_a_cycle(model: FittedArima) -> bool:
    """Say whether the residuals still correlate at short lags. A cycle takes two AR terms."""
    errors = np.nan_to_num(model.residuals / model.fit.problem.scale)
    if not errors.any():
        return False
    strongest = max(abs(errors[lag:] @ errors[:-lag]) for lag in (1, 2, 3)) / (errors @ errors)
    return bool(strongest * np.sqrt(model.fit.n) > CLEARLY_CORRELATED)


def _is_exact(values: Floats, period: int) -> bool:
    """Say whether the series is a line and a pattern, with no noise at all."""
    changes = values[period:] - values[:-period]
    changes = changes[~np.isnan(changes)]
    return len(changes) > 0 and bool(np.ptp(changes) <= 1e-12 * np.nanmax(np.abs(values)))


@dataclass(frozen=True, eq=False)
class FittedBlend(FittedWrapper):
    series: Series
    reader: HistoryReader
    history: History
    inner: Fitted
    """The members, fitted to the history."""

    @property
    def label(self) -> str:
        return "blend"

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.history.notes, *self.inner.notes)

    @cached_property
    def residuals(self) -> Floats:
        before = self.history.series.offset - self.series.offset
        return np.pad(self.inner.residuals, (before, self._skipped), constant_values=np.nan)

    def refit(self, series: Series) -> "FittedBlend":
        history = self.reader.read(series)
        return FittedBlend(series, self.reader, history, self.inner.refit(history.series))

    def forecast(self, steps: int) -> Forecast:
        ahead = self.inner.forecast(self._skipped + steps)
        if self._skipped:
            ahead = LaterSteps(ahead, self._skipped)
        return Mixture(ahead, self.history.scenarios) if self.history.scenarios else ahead

    @property
    def _skipped(self) -> int:
        """The steps from the history's last value to the end of the series."""
        kept = self.history.series
        return self.series.offset + len(self.series) - kept.offset - len(kept)
