"""R's `lh` series, on which the reference figures of the diagnostics were computed in R 4.2."""

import numpy as np

from tests.classics import classic

LH = classic("lh")
LH_WITH_GAPS = np.where(np.isin(np.arange(1, 49), [5, 6, 20, 33]), np.nan, LH)
