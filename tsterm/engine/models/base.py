"""What every forecaster is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, TypeVar, TypeVarTuple

import numpy as np

from tsterm.data.calendar.durations import as_steps
from tsterm.data.series import Floats, Series
from tsterm.engine.cache import Cache
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.models.transform import Transform
from tsterm.engine.progress import Progress
from tsterm.engine.stats.cycles import SHORT, detect_cycle
from tsterm.errors import ModelError
from tsterm.spec.forecasters import BASELINES
from tsterm.spec.model import ModelSpec

Result = TypeVar("Result")
Inputs = TypeVarTuple("Inputs")

FEWEST_VALUES = 3


@dataclass(frozen=True)
class Training:
    """A series to fit to, and the user's choices about the model."""

    series: Series
    spec: ModelSpec = field(default_factory=ModelSpec)
    cache: Cache = field(default_factory=Cache, compare=False)
    progress: Progress = field(default_factory=Progress)

    def step(self, compute: Callable[[*Inputs], Result], *inputs: *Inputs) -> Result:
        """Return `compute(*inputs)`, worked out once for all forecasters and panes."""
        return self.cache.get(compute, *inputs)

    @property
    def cycle(self) -> float:
        """The steps in a season: as chosen, from the dates, or detected in undated data."""
        if isinstance(self.spec.period, float):
            return self.spec.period
        if self.spec.period is not None:
            return as_steps(self.series, self.spec.period, "--period")
        if self.series.times is None and self.series.calendar.period == 1:
            return self.step(detect_cycle, self.series.values)
        return self.series.calendar.period

    @property
    def period(self) -> int:
        """The same as a lag. A short cycle that is not whole would slip against any lag."""
        cycle = self.cycle
        return 1 if cycle % 1 and cycle < SHORT else round(cycle)

    @property
    def cycles(self) -> tuple[float, ...]:
        """The lengths that waves may follow: the calendar's, or a season that is not whole."""
        if self.cycle % 1:
            return (self.cycle,)
        return self.series.calendar.cycles if self.spec.period != 1 else ()


@dataclass(frozen=True)
class Member:
    """One of the models behind a forecast."""

    name: str
    weight: float
    reason: str = ""


class Fitted(ABC):
    """A model that has been fitted to a series. It never changes, and it can be pickled."""

    series: Series

    @property
    @abstractmethod
    def label(self) -> str:
        """Its name, with whatever was chosen automatically."""

    @property
    @abstractmethod
    def residuals(self) -> Floats:
        """The one-step errors on the scale of `transform`, a value each; NaN where none is made."""

    @abstractmethod
    def forecast(self, steps: int) -> Forecast:
        """Return the distribution of the next values."""

    @abstractmethod
    def refit(self, series: Series) -> "Fitted":
        """Fit to a later stretch of the same whole series, keeping the automatic choices."""

    @property
    def transform(self) -> Transform:
        return Transform()

    @property
    def point(self) -> Literal["median", "mean"]:
        """The one number a step that sums up its forecast best."""
        return "median"

    @property
    def notes(self) -> tuple[str, ...]:
        """What was simplified or assumed, as sentences."""
        return ()

    @property
    def members(self) -> tuple[Member, ...]:
        return (Member(self.label, 1.0),)

    @property
    def fitted_values(self) -> Floats:
        """The one-step forecasts, in the data's units."""
        return self.transform.invert(self.transform.apply(self.series.values) - self.residuals)

    @property
    def sigma2(self) -> float:
        """The variance of the residuals."""
        return float(np.nanmean(self.residuals**2))


class FittedWrapper(Fitted):
    """A model around another, which it describes itself by unless it says otherwise."""

    inner: Fitted

    @property
    def label(self) -> str:
        return self.inner.label

    @property
    def transform(self) -> Transform:
        return self.inner.transform

    @property
    def point(self) -> Literal["median", "mean"]:
        return self.inner.point

    @property
    def notes(self) -> tuple[str, ...]:
        return self.inner.notes

    @property
    def members(self) -> tuple[Member, ...]:
        return self.inner.members


class Forecaster(Protocol):
    """A way to forecast. A module with a `fit` function is one."""

    def fit(self, data: Training) -> Fitted:
        """Make every choice that the user left open, from this data alone, and fit."""


def require_values(series: Series) -> None:
    if (present := np.count_nonzero(~np.isnan(series.values))) < FEWEST_VALUES:
        raise ModelError(
            f"A model needs at least {FEWEST_VALUES} values, and the series has {present}.",
            hint="Load a longer series.",
        )


def told(data: Training) -> Training:
    """Return what the chosen forecaster may know. A baseline is told only what not to trust."""
    if data.spec.chosen not in BASELINES:
        return data
    spec = replace(data.spec, holidays="none", events=(), settings=())
    series = data.step(_alone, data.series) if data.series.regressors else data.series
    return replace(data, series=series, spec=spec)


def _alone(series: Series) -> Series:
    return replace(series, regressors={})
