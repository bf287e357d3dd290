"""The effects of many small groups of days, each believed only as far as the evidence goes.

Evidence comes from ranks, so one wild day proves little, whatever the shape of the noise.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tsterm.data.series import Floats, Ints
from tsterm.engine.stats.size import MEAN_ABSOLUTE

SIZES = np.array([0.2, 0.5, 1.0, 2.0])
"""How large a real effect may be, in standard deviations of the noise."""
SHARES = np.array([0.003, 0.02, 0.1, 0.3, 0.6, 0.95])
"""How many of a family's groups may have an effect."""
EXPOSED = 0.5
"""A day with less exposure than this cannot set an effect alone."""
UNUSUAL = 3.5
"""In standard deviations."""
VARIATION = 0.15
"""The standard deviation of an effect from one occasion to the next, as a share of its size."""


@dataclass(frozen=True, eq=False)
class DayErrors:
    """The days that may be used: what is unexplained on each, and how much each counts."""

    errors: Floats
    spread: Floats
    weights: Floats
    scores: Floats
    """The errors as standard normal values of the same rank."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """A value for each group."""

    effect: Floats
    se: Floats
    count: Floats


@dataclass(frozen=True, eq=False)
class Evidence:
    log_factor: float
    """The log Bayes factor of some groups having an effect, against none."""
    chance: Floats
    """Each group's probability of having one."""
    kept: Floats
    """The share of each group's mean that is then expected to last."""


def normal_scores(errors: Floats) -> Floats:
    """Give standardised errors the normal values of their ranks, but never enlarge one."""
    scores = np.empty(len(errors))
    scores[np.argsort(errors)] = _normal_quantiles(len(errors))
    return np.clip(scores, -1.5 * np.abs(errors), 1.5 * np.abs(errors))


def weigh(scores: Floats, groups: Ints, exposure: Floats, size: int) -> Evidence:
    """Weigh the hypothesis that some groups have an effect, in proportion to `exposure`."""
    mass = np.bincount(groups, exposure**2, size)
    total = np.bincount(groups, exposure * scores, size)
    signal = mass * SIZES[:, None] ** 2
    kept = signal / (1 + signal)
    log_odds = 0.5 * (kept * total**2 / (mass + 1e-12) - np.log1p(signal))
    real = SHARES[:, None, None] * np.exp(np.minimum(log_odds, 200))
    either = real + 1 - SHARES[:, None, None]
    fits = np.log(either).sum(axis=2)
    belief = np.exp(fits - fits.max())
    evidence = float(fits.max() + np.log(belief.mean()))
    chances = np.einsum("ps,psg->sg", belief / belief.sum(), real / either)
    chance = chances.sum(axis=0)
    return Evidence(evidence, chance, (chances * kept).sum(axis=0) / (chance + 1e-300))


def stark_groups(sample: DayErrors, groups: Ints, size: int, everyone: Floats, luck: float) -> Ints:
    """Return the groups whose days are all so near the top, or the bottom, that it is not luck.

    `everyone` holds the standardised errors of all days. This exact test can believe two
    occasions, where normal scores need four.
    """
    count, stark = np.bincount(groups, minlength=size), []
    for sign in (1, -1):
        errors = sign * sample.errors / sample.spread
        wild = np.bincount(groups, errors > UNUSUAL, size)
        for group in np.flatnonzero((wild == count) & (count > 0)):
            rivals = np.count_nonzero(sign * everyone >= errors[groups == group].min())
            drawn = np.arange(count[group])
            if size * np.prod((rivals - drawn) / (len(everyone) - drawn)) < luck:
                stark.append(group)
    return np.array(stark, np.int64)


def group_means(sample: DayErrors, groups: Ints, exposure: Floats, size: int) -> Estimates:
    """Return each group's robust mean for a unit of exposure. One never seen has a vast se."""
    exposed = exposure > EXPOSED
    effect = _group_medians(sample.errors[exposed] / exposure[exposed], groups[exposed], size)
    for _ in range(2):
        fitted = effect[groups] * exposure
        variance = sample.spread**2 + (VARIATION * fitted) ** 2
        # Student's weights with four degrees of freedom.
        weights = 5 * sample.weights / (4 * variance + (sample.errors - fitted) ** 2)
        mass = np.bincount(groups, weights * exposure**2, size) + 1e-12
        effect = np.bincount(groups, weights * exposure * sample.errors, size) / mass
    count = np.bincount(groups, minlength=size).astype(float)
    # A group whose days disagree, such as a final that is played in some years, is less sure.
    misses = np.bincount(groups, np.abs(sample.errors - effect[groups] * exposure), size)
    scatter = misses / np.maximum(count, 1) / MEAN_ABSOLUTE / np.sqrt(np.maximum(count - 1, 1))
    return Estimates(effect, np.maximum(1 / np.sqrt(mass), scatter), count)


def toward_zero(means: Estimates, evidence: Evidence) -> Estimates:
    """Shrink the means. Ranks cap the evidence, so one far beyond its se keeps its full size."""
    clear = 1 - (3 * means.se / np.maximum(np.abs(means.effect), 3 * means.se)) ** 2
    plausible = (means.effect / np.hypot(means.effect, means.se)) ** 2
    kept = np.maximum(np.minimum(evidence.kept, plausible), clear)
    believed = np.clip((evidence.chance - 0.25) / 0.5, 0, 1)
    se = np.where(means.count * believed > 0, means.se * np.sqrt(kept), 0.0)
    return Estimates(believed * kept * means.effect, se, means.count)


def toward_each_other(means: Estimates) -> Estimates:
    """Shrink the means toward their median, which is also the effect of a group never seen."""
    seen = means.se <= 4 * np.median(means.se[means.count > 0])
    effects = means.effect[seen]
    usual = float(np.median(effects))
    between = float(np.mean((effects - usual) ** 2) - np.median(means.se[seen] ** 2))
    between = max(between, (0.3 * usual) ** 2, 1e-18)
    kept = between / (between + means.se**2)
    se = np.sqrt(between * (1 - kept) + (1 - kept) ** 2 * between / len(effects))
    return Estimates(usual + kept * (means.effect - usual), se, means.count)


def _group_medians(values: Floats, groups: Ints, size: int) -> Floats:
    if not len(values):
        return np.zeros(size)
    by_value = np.argsort(values)
    ordered = values[by_value[np.argsort(groups[by_value].astype(np.int16), kind="stable")]]
    count = np.bincount(groups, minlength=size)
    first = count.cumsum() - count
    middle = np.take(ordered, [first + (count - 1) // 2, first + count // 2], mode="clip")
    return np.where(count > 0, middle.mean(axis=0), 0.0)


@lru_cache(maxsize=16)
def _normal_quantiles(count: int) -> Floats:
    from scipy.special import ndtri

    return np.asarray(ndtri((np.arange(count) + 0.5) / count))
