"""How the candidates are weighed, for forecasts of about one lead."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.trials import CandidateForecasts, Trials

SHARPNESS = 3.0
"""The prior weights go with the inverse of this power of each candidate's error."""
PRIOR_WORTH = 90.0
"""The independent forecasts that it takes to move the weights half way from the prior."""
SHORTER_WORTH = 3.0
"""The stretches of history that the candidates' record at a shorter lead is worth."""
STEADY_WORTH = 1 / 3
"""The stretches that the belief in a steady trend is worth, before one has been put to the test."""
CALM = 0.33
"""A trial counts by this inverse power of each sign of recent unrest: restless ones say less."""
ROUNDS = 2
"""Of reweighting, from least squares towards least absolute errors. More change nothing."""


@dataclass(frozen=True, eq=False)
class Weights:
    shares: Floats
    """They sum to 1, and some may be negative."""
    prior: Floats
    handicaps: Floats
    """The log of each candidate's mean absolute error, over the best one's."""
    faith: float
    """How far, from 0 to 1, a steady trend overrules the weighted candidates."""

    def median(self, forecasts: CandidateForecasts) -> Floats:
        weighted = forecasts.candidates @ self.shares
        move = forecasts.steadiness * (forecasts.along_slope - weighted)
        return np.asarray(weighted + self.faith * move)

    def disagreement(self, forecasts: CandidateForecasts) -> Floats:
        """Return the mean distance of the better candidates from their centre."""
        center = forecasts.candidates @ self.prior
        return np.asarray(np.abs(forecasts.candidates - center[:, None]) @ self.prior)


def learn_weights(trials: Trials, shorter: Weights | None) -> Weights:
    """Return the weights that erred least, as far as the trials outweigh the priors."""
    forecasts = trials.forecasts
    trust = np.exp(-CALM * (forecasts.unrest[:, 0] + forecasts.unrest[:, 1]))
    misses = forecasts.candidates - trials.actual[:, None]
    handicaps = np.log(trust @ np.abs(misses) + 1e-9)
    if shorter:
        carried = SHORTER_WORTH / (SHORTER_WORTH + trials.stretches)
        handicaps += carried * (shorter.handicaps - handicaps)
    handicaps -= handicaps.min()
    prior = np.exp(-SHARPNESS * handicaps)
    prior /= prior.sum()
    # A poor candidate needs more evidence, or it would serve only to cancel others' noise.
    penalties = PRIOR_WORTH / trials.independent * np.exp(2 * np.minimum(handicaps, 5))
    shares = _least_absolute(misses, trust, prior, penalties)
    faith = _faith(trials, misses @ shares, shorter.faith if shorter else 1.0)
    return Weights(shares, prior, handicaps, faith)


def _least_absolute(misses: Floats, trust: Floats, prior: Floats, penalties: Floats) -> Floats:
    """Return weights that sum to 1, by reweighted ridge regressions towards the prior."""
    errors = start = misses @ prior
    moves, shift = misses - start[:, None], np.zeros(len(prior))
    for _ in range(ROUNDS):
        sizes = np.abs(errors)
        roots = np.sqrt(trust / np.maximum(sizes, sizes.mean() / 3 + 1e-12))
        weighted = moves * roots[:, None]
        gram = weighted.T @ weighted
        squares = gram.diagonal()
        ridge = np.diag(penalties * (squares + squares @ prior / 10) + 1e-12)
        shift = np.linalg.solve(gram + ridge, -(start * roots) @ weighted)
        errors = start + moves @ shift
    return np.asarray(prior * (1 - shift.sum()) + shift)


def _faith(trials: Trials, misses: Floats, prior: float) -> float:
    """Return how far it paid to follow steady trends. Where there were none, the prior stands."""
    steadiness = trials.forecasts.steadiness
    moves = steadiness * (trials.forecasts.along_slope - trials.actual - misses)
    options = np.linspace(0, 1, 11)
    best = options[np.abs(misses + options[:, None] * moves).sum(axis=1).argmin()]
    evidence = trials.stretches * float(steadiness @ steadiness) / len(steadiness)
    return float((best * evidence + prior * STEADY_WORTH) / (evidence + STEADY_WORTH))
