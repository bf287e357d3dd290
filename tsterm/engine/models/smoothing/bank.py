"""A fixed bank of smoothing models, averaged by how well each has predicted so far.

Averaging over a grid takes the place of a search for the best parameters. It is steadier on short
series, and what it forecasts from any origin depends only on the values before that origin.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np

from tsterm.data.series import Floats

ALPHAS = (0.02, 0.06, 0.12, 0.2, 0.3, 0.42, 0.56, 0.7, 0.85, 1.0, 1.2, 1.4)
"""How much of an error enters the level. Above 1 suits averages and totals of a wandering rate."""
BETA_SHARES = (0.0, 0.03, 0.1, 0.3, 0.8)
"""How much of a change in the level enters the slope."""
DAMPINGS = (0.83, 0.96)
SLOPE_VARIANCE = 1.0
"""Before any data, a step of the trend is taken to be about as large as one error."""


@dataclass(frozen=True, eq=False)
class Bank:
    parameters: Floats
    """The rows alpha, beta, phi and the slope's prior variance; a column a model."""
    prior: Floats

    @cached_property
    def dampings(self) -> tuple[Floats, Floats]:
        """The different values of phi, and a row for each model that marks its own."""
        phi = self.parameters[2]
        different = np.unique(phi)
        return different, (phi[:, None] == different).astype(float)


@cache
def level_bank() -> Bank:
    """Return simple exponential smoothing at every alpha."""
    return _bank((1.0, _flat()))


@cache
def trend_bank() -> Bank:
    """Return models with no trend, a damped one, a straight one, and swings that fade."""
    return _bank(
        (0.3, _flat()), (0.3, _trending(DAMPINGS)), (0.25, _trending((1.0,))), (0.15, _fading())
    )


def _flat() -> list[tuple[float, ...]]:
    return [(alpha, 0.0, 0.0, 0.0) for alpha in ALPHAS]


def _trending(dampings: tuple[float, ...]) -> list[tuple[float, ...]]:
    grid = product(ALPHAS, BETA_SHARES, dampings)
    return [(alpha, alpha * share, phi, SLOPE_VARIANCE) for alpha, share, phi in grid]


def _fading() -> list[tuple[float, ...]]:
    """Return models in which part of an error lasts and part dies away: a negative beta."""
    models: list[tuple[float, ...]] = []
    for lasting, share, phi in product((0.02, 0.08, 0.2, 0.45), (0.25, 0.5, 0.75, 1.0), (0.5, 0.8)):
        passing = (1 - lasting) * share
        models.append((lasting + passing, -passing * (1 - phi) / phi, phi, 0.0))
    return models


def _bank(*families: tuple[float, list[tuple[float, ...]]]) -> Bank:
    rows = [model for _, models in families for model in models]
    prior = [weight / len(models) for weight, models in families for _ in models]
    return Bank(np.ascontiguousarray(np.array(rows).T), np.array(prior))


@dataclass(frozen=True, eq=False)
class Smoothed:
    """A bank after each of the latest values: a row a value, and a column a model."""

    bank: Bank
    levels: Floats
    slopes: Floats
    loglik: Floats

    @cached_property
    def weights(self) -> Floats:
        odds = self.bank.prior * np.exp(self.loglik - self.loglik.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    @property
    def chance_of_trend(self) -> float:
        return float(self.weights[-1] @ (self.bank.parameters[3] > 0))

    def forecasts(self, steps: int, rows: int) -> Floats:
        """Return the forecasts made after each of the last values, a row each."""
        weights = self.weights[-rows:]
        level = np.sum(weights * self.levels[-rows:], axis=1, keepdims=True)
        return np.asarray(level + self._trend(weights * self.slopes[-rows:], steps))

    def psi(self, steps: int) -> Floats:
        """Return the effect of a unit error now and on later values."""
        alpha, beta = self.bank.parameters[:2]
        weights = self.weights[-1]
        return np.append(1.0, weights @ alpha + self._trend(weights * beta, steps - 1))

    def _trend(self, slopes: Floats, steps: int) -> Floats:
        """Return what the models' slopes add up to at each step ahead."""
        dampings, marks = self.bank.dampings
        reach = np.cumsum(dampings[:, None] ** np.arange(1, steps + 1), axis=1)
        return np.asarray(slopes @ marks @ reach)


def smooth(values: Floats, bank: Bank, rows: int) -> Smoothed:
    """Run the bank over values whose first is present, and keep its last `rows` states."""
    from tsterm.engine.models.smoothing.kernel import run_filter

    count = len(bank.prior)
    kept = np.empty((3, min(rows, len(values)), count))
    run_filter(np.array(values, dtype=float), bank.parameters, np.zeros((8, count)), kept)
    return Smoothed(bank, *kept)
