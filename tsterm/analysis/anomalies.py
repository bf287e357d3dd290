"""The incidents of an Analysis. They need no fitted model."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.calendar.durations import step_seconds
from tsterm.data.series import Floats, Series
from tsterm.engine.anomalies.incidents import FEWEST_VALUES, Incident, find_incidents
from tsterm.engine.models.terms.effects import Effects, find_effects
from tsterm.errors import DataError

DAY_SECONDS = 86_400
PAUSE = 0.1
"""An incident is still going on if it has paused for less than this share of its length."""


def incidents(analysis: Analysis) -> tuple[Incident, ...]:
    """Return the incidents, worst first.

    Holidays, events and regressors are allowed for, and what the user has left out is known.
    """
    series, model = analysis.series, analysis.spec.model
    if (count := int(np.count_nonzero(~np.isnan(series.values)))) < FEWEST_VALUES:
        raise DataError(
            f"It takes {FEWEST_VALUES} values to tell what is normal, and there are {count}.",
            "Give a longer range.",
        )
    is_by_calendar = model.period is None and series.times is not None
    cycles = series.calendar.cycles if is_by_calendar else (modelling.period(analysis),)
    # An order says nothing about what is normal, so the holidays are looked for all the same.
    automatic = analysis.varied(order=None, seasonal=None)
    return analysis.step(_incidents, series, find_effects(automatic.training), cycles)


def ongoing(analysis: Analysis) -> Incident | None:
    """Return the incident that the last value is part of."""
    last = len(analysis.series) - 1
    return next(
        (
            each
            for each in incidents(analysis)
            if last - each.last <= PAUSE * (each.last - each.first)
        ),
        None,
    )


def _incidents(series: Series, effects: Effects, cycles: tuple[float, ...]) -> tuple[Incident, ...]:
    past = effects.past
    # A holiday is damped as its effect is uncertain, and a closure is no outage.
    values = np.where(past.closed, np.nan, effects.adjusted.values)

    def in_data_units(incident: Incident) -> Incident:
        at = slice(incident.worst, incident.worst + 1)
        expected = float(past.part(at).added(np.array([incident.expected]))[0])
        return replace(incident, actual=float(series.values[incident.worst]), expected=expected)

    return tuple(map(in_data_units, _found(series, values, cycles)))


def _found(series: Series, values: Floats, cycles: tuple[float, ...]) -> tuple[Incident, ...]:
    if series.is_price and np.nanmin(values) > 0:
        return _jumps(values)
    times, step = series.times, step_seconds(series)
    if times is None or not step or step >= DAY_SECONDS:
        return find_incidents(values, cycles)
    weekend = None
    if cycles and cycles[0] * step > DAY_SECONDS / 6:
        weekend = np.asarray(times.day_of_week >= 5)
    return find_incidents(values, cycles, weekend, _clock_steps(times, step))


def _jumps(prices: Floats) -> tuple[Incident, ...]:
    """A price wanders by nature, so only a sudden move or a frozen quote is an incident."""
    before = np.append(np.nan, pd.Series(prices).ffill().to_numpy()[:-1])
    return tuple(
        replace(
            each if each.kind == "flat" else replace(each, first=each.worst, last=each.worst),
            expected=float(before[each.worst]),
        )
        for each in find_incidents(np.log(prices / before))
        if each.kind in ("spike", "dip", "flat")
    )


def _clock_steps(times: pd.DatetimeIndex, step: float) -> NDArray[np.intp]:
    """Number the steps by the local clock, which people keep to when it changes for summer."""
    steps = np.arange(len(times))
    if times.tz is None:
        return steps
    offsets = (times.tz_localize(None) - times.tz_convert(None)).total_seconds().to_numpy()
    return np.asarray(steps + np.round((offsets - offsets.min()) / step).astype(int))
