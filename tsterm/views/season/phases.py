"""Where each value falls in a season, and what people call that place."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.series import Series

Phases = tuple[NDArray[np.intp], list[str]]


def phases(series: Series, period: int) -> Phases:
    """Return each value's place in the season, from 0, and the name of each place.

    Where the season is a day, a week or a year, the dates decide: a holiday shifts no weekday.
    """
    if series.times is not None:
        times = series.times.tz_localize(None)
        days = (times[-1] - times[0]) / pd.Timedelta(days=1) * period / (len(times) - 1)
        minutes = 60 * times.hour + times.minute
        if abs(days / 365.25 - 1) < 0.05:
            if period in (2, 4):
                part = (times.month - 1) * period // 12
                return _named(
                    part, [f"{'Q' if period == 4 else 'H'}{i + 1}" for i in range(period)]
                )
            return _grouped(times, times.month, "%b") if period != 24 else _by_position(series, 24)
        if abs(days / 7 - 1) < 0.1:
            style = "%a" if period <= 7 else "%a %H:%M"
            return _grouped(times, 1440 * times.day_of_week + minutes * (period > 7), style)
        if 0.9 < days < 1.6 and not times.is_normalized:
            return _grouped(times, minutes, "%H:%M")
    return _by_position(series, period)


def _by_position(series: Series, period: int) -> Phases:
    return _named(np.arange(len(series)) % period, [f"step {i + 1}" for i in range(period)])


def _named(phase: object, names: list[str]) -> Phases:
    return np.asarray(phase, dtype=np.intp), names


def _grouped(times: pd.DatetimeIndex, keys: "pd.Index[int]", style: str) -> Phases:
    _, first, phase = np.unique(keys, return_index=True, return_inverse=True)
    return _named(phase, times[first].strftime(style).tolist())
