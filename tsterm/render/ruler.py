"""The horizontal scale, with its ticks on round numbers, seasons or calendar dates."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import numpy as np
import pandas as pd

from tsterm.data.series import Floats
from tsterm.render.figures import number, time_writer
from tsterm.render.scales import multiples, round_steps, tick_labels
from tsterm.views.shapes import Axis

Ticks = list[tuple[int, str]]
"""Columns and their labels, from left to right."""

_SECONDS = (1, 5, 15, 30, 60, 300, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12_000)
_STEPS = [("s", n) for n in _SECONDS] + [("D", n) for n in (1, 2, 7, 14)]
_STEPS += [("M", n) for n in _MONTHS]
# NumPy counts from Thursday 1 January 1970. Weeks start on Monday, and decades from year 0.
_ORIGINS = {"s": 0, "D": 3, "M": 1970 * 12}


@dataclass(frozen=True)
class Ruler:
    left: float
    """The x at the left edge of the first column."""
    right: float
    columns: int

    @property
    def unit(self) -> float:
        return (self.right - self.left) / self.columns

    @property
    def middles(self) -> Floats:
        return self.left + self.unit * (np.arange(self.columns, dtype=np.float64) + 0.5)

    @property
    def edges(self) -> Floats:
        return self.left + self.unit * np.arange(self.columns + 1, dtype=np.float64)

    def place(self, x: Floats | float) -> Floats:
        return np.asarray((x - self.left) / self.unit)

    def column(self, x: float) -> int:
        return min(max(math.floor(self.place(x)), 0), self.columns - 1)


def name_of(x: float, axis: Axis) -> str:
    """Name a place on an axis, for the cursor's read-out."""
    if axis.names and x in axis.names:
        return axis.names[x]
    if axis.kind != "time":
        return f"lag {x:g}" if axis.kind == "lag" else number(x)
    at = round(x)
    if axis.times is None or not 0 <= at < len(axis.times):
        return f"no. {at + 1:,}"
    return time_writer(list(axis.times[max(0, at - 1) : at + 2]))(axis.times[at])


def ticks_of(ruler: Ruler, axis: Axis) -> Ticks:
    if axis.names:
        return _named(ruler, sorted(axis.names.items()))
    if axis.kind == "time" and axis.times is not None and len(axis.times):
        return _dated(ruler, axis.times)
    return _first_roomy(_numbered(ruler, axis), gap=3 + ruler.columns // 40)


def _is_roomy(ticks: Ticks, gap: int) -> bool:
    return all(b - a >= (len(s) + len(t)) / 2 + gap for (a, s), (b, t) in pairwise(ticks))


def _first_roomy(choices: Iterable[Ticks], gap: int) -> Ticks:
    """Return the finest ticks that leave a gap. A tight pair is better than a lone tick."""
    finer: Ticks = []
    for ticks in choices:
        if _is_roomy(ticks, gap):
            return finer if len(ticks) < 2 and finer and _is_roomy(finer, 1) else ticks
        finer = ticks
    return []


def _named(ruler: Ruler, names: list[tuple[float, str]]) -> Ticks:
    ticks = [(ruler.column(x), name) for x, name in names if ruler.left <= x <= ruler.right]
    return _first_roomy((ticks[::every] for every in range(1, len(ticks) + 1)), gap=1)


def _numbered(ruler: Ruler, axis: Axis) -> Iterator[Ticks]:
    shift = 1 if axis.kind == "time" else 0
    steps = list(round_steps(3 * ruler.unit))
    if axis.kind != "number":
        steps = list(round_steps(max(1, 3 * ruler.unit)))
    if axis.kind == "lag" and 1 < axis.period <= ruler.right:
        parts = [axis.period // n for n in (4, 3, 2) if axis.period % n == 0]
        seasons = round_steps(max(1, 3 * ruler.unit / axis.period))
        steps = [*parts, *(axis.period * n for n in seasons)]
    for step in steps:
        if step >= ruler.unit:
            values = multiples(step, ruler.left + shift, ruler.right + shift)
            labels = tick_labels(values, 1 if axis.kind == "lag" else step)
            yield [(ruler.column(x - shift), text) for x, text in zip(values, labels, strict=True)]


def _dated(ruler: Ruler, times: pd.DatetimeIndex) -> Ticks:
    """Tick the columns in which a new hour, week, year or the like begins.

    Only the last time in each column is looked at, so closed days and long series cost nothing.
    """
    positions = np.minimum(np.ceil(ruler.edges).astype(int) - 1, len(times) - 1)
    clock = times[np.maximum(positions, 0)].tz_localize(None).to_numpy().astype("datetime64[s]")
    first = clock[0].item()
    clock[positions < 0] -= np.timedelta64(1, "s")
    choices: dict[bytes, Ticks] = {}
    for unit, size in _STEPS:
        counts = (clock.astype(f"datetime64[{unit}]").astype(int) + _ORIGINS[unit]) // size
        columns = np.flatnonzero(np.diff(counts))
        if 0 < len(columns) <= ruler.columns / 4:
            starts = (counts[columns + 1] * size - _ORIGINS[unit]).astype(f"datetime64[{unit}]")
            when = clock[columns + 1] if ruler.unit <= 1 else starts.astype(clock.dtype)
            labels = _date_labels(when.tolist(), unit, size)
            # Of the steps that tick the same columns, the coarsest has the fitting labels.
            later = columns[positions[columns] >= 0]
            choices[later.tobytes()] = list(zip(columns.tolist(), labels, strict=True))
    ticks = _first_roomy(choices.values(), gap=2 + ruler.columns // 40)
    return ticks or [(0, time_writer([first])(first))]


def _date_labels(times: list[datetime], unit: str, size: int) -> list[str]:
    """Name each tick, and give the first of a new day or year that name instead."""
    if unit == "M" and size >= 12:
        return [str(time.year) for time in times]
    if unit == "M":
        labels = [str(time.year) if time.month == 1 else f"{time:%b}" for time in times]
        whole = f"{times[0]:%b} {times[0].year}"
        return labels if any(time.month == 1 for time in times) else [whole, *labels[1:]]
    days = [f"{time:%b} {time.day}" for time in times]
    if unit == "D":
        return days
    clocks = [f"{time:%H:%M}" if size >= 60 else f"{time:%H:%M:%S}" for time in times]
    turns = [not (times[0].hour or times[0].minute or times[0].second)]
    turns += [a.date() != b.date() for a, b in pairwise(times)]
    return [day if turn else clock for day, clock, turn in zip(days, clocks, turns, strict=True)]
