"""Stretches in which a series left its usual course: one-offs, dips, shifts and run-aways."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.stats.turns import in_turns, median_of_rows

GROSS = 6.5
"""In robust standard deviations of recent changes. Ordinary heavy tails stay below this."""
GROSS_LAST_DROP = 4.0
"""A last period that is only partly counted is common, so less evidence will do."""
STARTLING = 2.5
"""The first step of an episode, and each value that belongs to it, is at least this far out."""
LONGEST_ONSET = 3
LONGEST_OPEN = 24
"""What has lasted so many steps is the new level, unless it is seen to end."""
NEIGHBOURS = 48
"""So many earlier changes say what is usual."""
FEWEST_VALUES = 8
RECOVERED = 0.25
"""An episode is over once no more than this share of its greatest depth is left."""
DAMPING = 0.95
"""The trend before an episode is trusted less with each step of it."""
ORDINARY_JUMP = 0.15
"""In logs. A series that wanders, as a price does, moves this far now and then as of course."""
ORDINARY_YEARLY_JUMP = 0.5
"""The same with no season: such steps are mostly years, and much can change in one."""
WANDERING = -0.13
"""The correlation of the signs of successive changes: 0 for a random walk, and -1/3 for noise."""
LIFT = 0.2
"""Added, as a share of the median, before logs are taken, so that values near zero stay tame."""


@dataclass(frozen=True, eq=False)
class Episode:
    kind: Literal["ended", "shift", "open"]
    """`ended`: it came back. `shift`: it did not. `open`: it is too early to say."""
    start: int
    expected: Floats
    """What the values from `start` on would have been. Its length is the episode's."""
    noise: Floats
    """The usual size of a change at each of those values."""
    spread: float
    """The same on the adjusted scale."""
    size: float
    """The signed size of its onset, in standard deviations."""
    recurs: bool = False
    """Whether the series does this often, or did so a season before or after."""

    @property
    def stop(self) -> int:
        return self.start + len(self.expected)


@dataclass(frozen=True, eq=False)
class Course:
    """A series with its season taken out, on a scale where its changes are of a steady size."""

    values: Floats
    lift: float | None
    season: Floats
    adjusted: Floats

    def restore(self, adjusted: Floats, start: int) -> Floats:
        scaled = adjusted + self.season[start : start + len(adjusted)]
        return scaled if self.lift is None else np.exp(scaled) - self.lift

    @cached_property
    def wanders(self) -> bool:
        """Say whether ordinary changes tend to last, as a price's do, or to be undone."""
        changes = np.diff(self.adjusted)
        signs = np.sign(changes - np.median(changes))
        return bool(np.mean(signs[1:] * signs[:-1]) > WANDERING)


def usual_course(values: Floats, period: int) -> Course:
    """Take out a season of medians, which no single year can bend."""
    values = bridge(values)
    middle = float(np.median(values))
    lift = LIFT * middle if values.min() >= 0 and middle > 0 else None
    scaled = values if lift is None else np.log(values + lift)
    season = median_season(scaled, period)
    return Course(values, lift, season, scaled - season)


def median_season(values: Floats, period: int) -> Floats:
    """Return each value's seasonal swing, or zeros where a few seasons show only noise."""
    if period == 1 or len(values) < 3 * period:
        return np.zeros(len(values))
    padded = np.concatenate([values[:period], values, values[-period:]])
    swings = values - np.convolve(padded, np.full(period, 1 / period), "same")[period:-period]
    turns = in_turns(swings, period)
    medians = median_of_rows(turns.T)
    # The median of a few seasons is partly noise, and would hide that much of it.
    is_clear = len(turns) > 6 or np.mean(np.abs(medians)) > np.mean(np.abs(swings)) / 2
    return np.resize(medians, len(values)) if is_clear else np.zeros(len(values))


def find_episodes(course: Course, period: int) -> list[Episode]:
    """Return the episodes in time order."""
    x, n = course.adjusted, len(course.adjusted)
    if n < FEWEST_VALUES:
        return []
    drift, spread, scores = _onsets(x)
    few = 1 + 8 / min(n, NEIGHBOURS) + (2 * period / n) ** 2 * bool(course.season.any())
    limits = np.full(n, GROSS * few)
    if scores[-1] < 0 and course.lift is not None:
        limits[-1] = GROSS_LAST_DROP * few
    longest = max(2 * period, LONGEST_OPEN) if period > 1 else LONGEST_OPEN // 4
    ordinary = ORDINARY_JUMP if period > 1 else ORDINARY_YEARLY_JUMP
    episodes: list[Episode] = []
    for start in np.flatnonzero(np.abs(scores) > limits).tolist():
        if episodes and start <= episodes[-1].stop - (episodes[-1].kind != "ended"):
            continue
        jump = np.abs(x[start : start + LONGEST_ONSET] - x[start - 1]).max()
        if course.lift is not None and jump < ordinary and course.wanders:
            continue
        if _breaks_new_ground(x, start, drift[start], np.sign(scores[start])):
            onset = drift[start], spread[start], scores[start]
            episodes.append(_follow(course, start, *onset, longest))
    return [replace(e, recurs=_recurs(e, scores, period)) for e in episodes]


def _onsets(x: Floats) -> tuple[Floats, Floats, Floats]:
    """Return at each value the usual change, its spread, and the score of an onset there."""
    n = len(x)
    scores = np.zeros(n)
    least = 1e-9 * (np.abs(x).max() or 1.0)
    for span in range(1, LONGEST_ONSET + 1):
        changes = x[span:] - x[:-span]
        width = min(NEIGHBOURS, len(changes))
        windows = np.sort(sliding_window_view(changes, width), axis=1)
        low, middle, high = windows[:, [width // 6, width // 2, -1 - width // 6]].T
        # Two thirds of normal changes lie within a standard deviation of their middle.
        spreads = np.maximum((high - low) / 2, max(float(np.median(high - low)) / 3, least))
        before = np.maximum(np.arange(len(changes)) - width, 0)
        score = (changes - middle[before]) / spreads[before]
        if span == 1:
            drift, spread = np.append(0, middle[before]), np.append(0, spreads[before])
            scores[1:] = first = score
        else:
            so_far, lead = scores[1 : len(score) + 1], first[: len(score)]
            begins = lead * np.sign(score) > np.maximum(STARTLING, np.abs(score) / 5)
            deeper = begins & (np.abs(score) > np.abs(so_far))
            so_far[deeper] = score[deeper]
    return drift, spread, scores


def _breaks_new_ground(x: Floats, start: int, drift: float, sign: float) -> bool:
    """Say whether an onset leaves the recent range well behind. The fall from a peak does not."""
    ages = np.arange(min(start, NEIGHBOURS // 2), 0, -1)
    before = np.sort(sign * (x[start - ages] + drift * ages))
    low, high = before[len(before) // 5], before[-1 - len(before) // 5]
    return bool(np.max(sign * x[start : start + LONGEST_ONSET]) > high + (high - low))


def _follow(
    course: Course, start: int, drift: float, spread: float, size: float, longest: int
) -> Episode:
    """Follow an onset until the series is back on its course, or for `longest` steps."""
    x = course.adjusted
    earlier = x[max(start - 3, 0) : start]
    level = np.median(earlier + drift * np.arange(len(earlier))[::-1])
    steps = np.arange(1, min(longest, len(x) - start) + 1)
    line = level + drift * np.cumsum(DAMPING**steps)
    expected = course.restore(line, start)
    noise = course.restore(line + spread, start) - expected
    depth = np.sign(size) * (course.values[start : start + len(steps)] - expected)
    back = np.flatnonzero(depth[1:] < RECOVERED * np.maximum.accumulate(depth)[1:])
    if len(back):
        length = int(back[0]) + 1
        while length + 1 < len(steps) and depth[length] > STARTLING * noise[length]:
            if depth[length + 1] > depth[length] - noise[length]:
                break
            length += 1
        return Episode("ended", start, expected[:length], noise[:length], spread, size)
    if len(steps) < min(longest, LONGEST_OPEN):
        return Episode("open", start, expected, noise, spread, size)
    return Episode("shift", start, expected[:LONGEST_ONSET], noise[:LONGEST_ONSET], spread, size)


def _recurs(episode: Episode, scores: Floats, period: int) -> bool:
    alike = np.flatnonzero(scores / episode.size > 0.5)
    alike = alike[(alike < episode.start - LONGEST_ONSET) | (alike > episode.stop + 1)]
    separate = np.count_nonzero(np.diff(alike, prepend=-LONGEST_ONSET - 1) > LONGEST_ONSET)
    slack = 1 if period > 24 else 0
    in_season = period > 1 and (np.abs(np.abs(alike - episode.start) - period) <= slack).any()
    return bool(separate >= 3 or in_season)
