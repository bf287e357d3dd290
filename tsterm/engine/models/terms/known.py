"""What the user knows about a series: abnormal ranges, events and regressors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsterm.data.calendar.spans import covered, span_of
from tsterm.data.series import Flags, Floats, Series
from tsterm.engine.models.base import FEWEST_VALUES
from tsterm.engine.models.terms.futures import Future, future_of, is_flag, names
from tsterm.errors import DataError, ModelError, UsageError
from tsterm.spec.knowledge import Event, Setting, TimeSpan
from tsterm.wording import counted

BY_CHANCE = 0.01
"""Zeros under a flag are put down to it if they are less likely than this to be a coincidence."""
NEARLY_ALL = 0.9


@dataclass(frozen=True)
class KnownCauses:
    series: Series
    period: int
    exclude: tuple[TimeSpan, ...] = ()
    events: tuple[Event, ...] = ()
    settings: tuple[Setting, ...] = ()

    def on(self, series: Series) -> "KnownCauses":
        return replace(self, series=series)

    @property
    def is_empty(self) -> bool:
        return not (self.exclude or self.events or self.series.regressors)

    @cached_property
    def excluded(self) -> Flags:
        return covered(self.series, self.exclude, "--exclude")

    @cached_property
    def values(self) -> Floats:
        """The series, with a gap wherever it is excluded."""
        if not self.exclude:
            return self.series.values
        values = np.where(self.excluded, np.nan, self.series.values)
        if (left := int(np.count_nonzero(~np.isnan(values)))) < FEWEST_VALUES:
            raise ModelError(
                f"--exclude leaves {counted(left, 'value')}, too few to forecast from.",
                "Exclude a shorter range.",
            )
        return values

    @cached_property
    def event_names(self) -> tuple[str, ...]:
        """The events that have happened, and so can be measured."""
        present = ~np.isnan(self.values)
        named = dict.fromkeys(event.name for event in self.events)
        return tuple(name for name in named if (self._event(name, 0) & present).any())

    @cached_property
    def past(self) -> dict[str, Floats]:
        """Each regressor and event over the series."""
        columns = {name: x[: len(self.series)] for name, x in self.series.regressors.items()}
        return columns | {name: self._event(name, 0).astype(float) for name in self.event_names}

    def futures(self, steps: int) -> dict[str, Future]:
        """Return each regressor's next values. From an earlier time, those are what then came."""
        series, settings = self.series, () if self.series.is_stretch else self.settings
        return {n: future_of(series, n, settings, self.period, steps) for n in series.regressors}

    def columns(self, steps: int) -> dict[str, Floats]:
        """Return each regressor and event over the series and the steps ahead."""
        if not steps:
            return self.past
        ahead = self.futures(steps)
        columns = {name: np.append(self.past[name], ahead[name].values) for name in ahead}
        return columns | {name: self._event(name, steps).astype(float) for name in self.event_names}

    @cached_property
    def closing(self) -> dict[str, float]:
        """The flags under which the series has always been zero, and the state that means so."""
        values, closing = self.values, dict[str, float]()
        if not self.past or not (values == 0).any():
            return closing
        present = ~np.isnan(values)
        for name, column in self.past.items():
            for state in (0.0, 1.0) if is_flag(column) else ():
                under, other = (
                    values[present & (column == state)],
                    values[present & (column != state)],
                )
                chance = (np.count_nonzero(other == 0) + 0.5) / (len(other) + 1)
                if other.any() and not under.any() and chance ** len(under) < BY_CHANCE:
                    closing[name] = state
        return closing

    @cached_property
    def explains_zeros(self) -> set[str]:
        """The regressors that account for nearly every zero, and so can promise an open day."""
        is_zero = self.values == 0
        return {
            name
            for name, state in self.closing.items()
            if name in self.series.regressors
            and np.mean(self.past[name][is_zero] == state) > NEARLY_ALL
        }

    def closed(self, steps: int) -> tuple[Flags, Flags]:
        """Return where a flag says zero, and where a regressor that could say so was given."""
        n = len(self.series)
        closed, told = np.zeros(n + steps, bool), np.zeros(n + steps, bool)
        if self.closing:
            columns, futures = self.columns(steps), self.futures(steps)
            for name, state in self.closing.items():
                closed |= columns[name] == state
                if name in self.explains_zeros:
                    told |= np.append(~np.isnan(self.past[name]), ~futures[name].held)
        return closed, told

    def check(self) -> None:
        """Refuse what cannot be meant. An earlier stretch need not reach every range."""
        series = self.series
        for setting in self.settings:
            if not any(names(setting, name, series.regressor(name)) for name in series.regressors):
                raise UsageError(
                    f"--set names {setting.column}, which is not a regressor.",
                    f"Add it with --regressors {setting.column}.",
                )
        if not series.is_stretch:
            self._check_past()
            self._check_future()

    def _check_past(self) -> None:
        series = self.series
        for name in series.regressors:
            if np.isnan(self.past[name] + self.values).all():
                raise DataError(
                    f"{name} has no value at any step where {series.name} has one.",
                    "Fill in its past, or leave it out.",
                )
        for span in self.exclude:
            if not covered(series, [span], "--exclude").any():
                raise UsageError(
                    f"--exclude {span} is outside the data, which covers {self._whole}.",
                    "Correct the range, or leave it out.",
                )
        for event in self.events:
            if event.name in series.regressors:
                raise UsageError(f"{event.name} is a regressor already.", "Rename the event.")
            if event.name not in self.event_names:
                raise UsageError(
                    f"The event {event.name} has no past occurrence in the data, which covers "
                    f"{self._whole}, so its effect cannot be measured.",
                    f"Add a range when it happened, with another --event {event.name}=START..END.",
                )

    def _check_future(self) -> None:
        for setting in self.settings:
            if setting.span and not self._reaches_ahead(setting.span):
                raise UsageError(
                    f"The range {setting.span} of --set is over: the data covers {self._whole}.",
                    "Give a range after the last value.",
                )
        self.futures(1 + max((len(setting.values) for setting in self.settings), default=0))

    def notes(self, steps: int) -> Iterator[str]:
        if count := int(np.count_nonzero(self.excluded & ~np.isnan(self.series.values))):
            ranges = " and ".join(span.words for span in self.exclude)
            yield f"Left out {counted(count, 'value')} as abnormal: {ranges}."
        for name, state in self.closing.items():
            when = f"during {name}" if name in self.event_names else f"when {name} is {state:g}"
            yield f"The series has always been zero {when}, so the forecast is too."
        said = set()
        for name, future in self.futures(steps).items():
            regressor = self.series.regressor(name)
            if future.held.any() and (regressor.column, regressor.lag) not in said:
                said.add((regressor.column, regressor.lag))
                yield self._how_held(name, future)

    def _how_held(self, name: str, future: Future) -> str:
        regressor, first = self.series.regressor(name), int(future.held.argmax())
        since = span_of(self.series, len(self.series) + first, len(self.series) + first)
        value = "" if regressor.levels else f" of {future.values[first]:.6g}"
        phase = "day of the week" if self.period == 7 else "point in the season"
        how = {
            "last": f"is held at its last value{value}",
            "usual": f"is held at its usual value{value}",
            "season": f"takes its usual value for each {phase}",
        }[future.way]
        since_words = f"from {since}" if self.series.times is not None else f"from step {first + 1}"
        return f"{regressor.column} has no values {since_words}, so it {how}; --set gives others."

    def _event(self, name: str, steps: int) -> Flags:
        spans = (event.span for event in self.events if event.name == name)
        return covered(self.series, spans, "--event", steps)

    def _reaches_ahead(self, span: TimeSpan) -> bool:
        covered(self.series, [span], "--set")
        return bool(covered(self.series, [replace(span, start="")], "--set", 1)[-1])

    @property
    def _whole(self) -> str:
        return span_of(self.series, 0, len(self.series) - 1).words
