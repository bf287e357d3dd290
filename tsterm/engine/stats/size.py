"""Measures of how large values are."""

import numpy as np

from tsterm.data.series import Floats

MEAN_ABSOLUTE = 0.8
"""The mean absolute size of a normal error, in standard deviations."""


def unit_of(values: Floats) -> float:
    """Return the largest size present, or 1: divided by it, no value's square overflows."""
    return float(np.nanmax(np.abs(values))) or 1.0


LARGEST_ROOT = 1e150
"""Floats end near 1e308, and a sum of many squares must fit."""


def can_be_squared(size: float) -> bool:
    return not size or 1 / LARGEST_ROOT < size < LARGEST_ROOT


def root_mean_square(values: Floats) -> float:
    """Return that of the values present, even if their squares would overflow or vanish."""
    largest = unit_of(values)
    return largest * float(np.sqrt(np.nanmean((values / largest) ** 2)))


def typical_size(errors: Floats) -> float:
    """Return the size that 70% of errors stay under: about a standard deviation, but robust."""
    # This is `np.quantile`, without the overhead that outweighs the work on a short series.
    ranks = np.arange(len(errors))
    return float(np.interp(0.7 * ranks[-1], ranks, np.sort(np.abs(errors))))


def robust_spread(errors: Floats) -> Floats:
    """Return standard deviations along the last axis: 80% of normal errors are within 1.28."""
    rank = round(0.8 * (errors.shape[-1] - 1))
    return np.asarray(np.partition(np.abs(errors), rank)[..., rank] / 1.28)
