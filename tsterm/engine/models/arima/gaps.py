"""Where the unknown values of a series enter its differences."""

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.polynomials import differencing
from tsterm.errors import ModelError


def bridge(values: Floats) -> Floats:
    """Return the values with straight lines across their gaps."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    present = np.flatnonzero(~missing)
    return np.interp(np.arange(len(values)), present, values[present])


def trace_gaps(missing: NDArray[np.bool_], order: Order) -> tuple[NDArray[np.int32], Floats]:
    """Return, for each difference, the row of the echo that starts there or -1; and the echoes.

    An unknown value shows in the differences as an echo of the differencing polynomial. One among
    the first d + mD values shows only in part, and costs the first later observation that can
    stand in for it; Gaussian elimination finds that observation and the echo from there on.
    """
    whole = differencing(order)
    gaps = np.subtract(missing[order.lost :], 1, dtype=np.int32)
    if not np.count_nonzero(missing[: order.lost]):
        return gaps, whole[None]
    echoes = [whole]
    cuts = order.lost - np.flatnonzero(missing[: order.lost])
    pending = np.array([np.r_[whole[cut:], np.zeros(cut)] for cut in cuts])
    for t in range(len(gaps)):
        lead = np.abs(pending[:, 0]).argmax()
        if gaps[t] < 0 and abs(pending[lead, 0]) > 1e-9:
            gaps[t] = len(echoes)
            echoes.append(pending[lead] / pending[lead, 0])
            pending = np.delete(pending, lead, axis=0)
            if not len(pending):
                return gaps, np.array(echoes)
        if gaps[t] >= 0:
            pending -= np.outer(pending[:, 0], echoes[gaps[t]])
        pending = np.roll(pending, -1, axis=1)
    raise ModelError(
        f"Some part of the season of {order.period} is never observed.",
        hint="Leave out the seasonal difference, or set another period.",
    )
