"""Intermittent demand: the chance that a step sells at all, and how much when it does.

As in the method of Teunter, Syntetos and Babai (2011), the chance is smoothed at every step, so it
fades while nothing sells.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.base import Fitted, Member, Training, require_values
from tsterm.engine.models.forecast import Forecast, normal_probabilities
from tsterm.engine.models.smoothing.season import estimate_season
from tsterm.errors import ModelError

MOST_VALUES = 1000
MEMORIES = np.array([0.75, 0.83, 0.9, 0.95, 0.99])
"""The weight of a step in the next one's chance. Each is weighed by how well it has predicted."""
SIZE_MEMORY = 0.85
"""The weight of a sale in the size of the next."""
SIZE_SPREAD = np.array([-1.86, -0.97, -0.45, 0.0, 0.45, 0.97, 1.86])
"""Each size seen stands for seven, spread by these normal scores: the next may be a new size."""
LIFETIMES = 2
"""Demand that has lasted n steps ends at any step with a chance of 1 in this many times n."""
SEASONAL = 0.3
"""Zeros are a season's, and not chance, once it accounts for this share of the variance."""
EVIDENCE = 0.5
"""The power of the likelihood that weighs the memories, since sales come in runs."""


def suits(values: Floats, period: int, least_zeros: float) -> bool:
    """Say whether at least this share of recent steps sold nothing, for no seasonal reason."""
    values = values[-max(MOST_VALUES, 8 * period) :]
    recent = values[~np.isnan(values)][-max(36, 8 * period) :]
    if np.nanmin(values) < 0 or np.mean(recent == 0) < least_zeros or not np.nanmax(values) > 0:
        return False
    return estimate_season(np.sign(values), period, may_scale=False).strength < SEASONAL


def fit(data: Training) -> Fitted:
    require_values(data.series)
    if np.nanmin(data.series.values) < 0:
        raise ModelError(
            "The intermittent model needs amounts of zero or more, and this series has less.",
            hint="Leave --model out.",
        )
    return data.step(FittedIntermittent, data.series, data.period)


@dataclass(frozen=True, eq=False)
class IntermittentForecast(Forecast):
    chances: Floats
    sizes: Floats
    """In rising order."""
    shares: Floats
    """The share of sales that is of each size."""
    lasting: float

    def at_scores(self, scores: Floats) -> Floats:
        beyond = normal_probabilities(-scores) / np.maximum(self.chances, 1e-300)[:, None]
        places = np.searchsorted(np.cumsum(self.shares), 1 - beyond)
        return np.where(beyond < 1, self.sizes[np.minimum(places, len(self.sizes) - 1)], 0.0)

    @property
    def psi(self) -> Floats:
        return np.append(1.0, np.full(len(self.chances) - 1, self.lasting))

    @cached_property
    def mean(self) -> Floats:
        return self.chances * float(self.sizes @ self.shares)


@dataclass(frozen=True, eq=False)
class FittedIntermittent(Fitted):
    series: Series
    period: int

    @property
    def label(self) -> str:
        return "Intermittent"

    @property
    def point(self) -> Literal["median", "mean"]:
        return "mean"

    @property
    def members(self) -> tuple[Member, ...]:
        sold, unit = np.count_nonzero(self._values > 0), self.series.calendar.unit
        seen = np.count_nonzero(~np.isnan(self._values))
        reason = f"Only {sold:,} of the last {seen:,} {unit}s were above zero."
        return (Member(self.label, 1.0, reason),)

    @cached_property
    def residuals(self) -> Floats:
        values, sold = self._values, self._values > 0
        sales = np.cumsum(sold)
        sizes = np.cumsum(np.where(sold, values, 0.0)) / np.maximum(sales, 1)
        expected = np.sum(self._weights * self._chances, axis=0) * sizes
        earlier = np.full(len(self.series) - len(values) + 1, np.nan)
        return np.append(earlier, values[1:] - expected[:-1])

    def refit(self, series: Series) -> "FittedIntermittent":
        return replace(self, series=series)

    def forecast(self, steps: int) -> IntermittentForecast:
        values, weights = self._values, self._weights[:, -1]
        chance = float(weights @ self._chances[:, -1])
        survival = (1 - 1 / (LIFETIMES * max(len(values), 12))) ** np.arange(1, steps + 1)
        sold = np.sign(values)
        indices = estimate_season(sold, self.period, may_scale=False).ahead(steps)
        seasonal = 1 + indices / (np.nanmean(sold) or 1.0) if len(values) > 3 * self.period else 1
        chances = np.clip(chance * survival * seasonal, 0, 1)
        return IntermittentForecast(chances, *_sizes(values), float(weights @ (1 - MEMORIES)))

    @cached_property
    def _values(self) -> Floats:
        values = self.series.values[-MOST_VALUES:]
        return values[np.argmax(~np.isnan(values)) :]

    @cached_property
    def _chances(self) -> Floats:
        """The smoothed share of steps with a sale after each value, a row a memory."""
        values = self._values
        weights = MEMORIES[:, None] ** np.arange(len(values))[::-1] * ~np.isnan(values)
        return np.asarray(np.cumsum(weights * (values > 0), axis=1) / np.cumsum(weights, axis=1))

    @cached_property
    def _weights(self) -> Floats:
        values = self._values
        before = np.clip(self._chances[:, :-1], 0.02, 0.98)
        hits = np.where(values[1:] > 0, before, np.where(values[1:] == 0, 1 - before, 1.0))
        loglik = np.cumsum(np.log(np.column_stack([np.ones(len(MEMORIES)), hits])), axis=1)
        odds = np.exp(EVIDENCE * (loglik - loglik.max(axis=0)))
        return np.asarray(odds / odds.sum(axis=0))


def _sizes(values: Floats) -> tuple[Floats, Floats]:
    """Return the sizes that a sale may have, and the share of sales at each."""
    sales = values[values > 0]
    if not len(sales):
        return np.zeros(1), np.ones(1)
    # Few sales say little about the range of sizes, so each is spread wider.
    spread = 0.7 / len(sales) ** 0.3
    sizes = (sales[:, None] * np.exp(spread * SIZE_SPREAD - spread**2 / 2)).ravel()
    if np.array_equal(sales, sales.round()):
        sizes = np.maximum(sizes.round(), 1.0)
    shares = np.repeat(SIZE_MEMORY ** np.arange(len(sales))[::-1], len(SIZE_SPREAD))
    order = np.argsort(sizes)
    return sizes[order], shares[order] / shares.sum()
