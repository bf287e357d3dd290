"""Vertical scales, whose round ticks fall evenly on the rows of a terminal."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tsterm.data.series import Floats
from tsterm.render.figures import exponent, fixed

LARGEST = 1e300
_LEADS = {1: 1.0, 1.5: 1.2, 2: 1.0, 2.5: 1.1, 3: 1.15, 4: 1.15, 5: 1.0}
"""The leading digits of a step, and how much better a less round one has to fill the plot."""
_SUFFIXES = {4: "T", 3: "B", 2: "M", 1: "k"}


@dataclass(frozen=True)
class Scale:
    bottom: float
    """The value, or on a log scale its log10, at the lower edge of the lowest row."""
    unit: float
    """The same for the height of one row."""
    rows: int
    labels: Mapping[int, str]
    """By row, counted upwards."""
    log: bool = False

    @property
    def width(self) -> int:
        return max(map(len, self.labels.values()), default=0)

    def within(self, least: float | None, most: float | None) -> "Scale":
        """Leave out the ticks of values that cannot occur, such as a chance of 120%."""
        lowest = -1 if least is None else math.floor(self.place(least))
        highest = self.rows if most is None else math.floor(self.place(most))
        kept = {row: label for row, label in self.labels.items() if lowest <= row <= highest}
        return replace(self, labels=kept)

    def place(self, values: Floats | float) -> Floats:
        """Return heights in rows, kept to just outside the plot. NaN stays NaN."""
        with np.errstate(over="ignore"):
            level = np.log10(np.maximum(values, 1 / LARGEST)) if self.log else values
            heights = np.clip((level - np.float64(self.bottom)) / self.unit, -1, self.rows)
        # The extremes often lie exactly between two dots, where the last bit would choose.
        return np.asarray(heights.round(9))


def round_steps(least: float, leads: Sequence[float] = (1, 2, 5)) -> Iterator[float]:
    """Yield 1, 2, 5, 10, ... from `least` up to a thousand times that."""
    for power in range(exponent(least), exponent(least) + 4):
        yield from (step for lead in leads if (step := lead * 10.0**power) >= least)


def multiples(step: float, low: float, high: float) -> list[float]:
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def tick_labels(ticks: Sequence[float], step: float) -> list[str]:
    """Write multiples of `step` as briefly as keeps them exact."""
    size = max(map(abs, ticks), default=0.0)
    lead = round(step / 10.0 ** exponent(step * 1.001), 1)
    last = exponent(step * 1.001) - (not lead.is_integer())
    if size >= 1e15 or 0 < size < 1e-4:
        digits = max(0, exponent(size) - last)
        return [f"{tick:.{digits}e}".replace("e+", "e") if tick else "0" for tick in ticks]
    for power, suffix in _SUFFIXES.items():
        if size >= max(1000**power, 10_000) and last >= 3 * power - 2:
            decimals = max(0, 3 * power - last)
            return [fixed(t / 1000**power, decimals) + suffix if t else "0" for t in ticks]
    return [fixed(tick, max(0, -last)) if tick else "0" for tick in ticks]


def widened(low: float, high: float) -> tuple[float, float]:
    """Give a range that is flat, or flat but for rounding, some room."""
    low, high = (min(max(end, -LARGEST), LARGEST) for end in (low, high))
    size = max(abs(low), abs(high))
    if high - low > max(1e-12 * size, 1 / LARGEST):
        return low, high
    margin = 0.1 * size if size > 1e-290 else 1.0
    return low - margin, high + margin


def linear_scale(low: float, high: float, rows: int, on_edges: bool = False) -> Scale:
    """Return the tightest scale with a round tick every few rows.

    Ticks mark the middles of rows or, for bars that must start cleanly, their lower edges.
    """
    low, high = widened(low, high)
    offset = 0.0 if on_edges else 0.5
    spacings = (
        (1, 2) if rows < 5 else (2, 3) if rows < 10 else (2, 3, 4, 5) if rows < 18 else (3, 4, 5, 6)
    )
    choices = sorted(
        (step / every * penalty, step, every)
        for lead, penalty in _LEADS.items()
        for step in round_steps((high - low) / rows, [lead])
        for every in spacings
    )
    fitting = []
    for _, step, every in choices:
        unit = step / every
        first = math.floor(low / unit + offset + 1e-9)
        spare = rows - (math.ceil(high / unit + offset - 1e-9) - first)
        if spare < 0:
            continue
        first -= 0 if low == 0 or 0 <= first <= spare // 2 else spare // 2
        marked = [row for row in range(rows) if (first + row) % every == 0]
        if every == 1 and len(marked) > 3:  # A label on every row would be a block of digits.
            marked = [row for row in marked if (first + row) % 2 == 0]
        labels = tick_labels([(first + row) // every * step for row in marked], step)
        bottom = (first - offset) * unit
        fitting.append(Scale(bottom, unit, rows, dict(zip(marked, labels, strict=True))))
        if len(marked) >= min(2, rows):
            return fitting[-1]
    return fitting[0] if fitting else Scale(low, (high - low) / rows, rows, {})


def log_scale(low: float, high: float, rows: int) -> Scale:
    """Return a scale for positive values, with the roundest ticks that keep a row apart."""
    low, high = widened(low, high)
    bottom, top = math.log10(max(low, 1 / LARGEST)), math.log10(high)
    unit = (top - bottom) / max(rows - 0.5, 0.5)
    bottom -= unit / 4
    labels: dict[int, str] = {}
    for ticks, texts in _log_ticks(10**bottom, high, rows):
        for tick, text in zip(ticks, texts, strict=True):
            row = math.floor((math.log10(tick) - bottom) / unit)
            if 0 <= row < rows and all(abs(row - taken) > (rows > 4) for taken in labels):
                labels[row] = text
    return Scale(bottom, unit, rows, labels, log=True)


def _log_ticks(low: float, high: float, rows: int) -> Iterator[tuple[list[float], list[str]]]:
    if high < 5 * low:
        step = next(round_steps((high - low) / max(2.5, rows / 2.5)))
        ticks = multiples(step, low, high)
        yield ticks, tick_labels(ticks, step)
        return
    first, last = exponent(max(low, 1 / LARGEST)), exponent(high)
    stride = math.ceil(2 * (last - first) / rows) or 1
    for lead in (1, 5, 2, 3) if last - first < rows / 4 + 1 else (1,):
        ticks = [lead * 10.0**power for power in range(first, last + 1) if power % stride == 0]
        yield ticks, [tick_labels([tick], tick)[0] for tick in ticks]
