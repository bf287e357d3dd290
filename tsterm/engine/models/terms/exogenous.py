"""The calendar, the events and the regressors, as columns for a regression with ARIMA errors."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tsterm.data.series import Flags, Floats, Series
from tsterm.engine.models.base import Training
from tsterm.engine.models.forecast import NormalForecast
from tsterm.engine.models.terms.effects import Effects, find_effects, find_known, has_effects
from tsterm.engine.models.terms.responses import can_be_logged, in_logs
from tsterm.engine.models.terms.term import Times
from tsterm.engine.models.transform import Transform

CALENDAR = "calendar"


@dataclass(frozen=True)
class Exogenous:
    """All the calendar's effects make one column, so its coefficient is near 1."""

    effects: Effects
    follows: bool = False
    """Whether amounts, such as a price, are logged if the series is."""
    transform: Transform = field(default_factory=Transform)
    unused: tuple[str, ...] = ()
    """The columns that the model could not tell from its other terms."""

    def on(self, series: Series) -> "Exogenous":
        return replace(self, effects=self.effects.on(series))

    @cached_property
    def series(self) -> Series:
        """The series without the values that are excluded, or zero for a known cause."""
        known = self.effects.known
        values = self.effects.opened(known.values, self.closed(0))
        return (
            known.series if values is known.series.values else replace(known.series, values=values)
        )

    @property
    def unexplained(self) -> Floats:
        """The series without the calendar and the events, which must not pass for outliers."""
        known, values = self.effects.known, self.series.values
        if self.effects.calendar:
            values = self.effects.total(0, self.effects.calendar_pieces(0)).removed(values)
        for name in known.event_names:
            values = np.where(known.past[name] == 1, np.nan, values)
        return values

    def closed(self, steps: int) -> Flags:
        known = self.effects.known
        if self.effects.calendar is None:
            return known.closed(steps)[0]
        return self.effects.total(steps, self.effects.calendar_pieces(steps)).closed

    @cached_property
    def names(self) -> dict[str, str]:
        """The column of each regressor and event that has one."""
        known = self.effects.known
        kept = (name for name in known.past if name not in known.closing)
        return {name: f"log({name})" if self.is_logged(name) else name for name in kept}

    def is_logged(self, name: str) -> bool:
        regressors = self.effects.known.series.regressors
        in_both = self.follows and self.transform.lam == 0 and name in regressors
        return in_both and can_be_logged(regressors[name])

    def columns(self, times: Times) -> dict[str, Floats]:
        steps = max(times.stop - len(self.series), 0)
        columns = self._through(steps) if steps else self.past
        return {name: column[times.start : times.stop] for name, column in columns.items()}

    def doubt_of_held(self, slopes: dict[str, float], steps: int) -> Floats:
        """Return the standard deviation that regressors with no known future add to a forecast."""
        variance = np.zeros(steps)
        for name, future in self.effects.known.futures(steps).items():
            doubt = future.doubt_on_scale(self.is_logged(name))
            variance += (slopes.get(self.names.get(name, ""), 0.0) * doubt) ** 2
        return np.sqrt(variance)

    @cached_property
    def past(self) -> dict[str, Floats]:
        return self._through(0)

    def _through(self, steps: int) -> dict[str, Floats]:
        given = self.effects.known.columns(steps)
        columns = {
            column: in_logs(name, given[name]) if self.is_logged(name) else given[name]
            for name, column in self.names.items()
        }
        if self.effects.calendar and (calendar := self._calendar(steps))[: len(self.series)].any():
            columns["calendar effects" if CALENDAR in columns else CALENDAR] = calendar
        return {name: column for name, column in columns.items() if name not in self.unused}

    def _calendar(self, steps: int) -> Floats:
        """Return how far the calendar moves an ordinary value, on the modelled scale."""
        total = self.effects.total(steps, self.effects.calendar_pieces(steps))
        if self.transform.lam == 0 and not total.amount.any():
            return np.where(total.closed, 0.0, total.log_factor)
        ordinary = self.effects.ordinary_through(steps)
        moved = np.where(total.closed, ordinary, total.added(ordinary))
        if self.transform.lam is not None:
            lowest = np.nanmin(self.series.values)
            ordinary, moved = np.maximum(ordinary, lowest), np.maximum(moved, lowest / 10)
        return self.transform.apply(moved) - self.transform.apply(ordinary)


@dataclass(frozen=True, eq=False)
class ForecastWithClosures(NormalForecast):
    closed: Flags

    def at_scores(self, scores: Floats) -> Floats:
        return np.where(self.closed[:, None], 0.0, super().at_scores(scores))

    @cached_property
    def mean(self) -> Floats:
        open_ = NormalForecast(self.center, self.se, self.transform, self.weights)
        return np.where(self.closed, 0.0, open_.mean)


def find_exogenous(data: Training) -> Exogenous | None:
    """Return None if there is nothing, so that such models share their fits however asked for."""
    spec, known = data.spec, find_known(data)
    effects = data.step(Effects, known)
    if takes_calendar(data):
        found = find_effects(_either_way(data))
        effects = found if found.calendar else effects
    if effects.is_empty:
        return None
    follows = not spec.textbook if spec.log_regressors is None else spec.log_regressors
    return Exogenous(effects, follows)


def takes_calendar(data: Training) -> bool:
    """Unless asked, ARIMA takes months, quarters and a given difference as auto.arima does."""
    spec = data.spec
    is_textbook = spec.textbook or data.series.calendar.is_monthly_or_quarterly
    return spec.finds_holidays and not (is_textbook and spec.holidays is None)


def has_exogenous(data: Training) -> bool:
    """Say whether `find_exogenous` would answer at once."""
    return not takes_calendar(data) or has_effects(_either_way(data))


def _either_way(data: Training) -> Training:
    """Writing out that the regressors are logged must not change the calendar."""
    return replace(data, spec=replace(data.spec, log_regressors=None))
