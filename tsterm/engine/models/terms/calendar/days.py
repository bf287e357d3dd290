"""Arithmetic on days counted from 1 January 1970."""

from functools import cache

import numpy as np
import pandas as pd

from tsterm.engine.models.terms.shrinkage import Ints


def days_of(times: pd.DatetimeIndex) -> Ints:
    """Return the local date of each time."""
    return times.tz_localize(None).to_numpy().astype("M8[D]").astype(np.int64)


def weekdays(days: Ints) -> Ints:
    """Return 0 for Monday up to 6 for Sunday."""
    return (days + 3) % 7


def years_of(days: Ints) -> Ints:
    return days.astype("M8[D]").astype("M8[Y]").astype(np.int64) + 1970


def months_of(days: Ints) -> Ints:
    """Return months counted from January 1970."""
    return days.astype("M8[D]").astype("M8[M]").astype(np.int64)


def first_days(months: Ints) -> Ints:
    return months.astype("M8[M]").astype("M8[D]").astype(np.int64)


def month_and_day(days: Ints) -> Ints:
    """Return 1225 for 25 December."""
    months = months_of(days)
    return 100 * (months % 12 + 1) + days - first_days(months) + 1


def easter_offsets(days: Ints) -> Ints:
    """Return the days since Easter Sunday of the same year, which are negative before it."""
    years = years_of(days)
    if not len(years):
        return days
    first = int(years.min())
    sundays = np.array([_easter(year) for year in range(first, years.max() + 1)])
    return np.asarray(days - sundays[years - first])


@cache
def _easter(year: int) -> int:
    sunday = pd.Timestamp(year, 1, 1) + pd.offsets.Easter()
    return int(np.datetime64(sunday.date()).astype(np.int64))
