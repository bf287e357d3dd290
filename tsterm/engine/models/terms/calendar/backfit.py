"""Fit families of calendar effects in turn, each to what the baseline and the others leave."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsterm.data.series import Flags, Floats, Ints
from tsterm.engine.models.terms import shrinkage
from tsterm.engine.models.terms.calendar.days import weekdays
from tsterm.engine.models.terms.calendar.recurrences import Recurrence
from tsterm.engine.models.terms.local_baseline import find_baseline
from tsterm.engine.models.terms.shrinkage import DayErrors, Estimates

SHUT = -4.0
"""The effect in logs that stands for a day of no business at all."""
NEARLY_SHUT = 0.7 * SHUT
"""About a sixteenth. A day with less, in a series that has been shut, is shut."""
CONVINCING = 5.0
"""A log Bayes factor, which independent noise reaches less than once in 150 tries."""
LUCK = 0.0015
"""The chance that a family has a stark group by luck. Two wild days in 800 are just enough."""
LAGGING = 5
NEGLIGIBLE = 0.001
"""An effect below this share of the series' range is not worth a term, however certain."""
HALF_LIFE = 1500
"""In days. Habits drift, so a holiday of four years ago counts half."""
EVERY_DAY = np.ones(7)
_ANY_DAY = 7
"""Stands for the weekday of a shut day, which is always exposed in full."""


@dataclass(frozen=True, eq=False)
class Family:
    recurrence: Recurrence
    estimates: Estimates
    exposure: Floats
    """The share of the effect that each weekday gets. A Sunday has little to lose to a holiday."""
    can_shut: bool = False
    """Whether the series has been shut. A closure holds on any weekday."""

    def on(self, days: Ints, groups: Ints) -> tuple[Floats, Floats]:
        """Return the effect on days that lie in these groups, and its standard error."""
        effect, se = np.append(self.estimates.effect, 0), np.append(self.estimates.se, 0)
        shuts = self.can_shut & (effect < NEARLY_SHUT)
        exposure = np.where(shuts[groups], 1.0, self.exposure[weekdays(days)])
        return effect[groups] * exposure, se[groups] * exposure


class Backfit:
    """`values` are on the scale where effects add up, with gaps where the series was `shut`."""

    def __init__(self, days: Ints, values: Floats, shut: Flags, period: int, reach: int) -> None:
        self.days, self.weekdays = days, weekdays(days)
        self.families: dict[Recurrence, Family] = {}
        self._values, self._shut, self._period, self._reach = values, shut, period, reach
        self._weights = np.minimum(0.5 ** ((days[-1] - days) / HALF_LIFE - 0.4), 1)
        self._groups: dict[Recurrence, Ints] = {}
        self._effects: dict[Recurrence, Floats] = {}
        self._total = np.zeros(len(days))
        self._left: tuple[Flags, DayErrors] | None = None
        self.baseline = find_baseline(values, period, reach)
        self._settled = _is_settled(values - self.baseline.expected)
        self._least = NEGLIGIBLE * float(np.nanmax(values) - np.nanmin(values))

    def rebase(self) -> None:
        """Smooth the series again, without the effects found so far."""
        rest = self._values - self._total
        self.baseline = find_baseline(rest, self._period, self._reach, self.baseline)
        self._left = None

    def unexplained(self) -> tuple[Flags, DayErrors]:
        """Return the days that still tell something, and what all the effects leave of each day."""
        self._left = self._left or self._beyond(self._total)
        return self._left

    def test(
        self, recurrence: Recurrence, exposures: Sequence[Floats], needed: float, luck: float = LUCK
    ) -> None:
        """Keep a family whose log Bayes factor reaches `needed`, and any group that is stark."""
        if needed >= CONVINCING:
            needed *= self._linkage
        if known := self.families.get(recurrence):
            exposures = [known.exposure]
        sample, groups, weekday, everyone = self._members(recurrence)
        if not len(groups):
            return
        size, exposures = recurrence.size, [np.append(each[:7], 1.0) for each in exposures]
        weighed = [shrinkage.weigh(sample.scores, groups, e[weekday], size) for e in exposures]
        best = int(np.argmax([each.log_factor for each in weighed]))
        evidence, exposure = weighed[best], exposures[best]
        chance = evidence.chance * (evidence.log_factor >= needed)
        chance[shrinkage.stark_groups(sample, groups, size, everyone, luck / self._linkage**2)] = 1
        family = None
        if chance.any():
            means = shrinkage.group_means(sample, groups, exposure[weekday], size)
            estimates = shrinkage.toward_zero(means, replace(evidence, chance=chance))
            if np.abs(estimates.effect).max() > self._least:
                family = Family(recurrence, estimates, exposure, bool(self._shut.any()))
        self.put(recurrence, family)

    def likeliest(self, *recurrences: Recurrence) -> Recurrence:
        """Return the one of several rival families for which there is most evidence."""

        def evidence(recurrence: Recurrence) -> float:
            sample, groups, *_ = self._members(recurrence)
            return shrinkage.weigh(
                sample.scores, groups, np.ones(len(groups)), recurrence.size
            ).log_factor

        return max(recurrences, key=evidence)

    def pool(self, recurrence: Recurrence, exposures: Sequence[Floats]) -> None:
        """Keep a family whose groups are alike, so that one seen rarely borrows from the others."""
        sample, groups, weekday, _ = self._members(recurrence)
        families, misses = [], []
        for exposure in (np.append(each, 1.0) for each in exposures):
            if (exposure[weekday] > shrinkage.EXPOSED).any():
                means = shrinkage.group_means(sample, groups, exposure[weekday], recurrence.size)
                estimates = shrinkage.toward_each_other(means)
                families.append(Family(recurrence, estimates, exposure, bool(self._shut.any())))
                fitted = estimates.effect[groups] * exposure[weekday]
                misses.append(np.abs(sample.errors - fitted).sum())
        if families:
            # With few holidays all exposures fit alike, and the last is the likeliest beforehand.
            close = np.flatnonzero(np.array(misses) <= min(misses) + np.median(sample.spread))
            self.put(recurrence, families[close[-1]])

    def put(self, recurrence: Recurrence, family: Family | None) -> None:
        if recurrence in self.families:
            self._total = self._total - self._effects.pop(recurrence)
            self._left = None
            if family is None:
                del self.families[recurrence]
        if family:
            self.families[recurrence] = family
            self._effects[recurrence] = family.on(self.days, self._groups_of(recurrence))[0]
            self._total = self._total + self._effects[recurrence]
            self._left = None

    @cached_property
    def _linkage(self) -> float:
        """How many times over a run of days tells the same story, where the noise lingers."""
        scores = self.unexplained()[1].scores
        linked = float(scores[1:] @ scores[:-1] / (scores @ scores + 1e-9)) ** 2
        return min((1 + linked) / (1 - linked), 3.0)

    def _groups_of(self, recurrence: Recurrence) -> Ints:
        if recurrence not in self._groups:
            self._groups[recurrence] = recurrence.groups(self.days)
        return self._groups[recurrence]

    def _members(self, recurrence: Recurrence) -> tuple[DayErrors, Ints, Ints, Floats]:
        """Return what the other families leave of a family's days, their groups and weekdays.

        Last come the standardised errors of all the days that can be used.
        """
        groups = self._groups_of(recurrence)
        own = self._effects.get(recurrence)
        usable, left = self.unexplained() if own is None else self._beyond(self._total - own)
        at = np.flatnonzero(usable & (groups >= 0))
        sample = DayErrors(left.errors[at], left.spread[at], left.weights[at], left.scores[at])
        weekday = np.where(self._shut[at], _ANY_DAY, self.weekdays[at])
        return sample, groups[at], weekday, (left.errors / left.spread)[usable]

    def _beyond(self, effects: Floats) -> tuple[Flags, DayErrors]:
        """A shut day says nothing more once one family has explained it."""
        usable = ~np.isnan(self._values) | (self._shut & (effects > SHUT / 2))
        usable &= self._settled | self._shut
        errors = np.where(self._shut, SHUT, self._values - self.baseline.expected - effects)
        errors, scores, spread = (
            np.where(usable, errors, 0),
            np.zeros(len(errors)),
            self.baseline.spread,
        )
        scores[usable] = shrinkage.normal_scores((errors / spread)[usable])
        return usable, DayErrors(errors, spread, self._weights, scores)


def _is_settled(errors: Floats) -> Flags:
    """Leave out a long run of errors of one sign at either end: the baseline lags a steep level."""
    settled, present = np.ones(len(errors), bool), np.flatnonzero(~np.isnan(errors))
    for order in (present, present[::-1]):
        run = int(np.argmax(np.sign(errors[order]) != np.sign(errors[order[0]])))
        if run >= LAGGING:
            settled[order[:run]] = False
    return settled
