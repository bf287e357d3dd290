"""How often to difference, by the tests of R's auto.arima."""

from typing import NamedTuple

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.models.arima.order import difference
from tsterm.engine.progress import Progress
from tsterm.engine.stats.decomposition import decompose
from tsterm.engine.stats.stationarity import kpss

STRONG_SEASON = 0.64
KPSS_LIMIT = 0.463
"""The 5% point of the level test (Kwiatkowski, Phillips, Schmidt and Shin, 1992)."""
KPSS_BEYOND_DOUBT = 1.5
PERSISTENT = 0.8
"""A lag-1 autocorrelation of the changes that supports a second difference."""


class Decision(NamedTuple):
    times: int
    reason: str


def is_constant(changes: Floats, size: float) -> bool:
    """Say whether values made from numbers of this size differ only by rounding."""
    present = changes[~np.isnan(changes)]
    return len(present) > 1 and bool(present.max() - present.min() <= 4e-15 * size)


def choose_seasonal(values: Floats, period: int) -> Decision:
    """Choose D. `values` are at most 1 in size."""
    missing = np.isnan(values)
    if is_constant(difference(values, 1), 1.0):
        return Decision(0, "D = 0: there is no season.")
    repeated = len(values) >= period + max(period, 4) and not missing[:period].any()
    if repeated and is_constant(difference(values, 0, 1, period), 1.0):
        return Decision(1, f"D = 1: the series repeats exactly every {period} steps.")
    if len(values) <= 2 * period or len(values) < period + 6:
        return Decision(0, f"D = 0: it takes more than two seasons of {period} to tell.")
    seen = np.bincount(np.flatnonzero(~missing) % period, minlength=period)
    if seen.min() == 0 or seen.mean() <= 2:
        return Decision(0, "D = 0: too much of the season is missing to tell.")
    parts = decompose(values, (period,), Progress())
    strength = parts.strength(parts.seasons[period])
    count = int(strength > STRONG_SEASON)
    side = "above" if count else "not above"
    return Decision(
        count, f"D = {count}: seasonal strength {strength:.2f} is {side} {STRONG_SEASON}."
    )


def is_fixed_season(values: Floats, period: int) -> bool:
    """Say whether 24 or more seasons show no drift in their shape.

    This is the KPSS statistic of each part of the season, averaged, after Canova and Hansen (1995).
    It is near 1/6 for a fixed shape, which a seasonal difference would only blur.
    """
    count = (len(values) - 1) // period
    if count < 24:
        return False
    changes = difference(bridge(values), 1)[-count * period :].reshape(count, period)
    rest = changes - changes.mean(axis=0)
    return bool((rest.cumsum(axis=0) ** 2).sum() < 0.25 * count * (rest**2).sum() - 1e-20)


def choose_plain(values: Floats, cyclic: bool = False) -> Decision:
    """Choose d, up to 2, for values that are already seasonally differenced.

    What is left of a `cyclic` series after Fourier terms has a long memory, which R's few lags
    would take for a wandering level.
    """
    if is_constant(values, 1.0):
        return Decision(0, "d = 0: nothing is left to difference.")
    if is_constant(difference(values, 1), 1.0):
        return Decision(1, "d = 1: the series moves by the same amount at every step.")
    values = values[~np.isnan(values)]
    if len(values) < 5:
        return Decision(0, "d = 0: there are too few values to test.")
    if (level := kpss(values, long_memory=cyclic).statistic) <= KPSS_LIMIT:
        return Decision(0, f"d = 0: the level is steady (KPSS {level:.2f}, limit {KPSS_LIMIT}).")
    wanders = f"the level wanders (KPSS {level:.2f}, limit {KPSS_LIMIT})"
    changes = difference(values, 1)
    if _slope_wanders(changes - changes.mean()):
        return Decision(2, f"d = 2: {wanders}, and so does the slope.")
    return Decision(1, f"d = 1: {wanders}, but not clearly the slope.")


def _slope_wanders(changes: Floats) -> bool:
    """Ask for more than R does, because a needless second difference forecasts wildly."""
    if is_constant(difference(changes, 1), 1.0):
        return not is_constant(changes, 1.0)
    statistic = kpss(changes).statistic
    # Under a unit root the autocorrelation comes within about 30 / n of 1.
    least = max(PERSISTENT, 1 - 30 / len(changes))
    persistent = changes[1:] @ changes[:-1] > least * (changes @ changes)
    return bool((persistent and statistic > KPSS_LIMIT) or statistic > KPSS_BEYOND_DOUBT)
