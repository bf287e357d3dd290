"""The forecast's first values, with names short enough to stand side by side."""

from itertools import pairwise

import pandas as pd

from tsterm.data.series import Series
from tsterm.engine.models.forecast import Forecast
from tsterm.views.shapes import Column, Ribbon, Table
from tsterm.wording import figure

MOST = 40
"""More than the widest pane has room for."""
NAMES = (
    (pd.Timedelta(days=360), "{0:%Y}"),
    (pd.Timedelta(days=85), "Q{0.quarter} {0:%Y}"),
    (pd.Timedelta(days=27), "{0:%b}"),
    (pd.Timedelta(days=6), "{0:%b} {0.day}"),
    (pd.Timedelta(hours=22), "{0:%a} {0.day}"),
    (pd.Timedelta(minutes=1), "{0:%H:%M}"),
    (pd.Timedelta(0), "{0:%H:%M:%S}"),
)
"""How a time is named, for steps of at least each length."""


def ribbon(series: Series, ahead: Forecast, level: float) -> Ribbon:
    points = ahead.point[:MOST].tolist()
    lower, upper = (limits[:MOST].tolist() for limits in ahead.band(level))
    ranges = (_range(low, high) for low, high in zip(lower, upper, strict=True))
    columns = (Column("time", ""), Column("next", style="shared"), Column(f"{level:g}%"))
    return Ribbon(
        Table(columns, list(zip(_names(series, len(points)), points, ranges, strict=True)))
    )


def _names(series: Series, steps: int) -> list[str]:
    times = series.future(steps)
    if series.times is None or times is None:
        return [f"+{step}" for step in range(1, steps + 1)]
    shortest = min(abs(b - a) for a, b in pairwise([*series.times[-3:], *times]))
    name = next(name for least, name in NAMES if shortest >= least)
    return [name.format(time) for time in times]


def _range(low: float, high: float) -> str:
    ends = (figure(end, 3) if end else "0" for end in (low, high))
    return (" to " if low < 0 else "–").join(ends)
