"""Scores by step ahead, thinned out for a chart."""

import math

import numpy as np
import pandas as pd

from tsterm.data.series import Floats

MOST_STEPS = 48
"""More points than this are averaged in runs."""


def pooled(by_step: Floats) -> Floats:
    """Average neighbouring steps of a long horizon, whose own scores are too noisy to plot."""
    runs = np.arange(len(by_step)) // math.ceil(len(by_step) / MOST_STEPS)
    return np.asarray(pd.Series(by_step).groupby(runs).mean(), np.float64)


def pooling(steps: int) -> str:
    return f"by {math.ceil(steps / MOST_STEPS)} steps" if steps > MOST_STEPS else ""
