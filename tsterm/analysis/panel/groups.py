"""Totals over groups of series.

A group's forecast is the sum of its series' means, so groups add up. Its bands come from a forecast
of the group's own summed history, in which whatever the series have in common is already there.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from tsterm.analysis import totals
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.panel.plan import Plan, forecast_of
from tsterm.analysis.panel.review import review
from tsterm.data.dataset import PanelSpan
from tsterm.data.series import Floats, Series
from tsterm.engine.models.forecast import band_probabilities
from tsterm.errors import DataError, TstermError
from tsterm.spec.model import ModelSpec
from tsterm.spec.spec import Spec


@dataclass(eq=False)
class Group:
    """A running sum of series and of their forecasts. It holds no more than one series does."""

    count: int = 0
    failed: int = 0
    is_aligned: bool = True
    mean: Floats = field(default_factory=lambda: np.zeros(0))
    history: Floats = field(default_factory=lambda: np.zeros(0))
    """Newest first, as the series start at different times and end together."""
    first: Plan | None = None
    longest: Series | None = None
    """It lends the sum its dates."""

    def add(self, series: Series, span: PanelSpan | None, found: Plan) -> None:
        self.count += 1
        if self.first is None:
            self.first, self.mean = found, np.zeros_like(found.mean)
        if not _same_steps(found, self.first):
            self.is_aligned = False
            return
        self.mean = self.mean + np.nan_to_num(found.mean)
        values, behind = series.values, span.steps_behind(series) if span else 0
        if np.isnan(values).any():
            values = np.asarray(pd.Series(values).interpolate(), np.float64)
        if behind:
            values = np.append(values, np.full(behind, 0.0 if found.ended else values[-1]))
        elif self.longest is None or len(series) > len(self.longest):
            self.longest = series
        if len(values) > len(self.history):
            self.history = np.append(self.history, np.zeros(len(values) - len(self.history)))
        self.history[: len(values)] += values[::-1]

    def summed(self, name: str) -> Series | None:
        """Return the group's history, unless all of its series have stopped short."""
        if self.longest is None:
            return None
        values = self.history[: len(self.longest)][::-1].copy()
        return Series(values, name, self.longest.times, self.longest.calendar)


def _same_steps(one: Plan, other: Plan) -> bool:
    if one.times is None or other.times is None:
        return one.times is other.times and len(one.mean) == len(other.mean)
    return bool(np.array_equal(one.times.to_numpy(), other.times.to_numpy()))


def group_plan(group: Group, name: str, spec: Spec, reviewed: bool = False) -> Plan:
    if group.first is None:
        raise DataError("None of its series could be forecast, so it has no total.")
    if not group.is_aligned:
        raise DataError(
            "Its series are forecast for different times, so they have no total.",
            "Give them one step and one end, with --resample and --end.",
        )
    notes = (f"It leaves out {group.failed:,} of its series, which failed.",) * bool(group.failed)
    label, series = f"sum of {group.count:,} series", group.summed(name)
    if group.count == 1:
        numbers = group.first.numbers | {"forecast": group.first.mean}
        return replace(group.first, model=label, numbers=numbers, notes=notes)
    if series is None:
        return replace(_without_bands(group.first, group.mean), model=label, notes=notes)
    analysis, chosen = Analysis(series, spec.varied(horizon=len(group.mean))), spec.forecast
    try:
        ahead = forecast_of(analysis, is_new=False)[0]
    except TstermError:  # The choices that suit its series, such as regressors, may not suit a sum.
        analysis = replace(analysis, spec=replace(analysis.spec, model=ModelSpec()))
        ahead = forecast_of(analysis, is_new=True)[0]
    limits = ahead.quantiles(band_probabilities(chosen.levels)).T
    own = {"forecast": ahead.mean} | dict(zip(totals.band_keys(chosen.levels), limits, strict=True))
    floor = 0.0 if series.values.min() >= 0 and group.mean.min() >= 0 else -np.inf
    added = None
    if chosen.total:
        added = totals.totals_of(ahead, series, chosen.total, chosen.levels)
        sums = np.add.reduceat(group.mean, added.periods.starts)
        added = replace(added, numbers=_around(sums, added.numbers, floor))
    year = totals.first_year(ahead, series, chosen.levels)
    centre = group.mean[: totals.steps_in_a_year(series, len(group.mean))].sum(keepdims=True)
    return Plan(
        label,
        group.first.times,
        len(series),
        _around(group.mean, own, floor),
        group.mean,
        added,
        review(analysis, None, group.mean, has_ended=False) if reviewed else None,
        notes,
        first_year=_around(centre, year, floor),
    )


def _around(centre: Floats, own: dict[str, Floats], floor: float) -> dict[str, Floats]:
    """Move bands to the sum of the series. Where the two forecasts differ, they widen."""
    shift, numbers = centre - own["forecast"], {"forecast": centre}
    lows, highs = list(own)[1::2], list(own)[2::2]
    for low, high in zip(lows, highs, strict=True):
        numbers[low] = np.maximum(own[low] + np.minimum(shift, 0), floor)
        numbers[high] = own[high] + np.maximum(shift, 0)
    return numbers


def _without_bands(like: Plan, mean: Floats) -> Plan:
    """Return the plan of a group whose series all stop short, so that it has no recent history."""
    numbers = dict.fromkeys(like.numbers, mean * np.nan) | {"forecast": mean}
    added = None
    if like.totals:
        sums = np.add.reduceat(mean, like.totals.periods.starts)
        unknown = sums * np.nan
        limits = dict.fromkeys(like.numbers, unknown) | {"forecast": sums}
        added = totals.Totals(like.totals.periods, limits, unknown, unknown)
    return Plan("", like.times, like.observed, numbers, mean, added)
