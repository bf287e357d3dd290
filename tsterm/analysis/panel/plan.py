"""One series' part in a panel's forecast, as plain numbers that are light to send and to keep."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from tsterm.analysis import forecasting, modelling, totals
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.panel.review import Review, review
from tsterm.analysis.totals import Totals
from tsterm.data.dataset import PanelSpan
from tsterm.data.series import Floats
from tsterm.engine.models.forecast import Forecast, band_probabilities
from tsterm.errors import ModelError
from tsterm.wording import counted

Explain = Callable[[Analysis], Sequence[str]]
"""Words the notes on a fitted model, in place of its own. It must be importable by its name."""

FEWEST_TO_MODEL = 4
"""A new series with fewer values is forecast at their mean."""
LEAST_DOUBT = 0.5
"""So few values say little of their spread, which is taken as at least this share of the mean."""


@dataclass(frozen=True, eq=False)
class Plan:
    model: str
    times: pd.DatetimeIndex | None
    observed: int
    """How many steps came before, from which undated steps count on."""
    numbers: dict[str, Floats]
    """`forecast` and the bands, each with a value for every step."""
    mean: Floats
    totals: Totals | None = None
    review: Review | None = None
    notes: tuple[str, ...] = ()
    ended: pd.Timestamp | None = None
    """The time of its last sale or reading, if it has ended."""
    first_year: dict[str, Floats] | None = None
    """The total that its review gives, with bands. Only a headline needs it."""

    @property
    def steps(self) -> range:
        return range(1, len(self.mean) + 1)


@dataclass(frozen=True, eq=False)
class LevelForecast(Forecast):
    """A level that stays, known no better than a few values tell it."""

    level: float
    spread: float
    steps: int
    floor: float

    def at_scores(self, scores: Floats) -> Floats:
        values = np.maximum(self.level + self.spread * scores, self.floor)
        return np.broadcast_to(values, (self.steps, scores.shape[1]))

    @cached_property
    def mean(self) -> Floats:
        return np.full(self.steps, self.level)

    @property
    def psi(self) -> Floats:
        return np.append(1.0, np.full(self.steps - 1, LEAST_DOUBT))


def plan(
    analysis: Analysis,
    span: PanelSpan | None = None,
    reviewed: bool = False,
    explain: Explain | None = None,
) -> Plan:
    """Forecast a series from the end of its panel, however long ago its own last value was."""
    series, chosen, steps = analysis.series, analysis.spec.forecast, modelling.horizon(analysis)
    behind = span.steps_behind(series) if span else 0
    times = series.future(behind + steps)
    times = None if times is None else times[behind:]
    if span and (last := span.last_alive(series)) is not None:
        found = _ended(analysis, times, last, span)
    else:
        reaching = analysis.varied(horizon=behind + steps) if behind else analysis
        ahead, model, notes = forecast_of(reaching, is_new=bool(span and span.is_new(series)))
        if explain and not isinstance(ahead, LevelForecast):
            notes = tuple(explain(reaching))
        if behind:
            late = counted(behind, series.calendar.unit)
            notes = (f"Its last value is {late} older than the others'.", *notes)
        limits = ahead.quantiles(band_probabilities(chosen.levels)).T[:, behind:]
        numbers = {"forecast": ahead.point[behind:]}
        numbers |= dict(zip(totals.band_keys(chosen.levels), limits, strict=True))
        added = chosen.total and totals.totals_of(ahead, series, chosen.total, chosen.levels, span)
        found = Plan(
            model, times, len(series), numbers, ahead.mean[behind:], added or None, notes=notes
        )
    found = replace(found, notes=(*series.notes, *found.notes))
    if reviewed:
        return replace(found, review=review(analysis, span, found.mean, found.ended is not None))
    return found


def forecast_of(analysis: Analysis, is_new: bool) -> tuple[Forecast, str, tuple[str, ...]]:
    """Return the distribution, and the model's name and notes."""
    values = analysis.series.values[~np.isnan(analysis.series.values)]
    try:
        if not is_new or len(values) >= FEWEST_TO_MODEL:
            ahead, fitted = forecasting.forecast(analysis), modelling.fitted(analysis)
            model = ", ".join(filter(None, (fitted.label, fitted.transform.label)))
            return ahead, model, fitted.notes
    except ModelError:
        if not is_new:
            raise
    level = float(values.mean())
    spread = max(float(values.std()), LEAST_DOUBT * abs(level)) * np.sqrt(1 + 1 / len(values))
    ahead = LevelForecast(
        level, spread, modelling.horizon(analysis), floor=0 if level > 0 else -np.inf
    )
    return ahead, "mean", ("It is too new for a model, so its mean so far is used.",)


def _ended(analysis: Analysis, times: pd.DatetimeIndex | None, last: int, span: PanelSpan) -> Plan:
    """What has stopped selling sells nothing. What is no longer measured has no forecast."""
    series, behind = analysis.series, span.steps_behind(analysis.series)
    assert times is not None and series.times is not None
    chosen, nothing = analysis.spec.forecast, np.nan if behind else 0.0
    keys = ["forecast", *totals.band_keys(chosen.levels)]
    added = None
    if chosen.total:
        runs = totals.periods_of(series, chosen.total, len(times), behind)
        sums = dict.fromkeys(keys, np.full(len(runs.starts), nothing))
        added = totals.with_history(runs, sums, series, span)
    flat = np.full(len(times), nothing)
    outcome = "has no forecast" if behind else "is forecast at zero"
    is_zero = not np.nan_to_num(series.values).any()
    past = "has always been zero" if is_zero else f"ended after {series.label(last)}"
    note = f"It {past}, and {outcome}."
    numbers, when = dict.fromkeys(keys, flat), series.times[last]
    return Plan("ended", times, len(series), numbers, flat, added, notes=(note,), ended=when)
