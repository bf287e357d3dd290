"""A series laid out with a row for each turn of a cycle, and medians that skip its gaps."""

import numpy as np

from tsterm.data.series import Floats


def in_turns(values: Floats, period: int, filler: float = np.nan) -> Floats:
    """Return a row for each turn. The last is made whole with `filler`."""
    padding = np.full((-len(values) % period, *values.shape[1:]), filler)
    return np.concatenate([values, padding]).reshape(-1, period, *values.shape[1:])


def median_of_rows(rows: Floats) -> Floats:
    """Return each row's median, skipping gaps. It is many times faster than `np.nanmedian`."""
    ordered, at = np.sort(rows, axis=1), np.arange(len(rows))
    count = np.count_nonzero(~np.isnan(rows), axis=1)
    return np.asarray((ordered[at, (count - 1) // 2] + ordered[at, count // 2]) / 2)
