"""The rules of Box and Jenkins for reading an order from the correlograms."""

from dataclasses import dataclass

import numpy as np

from tsterm.engine.arima.order import Order
from tsterm.engine.correlation import Z95, Correlogram
from tsterm.series import Floats

SHORT_LAGS = 10
STRIKING = 3.0
"""The standard errors by which a lone bar must stand out. One bar in twenty passes 1.96."""


@dataclass(frozen=True)
class Reading:
    sentences: tuple[str, ...]
    order: Order
    """The order that they suggest."""


def read(sample: Correlogram, differencing: Order) -> Reading:
    """Read the correlograms of a series that has had the differencing of this order."""
    m = differencing.period
    base = Order(d=differencing.d, D=differencing.D, period=m)
    if base.d < 2 and decays_slowly(sample):
        text = f"The ACF decays slowly from {sample.acf[1]:.2f}, as with a trend or a unit root."
        return Reading((text,), base._replace(d=base.d + 1))
    if not base.D and season_persists(sample, m):
        text = f"The ACF peaks at lags {m} and {2 * m} and barely fades: the season persists."
        return Reading((text,), base._replace(D=1))
    acf, pacf = _scores(sample)
    # The bar just before a season's echoes the season, not the short lags.
    short = slice(1, 1 + (SHORT_LAGS if m < 3 else min(SHORT_LAGS, max(m - 2, 2))))
    text, p, q = _short_lags(_last_lag(acf[short]), _last_lag(pacf[short]), sample.acf[1] > 0)
    sentences, order = [text], base._replace(p=p, q=q)
    if 2 < m <= sample.lags and min(abs(acf[m]), abs(pacf[m])) > Z95 * 1.2:
        echoes = 2 * m <= sample.lags and abs(acf[2 * m]) > Z95 and acf[m] > 0
        order = order._replace(P=int(echoes), Q=int(not echoes))
        kind = f"echoes at {2 * m}: a seasonal AR" if echoes else "stands alone: a seasonal MA"
        sentences.append(f"A spike of {sample.acf[m]:.2f} at lag {m} {kind} term.")
    if base.d and sample.acf[1] < -0.45 and q:
        sentences.append(f"Lag 1 is {sample.acf[1]:.2f}: the series may be over-differenced.")
    return Reading(tuple(sentences), order)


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
    return bool(peaks and acf[period] > 0.6 and acf[2 * period] > 0.8 * acf[period])


def _scores(sample: Correlogram) -> tuple[Floats, Floats]:
    """Return both in standard errors. Bartlett's formula allows for the ACF at earlier lags."""
    se = sample.limit / Z95
    squares = np.nan_to_num(sample.acf**2)
    earlier = np.cumsum(squares) - squares - 1
    acf = sample.acf / np.sqrt(se**2 + 2 * np.maximum(earlier, 0) / sample.n)
    return np.nan_to_num(acf), np.nan_to_num(sample.pacf / se)


def _last_lag(scores: Floats) -> int:
    """Return where the opening run of significant bars ends, or the last striking bar after it."""
    sizes = np.abs(scores)
    run = int(np.logical_and.accumulate(sizes > Z95).sum())
    return max(run, int(np.flatnonzero(sizes > STRIKING).max(initial=-1)) + 1)


def _short_lags(acf: int, pacf: int, positive: bool) -> tuple[str, int, int]:
    """Return a sentence, p and q, from the last significant lag of each correlogram."""
    if not (acf and pacf):
        return "No short lag stands out, as in white noise.", 0, 0
    if min(acf, pacf) > 3 and 2 * min(acf, pacf) > max(acf, pacf):
        return "The ACF and the PACF both tail off: AR and MA terms together.", 1, 1
    if acf == pacf:
        kind = "positive lag 1 favours AR" if positive else "negative lag 1 favours MA"
        text = f"Both cut off after lag {acf}; a {kind}({acf})."
        return (text, acf, 0) if positive else (text, 0, acf)
    if pacf < acf:
        return f"The PACF cuts off after lag {pacf} and the ACF tails off: AR({pacf}).", pacf, 0
    return f"The ACF cuts off after lag {acf} and the PACF tails off: MA({acf}).", 0, acf
