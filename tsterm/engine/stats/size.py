"""Measures of how large values are."""

import numpy as np

from tsterm.data.series import Floats

MEAN_ABSOLUTE = 0.8
"""The mean absolute size of a normal error, in standard deviations."""


def root_mean_square(values: Floats) -> float:
    """Return that of the values present, even if their squares would overflow or vanish."""
    largest = float(np.nanmax(np.abs(values))) or 1.0
    return largest * float(np.sqrt(np.nanmean((values / largest) ** 2)))


def typical_size(errors: Floats) -> float:
    """Return the size that 70% of errors stay under: about a standard deviation, but robust."""
    # This is `np.quantile`, without the overhead that outweighs the work on a short series.
    ranks = np.arange(len(errors))
    return float(np.interp(0.7 * ranks[-1], ranks, np.sort(np.abs(errors))))
