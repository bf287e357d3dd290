"""The cycles to follow: those of the calendar, and others that the data repeats."""

from dataclasses import dataclass, replace

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.models.profiles.filters import Steps, running_median
from tsterm.engine.stats.periods import detrended

FEWEST_STEPS, MOST_STEPS = 4_000, 45_000
"""How much of a long series is looked at. The upper limit is five years of hours."""
TURNS = 12
"""Turns of the longest cycle after which older ones add nothing."""
SEARCHED = 6_000
"""Only so many values, the latest, are searched for other cycles."""
ECHOES = 4
"""A cycle must show in the autocorrelation at this many multiples of its length."""
CLEAR = 4.5
"""The standard errors by which those autocorrelations must stand out."""
ODD = 1.5
"""A weekend is unlike the weekdays if it strays this many times as far from their shape."""


@dataclass(frozen=True)
class Cycles:
    """Lengths in steps. A cycle that the data is too short for is 0."""

    main: int = 0
    """The day of data within the day, the week of daily data, or else the longest."""
    week: int = 0
    """Five to seven turns of the main cycle, which may be of different kinds."""
    year: float = 0
    others: tuple[int, ...] = ()
    new_weekend: bool = False
    """Whether a weekend unlike the weekdays was seen only once, so that no past error shows it."""

    @property
    def whole(self) -> tuple[int, ...]:
        """All but the year, shortest first."""
        return tuple(sorted({self.main, self.week, *self.others} - {0}))

    def fit_in(self, length: int) -> bool:
        """Say whether so many steps hold each cycle, and something to compare it with."""
        return length > 1.1 * max(self.year, *self.whole, 0)


def steps_to_keep(period: int, named: tuple[float, ...]) -> int:
    """Return how many of the latest values are worth looking at."""
    longest = max((cycle for cycle in named if cycle <= MOST_STEPS / 2), default=0)
    return int(max(np.clip(TURNS * max(longest, period), FEWEST_STEPS, MOST_STEPS), 3 * period))


def named_cycles(period: int, named: tuple[float, ...], length: int) -> Cycles:
    """Sort the period and the calendar's cycles into their roles."""
    year = next((cycle for cycle in named[1:] if _is_year(cycle, named)), 0)
    whole = {period, *(int(cycle) for cycle in named if cycle != year and cycle % 1 == 0)}
    held = sorted(cycle for cycle in whole if 1 < cycle <= length / 2)
    main = max([cycle for cycle in held if cycle in named] or held, default=0)
    week = 0
    for day in held:
        for turns in (5, 6, 7):
            if turns * day in whole:
                main, week = day, turns * day if length >= (turns + 1) * day else 0
    others = tuple(cycle for cycle in held if cycle not in (main, week))
    return Cycles(main, week, year if length >= 1.4 * year else 0, others)


def with_found_cycles(cycles: Cycles, values: Floats) -> Cycles:
    """Add what the calendar does not name, such as an hourly job or a clean-up every five days."""
    level, spread = detrended(bridge(values[-SEARCHED:]))
    if not spread or len(level) < 4 * ECHOES:
        return cycles
    # The changes show a sharp cycle under a wandering level, and the level a smooth one in noise.
    changes = np.diff(level)
    for view in (changes - np.median(changes), level):
        found = _strongest_cycle(np.sign(view) * np.sqrt(np.abs(view)), cycles.whole)
        if not found or abs(found - cycles.year) < 0.1 * found:
            continue
        if not cycles.main:
            cycles = replace(cycles, main=found)
        elif not cycles.week and found == 7 * cycles.main:
            cycles = replace(cycles, week=found)
        else:
            cycles = replace(cycles, others=(*cycles.others, found))
    return cycles


def with_weekend(cycles: Cycles, values: Floats, weekdays: Steps) -> Cycles:
    """Believe a single weekend if both of its days differ from every weekday. Monday is 0."""
    if cycles.week != 7 * cycles.main or not 0 < len(values) < 2 * (cycles.week + cycles.main):
        return cycles
    values, phases = bridge(values), np.arange(len(values)) % cycles.main
    working = running_median(np.where(weekdays < 5, values, np.nan), cycles.main, 12)
    usual = np.roll(working[-cycles.main :], len(values))[phases]
    days = np.cumsum(np.diff(weekdays, prepend=weekdays[0]) != 0)
    counts = np.bincount(days)
    oddness = np.bincount(days, np.abs(values - usual)) / counts
    whole, free = counts > 0.8 * cycles.main, np.bincount(days, weekdays >= 5) > 0
    least = min(oddness[whole & free], default=0)
    # One weekday may be odd too, for a holiday or a fault.
    rivals = np.sort(oddness[whole & ~free])[-2:-1]
    return replace(cycles, new_weekend=bool(least > ODD * max(rivals, default=np.inf)))


def _is_year(cycle: float, named: tuple[float, ...]) -> bool:
    """Say whether a cycle is about 52 turns of the one before it."""
    return 51 < cycle / named[named.index(cycle) - 1] < 53


def _strongest_cycle(values: Floats, known: tuple[int, ...]) -> int:
    """Return the lag at whose multiples the values echo most, or 0 if that is nothing new."""
    n = len(values)
    power = np.abs(np.fft.rfft(values - values.mean(), 2 << n.bit_length())) ** 2
    echo = np.fft.irfft(power)[:n]
    echo /= echo[0] or 1.0
    lags = np.arange(2, n // 3 + 1)
    multiples = np.minimum(lags[:, None] * np.arange(1, ECHOES + 1), n - 1)
    # A slow drift raises the autocorrelation at every lag, so measure from that between multiples.
    running = np.cumsum(echo) - 1
    between = np.maximum(running[multiples[:, -1]] / multiples[:, -1], 0)
    strength = echo[multiples].mean(axis=1) - between
    best = int(np.argmax(strength / (1 + np.log(lags) / 20)))
    lag = int(lags[best])
    # Bartlett's formula, over the lags at which the cycle itself adds little.
    error = np.sqrt((1 + 2 * np.sum(echo[1 : min(lag // 4, n // 20) + 1] ** 2)) / (ECHOES * n))
    rivals = [strength[cycle - 2] for cycle in known if cycle <= lags[-1] and cycle % lag]
    if lag in known or strength[best] < max(rivals, default=0) + CLEAR * error:
        return 0
    return lag
