"""Whether a series keeps to one level: the ADF and KPSS tests, and moving moments."""

import math
import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from tsterm.data.series import Floats
from tsterm.engine.stats.correlation import standardised
from tsterm.engine.stats.significance import FEWEST, HypothesisTest, latest, nested_squares
from tsterm.errors import ModelError

Verdict = Literal["stationary", "not stationary", "conflicting", "inconclusive"]

LEVEL = 0.05
"""Of both tests."""
SURELY_RETURNS = 0.01
"""Only an ADF p-value below this clears a regressor of wandering. To clear one wrongly costs a
false verdict, and to suspect one wrongly only a little power."""
MOST_WANDERING = 5
"""The tables of critical values end at so many wandering regressors."""
_SHIN = {
    False: [
        (0.231, 0.314, 0.533),
        (0.163, 0.221, 0.380),
        (0.121, 0.159, 0.271),
        (0.094, 0.121, 0.208),
        (0.075, 0.097, 0.158),
    ],
    True: [
        (0.097, 0.121, 0.184),
        (0.081, 0.101, 0.150),
        (0.069, 0.085, 0.126),
        (0.056, 0.073, 0.109),
        (0.050, 0.061, 0.087),
    ],
}
"""The 10%, 5% and 1% points of KPSS after a regression on 1 to 5 random walks (Shin, 1994),
without and with a trend."""


@dataclass(frozen=True)
class Stationarity:
    adf: HypothesisTest | None
    """Its null is a unit root. None for too few values or an exact pattern, as for `kpss`."""
    kpss: HypothesisTest | None
    """Its null is stationarity. The p-value is known only from 0.01 to 0.1, and is clipped."""
    trend: bool
    """Whether stationary means about a linear trend."""
    regressors: int = 0
    """How many wandering series were regressed out, which the p-values allow for."""

    @property
    def verdict(self) -> Verdict:
        if self.adf is None or self.kpss is None:
            return "inconclusive"
        returns, drifts = self.adf.p_value < LEVEL, self.kpss.p_value < LEVEL
        if returns:
            return "conflicting" if drifts else "stationary"
        return "not stationary" if drifts else "inconclusive"


def stationarity(
    values: Floats, lags: int | None = None, trend: bool = False, regressors: int = 0
) -> Stationarity:
    """Run both tests on a series, or on what least squares on wandering `regressors` left of it.

    Least squares makes such residuals look steadier than they are, so they need stricter limits.
    """
    values, regressors = latest(values), min(regressors, MOST_WANDERING)
    if len(values) < FEWEST or values.min() == values.max():
        return Stationarity(None, None, trend)
    z = standardised(values)
    tests = adf(z, lags, trend, regressors), _kpss(z, trend, regressors)
    return Stationarity(*tests, trend, regressors)


def wanders(values: Floats, level: float = SURELY_RETURNS) -> bool:
    """Say whether a series may have a unit root, by the ADF test at this level."""
    values = latest(values)
    if len(values) < FEWEST or values.min() == values.max():
        return False
    test = adf(standardised(values))
    return test is not None and test.p_value >= level


def _deterministic(length: int, terms: int) -> Floats:
    return np.vander(np.linspace(-1, 1, length), terms, increasing=True)


def adf(
    z: Floats, lags: int | None = None, trend: bool = False, regressors: int = 0
) -> HypothesisTest | None:
    """Test as Said and Dickey (1984), by default with the lags that have the lowest AIC.

    With `regressors` it is the test of Engle and Granger, whose first step took out the mean.
    """
    from statsmodels.tsa.adfvalues import mackinnonp
    from statsmodels.tsa.stattools import adfuller

    terms = 2 if trend else 0 if regressors else 1
    most = len(z) // 2 - 2 - trend
    if lags is not None and lags > most:
        raise ModelError(
            f"{len(z)} values are too few for an ADF test with {lags} lags.",
            hint=f"Use at most {most}.",
        )
    # Schwert's (1989) rule, but a short series must keep more rows than it has columns.
    reach = min(math.ceil(12 * (len(z) / 100) ** 0.25), len(z) // 4, most) if lags is None else lags
    changes = sliding_window_view(np.diff(z), reach + 1)[:, ::-1]
    design = np.column_stack([_deterministic(len(changes), terms), z[reach:-1], changes[:, 1:]])
    squares = nested_squares(design, changes[:, 0])[terms:]
    if len(squares) <= (lags or 0):
        return None
    if lags is None:
        # This is adfuller's own choice, without its separate regression for each lag.
        lags = int(np.argmin(len(changes) * np.log(squares) + 2 * np.arange(len(squares))))
    test = adfuller(z, lags, ("n", "c", "ct")[terms], autolag=None, result_object=True)
    p_value = mackinnonp(test.statistic, "ct" if trend else "c", 1 + regressors)
    return HypothesisTest(float(test.statistic), float(p_value), lags)


def _kpss(z: Floats, trend: bool, regressors: int) -> HypothesisTest | None:
    if len(nested_squares(_deterministic(len(z), 1 + trend), z)) <= trend:
        return None
    test = kpss(z, trend)
    if not regressors:
        return test
    p_value = np.interp(test.statistic, _SHIN[trend][regressors - 1], (0.1, 0.05, 0.01))
    return HypothesisTest(test.statistic, float(p_value), test.df)


def kpss(values: Floats, trend: bool = False, long_memory: bool = False) -> HypothesisTest:
    """Test as Kwiatkowski, Phillips, Schmidt and Shin (1992), with the lags of R's `ndiffs`.

    For a long memory the lags are those of Hobijn, Franses and Ooms (2004).
    """
    from statsmodels.tools.sm_exceptions import InterpolationWarning
    from statsmodels.tsa import stattools

    # It warns of every p-value beyond its table, which is most of them.
    warnings.filterwarnings("ignore", category=InterpolationWarning)
    lags = "auto" if long_memory else int(3 * math.sqrt(len(values)) / 13)
    test = stattools.kpss(values, "ct" if trend else "c", lags, result_object=True)
    return HypothesisTest(float(test.statistic), float(test.pvalue), test.lags)


def rolling_window(length: int, period: int) -> int:
    """Return a tenth of a short series, a twentieth of a long one, in whole seasons."""
    window = max(min(length // 10, 50), length // 20, 3)
    return max(round(window / period), 1) * period if 3 <= period <= length // 3 else window


def moving_moments(values: Floats, window: int) -> tuple[Floats, Floats]:
    """Return the mean and standard deviation of a centred window that is over half present."""
    center, size = np.nanmean(values), np.nanmax(np.abs(values))
    moving = pd.Series((values - center) / size).rolling(window, window // 2 + 1, center=True)
    return moving.mean().to_numpy() * size + center, moving.std().to_numpy() * size
