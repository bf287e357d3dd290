"""Which of two series leads, from their cross-correlation after prewhitening (Box and Jenkins).

Two series that each follow their own past correlate at every lag. So both are differenced, and
both are passed through the AR filter that turns the other series into white noise. What correlation
is left lies at the lags at which one moves the other.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.engine.models.arima.differencing import choose_plain, choose_seasonal, is_constant
from tsterm.engine.models.arima.order import Order, difference
from tsterm.engine.progress import Progress
from tsterm.engine.stats.autoregression import select_ar
from tsterm.engine.stats.correlation import Z95, standardised
from tsterm.engine.stats.size import unit_of
from tsterm.errors import ModelError

FEWEST = 20
"""With fewer pairs, a correlation must pass 0.45 to count."""
FALSE_LEADS = 0.05
"""The chance that two unrelated series get a lead, at any of the lags tried."""
RECENT = 5000
"""The differencing is chosen on so many values, the latest, as it is for a model."""


@dataclass(frozen=True, eq=False)
class CrossCorrelation:
    lags: NDArray[np.intp]
    """At lag k the series is paired with the other series k steps earlier."""
    ccf: Floats
    limit: Floats
    """What unrelated series stay within, at 95% of lags."""
    n: int

    @property
    def clear_lags(self) -> list[int]:
        """The lags that stand out even among so many, the clearest first."""
        scores = np.nan_to_num(np.abs(self.ccf) / self.limit * Z95)
        least = NormalDist().inv_cdf(1 - FALSE_LEADS / 2 / len(scores))
        return [int(self.lags[at]) for at in np.argsort(-scores) if scores[at] > least]

    @property
    def lead(self) -> int | None:
        """The steps by which the other series leads: negative if it follows, None if unrelated."""
        return next(iter(self.clear_lags), None)

    def at(self, lag: int) -> float:
        return float(self.ccf[lag - self.lags[0]])


@dataclass(frozen=True, eq=False)
class Prewhitened:
    values: Floats
    other: Floats
    order: Order
    """The filter: an AR model of the other series."""


def prewhiten(values: Floats, other: Floats, period: int, progress: Progress) -> Prewhitened:
    """Difference both series as often as either needs, and filter both by the other's AR model."""
    pair = [values / unit_of(values), other / unit_of(other)]
    D = max(choose_seasonal(x[-RECENT:], period).times for x in pair) if period > 1 else 0
    pair = [difference(x, 0, D, period) for x in pair]
    d = max(choose_plain(x[-RECENT:]).times for x in pair)
    pair = [difference(x, d) for x in pair]
    if (pairs := int(np.count_nonzero(~np.isnan(pair[0] + pair[1])))) < FEWEST:
        raise ModelError(
            f"A cross-correlation needs {FEWEST} pairs of values, and there are {pairs}.",
            hint="Choose series that overlap for longer.",
        )
    if any(is_constant(x, 1.0) for x in pair):
        raise ModelError(
            "One of the two series is constant or an exact pattern, so nothing moves with it.",
            hint="Choose another column.",
        )
    ar = select_ar(pair[1], "yule-walker", progress).coefficients
    values, other = (_filtered(x, ar) for x in pair)
    return Prewhitened(values, other, Order(len(ar), d, 0, 0, D, 0, period))


def cross_correlation(values: Floats, other: Floats, lags: int, robust: bool) -> CrossCorrelation:
    """Return R's `ccf(values, other)`. Each lag uses the pairs that are present.

    A `robust` limit is wider at lags where large values of the two come together, as in a crash.
    """
    y, x = standardised(values), standardised(other)
    lags = min(lags, len(y) // 3)
    shifts = np.arange(-lags, lags + 1)

    def sums(first: Floats, second: Floats) -> Floats:
        size = 1 << (len(y) + lags).bit_length()
        spectra = [np.fft.rfft(np.nan_to_num(part), size) for part in (first, second)]
        return np.fft.irfft(spectra[0] * spectra[1].conj(), size)[shifts]

    pairs = np.rint(sums(np.isfinite(y) * 1.0, np.isfinite(x) * 1.0))
    n = int(pairs[lags])
    pairs[pairs == 0] = np.nan
    ccf = np.clip(sums(y, x) / (pairs + np.abs(shifts)), -1, 1)
    # As for one series, correlation alone adds 2r² to the mean product of the squares.
    variance = np.maximum(sums(y * y, x * x) / pairs - 2 * ccf**2, 1) if robust else 1.0
    return CrossCorrelation(shifts, ccf, Z95 * np.sqrt(variance / (pairs + np.abs(shifts))), n)


def default_lags(length: int, period: int) -> int:
    """Return R's 10 log10 (n/2), or a season if that is more."""
    return max(int(10 * math.log10(max(length / 2, 2))), period)


def _filtered(values: Floats, ar: Floats) -> Floats:
    """A gap counts as the mean, so that it costs one value and not one for each AR term."""
    centred = values - np.nanmean(values)
    errors = np.convolve(np.nan_to_num(centred), np.append(1.0, -ar), "valid")
    return np.where(np.isnan(centred[len(ar) :]), np.nan, errors)
