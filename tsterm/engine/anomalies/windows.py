"""Medians and means of a series over windows of growing width."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tsterm.data.series import Floats

FEWEST_WINDOWS = 12
"""A width is tried while the series holds this many such windows, end to end."""


class Windows(NamedTuple):
    """One figure for each window. The last window ends on the last value."""

    width: int
    stride: int
    figures: Floats
    length: int
    """How many values there are."""

    def span(self, window: int) -> tuple[int, int]:
        stop = self.length - self.stride * (len(self.figures) - 1 - window)
        return stop - self.width, stop

    def at_middles(self, values: Floats) -> Floats:
        first = self.span(0)[0] + self.width // 2
        return values[first :: self.stride][: len(self.figures)]


def widening(values: Floats, robust: bool) -> Iterator[Windows]:
    """Yield windows of 1, 3, 9, ... values, each made of three narrower ones, in linear time."""
    middle = np.median if robust else np.mean
    yield Windows(1, 1, values, len(values))
    blocks, stride = values, 1
    while len(blocks) >= 3 * FEWEST_WINDOWS:
        figures = middle(sliding_window_view(blocks, 3), axis=1)
        yield Windows(3 * stride, stride, figures, len(values))
        blocks, stride = figures[(len(figures) - 1) % 3 :: 3], 3 * stride


def median_before(values: Floats, count: int, skip: int = 1) -> Floats:
    """Return the median of the `count` values that end `skip` steps before each one.

    The first values have too few before them, and share the median of the first `count`.
    """
    from scipy.ndimage import median_filter

    count = min(count, len(values) // 2) | 1
    medians = median_filter(values, count, origin=count // 2)[count - 1 :]
    return np.concatenate([np.full(count - 1 + skip, medians[0]), medians])[: len(values)]


def median_around(values: Floats, count: int) -> Floats:
    """Return the median of the `count` values around each one. The ends share the nearest."""
    from scipy.ndimage import median_filter

    half = min(count, len(values) - 1) // 2
    medians = median_filter(values, 2 * half + 1)[half : len(values) - half]
    return np.pad(medians, half, mode="edge")
