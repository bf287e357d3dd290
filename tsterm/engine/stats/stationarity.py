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


@dataclass(frozen=True)
class Stationarity:
    adf: HypothesisTest | None
    """Its null is a unit root. None for too few values or an exact pattern, as for `kpss`."""
    kpss: HypothesisTest | None
    """Its null is stationarity. The p-value is known only from 0.01 to 0.1, and is clipped."""
    trend: bool
    """Whether stationary means about a linear trend."""

    @property
    def verdict(self) -> Verdict:
        """Both tests at the 5% level."""
        if self.adf is None or self.kpss is None:
            return "inconclusive"
        returns, wanders = self.adf.p_value < 0.05, self.kpss.p_value < 0.05
        if returns:
            return "conflicting" if wanders else "stationary"
        return "not stationary" if wanders else "inconclusive"


def stationarity(values: Floats, lags: int | None = None, trend: bool = False) -> Stationarity:
    values = latest(values)
    if len(values) < FEWEST or values.min() == values.max():
        return Stationarity(None, None, trend)
    z = standardised(values)
    return Stationarity(_adf(z, lags, trend), _kpss(z, trend), trend)


def _deterministic(length: int, trend: bool) -> Floats:
    return np.vander(np.linspace(-1, 1, length), 1 + trend, increasing=True)


def _adf(z: Floats, lags: int | None, trend: bool) -> HypothesisTest | None:
    """Test as Said and Dickey (1984), by default with the lags that have the lowest AIC."""
    from statsmodels.tsa.stattools import adfuller

    most = len(z) // 2 - 2 - trend
    if lags is not None and lags > most:
        raise ModelError(
            f"{len(z)} values are too few for an ADF test with {lags} lags.",
            hint=f"Use at most {most}.",
        )
    # Schwert's (1989) rule, but a short series must keep more rows than it has columns.
    reach = min(math.ceil(12 * (len(z) / 100) ** 0.25), len(z) // 4, most) if lags is None else lags
    changes = sliding_window_view(np.diff(z), reach + 1)[:, ::-1]
    design = np.column_stack([_deterministic(len(changes), trend), z[reach:-1], changes[:, 1:]])
    squares = nested_squares(design, changes[:, 0])[1 + trend :]
    if len(squares) <= (lags or 0):
        return None
    if lags is None:
        # This is adfuller's own choice, without its separate regression for each lag.
        lags = int(np.argmin(len(changes) * np.log(squares) + 2 * np.arange(len(squares))))
    test = adfuller(z, lags, "ct" if trend else "c", autolag=None, result_object=True)
    return HypothesisTest(float(test.statistic), float(test.pvalue), lags)


def _kpss(z: Floats, trend: bool) -> HypothesisTest | None:
    exact = len(nested_squares(_deterministic(len(z), trend), z)) <= trend
    return None if exact else kpss(z, trend)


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
