"""Weights and error quantiles at a ladder of leads, and forecasts that are read between them."""

import math

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.filters import Steps
from tsterm.engine.models.profiles.spread import SCORES, Spread, learn_spread
from tsterm.engine.models.profiles.trials import RATIO, Past
from tsterm.engine.models.profiles.weights import Weights, learn_weights

FEWEST_STRETCHES = 4
"""A lead is learned only if it goes so many times into the history."""
GROWTH = (0.05, 0.75)
"""Limits of the power of the lead with which errors grow beyond that. A random walk's is 0.5."""


class Stack:
    """What one history teaches. Each rung is learned when a forecast first reaches it."""

    def __init__(self, past: Past) -> None:
        self.past = past
        self._rungs: dict[int, tuple[Weights, Spread]] = {}
        self._top = max(int(math.log(len(past) / FEWEST_STRETCHES, RATIO)), 1)

    def quantiles(self, past: Past, leads: Steps) -> Floats:
        """Return a row of quantiles at SCORES for each lead after this or a later history."""
        forecasts = past.forecasts(np.full(len(leads), len(past) - 1), leads)
        height = np.log(leads) / np.log(RATIO)
        within = np.minimum(height, self._top)
        medians, errors = np.zeros(len(leads)), np.zeros((len(leads), len(SCORES)))
        for index in range(math.ceil(within.max()) + 1):
            shares = 1 - np.abs(within - index)
            rows = np.flatnonzero(shares > 1e-9)
            if len(rows):
                (weights, spread), near = self._rung(index), forecasts.rows(rows)
                medians[rows] += shares[rows] * weights.median(near)
                quantiles = spread.errors(near.unrest, weights.disagreement(near))
                errors[rows] += shares[rows, None] * quantiles
        if height.max() > self._top:
            errors *= (RATIO ** (self._growth() * (height - within)))[:, None]
        return medians[:, None] + errors

    def next_values(self, past: Past, origins: Steps) -> Floats:
        """Return the median forecast one step after each origin."""
        return self._rung(0)[0].median(past.forecasts(origins, np.ones_like(origins)))

    def _rung(self, index: int) -> tuple[Weights, Spread]:
        if index not in self._rungs:
            shorter = self._rung(index - 1) if index else (None, None)
            trials = self.past.trials(RATIO**index)
            weights = learn_weights(trials, shorter[0])
            errors = trials.actual - weights.median(trials.forecasts)
            disagreement = weights.disagreement(trials.forecasts)
            self._rungs[index] = weights, learn_spread(trials, errors, disagreement, shorter[1])
        return self._rungs[index]

    def _growth(self) -> float:
        """Return the power of the lead with which errors grew: overall, or lately if faster."""
        highest = self._rung(self._top)[1].size
        powers = [
            math.log(highest / self._rung(index)[1].size, RATIO) / (self._top - index)
            for index in (0, max(self._top - 2, 0))
        ]
        return float(np.clip(max(powers), *GROWTH))
