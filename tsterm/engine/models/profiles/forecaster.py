"""The profiles forecaster."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.base import Fitted, Member, Training
from tsterm.engine.models.profiles.autoregression import psi_weights
from tsterm.engine.models.profiles.candidates import Candidates
from tsterm.engine.models.profiles.clock import Clock
from tsterm.engine.models.profiles.cycles import (
    Cycles,
    named_cycles,
    steps_to_keep,
    with_found_cycles,
    with_weekend,
)
from tsterm.engine.models.profiles.distribution import EmpiricalForecast
from tsterm.engine.models.profiles.scale import choose_scale
from tsterm.engine.models.profiles.stack import Stack
from tsterm.engine.models.profiles.trials import Past
from tsterm.engine.models.transform import Transform
from tsterm.errors import ModelError
from tsterm.spec.model import ModelSpec
from tsterm.wording import spoken_list

FEWEST = 16
"""The fewest values that leave any past forecasts to learn from."""
OUTGROWN = 1.2
"""A refit learns new weights once the history is this many times as long."""


def fit(data: Training) -> "FittedProfiles":
    return data.step(_fit, data.series, data.spec, data.period, data.cycles)


@dataclass(frozen=True)
class Choices:
    """What is settled from the data once, and kept by a refit."""

    kept: int
    cycles: Cycles
    transform: Transform
    center: float
    spread: float

    def standardised(self, values: Floats) -> Floats:
        return (self.transform.apply(values) - self.center) / self.spread


@dataclass(frozen=True, eq=False)
class FittedProfiles(Fitted):
    series: Series
    choices: Choices
    clock: Clock
    past: Past
    stack: Stack

    @property
    def label(self) -> str:
        return "Profiles"

    @property
    def members(self) -> tuple[Member, ...]:
        cycles, unit = self.choices.cycles, self.series.calendar.unit
        lengths = [f"{round(cycle):,}" for cycle in (*cycles.whole, cycles.year) if cycle]
        parts = "Recent levels and trends"
        if lengths:
            listed = spoken_list(lengths)
            parts = f"The usual shape of every {listed} {unit}s, on recent levels and trends"
        return (Member(self.label, 1.0, f"{parts}, weighed by past errors."),)

    @property
    def transform(self) -> Transform:
        return self.choices.transform

    @property
    def residuals(self) -> Floats:
        return self._residuals

    def forecast(self, steps: int) -> EmpiricalForecast:
        quantiles = self.stack.quantiles(self.past, self.clock.leads(steps))
        table = self.choices.center + self.choices.spread * quantiles
        whole = not np.any(self.series.values[-len(self.clock.slots) :] % 1 > 0)
        psi = partial(psi_weights, self.past.candidates.rest)
        record = self.choices.center + self.choices.spread * np.nanmax(self.past.candidates.values)
        return EmpiricalForecast(table, self.transform, record, psi, whole)

    def refit(self, series: Series) -> "FittedProfiles":
        clock = _clock(series, self.choices.kept)
        values = self.choices.standardised(clock.values())
        if not self.choices.cycles.fit_in(len(values)):
            raise ModelError("The series is now too short for its cycles.", "Fit it afresh.")
        if len(values) > OUTGROWN * len(self.stack.past):
            return _learn(clock, self.choices, values)
        past = Past(Candidates(values, self.choices.cycles, self.past.candidates))
        return FittedProfiles(series, self.choices, clock, past, self.stack)

    @cached_property
    def _residuals(self) -> Floats:
        slots, n = self.clock.slots, len(self.past)
        origins = np.arange(min(self.choices.cycles.main, n // 2), n - 1)
        medians = np.full(slots.max() + 1, np.nan)
        medians[origins + 1] = self.stack.next_values(self.past, origins)
        residuals = np.full(len(self.series), np.nan)
        actual = self.choices.standardised(self.series.values[-len(slots) :])
        residuals[-len(slots) :] = self.choices.spread * (actual - medians[slots])
        return residuals


def _fit(series: Series, spec: ModelSpec, period: int, named: tuple[float, ...]) -> FittedProfiles:
    kept = steps_to_keep(period, named)
    clock = _clock(series, kept)
    values = clock.values()
    cycles = named_cycles(period, named, len(values))
    if spec.period != 1:
        cycles = with_found_cycles(cycles, values)
    if cycles.week and (weekdays := clock.weekdays()) is not None:
        cycles = with_weekend(cycles, values, weekdays)
    transform = choose_scale(values, spec, cycles.whole or (1,))
    transformed = transform.apply(values)
    center = float(np.nanmedian(transformed))
    spread = float(np.nanmean(np.abs(transformed - center))) or abs(center) or 1.0
    standardised = (transformed - center) / spread
    return _learn(clock, Choices(kept, cycles, transform, center, spread), standardised)


def _learn(clock: Clock, choices: Choices, values: Floats) -> FittedProfiles:
    past = Past(Candidates(values, choices.cycles))
    return FittedProfiles(clock.series, choices, clock, past, Stack(past))


def _clock(series: Series, kept: int) -> Clock:
    clock = Clock.of(series, kept) if not np.isnan(series.values).all() else None
    count = int(np.count_nonzero(~np.isnan(clock.values()))) if clock else 0
    if clock is None or count < FEWEST:
        raise ModelError(
            f"Profiles need at least {FEWEST} recent values, and there are {count}.",
            hint="Load a longer series, or choose another model.",
        )
    return clock
