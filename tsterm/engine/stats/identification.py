"""The rules of Box and Jenkins for reading an order from the correlograms."""

import math
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.order import Order
from tsterm.engine.stats.correlation import Z95, Correlogram

SHORT_LAGS = 10
SPIKE = 2.3
"""The standard errors by which a seasonal bar must stand out."""


@dataclass(frozen=True)
class Identification:
    sentences: tuple[str, ...]
    order: Order
    """The order that they suggest."""


def read(sample: Correlogram, differencing: Order) -> Identification:
    """Read the correlograms of a series that has had the differencing of this order."""
    m = differencing.period
    base = Order(d=differencing.d, D=differencing.D, period=m)
    if base.d < 2 and decays_slowly(sample):
        text = f"The ACF decays slowly from {sample.acf[1]:.2f}, as with a trend or a unit root."
        return Identification((text,), base._replace(d=base.d + 1))
    if not base.D and season_persists(sample, m):
        text = f"The ACF peaks at lags {m} and {2 * m} and barely fades: the season persists."
        return Identification((text,), base._replace(D=1))
    acf, pacf = _acf_scores(sample, m - 2), _pacf_scores(sample)
    # The bar just before a season's echoes the season, not the short lags.
    last = SHORT_LAGS if m < 3 else min(SHORT_LAGS, max(m - 2, 2))
    text, p, q = _short_lags(sample, min(last, sample.lags))
    sentences, order = [text], base._replace(p=p, q=q)
    if 2 < m <= sample.lags and min(abs(acf[m]), abs(pacf[m])) > SPIKE:
        echoes = 2 * m <= sample.lags and _acf_scores(sample, m + 1)[2 * m] > Z95
        order = order._replace(P=int(echoes), Q=int(not echoes))
        kind = f"echoes at {2 * m}: a seasonal AR" if echoes else "stands alone: a seasonal MA"
        sentences.append(f"A spike of {sample.acf[m]:.2f} at lag {m} {kind} term.")
    if base.d and sample.acf[1] < -0.45 and q:
        sentences.append(f"Lag 1 is {sample.acf[1]:.2f}: the series may be over-differenced.")
    return Identification(tuple(sentences), order)


def decays_slowly(sample: Correlogram) -> bool:
    """Say whether lag 1 is as near to 1 as a random walk's, or lag 10 is still large.

    Dickey and Fuller's 5% point for n(1 - r) is about 14.
    """
    first = slice(1, 1 + min(max(sample.n // 20, 2), SHORT_LAGS))
    if not np.all(sample.acf[first] > sample.limit[first]):
        return False
    lingers = sample.lags >= SHORT_LAGS and sample.acf[1 : SHORT_LAGS + 1].min() > 0.6
    return bool(lingers or sample.n * (1 - sample.acf[1]) < 14)


def season_persists(sample: Correlogram, period: int) -> bool:
    if period < 2 or sample.lags < 2 * period:
        return False
    acf = sample.acf
    peaks = acf[period] > acf[1:period].min() + 0.2
    # Fewer pairs alone shrink the second peak by this much.
    shrink = max(sample.n - 2 * period, 1) / max(sample.n - period, 1)
    return bool(peaks and acf[period] > 0.6 and acf[2 * period] > 0.85 * shrink * acf[period])


def _acf_scores(sample: Correlogram, cut: int) -> Floats:
    """Return the ACF in standard errors, if it cuts off after lag `cut` (Bartlett, 1946)."""
    earlier = 2 * np.nansum(sample.acf[1 : cut + 1] ** 2) / sample.n
    return np.asarray(np.nan_to_num(sample.acf / np.sqrt((sample.limit / Z95) ** 2 + earlier)))


def _pacf_scores(sample: Correlogram) -> Floats:
    return np.asarray(np.nan_to_num(sample.pacf / sample.limit * Z95))


def _short_lags(sample: Correlogram, last: int) -> tuple[str, int, int]:
    """Return a sentence, p and q, from the lags up to `last`.

    As in BIC, a cut-off costs log n for each bar before it, and the squares of those after it.
    """
    cuts, pacf = range(last + 1), _pacf_scores(sample)
    price = max(math.log(sample.n), Z95**2)
    as_ar = [k * price + np.sum(pacf[k + 1 : last + 1] ** 2) for k in cuts]
    as_ma = [k * price + np.sum(_acf_scores(sample, k)[k + 1 : last + 1] ** 2) for k in cuts]
    p, q = int(np.argmin(as_ar)), int(np.argmin(as_ma))
    if not (p and q):
        return "No short lag is strong enough to need a term: near white noise.", 0, 0
    if min(p, q) > 2 and (min(p, q) > 3 or abs(p - q) < 2):
        return "The ACF and the PACF both tail off: AR and MA terms together.", 1, 1
    if p == q == 1 and abs(as_ar[1] - as_ma[1]) < price:
        rising = bool(sample.acf[1] > 0)
        hint = "positive bar favours AR(1)" if rising else "negative bar favours MA(1)"
        return f"Both cut off after lag 1; a {hint}.", int(rising), int(not rising)
    if (p, as_ar[p]) < (q, as_ma[q]):
        return f"The PACF cuts off after lag {p} and the ACF tails off: AR({p}).", p, 0
    return f"The ACF cuts off after lag {q} and the PACF tails off: MA({q}).", 0, q
