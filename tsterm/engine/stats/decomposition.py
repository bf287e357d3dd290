"""A series as the sum of a trend, its seasons and a remainder."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.progress import Progress
from tsterm.errors import ModelError

FEWEST = 8
TREND_SPAN = 0.15
"""The share of a series with no season that each point of its trend is fitted to."""


@dataclass(frozen=True, eq=False)
class Components:
    values: Floats
    trend: Floats
    seasons: Mapping[int, Floats]
    """By period, shortest first."""
    remainder: Floats
    """NaN at gaps."""

    def strength(self, component: Floats) -> float:
        """Return 1 − Var(remainder) / Var(component + remainder), from 0 to 1."""
        size = np.nanmax(np.abs(self.values)) or 1.0
        total = np.nanvar((component + self.remainder) / size)
        return (
            max(0.0, float(1 - np.nanvar(self.remainder / size) / total)) if total > 1e-24 else 0.0
        )


def decompose(values: Floats, periods: tuple[int, ...], progress: Progress) -> Components:
    """Follow R's `forecast::mstl`: STL for each period in turn, on what the others leave.

    Every period must fit in the series more than twice. With none, the trend is a LOWESS curve.
    statsmodels' MSTL gives all periods one step between fitted points, which is slow for long ones.
    """
    missing = np.isnan(values)
    if (present := np.count_nonzero(~missing)) < FEWEST:
        raise ModelError(
            f"A decomposition needs at least {FEWEST} values, and the series has {present}.",
            hint="Load a longer series.",
        )
    seasons = {period: np.zeros(len(values)) for period in sorted(periods)}
    rest = bridge(values)
    trend = rest if seasons else _lowess(rest)
    rounds = 4 if missing.any() else min(len(seasons), 2)
    for done in range(rounds):
        for index, period in enumerate(seasons):
            progress.report("Decomposing", done * len(seasons) + index, rounds * len(seasons))
            rest = rest + seasons[period]
            trend, seasons[period] = stl(rest, period, 11 + 4 * index)
            # A gap is bridged without the seasons, so that it does not flatten them.
            rest = bridge(np.where(missing, np.nan, rest - seasons[period]))
    return Components(values, trend, seasons, values - trend - sum(seasons.values()))


def stl(values: Floats, period: int, window: int) -> tuple[Floats, Floats]:
    """Return the trend and the season, with the defaults of R's `stl(s.window = window)`."""
    from statsmodels.tsa.seasonal import STL

    spans = {
        "seasonal": window,
        "trend": math.ceil(1.5 * period / (1 - 1.5 / window)) | 1,
        "low_pass": (period + 1) | 1,
    }
    jumps = {f"{name}_jump": math.ceil(span / 10) for name, span in spans.items()}
    parts = STL(values, period, seasonal_deg=0, **spans, **jumps).fit(inner_iter=2)
    return parts.trend, parts.seasonal


def _lowess(values: Floats) -> Floats:
    from statsmodels.nonparametric.smoothers_lowess import lowess

    n = len(values)
    span = min(max(TREND_SPAN, 7 / n), 1.0)
    time = np.arange(float(n))
    return np.asarray(lowess(values, time, span, 0, n / 100, is_sorted=True, return_sorted=False))
