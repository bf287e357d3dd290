"""Sines and cosines for seasons that are too long, or too many, for seasonal ARIMA."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.models.terms.term import Times
from tsterm.errors import ModelError

Harmonics = tuple[tuple[float, int], ...]
"""Pairs of a cycle's length in steps and its number of harmonics."""

MOST_HARMONICS = 16
MOST_CELLS = 16_000_000
"""Rows times columns, which bounds the memory that the automatic terms take."""
MOST_GIVEN_CELLS = 4 * MOST_CELLS
"""The same for terms that the user asks for. A fit holds a few copies, at 8 bytes a cell."""


def waves(harmonics: Harmonics) -> Iterator[tuple[str, float, np.ufunc]]:
    """Yield each term's name, cycles a step and function. A frequency is used only once."""
    seen = set()
    for cycle, count in harmonics:
        for k in range(1, min(count, int(cycle / 2)) + 1):
            if (key := round(k / cycle, 12)) not in seen:
                seen.add(key)
                if 2 * k != cycle:
                    yield f"sin{k}[{cycle:g}]", k / cycle, np.sin
                yield f"cos{k}[{cycle:g}]", k / cycle, np.cos


@dataclass(frozen=True)
class Fourier:
    harmonics: Harmonics

    def columns(self, times: Times) -> dict[str, Floats]:
        return {
            name: wave(2 * np.pi * frequency * times.count)
            for name, frequency, wave in waves(self.harmonics)
        }


def require_room(harmonics: Harmonics, length: int) -> None:
    """Refuse waves whose columns would take gigabytes."""
    count = sum(1 for _ in waves(harmonics))
    if count * length > MOST_GIVEN_CELLS:
        raise ModelError(
            f"{count:,} Fourier terms over {length:,} values would take too much memory: "
            f"there is room for {MOST_GIVEN_CELLS // length:,}.",
            hint="Give --fourier fewer harmonics, or load less with --start or --resample.",
        )


def choose_harmonics(values: Floats, cycles: tuple[float, ...], period: int) -> Harmonics:
    """Give each cycle that the values hold twice the harmonics that stand clear of the spectrum.

    `period` is the season that is left to ARIMA terms, and its harmonics count for nothing.
    """
    cycles = tuple(cycle for cycle in cycles if period < cycle <= len(values) / 2)
    if not cycles:
        return ()
    room = min(MOST_CELLS // len(values), int(np.count_nonzero(~np.isnan(values))) // 4) // 2
    filled, chosen = bridge(values), []
    for index, cycle in enumerate(cycles):
        most = min(
            MOST_HARMONICS, max(room - 2 * (len(cycles) - 1 - index), min(room, 1)), int(cycle / 2)
        )
        # Without a cycle each piece of evidence is exponential with mean 1.
        gains = _evidence(filled, cycle, most) - 2.5
        for shorter in (period, *cycles[:index]):
            gains[(np.arange(1, most + 1) * shorter / cycle) % 1 == 0] = 0
        if most and gains.cumsum().max() > 4:
            chosen.append((float(cycle), int(gains.cumsum().argmax()) + 1))
            room -= chosen[-1][1]
    return tuple(chosen)


def _evidence(values: Floats, cycle: float, count: int) -> Floats:
    """Return -log p of each harmonic, from an F test against the nearby periodogram."""
    repeats = min(int(len(values) / cycle), 200)
    recent = values[-round(repeats * cycle) :] / (np.abs(values).max() or 1.0)
    time = np.arange(len(recent)) - (len(recent) - 1) / 2
    # Take the slope from whole turns. A fitted line would tilt with the cycle itself, and so
    # spill it into the very frequencies that it is compared with.
    turn = round(cycle)
    slope = (recent[-turn:].mean() - recent[:turn].mean()) / (len(recent) - turn)
    recent = recent - recent.mean() - slope * time
    power = np.abs(np.fft.rfft(recent)) ** 2 + 1e-20 * len(recent)
    evidence = np.zeros(count)
    for k in range(len(evidence)):
        peak = min((k + 1) * repeats, len(power) - 1)
        near = np.arange(max(peak - 10, peak // 2), min(peak + 10, 2 * peak, len(power) - 1) + 1)
        background = power[near[near % repeats != 0]]
        evidence[k] = len(background) * np.log1p(power[peak] / background.sum())
    return evidence
