"""Durations as steps of a series' own calendar."""

import math

import numpy as np
import pandas as pd

from tsterm.data.series import Series
from tsterm.errors import DataError
from tsterm.spec.duration import Duration

MOST_STEPS = 10_000_000
_RECENT = 1_000


def moved(time: pd.Timestamp, duration: Duration, direction: int = 1) -> pd.Timestamp:
    """Return the time so much later, or earlier. From a month's end, months lead to its end."""
    if not (months := direction * int(duration.months)):
        return time + direction * pd.Timedelta(duration.seconds * 1e6, "us")
    return time + (
        pd.offsets.MonthEnd(months) if time.is_month_end else pd.DateOffset(months=months)
    )


def step_seconds(series: Series) -> float | None:
    """Return the usual time between two steps that have no closed time between them."""
    if series.times is None or (ahead := series.future(3)) is None:
        return None
    times = pd.DatetimeIndex(series.times[-_RECENT:].append(ahead))
    return float(np.median((times[1:] - times[:-1]).total_seconds()))


def steps_within(series: Series, duration: Duration, flag: str) -> int:
    """Count the steps in a duration after the last value, to the nearest. Closed time has none."""
    if series.times is None or (step := step_seconds(series)) is None:
        raise DataError(
            f"{flag} {duration} needs dates, and {series.name} has none.",
            "Give a number of steps, or name a --time-column.",
        )
    # Months differ in length, so a few more steps may fit than the average says.
    most = math.ceil(1.1 * duration.seconds / step) + 1
    if most > 1.1 * MOST_STEPS:
        raise _too_long(series, duration, flag, MOST_STEPS)
    ahead = series.future(most)
    assert ahead is not None
    end = moved(series.times[-1], duration) + pd.Timedelta(step / 2, "s")
    return int((ahead < end).sum())


def as_steps(series: Series, length: int | Duration, flag: str, most: int = MOST_STEPS) -> int:
    """Return an option's value as a number of steps, refusing a duration that holds none."""
    if isinstance(length, int):
        return length
    if (steps := steps_within(series, length, flag)) > most:
        raise _too_long(series, length, flag, most)
    if not steps:
        months = f" For months, write {length.count:g}mo." if length.unit == "minute" else ""
        raise DataError(
            f"{flag} is {length.words}, which holds no step of {series.calendar.frequency} data.",
            f"Give a longer time, or a number of steps.{months}",
        )
    return steps


def _too_long(series: Series, duration: Duration, flag: str, most: int) -> DataError:
    return DataError(
        f"{flag} is {duration.words}, which is over {most:,} steps "
        f"of {series.calendar.frequency} data.",
        "Give a shorter time, or --resample to a longer step.",
    )
