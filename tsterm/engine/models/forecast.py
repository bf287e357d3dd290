"""A forecast, as a distribution of the next values."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.transform import Transform

_SCORES = np.linspace(-4.5, 4.5, 73)
_WEIGHTS = np.exp(-(_SCORES**2) / 2) / np.exp(-(_SCORES**2) / 2).sum()
"""A mean is the sum of the values at those scores, with these weights."""


class Forecast(ABC):
    """Each step's distribution, and how errors carry from step to step.

    Medians, means, bands and paths all follow from those two, so they always agree. Bounds,
    effects and GARCH variance are Forecasts that wrap another.
    """

    @abstractmethod
    def at_scores(self, scores: Floats) -> Floats:
        """Return the quantiles at these standard normal scores, in the data's units.

        There is a row for each step. `scores` has the same rows, or a single row for all.
        """

    @property
    @abstractmethod
    def psi(self) -> Floats:
        """The effect of one step's error on that step (1) and on each later one."""

    @property
    def members(self) -> Mapping[str, Floats]:
        """The medians of the forecasts that a blend combines."""
        return {}

    @cached_property
    def median(self) -> Floats:
        return self.at_scores(np.zeros((1, 1)))[:, 0]

    @cached_property
    def mean(self) -> Floats:
        return self.expectation()

    @property
    def point(self) -> Floats:
        """The forecast as one number a step."""
        return self.median

    def expectation(self) -> Floats:
        """Return the mean as the quantiles give it, where no formula does."""
        return np.asarray(self.at_scores(_SCORES[None]) @ _WEIGHTS)

    def quantiles(self, probabilities: Sequence[float]) -> Floats:
        """Return a row for each step and a column for each probability."""
        return self.at_scores(np.array([[NormalDist().inv_cdf(p) for p in probabilities]]))

    def band(self, level: float) -> tuple[Floats, Floats]:
        """Return the lower and upper limits that hold this percentage of outcomes."""
        lower, upper = self.quantiles(band_probabilities([level])).T
        return lower, upper

    def paths(self, count: int, seed: int) -> Floats:
        """Return simulated futures, a row a step and a column a path."""
        innovations = np.random.default_rng(seed).standard_normal((len(self.psi), count))
        deviations = np.sqrt(np.cumsum(self.psi**2))
        return self.at_scores(carried_forward(innovations, self.psi) / deviations[:, None])


class ForecastWrapper(Forecast):
    """A forecast that moves another's values, and keeps how its errors carry on."""

    inner: Forecast

    @property
    def psi(self) -> Floats:
        return self.inner.psi

    @property
    def members(self) -> Mapping[str, Floats]:
        return self.inner.members


@dataclass(frozen=True, eq=False)
class MeanForecast(ForecastWrapper):
    """A forecast whose one number is its mean. Its bands stretch to hold that if need be."""

    inner: Forecast

    def at_scores(self, scores: Floats) -> Floats:
        return self.inner.at_scores(scores)

    @cached_property
    def mean(self) -> Floats:
        return self.inner.mean

    @property
    def point(self) -> Floats:
        return self.mean

    def band(self, level: float) -> tuple[Floats, Floats]:
        lower, upper = self.inner.band(level)
        return np.minimum(lower, self.mean), np.maximum(upper, self.mean)

    def paths(self, count: int, seed: int) -> Floats:
        return self.inner.paths(count, seed)


@dataclass(frozen=True, eq=False)
class LaterSteps(Forecast):
    """A forecast less its first steps, which lie in the past: values that were left out."""

    whole: Forecast
    skipped: int

    def at_scores(self, scores: Floats) -> Floats:
        if len(scores) > 1:
            scores = np.pad(scores, ((self.skipped, 0), (0, 0)))
        return self.whole.at_scores(scores)[self.skipped :]

    @property
    def psi(self) -> Floats:
        return self.whole.psi[: -self.skipped]

    @property
    def members(self) -> Mapping[str, Floats]:
        return {name: path[self.skipped :] for name, path in self.whole.members.items()}

    @cached_property
    def mean(self) -> Floats:
        return self.whole.mean[self.skipped :]

    def paths(self, count: int, seed: int) -> Floats:
        return self.whole.paths(count, seed)[self.skipped :]


def band_probabilities(levels: Sequence[float]) -> list[float]:
    """Return the probabilities of each band's lower and upper limit."""
    return [0.5 + side * level / 200 for level in levels for side in (-1, 1)]


def normal_probabilities(scores: Floats) -> Floats:
    """Return the chance that a standard normal variable lies below each score."""
    return np.asarray(np.frompyfunc(math.erfc, 1, 1)(-scores / math.sqrt(2)) / 2, np.float64)


def carried_forward(innovations: Floats, psi: Floats) -> Floats:
    """Return the errors h steps ahead, Σ ψ[j]·ε[h-j], for each column of innovations."""
    size = 2 * len(psi)
    spectrum = np.fft.rfft(innovations, size, axis=0) * np.fft.rfft(psi, size)[:, None]
    return np.fft.irfft(spectrum, axis=0)[: len(psi)]


@dataclass(frozen=True, eq=False)
class NormalForecast(Forecast):
    """The textbook forecast, whose errors are normal on the modelled scale."""

    center: Floats
    se: Floats
    transform: Transform
    weights: Callable[[int], Floats]
    """Gives so many ψ weights. Only paths need them."""

    def at_scores(self, scores: Floats) -> Floats:
        return self.transform.invert(self.center[:, None] + self.se[:, None] * scores)

    @cached_property
    def psi(self) -> Floats:
        return self.weights(len(self.center))

    @cached_property
    def mean(self) -> Floats:
        if self.transform.lam is None:
            return self.center
        if self.transform.lam == 0:
            return self.transform.invert(self.center + self.se**2 / 2)
        return super().mean
