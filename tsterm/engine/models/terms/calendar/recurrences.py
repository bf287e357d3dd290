"""The ways in which a day recurs without a law. Each sorts days into groups, with -1 for none."""

from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from tsterm.data.series import Ints
from tsterm.engine.models.terms.calendar.countries import holidays_between
from tsterm.engine.models.terms.calendar.days import (
    easter_offsets,
    first_days,
    month_and_day,
    months_of,
    weekdays,
)
from tsterm.engine.models.terms.piece import Kind

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
ORDINALS = ("first", "second", "third", "fourth", "last")
PAY_DAYS: tuple[tuple[int, Literal["forward", "backward"]], ...] = (
    (1, "forward"), (10, "forward"), (15, "forward"),
    (15, "backward"), (20, "backward"), (25, "backward"), (0, "backward"),
)  # fmt: skip
"""Days of the month, with 0 for the last, and the way in which each moves off a weekend."""


class Recurrence(Protocol):
    @property
    def kind(self) -> Kind: ...

    @property
    def size(self) -> int: ...

    def groups(self, days: Ints) -> Ints: ...

    def name(self, group: int) -> str: ...


@dataclass(frozen=True)
class DayOfMonth:
    from_end: bool
    """Whether the last three days are counted from the end."""
    kind: Kind = "day of month"
    size: int = 31

    def groups(self, days: Ints) -> Ints:
        months = months_of(days)
        left = first_days(months + 1) - days
        return np.where((left <= 3) & self.from_end, 31 - left, days - first_days(months))

    def name(self, group: int) -> str:
        if group >= 28 and self.from_end:
            return f"{('third-last', 'second-last', 'last')[group - 28]} day of the month"
        return f"day {group + 1} of the month"


@dataclass(frozen=True)
class MovedPayDay:
    """The working day that stands in for a day of the month which falls on a weekend."""

    kind: Kind = "day of month"
    size: int = len(PAY_DAYS)

    def groups(self, days: Ints) -> Ints:
        months, groups = months_of(days), np.full(len(days), -1)
        starts, month = first_days(np.arange(months.min(), months.max() + 2)), months - months.min()
        for group, (day, roll) in enumerate(PAY_DAYS):
            due = starts[:-1] + day - 1 if day else starts[1:] - 1
            moved = np.busday_offset(due.astype("M8[D]"), 0, roll).astype(np.int64)
            groups[days == np.where(moved == due, starts[1:], moved)[month]] = group
        return groups

    def name(self, group: int) -> str:
        day, roll = PAY_DAYS[group]
        side = "Monday after" if roll == "forward" else "Friday before"
        return f"{side} a weekend with {f'day {day}' if day else 'the last day'} of the month"


@dataclass(frozen=True)
class DateOfYear:
    kind: Kind = "date"
    size: int = 12 * 31

    def groups(self, days: Ints) -> Ints:
        months = months_of(days)
        return 31 * (months % 12) + days - first_days(months)

    def name(self, group: int) -> str:
        return f"{group % 31 + 1} {MONTHS[group // 31]}"


@dataclass(frozen=True)
class YearEnd:
    """18 December to 6 January, which differ so often that they need less evidence."""

    kind: Kind = "date"
    size: int = 20

    def groups(self, days: Ints) -> Ints:
        since = days + 14 - first_days(months_of(days + 14) // 12 * 12)
        return np.where(since < self.size, since, -1)

    def name(self, group: int) -> str:
        return f"{group + 18} December" if group < 14 else f"{group - 13} January"


@dataclass(frozen=True)
class ChristmasAndNewYear:
    """The two days that may be believed from one example, even with no country."""

    kind: Kind = "date"
    size: int = 2

    def groups(self, days: Ints) -> Ints:
        dates = month_and_day(days)
        return np.select([dates == 1225, dates == 101], [0, 1], -1)

    def name(self, group: int) -> str:
        return ("25 December", "1 January")[group]


@dataclass(frozen=True)
class WeekdayOfMonth:
    """Days such as the second Sunday of May or, if not `yearly`, of every month."""

    yearly: bool

    @property
    def kind(self) -> Kind:
        return "date" if self.yearly else "day of month"

    @property
    def size(self) -> int:
        return 12 * 35 if self.yearly else 35

    def groups(self, days: Ints) -> Ints:
        months = months_of(days)
        is_last = first_days(months + 1) - days <= 7
        week = np.where(is_last, 4, (days - first_days(months)) // 7)
        return np.asarray((35 * (months % 12) + 7 * week + weekdays(days)) % self.size)

    def name(self, group: int) -> str:
        month = MONTHS[group // 35] if self.yearly else "the month"
        return f"{ORDINALS[group % 35 // 7]} {WEEKDAYS[group % 7]} of {month}"


@dataclass(frozen=True)
class WeekOfYear:
    """For weekly data: the week whose first day lies in each run of seven dates."""

    kind: Kind = "date"
    size: int = 52

    def groups(self, days: Ints) -> Ints:
        return np.minimum((days - first_days(months_of(days) // 12 * 12)) // 7, self.size - 1)

    def name(self, group: int) -> str:
        return f"week {group + 1} of the year"


@dataclass(frozen=True)
class Feast:
    """The steps of `span` days around a moving feast. Group 0 lies `before` steps ahead of it."""

    feast: str
    before: int
    size: int
    span: int = 1
    country: str = ""
    """A calendar that lists the feast. Easter needs none."""
    kind: Kind = "feast"

    def groups(self, days: Ints) -> Ints:
        offsets = self._offsets(days) if self.country else easter_offsets(days)
        since = (offsets + self.span - 1) // self.span + self.before
        return np.where((since >= 0) & (since < self.size), since, -1)

    def name(self, group: int) -> str:
        if self.span > 1 and group == self.before:
            return f"week of {self.feast}"
        return relative(group - self.before, "day" if self.span == 1 else "week", self.feast)

    def _offsets(self, days: Ints) -> Ints:
        """Return the days since the first day of the nearest feast."""
        listed = holidays_between(self.country, days.min() - 100, days.max() + 100)
        dates = np.array([-(10**9), *sorted(d for d in listed if listed[d].startswith(self.feast))])
        firsts = dates[np.diff(dates, prepend=-(10**10)) > 100]
        return np.asarray(days - firsts[np.searchsorted(firsts, days + 100) - 1])


def relative(offset: int, unit: str, anchor: str) -> str:
    """Write `2 days before Easter`."""
    if not offset:
        return anchor
    distance = unit if abs(offset) == 1 else f"{abs(offset)} {unit}s"
    return f"{distance} {'before' if offset < 0 else 'after'} {anchor}"
