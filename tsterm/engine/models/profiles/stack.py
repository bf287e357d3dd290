"""Weights for the candidates and quantiles of the errors, learned from past origins."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.candidates import Candidates
from tsterm.engine.models.profiles.filters import Steps
from tsterm.engine.models.profiles.unrest import Unrest

RATIO = 3
"""Weights are learned at leads of 1, 3, 9... steps, and interpolated between those."""
TRIALS = 1200
"""The past forecasts that each set of weights is learned from."""
HALF_LIFE = 0.3
"""The share of the history over which the density of those forecasts halves."""
SHARPNESS = 4.0
"""The prior weights go with the inverse of this power of each candidate's error."""
PRIOR_TRIALS = 60.0
"""How many independent forecasts the prior is worth."""
ROUNDS = 3
SIGN_PRIOR = np.array([0.3, 0.35, 0.4, 0.2, 0.25])
SIGN_TRIALS = 100.0
SCORES = np.linspace(-2.4, 2.4, 17)
"""The normal scores at which the errors' quantiles are kept."""
CARRY = 3.0
INFLATE, INFLATE2 = 1.03, 1.0
POOL = 30.0
WSC = 1.0
PV = 2.0
GROW = 1

_PROBABILITIES = np.array([NormalDist().cdf(score) for score in SCORES])
_GOLDEN = (np.sqrt(5) - 1) / 2


@dataclass(frozen=True, eq=False)
class Rung:
    """What was learned about forecasts of about one lead."""

    weights: Floats
    prior: Floats
    handicaps: Floats
    """The log of each candidate's mean absolute error, over the best one's."""
    powers: Floats
    """Of the signs of unrest, with which the errors grow."""
    quantiles: Floats
    """Of the errors at SCORES, when those signs are all 0."""
    size: float
    usual_doubt: float


class Stack:
    """The rungs of one history, each learned when a forecast first reaches it."""

    def __init__(self, candidates: Candidates, unrest: Unrest) -> None:
        self._candidates, self._unrest = candidates, unrest
        self._rungs: dict[int, Rung] = {}
        cycles, n = candidates.cycles, len(candidates.values)
        longest = max(cycles.week, round(cycles.year), cycles.main, *cycles.others)
        self._first = max(min(longest + cycles.main, n // 2), min(n // 4, 10))
        self._targets = self._first + np.flatnonzero(~np.isnan(candidates.values[self._first :]))
        self.length = n
        self.top = int(np.log(max(n / 3, 1)) / np.log(RATIO))
        """The highest rung that the history is long enough for."""

    def rung(self, index: int) -> Rung:
        if index not in self._rungs:
            self._rungs[index] = self._learn(index, self.rung(index - 1) if index else None)
        return self._rungs[index]

    def forecast(
        self, candidates: Candidates, unrest: Unrest, origins: Steps, leads: Steps
    ) -> tuple[Floats, Floats]:
        """Return the medians, and a row of error quantiles at SCORES for each."""
        forecasts, signs = _filled(candidates.at(origins, leads)), unrest.at(origins, leads)
        height = np.log(leads) / np.log(RATIO)
        within = np.minimum(height, self.top)
        medians, quantiles = np.zeros(len(leads)), np.zeros((len(leads), len(SCORES)))
        for index in range(int(np.ceil(within.max() - 1e-9)) + 1):
            share = 1 - np.abs(within - index)
            rows = np.flatnonzero(share > 0)
            rung, part = self.rung(index), forecasts[rows]
            medians[rows] += share[rows] * (part @ rung.weights)
            doubt = np.log(_disagreement(part, rung.prior) / rung.usual_doubt + 0.3)
            scale = np.exp(signs[rows] @ rung.powers[:-1] + np.minimum(doubt, 2) * rung.powers[-1])
            quantiles[rows] += (share[rows] * scale)[:, None] * rung.quantiles
        if height.max() > self.top:
            quantiles *= (RATIO ** (self._growth() * (height - within)))[:, None]
        return medians, quantiles

    def next_values(self, candidates: Candidates, origins: Steps) -> Floats:
        """Return the median forecast one step after each origin."""
        forecasts = _filled(candidates.at(origins, np.ones_like(origins)))
        return np.asarray(forecasts @ self.rung(0).weights)

    def _growth(self) -> float:
        """Return the power of the lead with which errors grow beyond the highest rung."""
        low = max(self.top - 2, 0)
        if low == self.top:
            return 0.5
        rise = np.log(self.rung(self.top).size / self.rung(low).size) / np.log(RATIO)
        return float(np.clip(rise / (self.top - low), 0.05, 0.75))

    def _trials(self, index: int) -> tuple[Steps, Steps]:
        """Return origins and leads, spread evenly but for being denser in the recent past."""
        count = min(TRIALS, len(self._targets) * RATIO**index)
        order = np.arange(count)
        leads = np.rint(RATIO ** (index + (order * _GOLDEN % 1 - 0.5) * bool(index))).astype(
            np.int64
        )
        rate = np.log(2) / HALF_LIFE
        ages = -np.log1p((order + 0.5) / count * np.expm1(-rate)) / rate
        earliest = np.searchsorted(self._targets, leads + self._first // 4)
        room = np.maximum(len(self._targets) - earliest, 1)
        targets = self._targets[len(self._targets) - 1 - (ages * room).astype(np.int64)]
        leads = np.minimum(leads, targets)
        return targets - leads, leads

    def _learn(self, index: int, below: Rung | None) -> Rung:
        origins, leads = self._trials(index)
        forecasts = _filled(self._candidates.at(origins, leads))
        actual = self._candidates.values[origins + leads]
        signs = self._unrest.at(origins, leads)
        lead = RATIO**index
        independent = len(self._targets) / np.sqrt(lead + 2)
        stretches = len(self._targets) / lead
        # A restless stretch says less about the weights than a calm one.
        trust = np.exp(-WSC * signs[:, :2] @ SIGN_PRIOR[:2])
        misses = forecasts - actual[:, None]
        handicaps = np.log(trust @ np.abs(misses) + 1e-9)
        if below is not None:
            handicaps += (below.handicaps - handicaps) * CARRY / (CARRY + stretches)
        handicaps -= handicaps.min()
        prior = np.exp(-SHARPNESS * handicaps)
        prior /= prior.sum()
        penalties = PRIOR_TRIALS / independent * np.exp(PV * np.minimum(handicaps, 5))
        weights = _least_absolute(misses, trust, prior, penalties)
        errors = -(misses @ weights)
        doubt = _disagreement(forecasts, prior)
        usual_doubt = float(doubt.mean()) + 1e-12
        signs = np.column_stack([signs, np.minimum(np.log(doubt / usual_doubt + 0.3), 2)])
        powers = _powers(np.abs(errors), signs, independent)
        scales = np.exp(signs @ powers)
        ranked = np.sort(errors / scales)
        quantiles = np.interp(
            _PROBABILITIES * (len(ranked) + 1) - 1, np.arange(len(ranked)), ranked
        )
        quantiles -= quantiles[len(SCORES) // 2]
        width = float(np.abs(quantiles[2:-2]).mean()) + 1e-15
        if below is not None:
            lower = below.quantiles * width / (np.abs(below.quantiles[2:-2]).mean() + 1e-15)
            quantiles += (lower - quantiles) * POOL / (POOL + stretches)
        inflation = INFLATE + INFLATE2 / np.sqrt(stretches * independent) * 4
        size = width * float(scales.mean()) * inflation
        if GROW and below is not None and size < below.size:
            inflation, size = inflation * below.size / size, below.size
        return Rung(weights, prior, handicaps, powers, quantiles * inflation, size, usual_doubt)


def _filled(forecasts: Floats) -> Floats:
    """Let a candidate that has nothing to say agree with the others."""
    missing = np.isnan(forecasts)
    if not missing.any():
        return forecasts
    known = np.where(missing, 0, forecasts)
    means = known.sum(axis=1) / np.maximum((~missing).sum(axis=1), 1)
    return np.where(missing, means[:, None], known)


def _disagreement(forecasts: Floats, prior: Floats) -> Floats:
    return np.asarray(np.abs(forecasts - (forecasts @ prior)[:, None]) @ prior)


def _least_absolute(misses: Floats, trust: Floats, prior: Floats, penalties: Floats) -> Floats:
    """Return weights that sum to 1, by reweighted ridge regressions towards the prior."""
    start = misses @ prior
    moves = misses - start[:, None]
    errors, shift = start, np.zeros(len(prior))
    for _ in range(ROUNDS):
        sizes = np.abs(errors)
        weighted = moves.T * (trust / np.maximum(sizes, sizes.mean() / 3 + 1e-12))
        gram = weighted @ moves
        squares = gram.diagonal()
        gram = gram + np.diag(penalties * (squares + squares @ prior / 10) + 1e-12)
        shift = np.linalg.solve(gram, -(weighted @ start))
        errors = start + moves @ shift
    return np.asarray(prior * (1 - shift.sum()) + shift)


def _powers(sizes: Floats, signs: Floats, independent: float) -> Floats:
    """Return the powers of the signs that best explain the errors' sizes, shrunk to the prior."""
    centered = signs - signs.mean(axis=0)
    gram = centered.T @ centered / len(sizes)
    ridge = np.eye(len(gram)) * SIGN_TRIALS / independent / 4
    powers = SIGN_PRIOR
    for _ in range(2):
        ratios = sizes * np.exp(-centered @ powers)
        ratios = np.minimum(ratios / (ratios.mean() + 1e-15), 5.0)
        gradient = centered.T @ ratios / (ratios.sum() + 1e-15) - ridge @ (powers - SIGN_PRIOR)
        powers = np.clip(powers + np.linalg.solve(gram + ridge, gradient), 0, 1)
    return powers
