"""How often to difference, by the rules of R's auto.arima."""

import math
import warnings
from typing import NamedTuple

import numpy as np

from tsterm.engine.arima.gaps import bridge
from tsterm.engine.arima.order import difference
from tsterm.series import Floats

STRONG_SEASON = 0.64
KPSS_LIMIT = 0.463
"""The 5% point of the level test (Kwiatkowski, Phillips, Schmidt and Shin, 1992)."""


class Decision(NamedTuple):
    count: int
    reason: str


def is_constant(changes: Floats, size: float) -> bool:
    """Say whether values made from numbers of this size differ only by rounding."""
    present = changes[~np.isnan(changes)]
    return len(present) > 1 and bool(present.max() - present.min() <= 1e-12 * size)


def choose_seasonal(values: Floats, period: int) -> Decision:
    """Choose D. `values` are at most 1 in size."""
    missing = np.isnan(values)
    if is_constant(difference(values, 1), 1.0):
        return Decision(0, "D = 0: there is no season.")
    if len(values) >= period + max(period, 4) and not missing.any():
        if is_constant(difference(values, 0, 1, period), 1.0):
            return Decision(1, f"D = 1: the series repeats exactly every {period} steps.")
    if len(values) <= 2 * period or len(values) < period + 6:
        return Decision(0, f"D = 0: it takes more than two seasons of {period} to tell.")
    seen = np.bincount(np.flatnonzero(~missing) % period, minlength=period)
    if seen.min() == 0 or seen.mean() <= 2:
        return Decision(0, "D = 0: too much of the season is missing to tell.")
    strength = _seasonal_strength(bridge(values), period)
    count = int(strength > STRONG_SEASON)
    side = "above" if count else "not above"
    return Decision(
        count, f"D = {count}: seasonal strength {strength:.2f} is {side} {STRONG_SEASON}."
    )


def choose_plain(values: Floats) -> Decision:
    """Choose d, up to 2, for values that are already seasonally differenced."""
    if is_constant(values, 1.0):
        return Decision(0, "d = 0: nothing is left to difference.")
    if is_constant(difference(values, 1), 1.0):
        return Decision(1, "d = 1: the series moves by the same amount at every step.")
    values = values[~np.isnan(values)]
    statistics: list[float] = []
    for d in range(2):
        if len(values) < 5:
            return Decision(d, f"d = {d}: there are too few values to test for more.")
        statistics.append(_kpss(values))
        if statistics[-1] <= KPSS_LIMIT:
            break
        values = difference(values, 1)
    count = sum(statistic > KPSS_LIMIT for statistic in statistics)
    path = ", then ".join(f"{statistic:.2f}" for statistic in statistics)
    return Decision(
        count, f"d = {count}: KPSS is {path}; above {KPSS_LIMIT} calls for a difference."
    )


def _kpss(values: Floats) -> float:
    from statsmodels.tools.sm_exceptions import InterpolationWarning
    from statsmodels.tsa.stattools import kpss

    if is_constant(values, 1.0):
        return 0.0
    warnings.filterwarnings("ignore", category=InterpolationWarning)
    lags = int(3 * math.sqrt(len(values)) / 13)
    return float(kpss(values, nlags=lags, result_object=True).statistic)


def _seasonal_strength(values: Floats, period: int) -> float:
    from statsmodels.tsa.seasonal import STL

    trend = int(math.ceil(1.5 * period / (1 - 1.5 / 11))) | 1
    low = (period + 1) | 1
    parts = STL(
        values,
        period,
        seasonal=11,
        trend=trend,
        low_pass=low,
        seasonal_deg=0,
        seasonal_jump=2,
        trend_jump=math.ceil(trend / 10),
        low_pass_jump=math.ceil(low / 10),
    ).fit(inner_iter=2)
    return float(1 - parts.resid.var() / (parts.resid + parts.seasonal).var())
