"""Each holiday, event, regressor and outlier, with its effect in the series' units."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.drivers import in_force
from tsterm.data.calendar.spans import times_through
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.models.terms.calendar.countries import holidays_between
from tsterm.engine.models.terms.calendar.days import days_of, weekdays
from tsterm.engine.models.terms.calendar.detection import DailyCalendar
from tsterm.engine.models.terms.calendar.monthly import EASTER, MonthlyCalendar
from tsterm.engine.models.terms.effects import Effects
from tsterm.engine.models.terms.futures import is_flag
from tsterm.engine.models.terms.piece import Kind
from tsterm.engine.stats.correlation import Z95

MOST_STEPS = 110_000
"""How far ahead the calendar is listed: a year, down to steps of five minutes."""
_OUTLIERS = {"outlier": "outlier", "shift": "level shift"}
RAISED = 0.1
"""A logged regressor's effect is given for a rise of this share."""


@dataclass(frozen=True)
class Driver:
    name: str
    kind: Kind
    effect: float
    """What it adds to one step at today's level. The limits are those of its 95% interval."""
    lower: float
    upper: float
    share: float
    """The effect over an ordinary value."""
    steps: tuple[int, int] | None = None
    """The first and last position of its next occurrence, or of an outlier."""
    rise: float | None = None
    """By how much a regressor rises to have that effect; None for a flag."""
    rise_is_share: bool = False
    state: float | None = None
    """The value of a flag that has the effect."""


def drivers(analysis: Analysis) -> list[Driver]:
    """List regressors and events, holidays as they come, other days by size, and outliers."""
    effects, model = in_force.effects(analysis), modelling.arima(analysis)
    return analysis.step(_drivers, effects, model)


def _drivers(effects: Effects, model: FittedArima) -> list[Driver]:
    calendar, days = effects.calendar, list[Driver]()
    if isinstance(calendar, MonthlyCalendar):
        days = list(_of_months(effects, calendar))
    elif calendar:
        days = list(_of_days(effects, calendar))
        days.sort(key=lambda day: -math.inf if day.kind == "holiday" else -abs(day.effect))
    return [*_of_columns(effects), *days, *_of_outliers(model)]


def _sized(
    estimate: float, se: float, relative: bool, level: float
) -> tuple[float, float, float, float]:
    """Return an effect, its limits and its share, where an ordinary value is `level`."""
    ends = estimate + Z95 * se * np.array([0, -1, 1])
    effect, lower, upper = (level * np.expm1(np.minimum(ends, 50)) if relative else ends).tolist()
    return effect, lower, upper, effect / level if level > 0 else math.nan


def _level(effects: Effects) -> float:
    """Return the mean of the latest ordinary values."""
    return float(np.mean(effects.ordinary[-effects.week :]))


def _of_columns(effects: Effects) -> Iterator[Driver]:
    known, relative = effects.known, effects.responses.relative
    for name in known.closing:
        level, state = _level(effects), known.closing[name]
        kind: Kind = "event" if name in known.event_names else "regressor"
        yield Driver(name, kind, -level, -level, -level, -1.0, state=state)
    for response in effects.responses.each:
        name, column = response.name, known.past[response.name]
        rise, distance = None, 1.0
        if response.logged:
            rise, distance = RAISED, math.log1p(RAISED)
        elif not is_flag(column):
            # A round change of about the size by which the regressor really moves.
            rise = distance = 10.0 ** round(math.log10(np.nanstd(column) or 1.0))
        sized = _sized(response.slope * distance, response.se * distance, relative, _level(effects))
        kind = "event" if name in known.event_names else "regressor"
        yield Driver(name, kind, *sized, None, rise, response.logged, None if rise else 1.0)


def _of_months(effects: Effects, calendar: MonthlyCalendar) -> Iterator[Driver]:
    for at, estimate, se in zip(calendar.chosen, calendar.estimates, calendar.se, strict=True):
        sized = _sized(effects.strength * estimate, se, calendar.relative, _level(effects))
        kind: Kind = "feast" if at == EASTER else "working days"
        yield Driver(calendar.name(at), kind, *sized, None, None if at == EASTER else 1.0)


def _of_days(effects: Effects, calendar: DailyCalendar) -> Iterator[Driver]:
    """Give each day of the coming year its whole effect, under the name of its main cause."""
    series = effects.known.series
    if series.times is None:
        return
    n, past = len(series), days_of(series.times[[0, -1]])
    ahead = min(math.ceil(1.02 * 366 * n / (past[1] - past[0] + 1)), MOST_STEPS)
    pieces, times = effects.calendar_pieces(ahead), times_through(series, ahead)
    assert times is not None
    total, ordinary, days = (
        effects.total(ahead, pieces, flags=False),
        effects.ordinary_through(ahead),
        days_of(times),
    )
    se = np.sqrt(sum(piece.se**2 for piece in pieces))
    # A public holiday names its day, however small its own share of the effect.
    sizes = np.array([np.abs(piece.effect) for piece in pieces])
    for at in [at for at, piece in enumerate(pieces) if piece.kind == "holiday"][:1]:
        sizes[at, pieces[at].groups >= 0] = np.inf
    firsts = n + np.flatnonzero(np.diff(days[n - 1 :]))
    # A weekday that is always shut has nothing to lose.
    sizes[:, np.isin(weekdays(days), calendar.found.never_open)] = 0
    listed = set()
    for first, stop in zip(firsts.tolist(), [*firsts[1:].tolist(), n + ahead], strict=True):
        day = slice(first, stop)
        piece = pieces[int(sizes[:, day].sum(axis=1).argmax())]
        name = piece.name(int(piece.groups[first]))
        if piece.kind == "holiday" and effects.country and not series.calendar.is_weekly:
            # The holidays that the past did not have share a group, but each has its own name.
            name = holidays_between(effects.country.code, days[first], days[first]).get(
                days[first], name
            )
        if not sizes[:, day].any() or name in listed:
            continue
        level, moved = (
            float(ordinary[day].mean()),
            float(total.part(day).added(ordinary[day]).mean()),
        )
        if total.closed[day].all():
            sized = (-level, -level, -level, -1.0)
        else:
            estimate = math.log(moved / level) if piece.relative else moved - level
            sized = _sized(estimate, float(se[day].mean()), piece.relative, level)
        if piece.kind == "holiday" or sized[1] * sized[2] > 0:
            listed.add(name)
            yield Driver(name, piece.kind, *sized, (first, stop - 1))


def _of_outliers(model: FittedArima) -> Iterator[Driver]:
    """Measure each against the value that its step would have had without it."""
    fit, transform = model.fit, model.transform
    for outlier in model.regression.outliers:
        if outlier.name in fit.names:
            term, at = list(fit.names).index(outlier.name), outlier.position
            sizes = fit.estimates[term] + Z95 * fit.se[term] * np.array([0, -1, 1])
            without = transform.apply(model.regression.values[at : at + 1]) - sizes[0]
            level = float(transform.invert(without)[0])
            effect, lower, upper = (transform.invert(without + sizes) - level).tolist()
            kind: Kind = "outlier" if outlier.kind == "outlier" else "shift"
            share = effect / level if level > 0 else math.nan
            yield Driver(_OUTLIERS[kind], kind, effect, lower, upper, share, (at, at))
