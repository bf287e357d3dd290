"""R's `lh` series, on which the reference figures of the diagnostics were computed in R 4.2."""

from pathlib import Path

import numpy as np

LH = np.loadtxt(Path(__file__).parents[1] / "data" / "lh.csv", skiprows=1)
LH_WITH_GAPS = np.where(np.isin(np.arange(1, 49), [5, 6, 20, 33]), np.nan, LH)
