"""Which families of calendar effects a daily or weekly series is tried for, and in what order."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Flags, Floats, Ints
from tsterm.engine.models.terms.calendar.advent import find_advent
from tsterm.engine.models.terms.calendar.backfit import (
    CONVINCING,
    EVERY_DAY,
    LUCK,
    SHUT,
    Backfit,
    Family,
)
from tsterm.engine.models.terms.calendar.countries import holidays_between
from tsterm.engine.models.terms.calendar.country_choice import (
    CountryChoice,
    choose_country,
)
from tsterm.engine.models.terms.calendar.public_holidays import (
    AroundEachHoliday,
    BesideAnyHoliday,
    Holidays,
    HolidaysOnDaysOff,
)
from tsterm.engine.models.terms.calendar.recurrences import (
    ChristmasAndNewYear,
    DateOfYear,
    DayOfMonth,
    Feast,
    MovedPayDay,
    Recurrence,
    WeekdayOfMonth,
    WeekOfYear,
    YearEnd,
)
from tsterm.engine.models.terms.shrinkage import UNUSUAL, Estimates

PLAUSIBLE = 1.0
"""What is asked of the days around holidays, once the holidays themselves are known to matter."""
REACH_IN_DAYS, REACH_IN_WEEKS = 21, 4
"""How far the ordinary level looks to each side: too far for a week off to drag it down."""
FEASTS = (
    ("Chinese New Year", "CN", 14),
    ("Eid al-Fitr", "ID", 30),
    ("Diwali", "IN", 14),
    ("Thanksgiving", "US", 7),
)
"""Moving feasts that shape trade widely, a calendar that lists each, and its days of run-up."""
YEAR, QUARTER = 365, 91


@dataclass(frozen=True, eq=False)
class Week:
    """How the days of the week differ."""

    rest_day: int | None
    """The day furthest from the usual one, if that is well beyond the noise."""
    rest_effect: float
    work: Floats
    """For each weekday, from 0 if it is like the rest day to 1 if it is like the usual day."""

    @property
    def exposures(self) -> list[Floats]:
        """How much of an effect the days off may share: all of it, some, or next to none."""
        if self.rest_day is None:
            return [EVERY_DAY]
        return [EVERY_DAY, 0.4 + 0.6 * self.work, 0.1 + 0.9 * self.work]

    @property
    def days_off(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.work < 0.6).tolist())


@dataclass(frozen=True, eq=False)
class FoundDays:
    families: tuple[Family, ...]
    country: CountryChoice | None
    week: Week
    never_open: tuple[int, ...] = ()
    """The weekdays on which the series is nearly always zero."""


FLAT_WEEK = Week(None, 0.0, EVERY_DAY)


def search_days(
    days: Ints, values: Floats, shut: Flags, code: str | None, never_open: tuple[int, ...]
) -> FoundDays:
    """Search a value a day. `code` names the country, where the user did."""
    fit = Backfit(days, values, shut, 7, REACH_IN_DAYS)
    week = _week(fit, values)
    month = fit.likeliest(DayOfMonth(from_end=True), DayOfMonth(from_end=False))
    if len(days) >= QUARTER:
        fit.test(month, week.exposures, CONVINCING)
    # A quiet day cannot show a holiday, unless holidays shut the series altogether.
    days_off = () if shut.sum() > len(days) / QUARTER else week.days_off
    country = CountryChoice(code) if code else _choose(fit, days_off, 1)
    holidays = _named(country, days, 1) if country else None
    for turn in range(2):
        if holidays:
            fit.pool(holidays, week.exposures)
        if not turn and (advent := find_advent(fit)):
            fit.put(advent.recurrence, advent)
            fit.rebase()
            fit.rebase()  # The first pass still distrusts the weeks that it had followed.
        _test_near_holidays(fit, week, holidays)
        if fit.families and not turn:
            fit.rebase()
        for recurrence, exposures, needed in _other_days(fit, week, month):
            if not turn or recurrence in fit.families:
                fit.test(recurrence, exposures, needed)
        if not fit.families or turn:
            break
        fit.rebase()
    if holidays and holidays not in fit.families:
        fit.put(holidays, _like_a_rest_day(holidays, week, bool(never_open)))
    return FoundDays(tuple(fit.families.values()), country, week, never_open)


def search_weeks(days: Ints, values: Floats, code: str | None) -> FoundDays:
    """Search a value a week, where `days` are the first of each."""
    fit = Backfit(days, values, np.zeros(len(days), bool), 1, REACH_IN_WEEKS)
    feasts = [Feast("Easter", 2, 5, 7)]
    if _has_unusual_steps(fit):
        listed = (*FEASTS, ("Christmas", "DE", 0))
        feasts += [Feast(name, 2, 5, 7, listed_in) for name, listed_in, _ in listed]
    month = fit.likeliest(DayOfMonth(from_end=True), DayOfMonth(from_end=False))
    country, holidays = None, None
    for turn in range(2):
        fit.test(month, [EVERY_DAY], CONVINCING)
        # Any sharp season has weeks that look like a feast, so only stark ones come before it.
        for feast in feasts:
            fit.test(feast, [EVERY_DAY], np.inf)
        if not turn:
            country = CountryChoice(code) if code else _choose(fit, (), 7)
            holidays = _named(country, days, 7) if country else None
        if holidays:
            fit.pool(holidays, [EVERY_DAY])
            fit.test(AroundEachHoliday(holidays, (-1, 1)), [EVERY_DAY], CONVINCING)
        fit.test(WeekOfYear(), [EVERY_DAY], CONVINCING)
        fit.test(feasts[0], [EVERY_DAY], CONVINCING)
        if not fit.families.keys() - {WeekOfYear()}:
            break
        fit.rebase()
    # The weeks of the year only kept the season from passing for a feast. Forecasters follow it.
    families = tuple(family for key, family in fit.families.items() if key != WeekOfYear())
    return FoundDays(families, country, FLAT_WEEK)


def _test_near_holidays(fit: Backfit, week: Week, holidays: Holidays | None) -> None:
    pooled = fit.families.get(holidays) if holidays else None
    if pooled:
        # Where holidays matter, Christmas Eve and its like nearly always do: one example is enough.
        fit.test(YearEnd(), week.exposures, 0.0, luck=0.15)
    else:
        fit.test(ChristmasAndNewYear(), [EVERY_DAY], CONVINCING, luck=10 * LUCK)
        fit.test(YearEnd(), week.exposures, CONVINCING)
    if holidays and pooled:
        sizes = np.abs(pooled.estimates.effect)
        kept = tuple(np.flatnonzero(sizes > 0.4 * np.quantile(sizes, 0.75)).tolist())
        earlier = (key for key in fit.families if isinstance(key, BesideAnyHoliday))
        fit.test(next(earlier, BesideAnyHoliday(holidays, kept)), week.exposures, PLAUSIBLE)
    fit.test(Feast("Easter Sunday", 8, 16), week.exposures, PLAUSIBLE if pooled else CONVINCING)
    if holidays and pooled:
        fit.test(AroundEachHoliday(holidays), week.exposures, PLAUSIBLE)
        fit.test(HolidaysOnDaysOff(holidays, week.days_off), [EVERY_DAY], PLAUSIBLE)


def _other_days(
    fit: Backfit, week: Week, month: Recurrence
) -> Iterator[tuple[Recurrence, list[Floats], float]]:
    """Yield each further family that the series is long enough for, as `Backfit.test` takes it."""
    if len(fit.days) >= QUARTER:
        if fit.families:
            yield month, week.exposures, CONVINCING
        yield MovedPayDay(), [EVERY_DAY], PLAUSIBLE if month in fit.families else CONVINCING
        yield WeekdayOfMonth(yearly=False), [EVERY_DAY], CONVINCING
    if len(fit.days) > YEAR:
        yield DateOfYear(), week.exposures, CONVINCING
        # From the Thursday before Carnival to Corpus Christi.
        yield Feast("Easter Sunday", 52, 114), week.exposures, CONVINCING
        yield WeekdayOfMonth(yearly=True), [EVERY_DAY], CONVINCING
        for feast, listed_in, before in FEASTS if _has_unusual_steps(fit) else ():
            yield Feast(feast, before, before + 15, 1, listed_in), [EVERY_DAY], CONVINCING + 3


def _week(fit: Backfit, values: Floats) -> Week:
    recent = slice(-2 * 364, None)
    weekday, present = fit.weekdays[recent], ~np.isnan(values[recent])
    counts = np.bincount(weekday, present, 7)
    season = np.bincount(weekday, fit.baseline.season[recent] * present, 7) / np.maximum(counts, 1)
    is_open = counts >= counts.max() / 4
    gaps = np.where(is_open, season - np.median(season[is_open]), 0)
    rest_day = int(np.abs(gaps).argmax())
    if abs(gaps[rest_day]) <= np.median(fit.baseline.spread):
        return FLAT_WEEK
    return Week(rest_day, float(gaps[rest_day]), np.clip(1 - gaps / gaps[rest_day], 0, 1.2))


def _choose(fit: Backfit, days_off: tuple[int, ...], span: int) -> CountryChoice | None:
    """Choose a country by how each working day stands out from the days beside it."""
    usable, left = fit.unexplained()
    errors = left.errors / left.spread
    calm = np.clip(errors, -2, 2)
    beside = np.convolve(calm, [0.5, 0, 0.5], "same")
    errors = errors - max(float(beside @ calm / (beside @ beside + 1e-9)), 0.0) * beside
    usable = usable & ~np.isin(fit.weekdays, days_off)
    return choose_country(fit.days[usable], errors[usable], span) if usable.any() else None


def _named(country: CountryChoice, days: Ints, span: int) -> Holidays:
    past = holidays_between(country.code, days[0], days[-1] + span - 1)
    names = tuple(dict.fromkeys(name for _, name in sorted(past.items())))
    return Holidays(country.code, names, country.rivals, span)


def _has_unusual_steps(fit: Backfit) -> bool:
    """Say whether there are enough for a yearly feast, before its dates are looked up."""
    left = fit.unexplained()[1]
    years = (fit.days[-1] - fit.days[0]) / YEAR
    return bool(np.count_nonzero(np.abs(left.errors) > UNUSUAL * left.spread) >= max(years / 2, 2))


def _like_a_rest_day(holidays: Holidays, week: Week, always_shut: bool) -> Family | None:
    """Return the best guess for a country that was named before any of its holidays was seen."""
    if week.rest_day is None and not always_shut:
        return None
    effect = np.full(holidays.size, SHUT if always_shut else week.rest_effect)
    estimates = Estimates(effect, np.abs(effect) / 2, np.zeros(holidays.size))
    return Family(holidays, estimates, EVERY_DAY if always_shut else week.work)
