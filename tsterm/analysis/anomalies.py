"""The incidents of an Analysis. They need no fitted model."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.calendar.durations import step_seconds
from tsterm.data.calendar.spans import covered
from tsterm.data.series import Floats, Series
from tsterm.engine.anomalies.incidents import FEWEST_VALUES, Incident, find_incidents
from tsterm.errors import DataError
from tsterm.spec.knowledge import Span

DAY_SECONDS = 86_400
PAUSE = 0.1
"""An incident is still going on if it has paused for less than this share of its length."""


def incidents(analysis: Analysis) -> tuple[Incident, ...]:
    """Return the incidents, worst first. What the user has left out is known, and is not one."""
    series, model = analysis.series, analysis.spec.model
    values = analysis.step(_unexcluded, series, model.exclude)
    if (count := int(np.count_nonzero(~np.isnan(values)))) < FEWEST_VALUES:
        raise DataError(
            f"It takes {FEWEST_VALUES} values to tell what is normal, and there are {count}.",
            "Give a longer range.",
        )
    is_by_calendar = model.period is None and series.times is not None
    cycles = series.calendar.cycles if is_by_calendar else (modelling.period(analysis),)
    return analysis.step(_incidents, series, values, cycles)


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


def _unexcluded(series: Series, spans: tuple[Span, ...]) -> Floats:
    return np.where(covered(series, spans, "--exclude"), np.nan, series.values)


def _incidents(series: Series, values: Floats, cycles: tuple[float, ...]) -> tuple[Incident, ...]:
    if series.is_price and np.nanmin(values) > 0:
        # Prices move by shares. Their cycles are too faint to matter.
        top = float(np.nanmax(values))
        return tuple(
            replace(each, actual=float(values[each.worst]), expected=top * math.exp(each.expected))
            for each in find_incidents(np.log(values / top))
        )
    times, step = series.times, step_seconds(series)
    if times is None or not step or step >= DAY_SECONDS:
        return find_incidents(values, cycles)
    weekend = None
    if cycles and cycles[0] * step > DAY_SECONDS / 6:
        weekend = np.asarray(times.day_of_week >= 5)
    return find_incidents(values, cycles, weekend, _clock_steps(times, step))


def _clock_steps(times: pd.DatetimeIndex, step: float) -> NDArray[np.intp]:
    """Number the steps by the local clock, which people keep to when it changes for summer."""
    steps = np.arange(len(times))
    if times.tz is None:
        return steps
    offsets = (times.tz_localize(None) - times.tz_convert(None)).total_seconds().to_numpy()
    return np.asarray(steps + np.round((offsets - offsets.min()) / step).astype(int))
