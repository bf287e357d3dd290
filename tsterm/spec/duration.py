"""A length of time as people type it, such as `90d`, and as they say it, such as `90 days`."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from tsterm.spec.notation import Notation, whole, write

_SPELLINGS = {
    "second": ("s", "sec", "secs"),
    "minute": ("min", "m", "mins"),
    "hour": ("h", "hr", "hrs"),
    "day": ("d",),
    "week": ("w", "wk", "wks"),
    "month": ("mo", "M", "mos"),
    "quarter": ("q",),
    "year": ("y", "yr", "yrs"),
}
_UNITS = {word: unit for unit, short in _SPELLINGS.items() for word in (unit, f"{unit}s", *short)}
_SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": 86_400, "week": 604_800}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_MONTH_SECONDS = 2_629_800
_MOST_YEARS = 1_000


@dataclass(frozen=True)
class Duration:
    count: float
    unit: str

    @classmethod
    def parse(cls, typed: str) -> "Duration":
        """Read `90d`, `1.5h` or `2 weeks`. As in bar sizes, `m` is minutes and `M` is months."""
        match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([a-zA-Z]+)", typed.strip())
        unit = match and (_UNITS.get(match[2]) or _UNITS.get(match[2].lower()))
        if not (match and unit):
            raise ValueError(typed)
        duration = cls(float(match[1]), unit)
        in_range = 0 < duration.seconds <= _MOST_YEARS * 12 * _MONTH_SECONDS
        if not (in_range and duration.months.is_integer()):
            raise ValueError(typed)
        return duration

    @classmethod
    def near(cls, seconds: float) -> "Duration":
        """Round to the longest unit that there are at least two of. Weeks are told in days."""
        if seconds >= 24 * _MONTH_SECONDS:
            return cls(round(seconds / (12 * _MONTH_SECONDS), 1), "year")
        units = ("day", "hour", "minute")
        unit = next((unit for unit in units if seconds >= 2 * _SECONDS[unit]), "second")
        return cls(round(seconds / _SECONDS[unit]), unit)

    @property
    def months(self) -> float:
        """The calendar months in it; 0 for a fixed length."""
        return float(self.count * _MONTHS.get(self.unit, 0))

    @property
    def seconds(self) -> float:
        """Its length, with months at their average."""
        return self.months * _MONTH_SECONDS or self.count * _SECONDS.get(self.unit, 0)

    @property
    def words(self) -> str:
        return f"{self.count:,.10g} {self.unit}{'' if self.count == 1 else 's'}"

    def __str__(self) -> str:
        return f"{self.count:.10g}{_SPELLINGS[self.unit][0]}"


def _write(given: Any) -> str:
    """Python callers may give a timedelta, which is told in the longest unit that divides it."""
    if not isinstance(given, timedelta):
        return write(given)
    seconds = given.total_seconds()
    units = (unit for unit in ("day", "hour", "minute") if seconds % _SECONDS[unit] == 0)
    unit = next(units, "second")
    return str(Duration(seconds / _SECONDS[unit], unit))


def steps_or_duration(least: int, most: int, metavar: str = "N") -> Notation:
    steps = whole(least, most)

    def read(typed: str) -> int | Duration:
        return Duration.parse(typed) if typed.strip()[-1:].isalpha() else int(steps.read(typed))

    return Notation(metavar, f"{steps.expects}, or a duration such as 36h, 8w or 6mo", read, _write)


DURATION = Notation("DURATION", "a duration such as 30min, 2h, 7d or 6mo", Duration.parse, _write)
