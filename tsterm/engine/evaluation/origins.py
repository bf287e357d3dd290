"""Where a backtest stands when it forecasts."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.errors import ModelError
from tsterm.wording import counted

Positions = NDArray[np.intp]

LEAST_FITTED = 5
"""The fewest values that an origin may be fitted to."""
MOST_FORECASTS = 2_000_000
"""The limit on origins times horizon."""
SHORTEST_RUN = 6


@dataclass(frozen=True, eq=False)
class Origins:
    """Each origin is fitted to `values[start:stop]`, whose first and last values are present."""

    starts: Positions
    stops: Positions
    horizon: int
    stride: int = 1
    """Steps from one origin to the next, gaps aside."""

    def __len__(self) -> int:
        return len(self.stops)

    @property
    def targets(self) -> Positions:
        """The position of each forecast: a row an origin, a column a step."""
        return self.stops[:, None] + np.arange(self.horizon)

    @property
    def runs(self) -> list[range]:
        """The rows in runs, at the start of which automatic choices are made again."""
        middle = len(self) // 2
        if middle < SHORTEST_RUN:
            return [range(len(self))]
        return [range(middle), range(middle, len(self))]

    def means(self, values: Floats, lag: int = 0) -> Floats:
        """Return the mean over each origin's stretch, of values that are `lag` steps short."""
        total = np.append(0, np.nancumsum(values))
        count = np.append(0, np.cumsum(~np.isnan(values)))
        first = np.minimum(self.starts, len(values))
        last = np.maximum(self.stops - lag, first)
        with np.errstate(invalid="ignore"):
            return np.asarray((total[last] - total[first]) / (count[last] - count[first]))

    def take(self, rows: range) -> "Origins":
        return replace(self, starts=self.starts[rows], stops=self.stops[rows])


def last_origins(values: Floats, horizon: int, count: int, window: int | None) -> Origins:
    """Return the last `count` origins that have a full horizon, or as many as there are."""
    return _origins(values, _possible(values, horizon)[-count:], horizon, window, stride=1)


def spread_origins(
    values: Floats, horizon: int, count: int, window: int | None, earliest: int, period: int
) -> Origins:
    """Return up to `count` origins from `earliest` on, as far apart as room and horizon allow.

    Neighbouring origins forecast nearly the same outcomes, so distant ones tell more for the same
    work. The stride shares no factor with the period, or some times of day would never be tried.
    """
    stops = _possible(values, horizon)
    stops = stops[stops >= min(earliest, stops[-1])]
    count = min(count, MOST_FORECASTS // horizon)
    stride = max(1, min(horizon, len(stops) // count))
    while math.gcd(stride, period) > 1:
        stride -= 1
    return _origins(values, stops[::-stride][:count][::-1], horizon, window, stride)


def _possible(values: Floats, horizon: int) -> Positions:
    stops = np.flatnonzero(~np.isnan(values[: max(len(values) - horizon, 0)])) + 1
    if len(stops) < LEAST_FITTED:
        raise ModelError(
            f"{len(values):,} values are too few to backtest {counted(horizon, 'step')} ahead: "
            f"that takes {LEAST_FITTED} values to fit to and {horizon:,} more to forecast.",
            hint=f"{'Shorten the horizon or load' if horizon > 1 else 'Load'} a longer series.",
        )
    return stops[LEAST_FITTED - 1 :]


def _origins(
    values: Floats, stops: Positions, horizon: int, window: int | None, stride: int
) -> Origins:
    if len(stops) * horizon > MOST_FORECASTS:
        raise ModelError(
            f"{len(stops):,} origins of {horizon:,} steps pass the limit of "
            f"{MOST_FORECASTS:,} forecasts.",
            hint="Use fewer origins or a shorter horizon.",
        )
    present = np.flatnonzero(~np.isnan(values))
    starts = present[np.searchsorted(present, stops - (window or len(values)))]
    return Origins(starts, stops, horizon, stride)
