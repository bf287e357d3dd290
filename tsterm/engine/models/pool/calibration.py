"""Bands from past errors: their size by step ahead, how it follows the level, and their shape."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.stats.size import MEAN_ABSOLUTE

MEMORY = 5
"""An error counts for half after so many times the steps that are judged."""
POWERS = np.linspace(0, 1, 5)
"""Errors may grow with the level to any power from 0 (not at all) to 1 (in proportion)."""
USUAL_POWER, POWER_DOUBT = 0.7, 0.3
LIFT = 0.1
"""This share of the recent mean is added to the level, so that a band at zero keeps a width."""
GROWTH_PRIOR = 20
"""The models' own account of how errors grow with the step is worth so many separate errors."""
SHAPE_PRIOR = 30
"""Student's t is worth so many separate errors, against the shape that they show."""
SHORT_HISTORY = 3
"""A history of n values shows too little of what can happen: bands are wider by this over n."""
VALUES_PER_DEGREE = 50
"""A short history has not shown its tails: it takes so many values to thin them by a degree."""
MOST_HEAVINESS = 1.5
SCORES = np.linspace(-5, 5, 101)
"""The standard normal scores at which a shape is tabulated."""
_PROBABILITIES = np.array([NormalDist().cdf(score) for score in SCORES])


@dataclass(frozen=True, eq=False)
class Calibration:
    size: float
    """The mean absolute error one step ahead, at a level of 1."""
    power: float
    lift: float | None
    """None for a series that has been negative, whose level says nothing of its errors."""
    heaviness: float
    """The one-step errors' standard deviation, over that of normal ones of the same size."""
    growth: Floats
    """At each step judged, how far the errors' growth exceeded that of the ψ weights."""
    shape: Floats
    """The quantiles at SCORES of an error whose mean absolute size is 1."""

    def sizes(self, center: Floats, psi: Floats) -> Floats:
        """Return the mean absolute error to expect at each step of a forecast."""
        growth = self.growth[np.minimum(np.arange(len(psi)), len(self.growth) - 1)]
        level = 1.0 if self.lift is None else (np.maximum(center, 0) + self.lift) ** self.power
        return np.asarray(self.size * level * growth * _accumulated(psi, self.heaviness))

    def quantiles(self, center: Floats, sizes: Floats, scores: Floats) -> Floats:
        """Return a row of quantiles for each step, leaning upward where errors follow the level."""
        errors = sizes[:, None] * np.interp(scores, SCORES, self.shape)
        if self.lift is None:
            return center[:, None] + errors
        level, root = np.maximum(center, 0)[:, None] + self.lift, 1 - self.power / 2
        moved = 1 + root * errors / level
        return np.asarray(
            center[:, None] + level * (np.sign(moved) * np.abs(moved) ** (1 / root) - 1)
        )


def _accumulated(psi: Floats, heaviness: float) -> Floats:
    """Return how the mean absolute error grows as the ψ weights add errors up.

    A sum of many errors is nearly normal, so rare large ones weigh on it by their variance.
    """
    squares = (psi / np.abs(psi).max()) ** 2
    summed = np.cumsum(squares) ** 2 / np.maximum(np.cumsum(squares**2), 1e-300)
    return np.asarray(np.sqrt(np.cumsum(psi**2)) * heaviness ** (1 - 1 / np.maximum(summed, 1)))


def recency(origins: int, steps: int) -> Floats:
    """Return the weight of each past error, by the age of the value that it missed."""
    ages = np.maximum(np.arange(origins)[::-1, None] - np.arange(steps), 0)
    return np.asarray(0.5 ** (ages / (MEMORY * steps)))


def calibrate(values: Floats, actual: Floats, past: Floats, psi: Floats) -> Calibration:
    """Learn from past forecasts of `actual`, a row an origin and a column a step."""
    steps, present = actual.shape[1], values[~np.isnan(values)]
    known = ~np.isnan(actual - past)
    errors = np.where(known, actual - past, 0.0)
    recent = float(np.mean(np.abs(present[-3 * steps :])))
    lift = max(LIFT, 2 / len(present)) * recent if present.min() >= 0 and recent > 0 else None
    power = 0.0
    if lift is not None:
        levels = np.where(known, np.maximum(past, 0), 0) + lift
        power = _power(errors[known[:, 0], 0], levels[known[:, 0], 0])
        errors = errors / levels**power

    weights = known * recency(*actual.shape)
    counts = weights.sum(axis=0)
    sizes = np.sum(weights * np.abs(errors), axis=0) / np.maximum(counts, 1e-300)
    # Errors h steps ahead overlap, so h of them tell about as much as one.
    separate = counts / np.arange(1, steps + 1)
    if not sizes[0] > 0:
        # With no error to go by, the next value may be out by as much as any two differ.
        guess = (np.ptp(present) or recent / 2) if not counts[0] else 0.0
        size = float(guess) / (recent or 1) ** power
        return Calibration(size, power, lift, 1.0, np.ones(1), _student(len(present), 1.0))

    deviation = np.sqrt(weights[:, 0] @ (errors[:, 0] / sizes[0]) ** 2 / counts[0])
    heaviness = min(float(MEAN_ABSOLUTE * deviation), MOST_HEAVINESS)
    excess = np.where(sizes > 0, sizes / sizes[0] / _accumulated(psi, heaviness), 1.0)
    growth = excess ** (separate / (separate + GROWTH_PRIOR))
    trust = separate.mean() / (separate.mean() + SHAPE_PRIOR)
    prior = _student(len(present), heaviness)
    seen = _seen_shape((errors / np.where(sizes > 0, sizes, np.inf))[known], prior)
    size = sizes[0] * (1 + SHORT_HISTORY / max(len(present), 8))
    return Calibration(size, power, lift, heaviness, growth, trust * seen + (1 - trust) * prior)


def _power(errors: Floats, levels: Floats) -> float:
    """Return the posterior mean of the power of the level that the errors' size follows."""
    if not errors.any():
        return USUAL_POWER
    logs = np.log(levels) - np.log(levels).mean()
    sizes = np.exp(-POWERS[:, None] * logs) @ np.abs(errors)
    # Half the Laplace log-likelihood, because large errors come in runs.
    score = -len(errors) / 2 * np.log(sizes) - ((POWERS - USUAL_POWER) / POWER_DOUBT) ** 2 / 2
    return float(np.average(POWERS, weights=np.exp(score - score.max())))


def _student(count: int, heaviness: float) -> Floats:
    """Return quantiles close to Student's, with tails as heavy as the errors', or heavier.

    They are scaled to agree with normal ones where the 60% band ends.
    """
    # Student's t has a heaviness of about 1.13 on 4 degrees of freedom, and 1.04 on 8.
    dof = 3 + min(count / VALUES_PER_DEGREE, 0.15 / max(heaviness - 1, 0.03))
    scores = np.append(SCORES, NormalDist().inv_cdf(0.8))
    # Wallace's approximation (1959), which spares loading scipy.
    t = np.sign(scores) * np.sqrt(dof * np.expm1(scores**2 * (dof - 1.5) / (dof - 1) ** 2))
    return np.asarray(t[:-1] / t[-1])


def _seen_shape(errors: Floats, prior: Floats) -> Floats:
    """Return the errors' quantiles about their median, with the prior's tails beyond them."""
    ordered = np.sort(errors)
    places = (np.arange(len(ordered)) + 0.5) / len(ordered)
    shape = np.interp(_PROBABILITIES, places, ordered) - np.interp(0.5, places, ordered)
    reach = np.interp(places[-1], _PROBABILITIES, prior)
    return np.asarray(shape + prior - np.clip(prior, -reach, reach))
