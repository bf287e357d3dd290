"""Whether residuals are uncorrelated, normal and even in spread."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tsterm.data.series import Floats
from tsterm.engine.stats.correlation import MOST_LAGS, correlogram, standardised
from tsterm.engine.stats.significance import FEWEST, HypothesisTest, latest, nested_squares
from tsterm.errors import ModelError
from tsterm.wording import counted

SIGMAS = (1, 2, 3, 4)
DOUBTFUL = 0.05
"""The usual level of a test, which one right model in 20 fails."""
EARLY_LAGS, STRIKING = 3, 3.3
"""Where a missing AR or MA term shows, and the standard errors that one bar in 1,000 passes."""
CLEAR = 0.005
"""In a short series Ljung-Box falls below this p-value about once in 100, not once in 200."""


@dataclass(frozen=True)
class Whiteness:
    lags: int
    plain: HypothesisTest
    """Ljung and Box's (1978) test, as R's `Box.test` has it."""
    robust: HypothesisTest
    """The same, allowing for volatility clustering and gaps. Without either it equals `plain`."""
    worst_lag: int
    worst: float
    """The autocorrelation that stands out most."""
    worst_score: float

    @property
    def adjusted(self) -> bool:
        return not math.isclose(self.plain.statistic, self.robust.statistic)

    @property
    def correlated(self) -> bool:
        """Whether the evidence is clear. A sum over many lags can bury one striking early bar."""
        striking = self.worst_lag <= EARLY_LAGS and abs(self.worst_score) > STRIKING
        return striking or self.robust.p_value < CLEAR


@dataclass(frozen=True)
class Normality:
    jarque_bera: HypothesisTest
    skew: float
    kurtosis: float
    """3 for a normal distribution."""


def whiteness(
    residuals: Floats, n_arma: int, period: int, lags: int | None = None
) -> Whiteness | None:
    """Test up to a lag: by default 10, or two seasons; at most n/5 and at least `n_arma` + 3."""
    n = int(np.count_nonzero(~np.isnan(residuals)))
    if lags is None:
        lags = max(min(2 * period if period > 1 else 10, n // 5, MOST_LAGS), n_arma + 3)
    elif not n_arma < lags < n:
        raise ModelError(
            f"The Ljung-Box test cannot run to lag {lags:,}: the model has "
            f"{counted(n_arma, 'ARMA term')} and {counted(n, 'residual')}.",
            hint=f"Set --test-lags from {n_arma + 1} to {n - 1:,}.",
        )
    if n < FEWEST or lags >= n:
        return None
    sample = correlogram(residuals, lags)
    acf, scores = sample.acf[1:], sample.scores[1:]
    df = int(np.count_nonzero(~np.isnan(acf))) - n_arma
    if df < 1:
        return None
    plain = n * (n + 2) * np.nansum(acf**2 / (n - np.arange(1, lags + 1)))
    robust = (n + 2) / n * np.nansum(scores**2)
    worst = 1 + int(np.nanargmax(np.abs(scores)))
    tests = _chi_squared(plain, df), _chi_squared(robust, df)
    return Whiteness(lags, *tests, worst, float(sample.acf[worst]), float(sample.scores[worst]))


def _chi_squared(statistic: float, df: int) -> HypothesisTest:
    from scipy.special import chdtrc

    return HypothesisTest(float(statistic), float(chdtrc(df, statistic)), df)


def normality(residuals: Floats) -> Normality | None:
    from statsmodels.stats.stattools import jarque_bera

    present = residuals[~np.isnan(residuals)]
    if len(present) < FEWEST:
        return None
    statistic, p_value, skew, kurtosis = map(float, jarque_bera(standardised(present)))
    return Normality(HypothesisTest(statistic, p_value, 2), skew, kurtosis)


def arch_lm(residuals: Floats) -> HypothesisTest | None:
    """Test whether up to 10 past squares predict the next (Engle, 1982). None if they cannot."""
    from statsmodels.stats.diagnostic import het_arch

    recent = latest(residuals)
    if len(recent) < FEWEST or not recent.any():
        return None
    scaled, lags = recent / np.abs(recent).max(), min(10, len(recent) // 5)
    squares = sliding_window_view(scaled**2, lags + 1)
    design = np.column_stack([np.ones(len(squares)), squares[:, :-1]])
    if len(nested_squares(design, squares[:, -1])) <= lags:
        return None
    test = het_arch(scaled, lags, result_object=True)
    return HypothesisTest(float(test.lm), float(test.lmpval), lags)


def tail_counts(z: Floats) -> list[tuple[int, int, float]]:
    """Return each of `SIGMAS`, how many standardised values lie beyond it, and a normal's share."""
    sizes = np.abs(z)
    return [(k, int(np.count_nonzero(sizes > k)), math.erfc(k / math.sqrt(2))) for k in SIGMAS]


def histogram(z: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the centres of bins about zero, their counts, and the counts of a normal sample."""
    present = z[~np.isnan(z)]
    reach = min(max(float(np.abs(present).max()), 3.0), 6.0)
    bins = min(max(round(1.3 * math.sqrt(len(present))), 7), 41) | 1
    counts, edges = np.histogram(np.clip(present, -reach, reach), bins, (-reach, reach))
    expected = len(present) * np.diff([NormalDist().cdf(edge) for edge in edges])
    return (edges[1:] + edges[:-1]) / 2, counts.astype(float), expected


def quantile_pairs(z: Floats, most: int = 500) -> tuple[Floats, Floats]:
    """Return normal and sample quantiles, as R's `qqnorm`. Thinning spares the tails."""
    from scipy.special import ndtr, ndtri

    ordered = np.sort(z[~np.isnan(z)])
    n = len(ordered)
    offset = 3 / 8 if n <= 10 else 1 / 2
    ranks = np.arange(n)
    if n > most:
        even = ndtr(np.linspace(-1, 1, most) * ndtri(1 - offset / n))
        ranks = np.unique((even * n).astype(int))
    return ndtri((ranks + 1 - offset) / (n + 1 - 2 * offset)), ordered[ranks]


def spread_growth(levels: Floats, values: Floats) -> tuple[float, float]:
    """Return b, with its t statistic, where the steps of `values` are as large as level^b.

    Each of up to 20 stretches gives one point, so a burst of volatility counts only once.
    The levels must be positive.
    """
    steps = np.abs(np.diff(values))
    known = ~np.isnan(steps + levels[1:])
    count = min(int(np.count_nonzero(known)) // 8, 20)
    if count < 5:
        return 0.0, 0.0
    x, y = (
        np.array([stretch.mean() for stretch in np.array_split(part[known], count)])
        for part in (levels[1:], steps)
    )
    if y.min() <= 0 or x.max() < 1.5 * x.min():
        return 0.0, 0.0
    x, y = np.log(x) - np.log(x).mean(), np.log(y) - np.log(y).mean()
    slope = float(x @ y / (x @ x))
    scatter = float(np.sum((y - slope * x) ** 2)) / (count - 2)
    return slope, slope / math.sqrt(max(scatter, 1e-12) / float(x @ x))
