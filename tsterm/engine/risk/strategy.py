"""What trading on the sign of a price forecast would have earned."""

import math
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.evaluation.accuracy import ROUNDING

MOST_LEVERAGE = 2.0
"""The largest position that calm markets lead to: what a margin account allows."""


@dataclass(frozen=True, eq=False)
class Account:
    """What a run of positions made of 1."""

    positions: Floats
    """The share of equity held over each step: above zero for long, and below for short."""
    equity: Floats
    """At each price, after costs."""

    @property
    def gain(self) -> float:
        return float(self.equity[-1] - 1)

    @property
    def drawdown(self) -> float:
        """The deepest fall from an earlier peak, as a share of that peak."""
        return float((1 - self.equity / np.maximum.accumulate(self.equity)).max())

    @property
    def traded(self) -> float:
        """All that was bought and sold, in multiples of the equity at the time."""
        return float(np.abs(np.diff(self.positions, prepend=0)).sum())

    @property
    def trades(self) -> int:
        """How often it changed sides, or went in or out."""
        return int(np.count_nonzero(np.diff(np.sign(self.positions), prepend=0)))

    def sharpe(self, steps_a_year: float) -> float | None:
        """Return the mean return over its standard deviation, with no interest on cash."""
        alive = self.equity[:-1] > 0
        returns = self.equity[1:][alive] / self.equity[:-1][alive] - 1
        if len(returns) < 2 or not (spread := returns.std(ddof=1)):
            return None
        return float(returns.mean() / spread * math.sqrt(steps_a_year))


@dataclass(frozen=True, eq=False)
class Strategy:
    signal: Account
    holding: Account
    """Buying at the first price and holding."""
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


def trade(returns: Floats, expected: Floats, cost: float, sizes: Floats | float = 1.0) -> Strategy:
    """Be long over each step whose expected return is above zero, and short if it is below.

    `cost` is the share of equity paid for each unit bought or sold, so that turning from long to
    short pays it twice.
    """
    positions = np.where(np.abs(expected) > ROUNDING, np.sign(expected) * sizes, 0.0)
    called = (positions != 0) & (returns != 0)
    return Strategy(
        signal=_account(positions, returns, cost),
        holding=_account(np.ones_like(returns), returns, cost),
        calls=int(called.sum()),
        hits=int((positions * returns > 0).sum()),
        rises=int((returns[called] > 0).sum()),
    )


def sizes_for(volatility: Floats, target: float) -> Floats:
    """Return the positions that would each have the target's volatility."""
    return np.minimum(target / volatility, MOST_LEVERAGE)


def _account(positions: Floats, returns: Floats, cost: float) -> Account:
    kept = 1 - cost * np.abs(np.diff(positions, prepend=0))
    # A short position can lose everything, and nothing grows back from that.
    growth = np.maximum(kept, 0) * np.maximum(1 + positions * returns, 0)
    return Account(positions, np.append(1.0, np.cumprod(growth)))
