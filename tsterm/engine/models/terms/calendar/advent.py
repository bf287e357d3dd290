"""The run-up to Christmas, which lasts so long that an ordinary baseline would follow it."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats, Ints
from tsterm.engine.models.terms import shrinkage
from tsterm.engine.models.terms.calendar.backfit import EVERY_DAY, Backfit, Family
from tsterm.engine.models.terms.calendar.days import first_days, months_of
from tsterm.engine.models.terms.calendar.recurrences import relative
from tsterm.engine.models.terms.piece import Kind
from tsterm.engine.models.terms.shrinkage import DayErrors

RUN_UP, AFTERMATH, FLANK = 28, 14, 21
"""In days: the run-up, the holidays after it, and the ordinary days on each side of both."""
CLEAR = 3.2
"""In standard deviations of the same contrast at other times of the year."""


@dataclass(frozen=True)
class Advent:
    kind: Kind = "date"
    size: int = RUN_UP // 7

    def groups(self, days: Ints) -> Ints:
        since = _since_start(days)
        return np.where(since < RUN_UP, since // 7, -1)

    def name(self, group: int) -> str:
        return relative(group - self.size, "week", "Christmas")


def find_advent(fit: Backfit) -> Family | None:
    """Measure the four weeks against a line between the weeks before and those after New Year."""
    usable, left = fit.unexplained()
    calm = np.clip(left.errors, -3 * left.spread, 3 * left.spread)
    level = fit.baseline.level + calm
    sums, counts = (np.append(0, np.cumsum(each)) for each in (level * usable, usable))
    starts = np.arange(FLANK, len(level) - RUN_UP - AFTERMATH - FLANK)

    def mean(first: int, length: int) -> Floats:
        begin, end = starts + first, starts + first + length
        count = counts[end] - counts[begin]
        return np.asarray((sums[end] - sums[begin]) / np.where(count > length / 3, count, np.nan))

    before, after = mean(-FLANK, FLANK), mean(RUN_UP + AFTERMATH, FLANK)

    def line(day: Floats) -> Floats:
        along = (day + FLANK / 2) / (FLANK + RUN_UP + AFTERMATH)
        return np.asarray(before[:, None] + (after - before)[:, None] * along)

    contrasts = mean(0, RUN_UP) - line(np.array([RUN_UP / 2]))[:, 0]
    since, known = _since_start(fit.days[starts]), ~np.isnan(contrasts)
    yearly = np.flatnonzero(known & (since == 0))
    elsewhere = contrasts[known & (since > RUN_UP + AFTERMATH + FLANK) & (since < 300)]
    if not len(yearly) or len(elsewhere) < 150:
        return None
    noise = np.quantile(np.abs(elsewhere), 0.8) / 1.28 * np.sqrt(1 / len(yearly) + 0.2)
    # A level that is on its way up or down bends, too.
    slope = np.median(np.abs(after - before)[yearly]) / 3
    if abs(np.median(contrasts[yearly])) <= max(CLEAR * noise, slope):
        return None
    at = starts[yearly, None] + np.arange(RUN_UP)
    errors = (fit.baseline.level + left.errors)[at] - line(np.arange(float(RUN_UP)))[yearly]
    errors, at = errors[usable[at]], at[usable[at]]
    sample = DayErrors(errors, left.spread[at], left.weights[at], errors)
    means = shrinkage.group_means(sample, Advent().groups(fit.days[at]), np.ones(len(at)), 4)
    se = np.where(means.count > 0, np.hypot(means.se, noise), 0)
    return Family(Advent(), shrinkage.Estimates(means.effect, se, means.count), EVERY_DAY)


def _since_start(days: Ints) -> Ints:
    """Return the days since the last 27 November."""
    shifted = days + RUN_UP + 7
    return shifted - first_days(months_of(shifted) // 12 * 12)
