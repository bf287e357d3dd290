"""Two fitted models as one, with the mean of their quantiles."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.base import Fitted, Member
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.models.transform import Transform


@dataclass(frozen=True, eq=False)
class FittedAverage(Fitted):
    series: Series
    main: Fitted
    """It gives the scale of the residuals, and how errors carry on."""
    other: Fitted
    share: float
    """The other's."""

    @property
    def label(self) -> str:
        return self.main.label

    @property
    def transform(self) -> Transform:
        return self.main.transform

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.main.notes, *self.other.notes)

    @property
    def members(self) -> tuple[Member, ...]:
        parts = ((self.main, 1 - self.share), (self.other, self.share))
        return tuple(
            replace(member, weight=member.weight * share)
            for model, share in parts
            for member in model.members
        )

    @cached_property
    def residuals(self) -> Floats:
        main, other = self.main.fitted_values, self.other.fitted_values
        expected = np.where(np.isnan(other), main, main + self.share * (other - main))
        return self.transform.errors(self.series.values, expected)

    def forecast(self, steps: int) -> "AverageForecast":
        main, other = self.main.forecast(steps), self.other.forecast(steps)
        return AverageForecast(main, other, self.share, self.other.label)

    def refit(self, series: Series) -> "FittedAverage":
        return FittedAverage(series, self.main.refit(series), self.other.refit(series), self.share)


@dataclass(frozen=True, eq=False)
class AverageForecast(Forecast):
    main: Forecast
    other: Forecast
    share: float
    other_name: str

    def at_scores(self, scores: Floats) -> Floats:
        main, other = self.main.at_scores(scores), self.other.at_scores(scores)
        return (1 - self.share) * main + self.share * other

    @property
    def psi(self) -> Floats:
        return self.main.psi

    @property
    def members(self) -> Mapping[str, Floats]:
        return {**self.main.members, self.other_name: self.other.median}
