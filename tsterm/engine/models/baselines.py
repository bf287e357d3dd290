"""The forecasts that a model has to beat.

Each returns a row of forecasts for each origin, from the values before that origin alone.
"""

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.evaluation.origins import Origins


def naive(values: Floats, origins: Origins) -> Floats:
    """Repeat the last value."""
    return np.repeat(values[origins.stops - 1, None], origins.horizon, axis=1)


def seasonal_naive(values: Floats, origins: Origins, period: int) -> Floats:
    """Repeat the latest value from the same point of the season, or failing that the last one."""
    padded = np.append(values, np.full(-len(values) % period, np.nan))
    positions = np.where(np.isnan(padded), -1, np.arange(len(padded)))
    latest = np.maximum.accumulate(positions.reshape(-1, period), axis=0).ravel()
    wanted = origins.stops[:, None] - period + np.arange(origins.horizon) % period
    source = latest[np.maximum(wanted, 0)]
    known = (wanted >= 0) & (source >= origins.starts[:, None])
    return np.where(known, values[source], naive(values, origins))


def drift(values: Floats, origins: Origins) -> Floats:
    """Continue the line from the first value through the last."""
    last = origins.stops - 1
    slope = (values[last] - values[origins.starts]) / np.maximum(last - origins.starts, 1)
    rise: Floats = np.outer(slope, np.arange(1, origins.horizon + 1))
    return naive(values, origins) + rise


def mase_scale(values: Floats, origins: Origins, period: int) -> Floats:
    """Return seasonal naive's mean absolute error on the values that each origin is fitted to."""
    misses = np.abs(values[period:] - values[:-period])
    total = np.append(0, np.nancumsum(misses))
    count = np.append(0, np.cumsum(~np.isnan(misses)))
    first = np.minimum(origins.starts, len(misses))
    last = np.maximum(origins.stops - period, first)
    with np.errstate(invalid="ignore"):
        return np.asarray((total[last] - total[first]) / (count[last] - count[first]))
