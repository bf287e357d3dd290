"""The distribution of the errors, for forecasts of about one lead."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.trials import Trials

SCORES = np.linspace(-2.4, 2.4, 17)
"""The normal scores at which quantiles are kept. Further out, the trials are too few."""
PRIOR_POWERS = np.array([0.3, 0.35, 0.4, 0.2, 0.25])
"""Errors grow with these powers of the signs of unrest, and of the candidates' disagreement."""
PRIOR_WORTH = 25.0
"""The independent errors that those powers are worth."""
SHORTER_WORTH = 30.0
"""The stretches of history that the errors' skew and tails at a shorter lead are worth."""
OPTIMISM, OPTIMISM_OF_FEW, OPTIMISM_OF_DRIFT = 0.02, 4.0, 2.0
"""Weights are learned from the errors that they are judged by, so bands are widened by the first;
by the second over the independent errors; and, where errors last, by the third over the stretches.
"""

_PROBABILITIES = np.array([NormalDist().cdf(score) for score in SCORES])


@dataclass(frozen=True, eq=False)
class Spread:
    quantiles: Floats
    """Of the errors at SCORES, when all signs are as usual."""
    powers: Floats
    highest_signs: Floats
    """The errors are not taken to grow with a sign beyond where any trial had it."""
    usual_disagreement: float
    size: float
    """Of a typical error."""
    next_step_size: float
    """The same, one step ahead."""

    def errors(self, unrest: Floats, disagreement: Floats) -> Floats:
        """Return a row of quantiles for each forecast."""
        signs = _signs(unrest, disagreement / self.usual_disagreement)
        return np.exp(np.minimum(signs, self.highest_signs) @ self.powers)[:, None] * self.quantiles


def learn_spread(
    trials: Trials, errors: Floats, disagreement: Floats, shorter: Spread | None
) -> Spread:
    """Return the errors' quantiles, once what the signs explain of their size is taken out."""
    usual = float(disagreement.mean()) + 1e-12
    signs = _signs(trials.forecasts.unrest, disagreement / usual)
    powers = _powers(np.abs(errors), signs, trials.independent)
    scales = np.exp(signs @ powers)
    ranks = _PROBABILITIES * (len(errors) + 1) - 1
    quantiles = np.interp(ranks, np.arange(len(errors)), np.sort(errors / scales))
    quantiles -= quantiles[len(SCORES) // 2]
    size = _width(quantiles) * float(scales.mean())
    widening = 1 + OPTIMISM + OPTIMISM_OF_FEW / trials.independent
    if shorter:
        alike = shorter.quantiles * _width(quantiles) / _width(shorter.quantiles)
        quantiles += (alike - quantiles) * SHORTER_WORTH / (SHORTER_WORTH + trials.stretches)
        lasting = max(1 - (shorter.next_step_size / size) ** 2, 0)
        widening += OPTIMISM_OF_DRIFT * lasting**2 / trials.stretches
        # A later step is never known better than an earlier one.
        widening = max(widening, shorter.size / size)
    size *= widening
    next_step_size = shorter.next_step_size if shorter else size
    return Spread(quantiles * widening, powers, signs.max(axis=0), usual, size, next_step_size)


def _signs(unrest: Floats, disagreement: Floats) -> Floats:
    """Add the log of the disagreement, kept from both extremes, which no trial has reached."""
    return np.column_stack([unrest, np.log(np.minimum(disagreement + 0.3, 7))])


def _width(quantiles: Floats) -> float:
    return float(np.abs(quantiles[2:-2]).mean()) + 1e-15


def _powers(sizes: Floats, signs: Floats, independent: float) -> Floats:
    """Return the powers that best explain the errors' sizes: two steps of a gamma regression."""
    centered = signs - signs.mean(axis=0)
    ridge = PRIOR_WORTH / independent
    curvature = centered.T @ centered / len(sizes) + ridge * np.eye(len(PRIOR_POWERS))
    powers = PRIOR_POWERS
    for _ in range(2):
        ratios = sizes * np.exp(centered @ -powers)
        ratios = np.minimum(ratios, 5 * ratios.mean()) + 1e-15
        gradient = ratios @ centered / ratios.sum() - ridge * (powers - PRIOR_POWERS)
        powers = np.clip(powers + np.linalg.solve(curvature, gradient), 0, 1)
    return powers
