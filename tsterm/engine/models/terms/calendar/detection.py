"""From a series of any step to its calendar, by way of a value a day, a week or a month."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tsterm.data.series import Flags, Floats, Ints, Series
from tsterm.engine.models.terms.calendar.days import days_of, weekdays
from tsterm.engine.models.terms.calendar.monthly import MonthlyCalendar, search_months
from tsterm.engine.models.terms.calendar.search import FoundDays, search_days, search_weeks
from tsterm.engine.models.terms.piece import Piece
from tsterm.engine.models.terms.scale import scaled_for_effects
from tsterm.engine.stats.clean_ups import find_clean_ups
from tsterm.engine.stats.turns import median_of_rows

MOST_DAYS, MOST_WEEKS = 12 * 365, 20 * 52
"""The search looks at so much of the series, the latest."""
FEWEST_DAYS, FEWEST_WEEKS, FEWEST_MONTHS = 21, 60, 18
LONGEST_HOLIDAY = 21
"""In days. A longer run of zeros is a refit or an outage, and says nothing of the calendar."""
SLOTS = 48
"""Parts of a day whose shares of it are told apart."""


@dataclass(frozen=True, eq=False)
class DailyCalendar:
    relative: bool
    found: FoundDays
    lead: int = 0
    """For weeks that are dated by their last day, the six days back to their first."""
    toward_rest: Floats | None = None
    """For steps under a day: the effect on each weekday and slot of taking the rest day's shape."""

    def pieces(self, times: pd.DatetimeIndex) -> Iterator[Piece]:
        days, day_of = days_of(times) - self.lead, slice(None)
        if self.toward_rest is not None or (len(days) > 1 and days[0] == days[1]):
            days, day_of = np.arange(days.min(), days.max() + 1), days - days.min()
        for family in self.found.families:
            recurrence = family.recurrence
            groups = recurrence.groups(days)
            effect, se = (each[day_of] for each in family.on(days, groups))
            if self.toward_rest is not None and recurrence.kind == "holiday":
                effect = effect + self._reshaped(effect, times, self.toward_rest)
            yield Piece(recurrence.kind, self.relative, effect, se, groups[day_of], recurrence.name)

    def _reshaped(self, effect: Floats, times: pd.DatetimeIndex, toward_rest: Floats) -> Floats:
        """A holiday takes on the rest day's hours as far as it takes on its level."""
        week, weekday = self.found.week, weekdays(days_of(times))
        gap = week.rest_effect * np.maximum(week.work[weekday], 0.3)
        share, change = np.clip(effect / gap, 0, 1), toward_rest[weekday, _slots(times)]
        return np.log1p(share * np.expm1(change)) if self.relative else share * change


CalendarEffects = DailyCalendar | MonthlyCalendar


def detect(
    series: Series, values: Floats, code: str | None, log: bool | None
) -> CalendarEffects | None:
    """Return the calendar effects in values at the series' times, or None if there are none."""
    times, calendar = series.times, series.calendar
    if times is None or calendar.following is None or len(times) < 2:
        return None
    if calendar.is_monthly_or_quarterly or calendar.is_weekly:
        fewest = FEWEST_WEEKS if calendar.is_weekly else FEWEST_MONTHS
        if not _can_show_effects(values, fewest, code):
            return None
        scaled, _, relative = scaled_for_effects(values, log)
        if calendar.is_weekly:
            return _in_weeks(days_of(times[-MOST_WEEKS:]), scaled[-MOST_WEEKS:], relative, code)
        return search_months(times, scaled, calendar.months, relative, code)
    # A disk that is cleaned up each month would show an effect for every day of the month.
    if has_daily_steps(times) and (code or not find_clean_ups(series)):
        return _in_days(times, values, code, log)
    return None


def has_daily_steps(times: pd.DatetimeIndex) -> bool:
    """Say whether the usual step is a day or less."""
    return bool(np.median(np.diff(days_of(times[-50:]))) <= 1)


def _in_weeks(
    days: Ints, values: Floats, relative: bool, code: str | None
) -> CalendarEffects | None:
    """A week that is dated Monday starts then. Sunday may be its first day or its last."""
    leads = {0: (0,), 4: (6,), 5: (6,), 6: (0, 6)}.get(int(weekdays(days)[0]), (0,))
    tried = [
        DailyCalendar(relative, search_weeks(days - lead, values, code), lead) for lead in leads
    ]
    best = max(tried, key=lambda each: each.found.country.unusual if each.found.country else -1)
    return best if best.found.families else None


def _in_days(
    times: pd.DatetimeIndex, values: Floats, code: str | None, log: bool | None
) -> CalendarEffects | None:
    dates = days_of(times)
    recent = slice(int(np.searchsorted(dates, dates[-1] - MOST_DAYS)), None)
    times, dates, values = times[recent], dates[recent], values[recent]
    days, present = np.arange(dates.min(), dates.max() + 1), ~np.isnan(values)
    if len(days) < FEWEST_DAYS:
        return None
    day_of = dates - days[0]
    counts = np.bincount(day_of, present)
    # Part of a day is no measure of the whole.
    is_whole = (counts > 0) & (counts >= 0.8 * np.median(counts[counts > 0]))
    daily = np.bincount(day_of, np.nan_to_num(values)) / np.where(is_whole, counts, np.nan)
    if not _can_show_effects(daily, FEWEST_DAYS // 2, code):
        return None
    weekday, is_zero = weekdays(days), daily == 0
    never = np.bincount(weekday, is_zero, 7) > 0.8 * np.bincount(weekday, is_whole, 7)
    scaled, shut, relative = scaled_for_effects(np.where(never[weekday], np.nan, daily), log)
    if np.count_nonzero(~np.isnan(scaled)) < FEWEST_DAYS // 2:
        return None
    shut &= ~_in_long_run(is_zero)
    found = search_days(days, scaled, shut, code, tuple(np.flatnonzero(never & relative).tolist()))
    if not found.families:
        return None
    if counts.max() == 1 or found.week.rest_day is None:
        return DailyCalendar(relative, found)
    shapes = _shapes(times, values, days, daily, relative)
    rest = shapes[found.week.rest_day]
    return DailyCalendar(relative, found, 0, np.nan_to_num(rest - shapes))


def _can_show_effects(values: Floats, fewest: int, code: str | None) -> bool:
    """Rule out a series that is short, or stuck at one value half the time."""
    present = values[~np.isnan(values)]
    if len(present) < (min(fewest, FEWEST_DAYS // 2) if code else fewest):
        return False
    return bool(np.ptp(present) > 0 and np.count_nonzero(present == 0) < len(present) / 2)


def _in_long_run(flags: Flags) -> Flags:
    run = np.cumsum(~flags)
    return flags & (np.bincount(run, flags)[run] > LONGEST_HOLIDAY)


def _shapes(
    times: pd.DatetimeIndex, values: Floats, days: Ints, daily: Floats, relative: bool
) -> Floats:
    """Return how each slot of each weekday stands to the mean of its day, in recent weeks."""
    weeks = min(len(days) // 7, 12)
    first = days[-1] + 1 - 7 * weeks
    day_of = days_of(times) - first
    kept = (day_of >= 0) & ~np.isnan(values)
    cells, size = day_of[kept] * SLOTS + _slots(times[kept]), 7 * weeks * SLOTS
    counts = np.bincount(cells, minlength=size)
    table = np.bincount(cells, values[kept], size) / np.where(counts > 0, counts, np.nan)
    table, means = table.reshape(-1, SLOTS), daily[-7 * weeks :, None]
    # The twentieth that is added keeps an empty hour from making a factor of thousands.
    apart = np.log(table / np.where(means > 0, means, np.nan) + 0.05) if relative else table - means
    shapes = median_of_rows(apart.reshape(weeks, -1).T).reshape(7, SLOTS)
    return np.roll(shapes, int(weekdays(np.array(first))), axis=0)


def _slots(times: pd.DatetimeIndex) -> Ints:
    minutes = times.tz_localize(None).to_numpy().astype("M8[m]").astype(np.int64)
    return minutes % 1440 * SLOTS // 1440
