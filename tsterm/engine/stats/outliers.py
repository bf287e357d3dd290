"""Gross outliers, level shifts and changes of unit, found before any model is fitted."""

import math
from typing import Literal, NamedTuple

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.stats.size import robust_spread

GROSS = {"outlier": 7.0, "shift": 12.0}
"""In local standard deviations of the changes. A real jump in a price stays below these."""
NEIGHBOURS = 25
MOST_OUTLIERS = 12
LONGEST_BURST = 3


class Outlier(NamedTuple):
    kind: Literal["outlier", "shift", "unit"]
    position: int
    """The outlier's, or that of the first value at the new level."""
    factor: float = 1.0
    """For a change of unit, the power of ten that brings earlier values into the new one."""

    @property
    def name(self) -> str:
        return f"{self.kind}@{self.position + 1}"


def in_last_unit(values: Floats, outliers: tuple[Outlier, ...], start: int = 0) -> Floats:
    """Return the values, which begin at position `start`, with changes of unit undone."""
    for outlier in outliers:
        if outlier.kind == "unit":
            values = values * np.where(
                np.arange(len(values)) + start < outlier.position, outlier.factor, 1
            )
    return values


def find_gross(values: Floats, period: int) -> tuple[Outlier, ...]:
    """Find changes far beyond their neighbours, largest first, and return them in time order.

    A change that is soon undone brackets outliers; one that is not is a shift. Changes that come
    back each season, or that are common in the series, are its nature and are left to the model.
    """
    positions = np.flatnonzero(~np.isnan(values))
    if len(positions) < 5:
        return ()
    level = values[positions] / (np.abs(values[positions]).max() or 1.0)
    scales = [np.diff(level)] + ([np.diff(np.log(level))] if level.min() > 0 else [])
    outliers: list[Outlier] = []
    used: set[int] = set()
    for i in _candidates(scales):
        if i in used or len(outliers) >= MOST_OUTLIERS:
            continue
        begin, end = _extent(scales[-1], i)
        kind: Literal["outlier", "shift"] = "outlier" if end > begin or i == 0 else "shift"
        if not _is_gross(scales, begin, end, GROSS[kind]) or _recurs(
            scales[-1], positions, i, period
        ):
            continue
        used.update(range(begin, end + 1))
        ratio = level[i + 1] / level[i] if len(scales) > 1 else 1.0
        if kind == "outlier":
            points = positions[begin + 1 : end + 1] if end > begin else positions[:1]
            outliers += [Outlier(kind, int(position)) for position in points]
        elif i + 2 < len(level):
            outliers.append(_shift(int(positions[i + 1]), ratio, level[: i + 1], level[i + 1 :]))
        elif not 0.2 < ratio < 5:
            # The last value may as well start a new level, unless it is out by a whole digit.
            outliers.append(Outlier("outlier", int(positions[-1])))
    return tuple(sorted(set(outliers), key=lambda outlier: outlier.position))


def _candidates(scales: list[Floats]) -> list[int]:
    """Return the changes that are large for the whole series, largest first."""
    scores = np.zeros(len(scales[0]))
    for changes in scales:
        sizes = np.abs(changes)
        typical = np.partition(sizes, (len(sizes) - 1) // 2)[(len(sizes) - 1) // 2]
        if typical > 1e-12:
            scores = np.maximum(scores, sizes / typical)
    large = np.flatnonzero(scores > 7)
    return [int(i) for i in large[np.argsort(-scores[large].round(6), kind="stable")][:60]]


def _extent(changes: Floats, i: int) -> tuple[int, int]:
    """Return change `i` and the nearby one that undoes it, in time order; or `i` twice."""
    for distance in range(1, LONGEST_BURST + 1):
        for j in (i + distance, i - distance):
            begin, end = min(i, j), max(i, j)
            inside = begin >= 0 and end < len(changes)
            if inside and abs(changes[begin : end + 1].sum()) < 0.4 * abs(changes[i]):
                return begin, end
    return i, i


def _is_gross(scales: list[Floats], begin: int, end: int, limit: float) -> bool:
    """Ask for a gross change by difference or by ratio, and a large one by the other."""
    scores = []
    for changes in scales:
        before = changes[max(begin - NEIGHBOURS, 0) : begin]
        others = np.concatenate([before, changes[end + 1 : end + 1 + NEIGHBOURS]])
        if len(others) < 3:
            return False
        spread = float(robust_spread(others))
        size = min(abs(changes[begin]), abs(changes[end]))
        scores.append(size / spread if spread > 1e-12 else 0.0)
    limit *= 1 + 6 / len(others)
    return max(scores) > limit and min(scores) > 3.5


def _recurs(changes: Floats, positions: np.typing.NDArray[np.intp], i: int, period: int) -> bool:
    alike = changes / changes[i] > 0.4
    if np.count_nonzero(alike) > max(4, min(len(changes) // 50, MOST_OUTLIERS)):
        return True
    distances = np.abs(positions[1:][alike] - positions[i + 1])
    return period > 1 and bool((distances == period).any())


def _shift(position: int, ratio: float, before: Floats, after: Floats) -> Outlier:
    """Call it a change of unit if the step, and the levels around it, are a power of ten apart."""
    digits = round(math.log10(ratio))
    if digits and abs(math.log10(ratio) - digits) < 0.15:
        levels = np.median(after[:NEIGHBOURS]) / np.median(before[-NEIGHBOURS:])
        is_clean = all(side.max() < 2.5 * side.min() for side in (before[-3:], after[:3]))
        if is_clean and abs(math.log10(levels) - digits) < 0.4:
            return Outlier("unit", position, 10.0**digits)
    return Outlier("shift", position)
