"""The size of values whose squares may overflow or vanish."""

import numpy as np

from tsterm.data.series import Floats


def root_mean_square(values: Floats) -> float:
    """Return that of the values present."""
    largest = float(np.nanmax(np.abs(values))) or 1.0
    return largest * float(np.sqrt(np.nanmean((values / largest) ** 2)))
