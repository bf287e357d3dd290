"""Everything that moves a series from outside, measured once for every forecaster and pane."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from tsterm.data.series import Flags, Floats, Series
from tsterm.engine.models.base import Training
from tsterm.engine.models.terms import responses
from tsterm.engine.models.terms.calendar.backfit import NEARLY_SHUT
from tsterm.engine.models.terms.calendar.countries import checked_code
from tsterm.engine.models.terms.calendar.country_choice import CountryChoice
from tsterm.engine.models.terms.calendar.detection import CalendarEffects, DailyCalendar, detect
from tsterm.engine.models.terms.known import KnownCauses
from tsterm.engine.models.terms.local_baseline import LocalBaseline, find_baseline
from tsterm.engine.models.terms.piece import Piece
from tsterm.engine.models.terms.responses import Responses
from tsterm.engine.models.terms.shrinkage import VARIATION
from tsterm.errors import UsageError

MOST_LOG = 20.0
"""No regressor multiplies a series by more than e to this power, however far it is pushed."""
MOST_LOG_DOUBT = 3.0
"""A larger standard deviation in logs would only make the bands overflow."""
REOPENED_VARIANCE = 0.25
"""In logs, for a holiday that has always been shut: nothing tells how busy it would be."""
MOSTLY_CLOSED = 0.5
LONGEST_WEEK = 7 * 24 * 60


@dataclass(frozen=True, eq=False)
class CombinedEffect:
    """At each step, a value is the adjusted value times exp(`log_factor`), plus `amount`."""

    log_factor: Floats
    amount: Floats
    log_doubt: Floats
    amount_doubt: Floats
    """The standard deviations of the two."""
    closed: Flags
    """Where the value is zero instead."""

    def part(self, steps: slice) -> "CombinedEffect":
        return CombinedEffect(*(each[steps] for each in vars(self).values()))

    def added(self, values: Floats) -> Floats:
        return np.where(self.closed, 0.0, values * np.exp(self.log_factor) + self.amount)

    def removed(self, values: Floats) -> Floats:
        return np.where(self.closed, np.nan, (values - self.amount) / np.exp(self.log_factor))


@dataclass(frozen=True, eq=False)
class Effects:
    known: KnownCauses
    calendar: CalendarEffects | None = None
    responses: Responses = field(default_factory=Responses)
    strength: float = 1.0
    """The coefficient that an ARIMA model has given the calendar."""

    @property
    def is_empty(self) -> bool:
        return self.calendar is None and self.known.is_empty

    @property
    def country(self) -> CountryChoice | None:
        """The country whose holidays are in force."""
        return self.calendar.found.country if isinstance(self.calendar, DailyCalendar) else None

    def on(self, series: Series) -> "Effects":
        """Return the same estimates, over another stretch of the series."""
        return replace(self, known=self.known.on(series))

    def pieces(self, steps: int) -> list[Piece]:
        """Return each effect over the series and the steps ahead."""
        return [*self.calendar_pieces(steps), *self.responses.pieces(self.known, steps)]

    def calendar_pieces(self, steps: int) -> list[Piece]:
        if not steps or self.calendar is None:
            return self._past_calendar
        ahead = self._calendar_at(self.known.series.future(steps))
        return [
            past.followed_by(later) for past, later in zip(self._past_calendar, ahead, strict=True)
        ]

    def total(
        self, steps: int, pieces: Iterable[Piece] | None = None, flags: bool = True
    ) -> CombinedEffect:
        """Add up these pieces, or all, over the series and the steps ahead.

        `flags` says whether the regressors and events that mean zero have their say.
        """
        n = len(self.known.series)
        sums, variances = np.zeros((2, 2, n + steps))
        calendar = np.zeros(n + steps)
        for piece in self.pieces(steps) if pieces is None else pieces:
            if piece.relative and piece.kind not in ("event", "regressor"):
                calendar += piece.effect
            else:
                sums[int(piece.relative)] += piece.effect
            varies = 0.0 if piece.kind in ("regressor", "working days") else VARIATION
            variances[int(piece.relative)] += (
                np.minimum(piece.se, 1e150) ** 2 + (varies * piece.effect) ** 2
            )
        closed, told = self.known.closed(steps) if flags else np.zeros((2, n + steps), bool)
        if (self.known.values == 0).any():
            is_shut = calendar < NEARLY_SHUT
            # A flag that says open overrules the holiday, of which nothing else is then known.
            closed |= is_shut & ~told
            calendar[is_shut], variances[1, is_shut] = 0, REOPENED_VARIANCE
        if steps and self.responses.each:
            held = self.responses.doubt_of_held(self.known, steps)
            variances[int(self.responses.relative), n:] += held**2
        sums[1] = np.clip(sums[1], -MOST_LOG, MOST_LOG)
        return CombinedEffect(
            sums[1] + calendar,
            sums[0],
            np.minimum(np.sqrt(variances[1]), MOST_LOG_DOUBT),
            np.sqrt(variances[0]),
            closed,
        )

    @cached_property
    def past(self) -> CombinedEffect:
        return self.total(0)

    @cached_property
    def adjusted(self) -> Series:
        """The series as it would have been without the effects. Its ends may be gaps."""
        if self.is_empty:
            return self.known.series
        past, values = self.past, self._removed
        if self.calendar and self.calendar.relative and np.nanmin(values) >= 0:
            # A holiday divided by its factor is a poor guide to the level, so it is damped.
            unsure = (past.log_doubt > 0) & (values > 0)
            noise = self.baseline.spread**2
            kept = np.sqrt(noise / (noise + past.log_doubt**2))
            values = np.where(unsure, self.ordinary * (values / self.ordinary) ** kept, values)
        values = self.opened(values, past.closed)
        return replace(self.known.series, values=values, regressors={}, regressor_origins={})

    def opened(self, values: Floats, closed: Flags) -> Floats:
        """Blank the closures, but bridge those that would leave a phase with hardly a value."""
        if not closed.any():
            return values
        values, period = np.where(closed, np.nan, values), self.week
        phases, present = np.arange(len(values)) % period, np.flatnonzero(~np.isnan(values))
        bridged = (
            closed & (np.bincount(phases, closed) > MOSTLY_CLOSED * np.bincount(phases))[phases]
        )
        if period > 1 and len(present):
            values[bridged] = np.interp(np.flatnonzero(bridged), present, values[present])
        return values

    @cached_property
    def baseline(self) -> LocalBaseline:
        """The baseline of the series without the effects; in logs if `is_in_logs`."""
        values = self._removed
        if self.is_in_logs:
            values = np.log(np.where(values > 0, values, np.nan))
        period = self.week if len(values) >= 3 * self.week else 1
        return find_baseline(values, period, 3 * period if period == 7 else max(period, 4))

    @cached_property
    def is_in_logs(self) -> bool:
        return bool(np.nanmin(self._removed) >= 0 and np.nanmax(self._removed) > 0)

    @cached_property
    def ordinary(self) -> Floats:
        """What an ordinary step would have held."""
        return np.exp(self.baseline.expected) if self.is_in_logs else self.baseline.expected

    def ordinary_through(self, steps: int) -> Floats:
        """Return `ordinary`, carried on at its last level and season."""
        last = self.ordinary[-min(self.week, len(self.ordinary)) :]
        return np.append(self.ordinary, np.resize(last, steps))

    def reason(self, position: int) -> str:
        """Name the holiday or event with the largest effect on a past step, if there is one."""
        named = [p for p in self.pieces(0) if p.kind != "regressor" and p.effect[position]]
        if not named:
            return ""
        piece = max(named, key=lambda piece: abs(piece.effect[position]))
        return piece.name(int(piece.groups[position]))

    @cached_property
    def _removed(self) -> Floats:
        values = self.known.values
        # An amount is not taken off a zero, which would make a closed day or a night negative.
        is_floor = (values == 0) & ~self.past.closed & (np.nanmin(values) >= 0)
        return np.where(is_floor, 0.0, self.past.removed(values))

    @cached_property
    def _past_calendar(self) -> list[Piece]:
        return self._calendar_at(self.known.series.times)

    def _calendar_at(self, times: pd.DatetimeIndex | None) -> list[Piece]:
        if self.calendar is None or times is None:
            return []
        return [replace(p, effect=self.strength * p.effect) for p in self.calendar.pieces(times)]

    @cached_property
    def week(self) -> int:
        """The steps in a week, for data finer than a day that has one; otherwise in the season."""
        period, cycles = self.known.period, self.known.series.calendar.cycles
        weeks = [round(c) for c in cycles if c in (5 * period, 7 * period) and c <= LONGEST_WEEK]
        return weeks[0] if weeks and period > 1 else period


def find_known(data: Training) -> KnownCauses:
    spec = data.spec
    known = KnownCauses(data.series, data.period, spec.exclude, spec.events, spec.settings)
    return data.step(_checked, known)


def find_effects(data: Training) -> Effects:
    """Measure the calendar, the events and the regressors from this data alone."""
    return data.step(_effects, *_inputs(data))


def has_effects(data: Training) -> bool:
    """Say whether `find_effects` would answer at once."""
    return data.cache.holds(_effects, *_inputs(data))


def _inputs(data: Training) -> tuple[KnownCauses, str, bool | None, bool | None]:
    spec = data.spec
    holidays = (spec.holidays or "auto") if spec.finds_holidays else "none"
    # Markets that are shut have no rows, and a price carries no pattern of the calendar.
    if data.series.is_price and spec.holidays is None:
        holidays = "none"
    return find_known(data), holidays, spec.log, spec.log_regressors


def _checked(known: KnownCauses) -> KnownCauses:
    known.check()
    return known


def _effects(known: KnownCauses, holidays: str, log: bool | None, follow: bool | None) -> Effects:
    """Measure the regressors, the calendar in what they leave, and then the regressors again."""
    code = None if holidays in ("auto", "none") else checked_code(holidays)
    if code and known.series.times is None:
        raise UsageError("Holidays need dates, and the data has none.", "Name a --time-column.")
    effects = Effects(known)
    if known.past:
        first = responses.estimate(known, effects.past.removed(known.values), log, follow)
        effects = Effects(known, None, first)
    if holidays == "none":
        return effects
    values = known.values
    if known.past:
        # The calendar sees the closures: they are the plainest sign of which country this is.
        values = np.where(values == 0, 0.0, effects.past.removed(values))
    if (calendar := detect(known.series, values, code, log)) is None:
        return effects
    effects = Effects(known, calendar)
    if not known.past:
        return effects
    second = responses.estimate(known, effects.past.removed(known.values), log, follow)
    return Effects(known, calendar, second)
