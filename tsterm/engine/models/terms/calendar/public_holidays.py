"""A country's holidays and the days around them, as recurrences."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tsterm.data.series import Ints
from tsterm.engine.models.terms.calendar.countries import holidays_of
from tsterm.engine.models.terms.calendar.days import first_days, month_and_day, weekdays, years_of
from tsterm.engine.models.terms.calendar.recurrences import relative
from tsterm.engine.models.terms.piece import Kind

BESIDE = (
    "other weekdays near a holiday",
    "weekend after a holiday",
    "weekend before a Monday holiday",
    "day after a holiday",
    "day before a holiday",
    "Monday before a Tuesday holiday",
    "Friday after a Thursday holiday",
)
"""Where a day is two of these, the later one counts."""


@dataclass(frozen=True)
class Holidays:
    """A group for each name. The last group holds the holidays that the past did not have."""

    code: str
    names: tuple[str, ...]
    rivals: tuple[str, ...] = ()
    """Countries that fit as well. A holiday not yet seen counts only if half of them share it."""
    span: int = 1
    """Days in a step. A week takes the first holiday on one of its working days."""
    kind: Kind = "holiday"

    @property
    def size(self) -> int:
        return len(self.names) + 1

    def groups(self, days: Ints) -> Ints:
        first, last = years_of(np.array([days.min(), days.max() + self.span]))
        table = np.concatenate([_year(self, year) for year in range(first, last + 1)])
        at = days - first_days(np.array(12 * (first - 1970)))
        groups = np.full(len(days), -1)
        for later in reversed(range(self.span)):
            groups = np.where(table[at + later] >= 0, table[at + later], groups)
        return groups

    def name(self, group: int) -> str:
        name = self.names[group] if group < len(self.names) else "a holiday not seen before"
        return name if self.span == 1 else f"week of {name}"


@lru_cache(maxsize=256)
def _year(holidays: Holidays, year: int) -> Ints:
    """Return the group of each day of a year."""
    first, stop = first_days(12 * (np.array([year, year + 1]) - 1970))
    number = {name: group for group, name in enumerate(holidays.names)}
    groups = np.full(stop - first, -1)
    for day, name in holidays_of(holidays.code, year).items():
        sharing = (day in holidays_of(rival, year) for rival in holidays.rivals)
        if name in number or 2 * sum(sharing) >= len(holidays.rivals):
            groups[day - first] = number.get(name, len(holidays.names))
    if holidays.span > 1:
        groups[weekdays(np.arange(first, stop)) >= 5] = -1
    return groups


@dataclass(frozen=True)
class HolidaysOnDaysOff:
    """What a holiday adds when it falls on a day that is quiet anyway."""

    holidays: Holidays
    days_off: tuple[int, ...]
    kind: Kind = "holiday"

    @property
    def size(self) -> int:
        return self.holidays.size

    def groups(self, days: Ints) -> Ints:
        return np.where(np.isin(weekdays(days), self.days_off), self.holidays.groups(days), -1)

    def name(self, group: int) -> str:
        return f"{self.holidays.name(group)} on a weekend, further"


@dataclass(frozen=True)
class AroundEachHoliday:
    """The steps before and after each holiday, by its name."""

    holidays: Holidays
    offsets: tuple[int, ...] = (-3, 3, -2, 2, -1, 1)
    """Where a step is near two holidays, the later offset counts."""
    kind: Kind = "near holiday"

    @property
    def size(self) -> int:
        return len(self.offsets) * self.holidays.size

    def groups(self, days: Ints) -> Ints:
        named = _nearby(self.holidays, days)
        groups = np.full(len(days), -1)
        for at, offset in enumerate(self.offsets):
            groups = np.where(named[-offset] >= 0, len(self.offsets) * named[-offset] + at, groups)
        return np.where(named[0] >= 0, -1, groups)

    def name(self, group: int) -> str:
        holiday, at = divmod(group, len(self.offsets))
        unit = "day" if self.holidays.span == 1 else "week"
        names = (*self.holidays.names, "a holiday")
        return relative(self.offsets[at], unit, names[holiday])


@dataclass(frozen=True)
class BesideAnyHoliday:
    """What all holidays share: eves, bridges and long weekends."""

    holidays: Holidays
    kept: tuple[int, ...]
    """The groups of the holidays that people really take off."""
    kind: Kind = "near holiday"
    size: int = len(BESIDE)

    def groups(self, days: Ints) -> Ints:
        named, weekday = _nearby(self.holidays, days), weekdays(days)
        is_kept = np.isin(np.arange(self.holidays.size + 1), self.kept)
        off = {later: is_kept[groups] for later, groups in named.items()}
        works, saturday, sunday = weekday < 5, weekday == 5, weekday == 6
        rules = (
            works & (off[-3] | off[-2] | off[2] | off[3]),
            (saturday & (off[-1] | off[-2])) | (sunday & (off[-2] | off[-3])),
            (saturday & off[2]) | (sunday & off[1]),
            works & off[-1],
            works & off[1],
            (weekday == 0) & off[1],
            (weekday == 4) & off[-1],
        )
        groups = np.full(len(days), -1)
        for group, applies in enumerate(rules):
            groups[applies] = group
        # These two eves are half holidays in most places, and so unlike any other.
        groups[np.isin(month_and_day(days), (1224, 1231))] = -1
        return np.where(named[0] >= 0, -1, groups)

    def name(self, group: int) -> str:
        return BESIDE[group]


def _nearby(holidays: Holidays, days: Ints) -> dict[int, Ints]:
    """Return the holiday of each step, and of those up to three steps earlier and later."""
    reach = 3 * holidays.span
    first = days.min() - reach
    named = holidays.groups(np.arange(first, days.max() + reach + 1))
    return {later: named[days - first + later * holidays.span] for later in range(-3, 4)}
