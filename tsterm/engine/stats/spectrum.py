"""The periodogram, and the periods that lead it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.stats.periods import detrended
from tsterm.errors import ModelError

FEWEST = 8
TAPER = 0.1
"""The share of the series at each end that a cosine bell fades out, as in R."""
NEIGHBOURS = 8
"""Frequencies on each side of a peak that make up its background."""
FALSE_ALARMS = 0.01
"""The chance that any peak of a smooth spectrum is called sharp."""
LEADING = 5


class Peak(NamedTuple):
    period: float
    """In steps."""
    power: float
    share: float
    """Of the detrended variance, at this frequency and the two beside it."""
    sharp: bool
    """Whether it stands clear of its neighbours, as a fixed cycle does."""


@dataclass(frozen=True, eq=False)
class Spectrum:
    frequency: Floats
    """Cycles a step, from 1/n to 1/2."""
    power: Floats
    peaks: tuple[Peak, ...]
    """The sharp ones first, then by power."""


def periodogram(values: Floats) -> Spectrum:
    """Return R's `spec.pgram(x, fast = FALSE)`: detrended and tapered, with gaps bridged."""
    if (present := np.count_nonzero(~np.isnan(values))) < FEWEST:
        raise ModelError(
            f"A periodogram needs at least {FEWEST} values, and the series has {present}.",
            hint="Load a longer series.",
        )
    rest, spread = detrended(bridge(values))
    if not spread:
        raise ModelError("The series is a straight line, so it has no cycles to show.")
    if not 1e-130 < spread < 1e130:
        raise ModelError("The squares of these values are out of range.", "Use another unit.")
    n, faded = len(rest), int(len(rest) * TAPER)
    bell = (1 - np.cos(np.pi * (np.arange(faded) + 0.5) / max(faded, 1))) / 2
    rest[:faded] *= bell
    rest[n - faded :] *= bell[::-1]
    waves = np.fft.fft(rest)
    power = np.abs(waves[1 : n // 2 + 1]) ** 2 / n / (1 - 1.25 * TAPER) + 1e-30
    variance = spread * spread
    peaks = tuple(peak._replace(power=peak.power * variance) for peak in _leading(power, waves))
    return Spectrum(np.arange(1, n // 2 + 1) / n, power * variance, peaks)


def _leading(power: Floats, waves: NDArray[np.complex128]) -> list[Peak]:
    """Return the tallest local maxima whose period fits in the series about three times."""
    padded = np.pad(power, 2)
    tallest = power >= sliding_window_view(padded, 5).max(axis=1)
    tallest[:2] = False
    at = np.flatnonzero(tallest & (power > 1e-9 * power.max()))
    sharp = _chance(power, at) * len(power) < FALSE_ALARMS
    peaks: list[Peak] = []
    for i in np.lexsort((-power[at], ~sharp))[: 20 * LEADING]:
        period, share = _refined(waves, at[i] + 1), padded[at[i] + 1 : at[i] + 4].sum()
        # One broad hump has many jagged tops, and is listed once.
        if sharp[i] or all(abs(period / peak.period - 1) > 0.15 for peak in peaks):
            peaks.append(Peak(period, float(power[at[i]]), share / power.sum(), bool(sharp[i])))
    return peaks[:LEADING]


def _chance(power: Floats, at: NDArray[np.intp]) -> Floats:
    """Return the chance of so high a ratio c to the median neighbour, under a smooth spectrum.

    Ordinates are then exponential, and for the k-th smallest of N it is Π (N − i) / (N − i + c),
    over i < k. Below the lowest frequency, where a trend would be, the power counts as infinite.
    """
    mirrored = np.pad(power, (0, NEIGHBOURS), mode="reflect")
    padded = np.pad(mirrored, (NEIGHBOURS, 0), constant_values=np.inf)
    around = np.delete(sliding_window_view(padded, 2 * NEIGHBOURS + 1)[at], NEIGHBOURS, axis=1)
    ratio = power[at] / np.sort(around, axis=1)[:, NEIGHBOURS - 1]
    left = 2 * NEIGHBOURS - np.arange(NEIGHBOURS)
    return np.asarray(np.prod(left / (left + ratio[:, None]), axis=1))


def _refined(waves: NDArray[np.complex128], k: int) -> float:
    """Return the period of a peak that lies between two frequencies, by Jacobsen's rule."""
    below, top, above = waves[k - 1 : k + 2]
    offset = np.clip(((below - above) / (2 * top - below - above)).real, -0.5, 0.5)
    return max(float(len(waves) / (k + offset)), 2.0)
