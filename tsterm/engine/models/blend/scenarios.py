"""A forecast that covers several futures, where the data cannot yet tell which is coming."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.forecast import Forecast, ForecastWrapper, normal_probabilities

_SCORES = np.linspace(-4.5, 4.5, 37)
_CHANCES = np.diff(normal_probabilities(_SCORES[:-1] + 0.125), prepend=0.0, append=1.0)
"""Each future is cut into slices at those scores, with these chances."""


class Scenario(NamedTuple):
    """A possible future: the members' forecast times `factor`, plus `offset` and a fading run."""

    chance: float
    factor: float = 1.0
    offset: float = 0.0
    pace: float = 0.0
    damping: float = 1.0
    after: int = 0
    """The steps that pass before it begins."""

    def apply(self, values: Floats) -> Floats:
        """Move values that have a row for each step."""
        run = self.pace * np.cumsum(self.damping ** np.arange(1, len(values) + 1))
        moved = np.asarray((self.factor * values.T + self.offset + run).T)
        moved[: self.after] = values[: self.after]
        return moved


@dataclass(frozen=True, eq=False)
class Mixture(ForecastWrapper):
    inner: Forecast
    scenarios: tuple[Scenario, ...]

    def at_scores(self, scores: Floats) -> Floats:
        slices, below = self._slices
        wanted = np.broadcast_to(normal_probabilities(scores), (len(slices), scores.shape[1]))
        return np.array([np.interp(*row) for row in zip(wanted, below, slices, strict=True)])

    @property
    def members(self) -> Mapping[str, Floats]:
        likeliest = max(self.scenarios)
        return {name: likeliest.apply(path) for name, path in self.inner.members.items()}

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(sum(s.chance * s.apply(self.inner.mean) for s in self.scenarios))

    def paths(self, count: int, seed: int) -> Floats:
        """Return paths that each keep to one future."""
        paths = self.inner.paths(count, seed).copy()
        chances = [scenario.chance for scenario in self.scenarios]
        drawn = np.random.default_rng([seed, 1]).choice(len(chances), count, p=chances)
        for number, scenario in enumerate(self.scenarios):
            paths[:, drawn == number] = scenario.apply(paths[:, drawn == number])
        return paths

    @cached_property
    def _slices(self) -> tuple[Floats, Floats]:
        """The slices of all futures in rising order at each step, and the chance below each."""
        plain = self.inner.at_scores(_SCORES[None])
        slices = np.hstack([scenario.apply(plain) for scenario in self.scenarios])
        order = np.argsort(slices, axis=1)
        chances = np.concatenate([s.chance * _CHANCES for s in self.scenarios])[order]
        return np.take_along_axis(slices, order, axis=1), np.cumsum(chances, axis=1) - chances / 2
