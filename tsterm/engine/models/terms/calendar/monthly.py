"""The calendar of monthly and quarterly data: its days, its working days and Easter, as in X-13."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from tsterm.data.series import Floats
from tsterm.engine.models.terms.calendar.countries import holidays_between
from tsterm.engine.models.terms.calendar.days import days_of, easter_offsets, first_days, months_of
from tsterm.engine.models.terms.calendar.recurrences import WEEKDAYS
from tsterm.engine.models.terms.piece import Kind, Piece
from tsterm.engine.models.terms.slopes import deviations
from tsterm.engine.stats.size import typical_size

EASTER_DAYS = 8
"""The days up to Easter Saturday over which its effect is spread, as in X-13's usual choice."""
NAMES = (
    "days in the month",
    "Easter",
    "working days",
    *(f"{weekday}s in place of Sundays" for weekday in WEEKDAYS[:6]),
)
LENGTH, EASTER, WORKING = 0, 1, 2
WEEKS = ([WORKING], list(range(3, 9)))
"""The ways in which weekdays may count: against weekends, or each on its own."""
FIRST_COST, FURTHER_COST = 12.0, 2.5
"""The chi-squared that a set of terms must gain, and then each further term in it."""
MOST_STEPS = 360
RESERVED_FREEDOM = 10
"""Degrees of freedom that are not counted as evidence, which makes a short series prove more."""
CUT_OFF = 4
"""An error counts for at most so many deviations, so that one odd month cannot prove Easter."""


@dataclass(frozen=True, eq=False)
class MonthlyCalendar:
    relative: bool
    months: int
    """Months in a step."""
    code: str | None
    chosen: list[int]
    estimates: Floats
    se: Floats

    def name(self, term: int) -> str:
        return "days in the quarter" if term == LENGTH and self.months > 1 else NAMES[term]

    def subject(self, term: int) -> str:
        """Name a term for a sentence, with all the weekdays as one."""
        if term == EASTER:
            return "Easter"
        return "the mix of weekdays" if term > WORKING else f"the number of {self.name(term)}"

    def pieces(self, times: pd.DatetimeIndex) -> Iterator[Piece]:
        columns = _columns(times, self.months, self.code)
        for at, slope, se in zip(self.chosen, self.estimates, self.se, strict=True):
            column, name = columns[:, at], self.name(at)
            groups = np.where(column != 0, 0, -1)
            kind: Kind = "feast" if at == EASTER else "working days"
            yield Piece(
                kind, self.relative, slope * column, se * np.abs(column), groups, [name].__getitem__
            )


def search_months(
    times: pd.DatetimeIndex, values: Floats, months: int, relative: bool, code: str | None
) -> MonthlyCalendar | None:
    """Keep the terms that gain clearly more than they cost."""
    values = values[-MOST_STEPS:]
    apart = deviations(values, _columns(times[-MOST_STEPS:], months, code), 12 // months, rounds=1)
    limit = CUT_OFF * typical_size(apart.target)

    @cache
    def cost(*chosen: int) -> float:
        errors = apart.errors(list(chosen)) if chosen else apart.target
        squares = np.minimum(errors**2, limit**2).sum()
        return float((apart.freedom - RESERVED_FREEDOM) * np.log(squares + 1e-300))

    chosen: list[int] = []
    for options in (WEEKS, [[EASTER]], [[LENGTH]]):
        price = FIRST_COST / 2 if chosen else FIRST_COST
        costs = [cost(*chosen, *more) + price + FURTHER_COST * (len(more) - 1) for more in options]
        if apart.freedom > RESERVED_FREEDOM and min(costs) < cost(*chosen):
            chosen += options[int(np.argmin(costs))]
    if not chosen:
        return None
    slopes = apart.slopes(chosen)
    return MonthlyCalendar(relative, months, code, chosen, slopes.estimates, slopes.se)


def _columns(times: pd.DatetimeIndex, months: int, code: str | None) -> Floats:
    """Return a column for each of NAMES. Each is zero on average, but for Easter's."""
    first = months_of(days_of(times)) // months * months
    return _columns_from(tuple(first.tolist()), months, code)


@lru_cache(maxsize=64)
def _columns_from(first_months: tuple[int, ...], months: int, code: str | None) -> Floats:
    """The series of a batch share their dates, and so these columns."""
    first = np.array(first_months, np.int64)
    starts, stops = first_days(first), first_days(first + months)
    lengths = stops - starts
    counts = (lengths[:, None] + 6 - (np.arange(7) - (starts[:, None] + 3)) % 7) // 7
    working = counts[:, :5].sum(axis=1)
    if code:
        off = np.array(list(holidays_between(code, starts[0], stops[-1])), "M8[D]")
        working = np.busday_count(starts.astype("M8[D]"), stops.astype("M8[D]"), holidays=off)
    since = easter_offsets(starts)
    easter = np.clip(since + lengths, -EASTER_DAYS, 0) - np.clip(since, -EASTER_DAYS, 0)
    return np.column_stack([
        lengths - months * 365.25 / 12,
        easter / EASTER_DAYS,
        working - lengths * 5 / 7,
        counts[:, :6] - counts[:, 6:],
    ])  # fmt: skip
