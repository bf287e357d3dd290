"""Measures of how large values are."""

import numpy as np

from tsterm.data.series import Floats

MEAN_ABSOLUTE = 0.8
"""The mean absolute size of a normal error, in standard deviations."""


def root_mean_square(values: Floats) -> float:
    """Return that of the values present, even if their squares would overflow or vanish."""
    largest = float(np.nanmax(np.abs(values))) or 1.0
    return largest * float(np.sqrt(np.nanmean((values / largest) ** 2)))
