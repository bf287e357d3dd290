"""The length of one step, and the calendar of a series that takes every step.

Times are handled as stamps: whole microseconds since 1970.
"""

import re
from dataclasses import dataclass
from datetime import tzinfo
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.series import Calendar
from tsterm.errors import UsageError

Stamps = NDArray[np.int64]
Zone = tzinfo | str | None

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
YEAR = round(365.25 * DAY)
MONTH = YEAR // 12
FIRST_MONDAY = 4 * DAY

_LENGTHS = {
    "year": YEAR,
    "quarter": 3 * MONTH,
    "month": MONTH,
    "week": WEEK,
    "day": DAY,
    "hour": HOUR,
    "minute": MINUTE,
    "second": SECOND,
    "millisecond": 1000,
    "microsecond": 1,
}
_ADJECTIVES = {"day": "daily"} | {
    unit: f"{unit}ly" for unit in ("year", "quarter", "month", "week", "hour")
}
_SPELLINGS = {
    "year": "y ys ye a yr annual annually",
    "quarter": "q qs qe",
    "month": "m ms me mo",
    "week": "w wk",
    "day": "d b",
    "hour": "h hr",
    "minute": "min t",
    "second": "s sec",
}


@dataclass(frozen=True)
class Step:
    """A number of calendar months, or else a fixed length."""

    length: int
    """Microseconds; the average, for months."""
    months: int = 0

    @classmethod
    def of_months(cls, months: int) -> "Step":
        return cls(months * MONTH, months)

    @classmethod
    def parse(cls, text: str, purpose: str = "resample to") -> "Step":
        """Read `monthly`, `W`, `15min`, `2 weeks` and the like."""
        if match := re.fullmatch(r"([1-9]\d{0,3})?[ -]?([a-zA-Z]+)", text.strip()):
            # As in bar sizes, 5m is minutes, while M and a bare m are months.
            word = "min" if match[1] and match[2] == "m" else match[2].lower()
            for unit, short in _SPELLINGS.items():
                if word in (unit, f"{unit}s", _ADJECTIVES.get(unit), *short.split()):
                    length = int(match[1] or 1) * _LENGTHS[unit]
                    return cls(length, length // MONTH if _LENGTHS[unit] >= MONTH else 0)
        raise UsageError(
            f"{text!r} is not a step to {purpose}.",
            "Use 15min, hourly, daily, weekly, monthly, quarterly, yearly or the like.",
        )

    @property
    def frequency(self) -> str:
        count, unit = self._count()
        return _ADJECTIVES.get(unit, f"1-{unit}") if count == 1 else f"{count}-{unit}"

    @property
    def unit(self) -> str:
        count, unit = self._count()
        return unit if count == 1 else f"{count}-{unit} step"

    @property
    def seconds(self) -> float:
        """Its fixed length. Months have none."""
        return 0.0 if self.months else self.length / SECOND

    def floor(self, wall: Stamps) -> Stamps:
        """Return the start of the step that holds each clock time. Weeks start on Monday."""
        if self.months:
            months = month_numbers(wall)
            return month_starts(months - months % self.months)
        return wall - (wall - FIRST_MONDAY) % self.length

    def _count(self) -> tuple[int, str]:
        if self.months % 12 and self.months != 3:
            return self.months, "month"
        return next(
            (self.length // length, unit)
            for unit, length in _LENGTHS.items()
            if self.length % length == 0 and (self.months or length < MONTH)
        )


def month_numbers(stamps: Stamps) -> Stamps:
    """Return the months since January 1970."""
    return stamps.view("M8[us]").astype("M8[M]").view(np.int64)


def month_starts(months: Stamps) -> Stamps:
    return months.view("M8[M]").astype("M8[us]").view(np.int64)


def month_days(months: Stamps, day: int) -> Stamps:
    """Return that day of each month, or its last day where the month is shorter."""
    return np.minimum(month_starts(months) + (day - 1) * DAY, month_starts(months + 1) - DAY)


def to_times(stamps: Stamps, zone: Zone = None) -> pd.DatetimeIndex:
    times = pd.DatetimeIndex(stamps.view("M8[us]"), copy=False)
    return times if zone is None else times.tz_localize("UTC").tz_convert(zone)


def to_stamps(times: pd.DatetimeIndex) -> Stamps:
    """Return stamps that count in UTC if the times have a zone, and by their clock if not."""
    counts: Stamps = times.asi8
    return counts.view(f"M8[{times.unit}]").astype("M8[us]", copy=False).view(np.int64)


def clock(stamps: Stamps, zone: Zone) -> Stamps:
    """Return what the clocks of a zone show at these stamps."""
    return stamps if zone is None else to_stamps(to_times(stamps, zone).tz_localize(None))


def spell(stamp: int, zone: Zone = None) -> str:
    """Write a stamp as an ISO date, with its time of day unless that is midnight."""
    time = to_times(np.array([stamp]), zone)[0]
    return str(time.tz_localize(None)).removesuffix(" 00:00:00")


@lru_cache(maxsize=256)
def regular_calendar(step: Step, day: int = 1, roll: int = 0) -> Calendar:
    """Return the calendar that takes every step.

    Months fall on `day` (31 for their end), moved off a weekend forwards or backwards as `roll`
    is 1 or -1.
    """
    spans = [DAY, WEEK, YEAR]
    if step.length < 5 * MINUTE:
        spans = [MINUTE, HOUR, *spans]
    cycles = tuple(span / step.length for span in spans if span >= 2 * step.length)[:3]
    # A year of weeks is not whole, but near enough for a seasonal lag.
    whole = bool(cycles) and (cycles[0].is_integer() or step.length % WEEK == 0)
    following = (
        partial(_months_after, step.months, day, roll)
        if step.months
        else partial(_steps_after, step.length)
    )
    period = round(cycles[0]) if whole else 1
    return Calendar(step.frequency, step.unit, period, cycles, following, step.months, step.seconds)


def rolled(stamps: Stamps, roll: int) -> Stamps:
    """Move dates off weekends: forwards for 1, backwards for -1."""
    if not roll:
        return stamps
    days = np.busday_offset((stamps // DAY).view("M8[D]"), 0, "forward" if roll > 0 else "backward")
    return days.view(np.int64) * DAY


def _steps_after(length: int, last: pd.Timestamp, count: int) -> pd.DatetimeIndex:
    start = to_stamps(pd.DatetimeIndex([last]))
    return to_times(start + length * np.arange(1, count + 1), last.tz)


def _months_after(
    months: int, day: int, roll: int, last: pd.Timestamp, count: int
) -> pd.DatetimeIndex:
    start = to_stamps(pd.DatetimeIndex([last]))
    dates = month_days(month_numbers(start) + months * np.arange(1, count + 1), day)
    return to_times(rolled(dates, roll) + start % DAY)
