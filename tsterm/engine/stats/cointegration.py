"""Whether two wandering series are tied together: the test of Engle and Granger (1987)."""

import math
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.stats.correlation import standardised
from tsterm.engine.stats.significance import HypothesisTest, latest
from tsterm.engine.stats.stationarity import LEVEL, adf, wanders
from tsterm.errors import ModelError

FEWEST = 20
"""MacKinnon's p-values are for long series, and are too rough for fewer values."""
EXACT = 1e-7
"""A spread this small beside the series is the rounding of a file's digits."""


@dataclass(frozen=True, eq=False)
class Cointegration:
    """values = intercept + slope · other + spread."""

    intercept: float
    slope: float
    spread: Floats
    """Aligned with the two series, and NaN where either is missing."""
    test: HypothesisTest
    """Its null is that the spread wanders."""
    both_wander: bool
    """If not, the test answers no question: a stationary series needs no partner to return."""

    @property
    def cointegrated(self) -> bool:
        return self.both_wander and self.test.p_value < LEVEL

    @property
    def half_life(self) -> float | None:
        """Steps until half of a spread is gone, under an AR(1); None if it does not close."""
        before, after = self.spread[:-1], self.spread[1:]
        known = ~np.isnan(before + after)
        before, after = before[known] / self.sd, after[known] / self.sd
        kept = abs(float(before @ after / (before @ before))) if before.any() else 1.0
        return math.log(0.5) / math.log(max(kept, 1e-12)) if kept < 1 else None

    @property
    def sd(self) -> float:
        size = float(np.nanmax(np.abs(self.spread)))
        return float(np.nanstd(self.spread / size)) * size


def engle_granger(values: Floats, other: Floats) -> Cointegration:
    """Regress one series on the other and test the spread, as statsmodels' `coint` does."""
    known = ~np.isnan(values + other)
    y, x = values[known], other[known]
    if len(y) < FEWEST:
        raise ModelError(
            f"The Engle-Granger test needs {FEWEST} pairs of values, and there are {len(y)}.",
            hint="Choose series that overlap for longer.",
        )
    if not (np.ptp(y) and np.ptp(x)):
        raise ModelError("One of the two series is constant.", hint="Choose another column.")
    unit = standardised(x)
    slope = float(unit @ (y - y.mean()) / (unit @ (x - x.mean())))
    intercept = float(y.mean() - slope * x.mean())
    spread = values - intercept - slope * other
    exact = np.nanmax(np.abs(spread)) < EXACT * np.ptp(y)
    if exact or (test := adf(standardised(latest(spread)), regressors=1)) is None:
        raise ModelError(
            "One series is a multiple of the other plus a constant, so there is no spread to test.",
            hint="Choose another column.",
        )
    return Cointegration(intercept, slope, spread, test, wanders(y, LEVEL) and wanders(x, LEVEL))
