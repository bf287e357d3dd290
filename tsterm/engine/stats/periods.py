"""The seasonal period of a series that has no dates to tell it."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge

FEWEST = 8
"""Two turns of the shortest usual season."""
RECENT = 20_000
"""Only so many values are looked at, the latest."""
USUAL = (4, 7, 12, 24, 52, 365)
FALSE_ALARMS = 0.0005
"""The test's level for each usual period, and for all the other periods together."""
LEAST_TURNS = 2.5
"""An unusual season that turns less often in the series is as likely a bend in its trend."""
LONG = 60
"""A longer season gives way to one inside it that holds most of its swing: a week to a day."""


def season_test(values: Floats) -> "SeasonTest | None":
    """Set up the test, unless the values are too few or lie on a line."""
    values = values[-RECENT:]
    present = ~np.isnan(values)
    if np.count_nonzero(present) < FEWEST:
        return None
    level, spread = detrended(bridge(values))
    return SeasonTest(level, present) if spread else None


def season_of(test: "SeasonTest") -> int:
    """Return the whole number of steps in a season, or 1 for none.

    A season is a pattern that keeps its phase. Each likely period m is put to an F test of m
    seasonal means in a regression on time and the last few values. Those lags account for
    random walks and for the drifting cycles of an AR process, which are therefore not seasons.
    """
    level = test.level
    candidates = _candidates(level)
    if exact := [m for m in candidates if test.repeats(m)]:
        return min(m for m in _divisors(exact[0]) if test.repeats(m))
    if not (found := test.passed(candidates)):
        return 1
    # A multiple of the season can be likelier than the season itself, so try its parts too.
    parts = test.passed(_divisors(max(found, key=found.__getitem__)))
    best = max(parts, key=parts.__getitem__)
    if best > LONG:
        inner = [m for m in parts if 2 * m < best and best % m == 0]
        strong = [m for m in inner if _swing(level, m) > _swing(level, best) / 2]
        best = max(strong, key=parts.__getitem__, default=best)
    # A few turns of a long smooth wave cannot tell 365 from 370.
    return next((m for m in USUAL if m in found and abs(m - best) < 0.03 * m), best)


def detrended(values: Floats) -> tuple[Floats, float]:
    """Return the values less their line, in units of their spread, and that spread; 0 for none."""
    size = float(np.abs(values).max()) or 1.0
    scaled, time = values / size, np.arange(len(values)) - (len(values) - 1) / 2
    rest = scaled - scaled.mean() - time * (time @ scaled) / (time @ time)
    spread = math.sqrt(rest @ rest / len(rest))
    return (rest / spread, spread * size) if spread > 1e-13 else (0 * rest, 0.0)


def _candidates(level: Floats) -> list[int]:
    """Return the lags at which the changes echo most, the tallest wave and the usual periods."""
    n = len(level)
    size = 4 << n.bit_length()
    changes = np.diff(level)
    echoes = np.fft.irfft(np.abs(np.fft.rfft(changes - changes.mean(), size // 2)) ** 2)[:n]
    lags = np.arange(2, n // 2 + 1)
    multiples = np.minimum(np.arange(1, 5)[:, None] * lags, n - 1)
    periods = lags[np.argsort(-echoes[multiples].sum(axis=0))[:3]].tolist()
    # Noise drowns a long smooth season in the changes, but not in the level.
    slowest = 2 * size // n
    wave = size / (slowest + np.abs(np.fft.rfft(level, size))[slowest:].argmax())
    periods += [math.floor(wave), math.ceil(wave), *USUAL]
    return sorted({period for period in periods if 2 <= period <= n // 2})


def _divisors(number: int) -> list[int]:
    return [m for m in range(2, number + 1) if number % m == 0]


def _swing(level: Floats, period: int) -> float:
    """Return the variance of the seasonal means."""
    phase = np.arange(len(level)) % period
    return float((np.bincount(phase, level) / np.bincount(phase)).var())


class SeasonTest:
    """Regressions of each value on time and the values before it, with and without a season."""

    def __init__(self, level: Floats, present: NDArray[np.bool_]) -> None:
        self.level, self._present = level, present
        lags = min(max(len(level) // 40, 2), 6) if len(level) >= 24 else 1
        self._times = lags + np.flatnonzero(present[lags:])
        past = level[self._times - np.arange(lags, 0, -1)[:, None]]
        rows = np.vstack([self._times / len(level), past, level[self._times]])
        self._rows = rows - rows.mean(axis=1, keepdims=True)
        self._ridge = 1e-10 * len(level) * np.eye(len(rows))
        self._tame_outliers()
        self._gram = self._rows @ self._rows.T + self._ridge
        self._squares = _unexplained(self._gram)

    def repeats(self, period: int) -> bool:
        """Say whether the series is a line and a pattern, with no noise for a test to measure."""
        changes = self.level[period:] - self.level[:-period]
        return len(changes) >= max(period, 12) and bool(changes.max() - changes.min() < 1e-9)

    def wave_squares(self, cycle: float, harmonics: int) -> float:
        """Return the residual sum of squares beside the sines and cosines of any length."""
        rows = np.vstack([_waves(self._times, cycle, harmonics), self._rows])
        return _unexplained(rows @ rows.T + self._ridge[0, 0] * np.eye(len(rows)))

    def without(self, cycle: float, harmonics: int) -> "SeasonTest":
        """Return the test of what such waves leave."""
        waves = _waves(np.arange(len(self.level)), cycle, harmonics).T
        rest = self.level - waves @ np.linalg.lstsq(waves, self.level)[0]
        return SeasonTest(detrended(rest)[0], self._present)

    def wave_gain(self, cycle: float, harmonics: int) -> float | None:
        """Score such waves as `gain` scores a period. Their length is one more parameter."""
        return self._scored(cycle, 2 * harmonics + 1, self.wave_squares(cycle, harmonics))

    def passed(self, periods: list[int]) -> dict[int, float]:
        """Return the significant periods, each with its gain in likelihood less a penalty."""
        return {period: gain for period in periods if (gain := self.gain(period)) is not None}

    def _tame_outliers(self) -> None:
        """Two outliers that happen to lie a period apart must not make a season."""
        causes, effect = self._rows[:-1], self._rows[-1]
        slopes = np.linalg.solve(causes @ causes.T + self._ridge[1:, 1:], causes @ effect)
        errors = effect - slopes @ causes
        limit = 4 * np.abs(errors).mean()
        effect += np.clip(errors, -limit, limit) - errors
        effect -= effect.mean()

    def gain(self, period: int) -> float | None:
        """Return the gain in likelihood less a penalty; None unless the season is significant."""
        phase = self._times % period
        counts = np.bincount(phase)
        means = int(np.count_nonzero(counts)) - 1
        if means < 1 or not self._has_room(period, means):
            return None
        sums = np.array([np.bincount(phase, row) for row in self._rows])
        squares = _unexplained(self._gram - sums / np.maximum(counts, 1) @ sums.T)
        return self._scored(period, means, squares)

    def _has_room(self, period: float, terms: int) -> bool:
        n = len(self._times)
        return n - terms - len(self._rows) >= 4 and (period in USUAL or n >= LEAST_TURNS * period)

    def _scored(self, period: float, terms: int, squares: float) -> float | None:
        if not self._has_room(period, terms):
            return None
        n, ratio = len(self._times), self._squares / squares
        spare = n - terms - len(self._rows)
        chance = NormalDist().cdf(-_deviate((ratio - 1) * spare / terms, terms, spare))
        if chance * (1 if period in USUAL else n / 2) > FALSE_ALARMS:
            return None
        return spare * math.log(ratio) - 2.5 * terms - 6 * math.log(period)


def _waves(times: NDArray[np.intp], cycle: float, harmonics: int) -> Floats:
    """Return a row for each sine and cosine, about its mean."""
    angles = np.outer(np.arange(1, harmonics + 1), times * (2 * np.pi / cycle))
    waves = np.vstack([np.sin(angles), np.cos(angles)])
    return np.asarray(waves - waves.mean(axis=1, keepdims=True))


def _unexplained(gram: Floats) -> float:
    """Return the residual sum of squares of the last variable on the others."""
    return float(np.linalg.cholesky(gram)[-1, -1] ** 2)


def _deviate(f: float, top: int, bottom: int) -> float:
    """Turn an F statistic into a normal deviate, by Paulson's cube-root approximation."""
    a, b, root = 2 / (9 * top), 2 / (9 * bottom), math.cbrt(f)
    return ((1 - b) * root - (1 - a)) / math.sqrt(b * root**2 + a)
