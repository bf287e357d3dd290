"""What a pool asks of each of its members."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.model import FittedArima

ORIGINS = 160
"""Members are judged by their forecasts from so many origins, the latest."""


class PointModel(ABC):
    """A model that gives one value a step, in the data's units, and could have done so before."""

    name: ClassVar[str]

    @property
    @abstractmethod
    def description(self) -> str:
        """What it does with this series, in a few words."""

    @abstractmethod
    def medians(self, steps: int) -> Floats:
        """Return its forecast of the next values."""

    @abstractmethod
    def past_forecasts(self, origins: int, steps: int) -> Floats:
        """Return its forecasts of `targets(values, origins, steps)`; NaN where it has none."""

    @abstractmethod
    def psi(self, steps: int) -> Floats:
        """Return the effect of one step's error on that step and on each later one."""


def targets(values: Floats, origins: int, steps: int) -> Floats:
    """Return what followed each of the last origins, a row each, with NaN past the end."""
    padded = np.append(values[len(values) - origins :], np.full(steps, np.nan))
    return np.asarray(padded[np.arange(origins)[:, None] + np.arange(steps)])


@dataclass(frozen=True, eq=False)
class ArimaMember(PointModel):
    name = "ARIMA"
    model: FittedArima

    @property
    def description(self) -> str:
        scale = self.model.transform.label
        fitted = f"{self.model.label} on the {scale} scale" if scale else self.model.label
        return f"{fitted}, fitted to the history as the blend reads it"

    def medians(self, steps: int) -> Floats:
        return self.model.forecast(steps).median

    def past_forecasts(self, origins: int, steps: int) -> Floats:
        """Build the errors from the residuals, as Σ ψ[j]·ε[h-j], in place of refitting.

        Residuals flatter a model, so they are enlarged to Akaike's final prediction error.
        """
        fit, transform = self.model.fit, self.model.transform
        estimated = len(fit.names) + 1
        optimism = np.sqrt((fit.n + estimated) / max(fit.n - estimated, 1))
        residuals = targets(fit.residuals, origins, steps)
        lags = np.abs(np.arange(steps) - np.arange(steps)[:, None])
        errors = optimism * np.nan_to_num(residuals) @ np.triu(self.psi(steps)[lags])
        errors[np.isnan(residuals)] = np.nan
        actual = transform.apply(targets(self.model.series.values, origins, steps))
        return transform.invert(actual - errors)

    def psi(self, steps: int) -> Floats:
        return self.model.fit.psi(steps)
