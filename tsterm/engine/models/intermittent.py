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
MEMORIES = np.array([0.75, 0.82, 0.88, 0.94, 0.98])
"""The weight of a step in the next one's chance. Each is weighed by how well it has predicted."""
OLD_SIZES = 0.1
"""Sizes fade as the chance does, but all that were ever seen keep this weight between them."""
SIZE_SPREAD = np.array([-1.86, -0.97, -0.45, 0.0, 0.45, 0.97, 1.86])
"""Each size seen stands for seven, spread by these normal scores: the next may be a new size."""
YOUNGEST = 24
"""A shorter history says when records began, and little about how old the demand is."""
FEWEST_SEASONAL_SALES = 8
"""Fewer sales than this fall on the same steps of the season by luck."""
SEASONAL = 0.4
"""Zeros are a season's, and not chance, once it accounts for this share of the variance."""
EVIDENCE = 0.5
"""The power of the likelihood that weighs the memories, since sales come in runs."""


def suits(values: Floats, period: int, least_zeros: float) -> bool:
    """Say whether at least this share of recent steps sold nothing, for no seasonal reason."""
    values = values[-max(MOST_VALUES, 8 * period) :]
    recent = values[~np.isnan(values)][-max(36, 8 * period) :]
    if np.nanmin(values) < 0 or np.mean(recent == 0) < least_zeros or not np.nanmax(values) > 0:
        return False
    if np.count_nonzero(values > 0) < FEWEST_SEASONAL_SALES:
        return True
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
        # Demand that has lasted so long is as likely as not to last as long again (Gott, 1993).
        age = max(len(self.series), YOUNGEST)
        survival = age / (age + np.arange(1, steps + 1))
        sold = np.sign(values)
        indices = estimate_season(sold, self.period, may_scale=False).ahead(steps)
        seasonal = 1 + indices / (np.nanmean(sold) or 1.0) if len(values) > 4 * self.period else 1
        chances, memory = chance * survival * seasonal, float(weights @ MEMORIES)
        sizes, shares = _sizes(values, memory)
        if sizes.any() and not np.any(values % 1 > 0):
            # No sale is under one unit. Rounding up must not add to the expected total.
            whole = np.maximum(sizes.round(), 1.0)
            chances, sizes = chances * (sizes @ shares) / (whole @ shares), whole
        return IntermittentForecast(np.clip(chances, 0, 1), sizes, shares, 1 - memory)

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


def _sizes(values: Floats, memory: float) -> tuple[Floats, Floats]:
    """Return the sizes that a sale may have, and the share of sales at each."""
    sales = values[values > 0]
    if not len(sales):
        return np.zeros(1), np.ones(1)
    # Few sales say little about the range of sizes, so each is spread wider.
    spread = 0.7 / len(sales) ** 0.3
    sizes = (sales[:, None] * np.exp(spread * SIZE_SPREAD - spread**2 / 2)).ravel()
    fresh = memory ** -np.flatnonzero(values > 0).astype(float)
    shares = (1 - OLD_SIZES) * fresh / fresh.sum() + OLD_SIZES / len(sales)
    shares = np.repeat(shares, len(SIZE_SPREAD))
    order = np.argsort(sizes)
    return sizes[order], shares[order] / shares.sum()
