"""The steps after the last observation: their axis, their names and their count in words."""

import numpy as np
import pandas as pd

from tsterm.data.calendar.spans import times_through
from tsterm.data.series import Floats, Series
from tsterm.spec.duration import Duration
from tsterm.views.shapes import Axis, Value
from tsterm.wording import counted

SECONDS_A_DAY = 86_400


def positions(series: Series, steps: int) -> Floats:
    """Return the x of the last observation and of each later step, so that lines join up."""
    return np.arange(len(series) - 1.0, len(series) + steps)


def axis(series: Series, steps: int) -> Axis:
    return Axis("time", times_through(series, steps))


def recent(series: Series, history: int, steps: int = 0) -> tuple[float, float]:
    """Return the stretch of x that holds so many of the last observations and the steps ahead."""
    return max(len(series) - history, 0), len(series) + steps - 1


def times(series: Series, steps: int) -> list[Value]:
    """Return the time of each step, or for undated data its number, counting on from the data."""
    ahead = series.future(steps)
    return list(range(len(series) + 1, len(series) + steps + 1) if ahead is None else ahead)


def label(series: Series, step: int) -> str:
    """Name a step, counted from 0, as `Series.label` names an observation."""
    ahead = series.future(step + 1)
    if series.times is None or ahead is None:
        return f"observation {len(series) + step + 1}"
    time = ahead[-1]
    return str(time.date()) if series.times.is_normalized else time.isoformat(" ", "minutes")


def span(series: Series, steps: int) -> str:
    """Count steps in words. 576 steps of 5 minutes are 2 days, unless the nights are closed."""
    unit, times = series.calendar.unit, series.times
    seconds = series.calendar.seconds
    if times is not None and seconds % SECONDS_A_DAY and not seconds % 1:
        step = pd.Timedelta(int(seconds), "s")
        if step * len(times) > times[-1] - times[0]:
            for name in ("day", "hour", "minute", "second"):
                count, rest = divmod(steps * step, pd.Timedelta(1, name))
                if not rest:
                    return counted(count, name)
    return counted(steps, "step" if unit.endswith(" step") else unit)


def wait(series: Series, step: int) -> str:
    """Tell roughly how long it is until a step, counted from 0."""
    ahead = series.future(step + 1)
    if series.times is None or ahead is None or series.times.is_normalized:
        return span(series, step + 1)
    return Duration.near((ahead[-1] - series.times[-1]).total_seconds()).words
