"""The signs of an incident. Positions here count the values present, with the gaps closed."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from tsterm.data.series import Floats
from tsterm.engine.anomalies.metric import MEMORY, Metric
from tsterm.engine.anomalies.rarity import SHORT, rare_peaks, stretch, usual_peak
from tsterm.engine.anomalies.windows import Windows, median_around, median_before, widening
from tsterm.engine.stats.size import robust_spread

CHANCES, WIDE_CHANCE = {1: 0.003, 3: 0.0002, 9: 0.003}, 0.02
"""How often noise may pass the limit in each direction, by width. Two far values make a median
of three, whose tail is heavier than its body shows. Wide medians have lighter tails."""
LARGE = 1.5
"""A departure matters from this many times the usual one."""
DURATION_POWER = 0.25
"""One that lasts 16 times as long need be only half as large."""
EDGE = 0.4
"""An incident lasts while it keeps this share of its size."""

RECORD = 1.5
"""A record counts from this many times what it must beat."""
PRECEDENT = 2 / 3
"""A record must beat the two largest earlier departures and the usual one, weighted so."""
NO_PAST = 0.05
"""In this first share of a series, everything would be a record."""
WIDEST_RECORD = 81
RECORD_POWER = 0.05
"""A series has fewer wide windows, so their records are broken by wider margins."""

NEIGHBOURHOOD, SLIP = 7, 5.0
"""A slip is five times as far from the median of the 7 values around it as 95% of values are."""
RUN_WIDTHS, FEWEST_RUNS = (9, 27), 200
RUN_LIMIT = 5.5
"""In standard deviations, which a normal mean passes once in 26 million."""

NARROWEST_SPREAD = 27
SPREAD = 2.0
"""The least factor by which the spread changes."""
COLLAPSE = 4.0
"""A fall to a quarter of what is expected is an outage, even in the quiet of the night."""
CONSTANT = 0.9
SHORTEST_FLAT = 10
FLAT_MARGIN = 4.0
"""A flat line is this many times as long as the fifth longest run of equal values."""


class Sign(NamedTuple):
    measure: Literal["level", "spread", "flat"]
    start: int
    stop: int
    level: float
    """The level that the rest was expected to keep."""
    direction: int
    score: float
    """1 is just enough to be listed."""


class _Departure(NamedTuple):
    start: int
    stop: int
    baseline: float
    size: float

    @property
    def direction(self) -> int:
        return 1 if self.size > 0 else -1

    def extent(self, values: Floats) -> tuple[int, int]:
        """Return the stretch around the window over which the values stay away, on the whole."""
        away = self.direction * (values - self.baseline)
        excess = np.clip(away / abs(self.size), -1, 1) - EDGE
        anchor = self.start + int(away[self.start : self.stop].argmax())
        # The baseline came from the values before the window, so the start is among those.
        before = excess[anchor::-1][: MEMORY * (self.stop - self.start)]
        after = excess[anchor:]
        return anchor - int(before.cumsum().argmax()), anchor + int(after.cumsum().argmax()) + 1


def _chance(windows: Windows) -> float:
    return CHANCES.get(windows.width, WIDE_CHANCE)


def _recent_level(windows: Windows) -> Floats:
    return median_before(windows.figures, MEMORY, windows.width // windows.stride)


def _beyond_noise(
    values: Floats, noise: Floats, floor: float, caution: float = 1, narrowest: int = 1
) -> Iterator[_Departure]:
    """Yield the windows whose medians leave those before them by more than noise explains."""
    for windows in widening(values, robust=True):
        if windows.width < narrowest:
            continue
        baseline = _recent_level(windows)
        changes = windows.figures - baseline
        scaled = changes / windows.at_middles(noise)
        scaled -= np.median(scaled)
        chance = _chance(windows) / caution
        for direction in (1, -1):
            for peak in rare_peaks(direction * scaled, floor, chance, len(values)):
                if direction * changes[peak] > 0:
                    yield _Departure(*windows.span(peak), baseline[peak], changes[peak])


def _runs_of_ranks(values: Floats) -> Iterator[tuple[int, int, float]]:
    """Yield the start, stop and score of each window whose ranks are far from the middle.

    Ranks become normal scores, whose means stay normal however heavy the tail.
    """
    from scipy.special import ndtri

    scores = ndtri(pd.Series(values).rank().to_numpy() / (len(values) + 1))
    for windows in widening(scores, robust=False):
        if windows.width in RUN_WIDTHS and len(windows.figures) >= FEWEST_RUNS:
            sizes = np.abs(windows.figures - np.median(windows.figures))
            limit = max(RUN_LIMIT * float(robust_spread(sizes)), 1)
            for peak in _tops(sizes, limit):
                yield *windows.span(peak), float(sizes[peak] / limit)


def _level_sign(metric: Metric, found: _Departure, score: float) -> Sign:
    settled = metric.settled_level[found.start]
    before, after = abs(found.baseline - settled), abs(found.baseline + found.size - settled)
    if after < before:  # This is the end of a departure.
        score = 0.0
    return Sign("level", *found.extent(metric.rest), found.baseline, found.direction, score)


def _importance(found: _Departure, size: float, usual: float) -> float:
    lasting = (found.stop - found.start) ** DURATION_POWER
    return float(size * lasting / (LARGE * usual))


def departures(metric: Metric, in_bursts: bool) -> Iterator[Sign]:
    """Yield the spikes, dips and shifts that are beyond noise."""
    usual = metric.usual_departure(in_bursts)
    # Where one large value drags on, even wide medians have heavy tails.
    caution = 1 / max(1 - metric.persistence, 0.1) ** 2
    for found in _beyond_noise(metric.rest, metric.noise, metric.resolution, caution):
        noise = max(float(np.median(metric.noise[found.start : found.stop])), 1)
        yield _level_sign(metric, found, _importance(found, abs(found.size) / noise, usual))


def slips(metric: Metric) -> Iterator[Sign]:
    """Yield the values of a short series that stand far from their neighbours on both sides.

    Over months or years the level moves, and the median of the past lags too far behind it.
    """
    if len(metric) > SHORT:
        return
    level = median_around(metric.rest, NEIGHBOURHOOD)
    changes = metric.rest - level
    scaled = changes / np.maximum(metric.noise, 1)
    limit = SLIP * max(float(np.quantile(np.abs(scaled), 0.95)), 2 * metric.resolution)
    # The ends have neighbours on one side only, so a trend would look like a slip there.
    inner = slice(NEIGHBOURHOOD // 2, -(NEIGHBOURHOOD // 2))
    for at in inner.start + np.flatnonzero(np.abs(scaled[inner]) > limit):
        direction = 1 if changes[at] > 0 else -1
        yield Sign("level", int(at), int(at) + 1, level[at], direction, abs(scaled[at]) / limit)


def runs(metric: Metric) -> Iterator[Sign]:
    """Yield the stretches that hold too many of the highest or the lowest values."""
    away = metric.rest - metric.settled_level
    for start, stop, score in _runs_of_ranks(away / metric.noise):
        if abs(size := float(np.mean(away[start:stop]))) > metric.resolution:
            found = _Departure(start, stop, metric.settled_level[start], size)
            yield _level_sign(metric, found, score)


def spreads(metric: Metric, in_bursts: bool) -> Iterator[Sign]:
    """Yield the stretches that are far noisier or calmer than those before them."""
    changes = np.abs(np.diff(metric.rest, prepend=metric.rest[1])) / metric.noise
    logs = np.log(changes + metric.resolution + changes.mean() / 20)
    usual = metric.usual_departure(in_bursts)
    changed = list(_beyond_noise(logs, np.ones(len(logs)), 0.1, narrowest=NARROWEST_SPREAD))
    middle = float(np.median(logs))
    for start, stop, _ in () if in_bursts else _runs_of_ranks(logs):
        if stop - start >= NARROWEST_SPREAD:
            changed.append(_Departure(start, stop, middle, np.median(logs[start:stop]) - middle))
    for found in changed:
        noisier = np.exp(found.baseline + max(found.size, 0))
        score = min(_importance(found, noisier, usual), np.exp(abs(found.size)) / SPREAD)
        level = metric.settled_level[found.start]
        yield Sign("spread", *found.extent(logs), level, found.direction, float(score))


def collapses(metric: Metric, in_bursts: bool) -> Iterator[Sign]:
    """Yield the falls to a small share of what is expected, of a series that is never negative."""
    if metric.values.min() < 0:
        return
    expected = np.maximum(metric.settled_level + metric.usual, 0)
    # A count of one may well be followed by none, but not in a gauge that is all but constant.
    is_constant = np.mean(metric.values == np.median(metric.values)) > CONSTANT
    least = float(np.median(expected)) / 50
    if not (is_constant and least):
        least = max(least, metric.resolution)
    lowest_nearby = sliding_window_view(np.pad(expected, 2, mode="edge"), 5).min(axis=1)
    expected = np.where(metric.jitter > 1, lowest_nearby, expected)
    falls = np.log((expected + least) / (metric.values + least))
    for windows in widening(falls, robust=True):
        figures = windows.figures
        if figures.max() < np.log(COLLAPSE):
            return
        if in_bursts:
            peaks = _tops(figures, 2 * usual_peak(np.abs(figures)))
        else:
            # In logs, one slip of a heavy tail towards zero would look endlessly rare.
            peaks = (
                rare_peaks(figures, 0.05, _chance(windows), len(metric))
                if windows.width > 1
                else []
            )
        for peak in peaks:
            found = _Departure(*windows.span(peak), 0.0, figures[peak])
            level, score = metric.settled_level[found.start], found.size / np.log(COLLAPSE)
            yield Sign("level", *found.extent(falls), level, -1, float(score))


def flat_lines(metric: Metric) -> Iterator[Sign]:
    """Yield the stretches of one repeated value, in a series that otherwise keeps moving."""
    starts = np.flatnonzero(np.diff(metric.values, prepend=np.nan) != 0)
    lengths = np.diff(starts, append=len(metric))
    if len(starts) < len(metric) / 3:
        return
    least = max(SHORTEST_FLAT, FLAT_MARGIN * np.sort(lengths)[::-1][:5][-1])
    for start, length in zip(starts[lengths >= least], lengths[lengths >= least], strict=True):
        if start:  # A metric may be constant until its service starts.
            level = float(np.median(metric.rest[max(start - MEMORY, 0) : start]))
            yield Sign("flat", int(start), int(start + length), level, 0, float(length / least))


def records(metric: Metric) -> Iterator[Sign]:
    """Yield the windows whose means depart further than the series has done before."""
    for windows in widening(metric.rest, robust=False):
        if windows.width > WIDEST_RECORD:
            return
        overlap = windows.width // windows.stride
        baseline = median_before(windows.figures, MEMORY * overlap, overlap)
        changes = windows.figures - baseline
        scores = _novelty(changes, metric.resolution) / (RECORD * windows.width**RECORD_POWER)
        scores[: round(NO_PAST * len(scores))] = 0
        for peak in _tops(scores, 1):
            found = _Departure(*windows.span(peak), baseline[peak], changes[peak])
            yield _level_sign(metric, found, float(scores[peak]))


def _novelty(changes: Floats, floor: float) -> Floats:
    sizes = np.abs(changes)
    usual, apart = max(usual_peak(sizes), floor), stretch(len(sizes))
    # An incident that began in the stretch before is not its own precedent.
    highest, precedents = [usual, usual], [usual, usual]
    for height in np.maximum.reduceat(sizes, np.arange(0, len(sizes), apart)):
        highest = sorted([*highest, height])[1:]
        precedents.append(math.sqrt(highest[0] * highest[1]))
    earlier = np.repeat(precedents, apart)[: len(sizes)]
    return np.asarray(sizes / earlier**PRECEDENT / usual ** (1 - PRECEDENT))


def _tops(figures: Floats, limit: float) -> list[int]:
    """Return the top of each run above the limit."""
    high = np.flatnonzero(figures > limit)
    runs = np.split(high, np.flatnonzero(np.diff(high) > 1) + 1)
    return [int(run[figures[run].argmax()]) for run in runs if len(run)]
