"""Times written as one number: 2020, 2020.25, 202001, 20200131, epochs and spreadsheet days."""

from enum import Enum
from typing import NamedTuple

import numpy as np
import pandas as pd

from tsterm.data.series import Floats
from tsterm.sources.files.dates.days import FIRST_YEAR, LAST_YEAR

_EPOCHS = (1.0, 1e3, 1e6, 1e9)
"""Ticks in a second."""
_SPREADSHEET_DAYS = (10_000, 80_000)
"""From 1927 to 2119. Smaller numbers are likelier to be steps or years."""
_SPREADSHEET_1970 = 25_569
_SHORTEST_MONTH, _SHORTEST_DAY, _LONGEST_DAY = 0.9 / 12, 0.9 / 366, 1.1 / 365
"""As fractions of a year, with a tenth to spare for the rounding of decimal years."""
_FIRST_CLOCKED_YEAR = 1800
"""Ten digits that start below this are an epoch, such as 1700000000, and not YYYYMMDDhh."""
_MOST_UNREAL = 0.02
"""The share of packed dates that may be misprints. With more, the numbers are no dates."""
_FIRST_EPOCH, _LAST_EPOCH = 1e8, 5e9
"""Seconds in 1973 and in 2128. The range is under a thousandfold, so it tells the unit."""
_MONTH_ROUNDING, _DAY_ROUNDING = 0.1, 0.25
"""By how much of a month or a day a decimal year may have been rounded down."""
_STEP_ROUNDING = 0.05
"""The share by which even steps differ once they are rounded."""


class Form(Enum):
    """A way to write a time as one number, with its description for a note."""

    YEARS = "years"
    YEARS_AND_MONTHS = "years and months"
    DECIMAL_YEARS = "decimal years"
    PACKED = "dates written as digits alone"
    SPREADSHEET_DAYS = "a spreadsheet's day numbers"
    EPOCH = "time since 1970, in UTC"


class Serials(NamedTuple):
    times: pd.DatetimeIndex
    form: Form


def read_serials(numbers: Floats, named: bool) -> Serials | None:
    """Return the times, or None if the numbers have no form of time.

    Spreadsheet days and small epochs look like any count, so they need a column `named` as a time.
    """
    present = ~np.isnan(numbers)
    if not present.any() or not (found := _recognise(numbers[present], named)):
        return None
    times = np.full(len(numbers), np.datetime64("NaT", "us"))
    times[present] = found[0]
    return Serials(pd.DatetimeIndex(times), found[1])


def _recognise(numbers: Floats, named: bool) -> tuple[np.ndarray, Form] | None:
    low, high = numbers.min(), numbers.max()
    if low >= FIRST_YEAR and high < LAST_YEAR:
        return _years(numbers)
    if (times := _packed(numbers)) is not None:
        return times, Form.PACKED
    if named and _SPREADSHEET_DAYS[0] <= low and high < _SPREADSHEET_DAYS[1]:
        seconds = np.rint((numbers - _SPREADSHEET_1970) * 86400)
        return seconds.astype("datetime64[s]"), Form.SPREADSHEET_DAYS
    # Exchanges have changed the unit within one file, so each row has its own.
    ticks = np.select(
        [(numbers >= _FIRST_EPOCH * n) & (numbers < _LAST_EPOCH * n) for n in _EPOCHS], _EPOCHS
    )
    if not ticks.all():
        ticks[:] = ticks.max() if named else 0  # A history that starts before 1973.
        if not ticks.any() or np.abs(numbers).max() >= _LAST_EPOCH * ticks[0]:
            return None
    return np.rint(numbers * (1e6 / ticks)).astype("datetime64[us]"), Form.EPOCH


def _years(numbers: Floats) -> tuple[np.ndarray, Form] | None:
    """Read whole years, `1871.01` to `1871.12`, or fractions of a year as R writes them."""
    year = np.floor(numbers)
    fraction = numbers - year
    if not fraction.any() or (fraction == 0.5).all():
        return compose(year), Form.YEARS
    month = np.rint(100 * fraction)
    if np.allclose(month, 100 * fraction, atol=1e-6) and month.min() >= 1 and month.max() <= 12:
        return compose(year, month), Form.YEARS_AND_MONTHS
    step = np.median(np.diff(np.unique(numbers))) if np.ptp(numbers) else 1.0
    if step > _SHORTEST_MONTH:
        # A month is marked by its start, perhaps rounded down, or by its middle.
        return compose(
            year, np.floor(12 * fraction + _MONTH_ROUNDING).clip(max=11) + 1
        ), Form.DECIMAL_YEARS
    start = compose(year)
    days = fraction * ((compose(year + 1) - start) / np.timedelta64(1, "D"))
    if step < _SHORTEST_DAY:
        return None
    return start + np.floor(days + _DAY_ROUNDING).astype("timedelta64[D]"), Form.DECIMAL_YEARS


def is_nominal(years: Floats, times: pd.DatetimeIndex) -> bool:
    """Tell decimal years in even steps that no calendar has, such as 260 or 52 to the year."""
    steps = np.diff(years)
    if not len(steps) or not _LONGEST_DAY < steps[0] < _SHORTEST_MONTH:
        return False
    is_even = np.ptp(steps) < _STEP_ROUNDING * steps[0]
    return bool(is_even and np.ptp(np.diff(times)))


def _packed(numbers: Floats) -> np.ndarray | None:
    """Read YYYYMM, with any of DD, hh, mm and ss after it."""
    digits = len(f"{numbers.max():.0f}")
    if digits not in (6, 8, 10, 12, 14) or (numbers % 1).any():
        return None
    whole = numbers.astype(np.int64)
    year = whole // 10 ** (digits - 4)
    if year.min() < (_FIRST_CLOCKED_YEAR if digits >= 10 else FIRST_YEAR) or year.max() > LAST_YEAR:
        return None
    pairs = [whole // 10**power % 100 for power in range(digits - 6, -1, -2)]
    times = compose(*(field.astype(float) for field in (year, *pairs)))
    return None if np.isnat(times).mean() > _MOST_UNREAL else times


def compose(
    year: Floats,
    month: Floats | float = 1,
    day: Floats | float = 1,
    hour: Floats | float = 0,
    minute: Floats | float = 0,
    second: Floats | float = 0,
) -> np.ndarray:
    """Build times from their fields, with NaT where the fields name no real time."""
    real = (year >= FIRST_YEAR) & (year <= LAST_YEAR + 1)
    limits = ((month, 1, 12), (day, 1, 31), (hour, 0, 24), (minute, 0, 59), (second, 0, 60))
    for field, least, most in limits:
        real &= (field >= least) & (field <= most)
    months = np.where(real, 12 * (year - 1970) + month - 1, 0).astype("datetime64[M]")
    days = months + np.where(real, day - 1, 0).astype("timedelta64[D]")
    clock = np.where(real, 1e6 * (3600 * hour + 60 * minute + second), 0).astype("timedelta64[us]")
    real &= days.astype("datetime64[M]") == months
    return np.where(real, days + clock, np.datetime64("NaT", "us"))
