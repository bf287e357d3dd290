"""A cycle whose length is not a whole number of steps, such as that of sin(t/30)."""

import math

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.stats.periods import LEAST_TURNS, LONG, USUAL, SeasonTest, season_of, season_test

FEWEST = 24
"""Fewer values cannot tell a cycle from the whole number beside it."""
SHORTEST = 2.2
"""Any closer to two steps, a wave's sine and cosine cannot be told apart."""
MOST_HARMONICS = 6
BETTER, CLEARLY_BETTER = 2.0, 9.0
"""Twice the gain in log likelihood over the nearest whole length: what AIC asks, and three standard
errors. The second protects the short lengths, and the dozens that clocks and calendars make."""
SHORT = 24
"""Up to this length a whole period gets seasonal ARIMA terms, which a fractional one cannot."""
LEAST_SLIP = 0.2
"""The share of a turn by which a wave must slip against a short or usual season, over the whole
series, to displace it. Real seasons shift by less."""


def detect_cycle(values: Floats) -> float:
    """Return the steps in a season, which need not be whole, or 1 for none.

    The tallest wave is put to the same test as the whole periods, as a few sines and cosines of
    the length that fits best. It wins if it is likelier than they are, and than its own length
    rounded.
    """
    if (test := season_test(values)) is None:
        return 1
    period = season_of(test)
    if len(test.level) < FEWEST or test.repeats(period):
        return period
    waves = [wave for wave in _tallest_waves(test.level) if _may_displace(wave, period, test)]
    fits = [_likeliest(test, wave) for wave in waves if test.wave_gain(wave, 1) is not None]
    gains = {fit: gain for fit in fits if (gain := test.wave_gain(*fit)) is not None}
    if not gains:
        return period
    cycle, harmonics = max(gains, key=gains.__getitem__)
    if period > 1 and gains[cycle, harmonics] < (test.gain(period) or 0):
        return period
    whole = round(cycle)
    if period not in (1, whole) and test.without(cycle, harmonics).gain(period) is not None:
        return period
    ratio = test.wave_squares(whole, harmonics) / test.wave_squares(cycle, harmonics)
    is_likely_whole = whole <= LONG or whole % 12 == 0
    if len(test.level) * math.log(ratio) < (CLEARLY_BETTER if is_likely_whole else BETTER):
        return whole if whole > SHORT else period
    return float(f"{cycle:.6g}")


def _tallest_waves(level: Floats) -> set[float]:
    """Return the length of the tallest wave of the level, and of its changes."""
    size = 8 << len(level).bit_length()
    power = np.abs(np.fft.rfft(level, size)) ** 2
    at = np.arange(math.ceil(LEAST_TURNS * size / len(level)), int(size / SHORTEST))
    of_changes = power[at] * np.sin(np.pi * at / size) ** 2
    return {float(size / at[each.argmax()]) for each in (power[at], of_changes)}


def _may_displace(wave: float, period: int, test: SeasonTest) -> bool:
    """Keep a short or usual season whose own wave, or harmonic, this is."""
    harmonic = round(period / wave)
    if period == 1 or not harmonic or (period not in USUAL and (period > SHORT or harmonic > 1)):
        return True
    if period > SHORT and harmonic > 1:
        # A long period can be a near multiple of the wave, as 52 is of 10.4.
        return True
    return len(test.level) * abs(1 / wave - harmonic / period) > LEAST_SLIP


def _likeliest(test: SeasonTest, cycle: float) -> tuple[float, int]:
    """Return the length near this one that fits best, and how many harmonics its shape takes."""
    cycle = _refined(test, cycle, 1)
    counts = range(1, min(MOST_HARMONICS, int(cycle / SHORTEST)) + 1)
    harmonics = max(counts, key=lambda count: test.wave_gain(cycle, count) or -math.inf, default=1)
    return (_refined(test, cycle, harmonics) if harmonics > 1 else cycle), harmonics


def _refined(test: SeasonTest, cycle: float, harmonics: int) -> float:
    """Search the lengths that gain or lose under half a turn of the last harmonic on this one."""
    from scipy.optimize import minimize_scalar

    turns, reach = len(test.level) / cycle, 0.4 / harmonics
    best = minimize_scalar(
        lambda more: math.log(test.wave_squares(len(test.level) / (turns + more), harmonics)),
        bounds=(-reach, reach),
    )
    return float(len(test.level) / (turns + best.x))
