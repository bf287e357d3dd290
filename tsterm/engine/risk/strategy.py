"""What trading on the sign of a price forecast would have earned."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.evaluation.accuracy import ROUNDING


@dataclass(frozen=True, eq=False)
class Trading:
    positions: Floats
    """1 for long, −1 for short and 0 for out, over each step."""
    equity: Floats
    """What 1 had become at each price, after costs."""
    holding: Floats
    """The same for buying at the first price and holding."""
    trades: int
    calls: int
    """Steps on which the forecast took a side and the price moved."""
    hits: int
    rises: int
    """How many of those moves were up: the hits of one who is always long."""

    def hit_range(self) -> tuple[float, float]:
        """Return the 95% Wilson interval of the hit rate. There must be a call."""
        from statsmodels.stats.proportion import proportion_confint

        lower, upper = proportion_confint(self.hits, self.calls, method="wilson")
        return float(lower), float(upper)


def trade(prices: Floats, forecasts: Floats, cost: float) -> Trading:
    """Go long at each price whose forecast is higher, and short at each whose forecast is lower.

    `forecasts[i]` is of `prices[i + 1]`, made at `prices[i]`. `cost` is the share of equity paid
    for each unit bought or sold, so that turning from long to short pays it twice.
    """
    returns = prices[1:] / prices[:-1] - 1
    expected = forecasts / prices[:-1] - 1
    positions = np.where(np.abs(expected) > ROUNDING, np.sign(expected), 0.0)
    called = (positions != 0) & (returns != 0)
    return Trading(
        positions=positions,
        equity=_equity(positions, returns, cost),
        holding=_equity(np.ones_like(returns), returns, cost),
        trades=int(np.count_nonzero(np.diff(positions, prepend=0))),
        calls=int(called.sum()),
        hits=int((positions * returns > 0).sum()),
        rises=int((returns[called] > 0).sum()),
    )


def _equity(positions: Floats, returns: Floats, cost: float) -> Floats:
    kept = 1 - cost * np.abs(np.diff(positions, prepend=0))
    # A short position can lose everything, and nothing grows back from that.
    growth = np.maximum(kept, 0) * np.maximum(1 + positions * returns, 0)
    return np.append(1.0, np.cumprod(growth))
