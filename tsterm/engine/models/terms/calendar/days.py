"""Arithmetic on days counted from 1 January 1970."""

from functools import cache

import numpy as np
import pandas as pd

from tsterm.data.series import Ints

CYCLE_DAYS, CYCLE_MONTHS = 146_097, 4800
"""The Gregorian calendar repeats after 400 years."""


def days_of(times: pd.DatetimeIndex) -> Ints:
    """Return the local date of each time."""
    local = times.tz_localize(None) if times.tz else times
    return local.to_numpy().astype("M8[D]").astype(np.int64)


def weekdays(days: Ints) -> Ints:
    """Return 0 for Monday up to 6 for Sunday."""
    return (days + 3) % 7


def years_of(days: Ints) -> Ints:
    return months_of(days) // 12 + 1970


def months_of(days: Ints) -> Ints:
    """Return months counted from January 1970."""
    cycles, day = np.divmod(days, CYCLE_DAYS)
    return np.asarray(_cycle()[1][day] + CYCLE_MONTHS * cycles)


def first_days(months: Ints) -> Ints:
    cycles, month = np.divmod(months, CYCLE_MONTHS)
    return np.asarray(_cycle()[0][month] + CYCLE_DAYS * cycles)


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
def _cycle() -> tuple[Ints, Ints]:
    """Return each month's first day and each day's month. A look-up beats numpy's conversions."""
    firsts = np.arange(CYCLE_MONTHS + 1).astype("M8[M]").astype("M8[D]").astype(np.int64)
    return firsts, np.repeat(np.arange(CYCLE_MONTHS), np.diff(firsts))


@cache
def _easter(year: int) -> int:
    sunday = pd.Timestamp(year, 1, 1) + pd.offsets.Easter()
    return int(np.datetime64(sunday.date()).astype(np.int64))
