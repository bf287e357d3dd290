"""The scale on which effects add up: logs for an amount, and its own units for anything else."""

import numpy as np

from tsterm.data.series import Flags, Floats


def scaled_for_effects(values: Floats, log: bool | None) -> tuple[Floats, Flags, bool]:
    """Return the values where effects add up, the closures among them, and whether that is logs."""
    is_zero, positive = values == 0, values[values > 0]
    if log is False or not len(positive) or np.nanmin(values) < 0:
        return values, np.zeros(len(values), bool), False
    low, usual = np.quantile(positive, [0.02, 0.5])
    # Zeros are closures if the other values keep well away, and otherwise just small counts.
    is_counts = positive.min() >= usual / 10 and positive.min() <= 2 and (positive % 1 == 0).all()
    if not is_zero.any() or (low > usual / 10 and not is_counts):
        return np.log(np.where(is_zero, np.nan, values)), is_zero, True
    lift = max(usual / 10, positive.min() / 2)
    return np.log(values + lift), np.zeros(len(values), bool), True
