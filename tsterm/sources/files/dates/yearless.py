"""Time stamps with no year, such as syslog's `Dec 10 06:55:46`."""

import re

import numpy as np
import pandas as pd

from tsterm.sources.files.dates.serials import compose

YEARLESS = (
    r"^(?:[A-Z][a-z]{2},? )?((?:[A-Z][a-z]{2,8} +\d\d?|\d\d? [A-Z][a-z]{2,8})),?"
    r" +(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?)$"
)
IN_A_LEAP_YEAR = r"\1 2000 \2"
"""What to put for YEARLESS, so that every such stamp is a date."""
_HALF_A_YEAR = np.timedelta64(183, "D")


def is_yearless(cell: str) -> bool:
    return bool(re.match(YEARLESS, cell))


def with_years(times: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """Give times the latest years that keep them in sequence and out of the future."""
    steps = np.diff(times.to_series().ffill().bfill().to_numpy())
    newest_first = np.count_nonzero(steps < np.timedelta64(0)) > np.count_nonzero(
        steps > np.timedelta64(0)
    )
    new_years = -1 * (steps > _HALF_A_YEAR) if newest_first else 1 * (steps < -_HALF_A_YEAR)
    passed = np.cumsum(np.append(0, new_years))
    month, day = np.asarray(times.month, float), np.asarray(times.day, float)
    clocks = times - times.normalize()
    # The machine that wrote them may be a time zone ahead.
    latest = pd.Timestamp.now() + pd.Timedelta(days=1)
    years = (passed - passed.max() + latest.year).astype(float)
    options = [pd.DatetimeIndex(compose(years - back, month, day)) + clocks for back in range(5)]
    # A 29 February needs a leap year.
    past = (dated for dated in options if dated.max() <= latest)
    return min(past, key=lambda dated: np.count_nonzero(dated.isna()))
