"""What drives the series, a row a cause."""

from collections.abc import Iterator

import pandas as pd

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.drivers import in_force
from tsterm.analysis.drivers.listing import Driver, drivers
from tsterm.data.calendar.spans import span_of, times_through
from tsterm.engine.models.terms.exogenous import takes_calendar
from tsterm.spec.edits import assign
from tsterm.spec.forecast import LONGEST_HORIZON
from tsterm.views.actions import Action, Jump
from tsterm.views.drivers import marks, words
from tsterm.views.shapes import Column, Section, Sentence, Table, Tone, Value

SHOWN = (
    Column("driver"),
    Column("when"),
    Column("effect", style="shared"),
    Column("share", "change", "percent", optional=True),
    Column("lo95", style="shared"),
    Column("hi95", style="shared"),
)
KEYS = ("name", "kind", "time", "rise", "effect", "lo95", "hi95", "share")
LONGEST_NAME = 30


def table(analysis: Analysis) -> Section:
    listed, effects = drivers(analysis), in_force.effects(analysis)
    series, notes = analysis.series, words.driver_notes(analysis)
    furthest = max((driver.steps[0] for driver in listed if driver.steps), default=0)
    times = times_through(series, max(furthest + 1 - len(series), 0))
    records = Table(
        tuple(map(Column, KEYS)),
        [
            (d.name, d.kind, _time(d, times), _rise(d), d.effect, d.lower, d.upper, d.share)
            for d in listed
        ],
    )
    data = {
        "holidays": effects.country and effects.country.code,
        "drivers": records,
        "notes": notes,
    }
    if not listed:
        return Section("Drivers", (*map(Sentence, notes), *_nothing(analysis)), records, data)
    rows = [(_short(d.name), _when(d, times), d.effect, d.share, d.lower, d.upper) for d in listed]
    tones: list[Tone] = ["plain" if d.lower * d.upper > 0 else "muted" for d in listed]
    shown = Table(SHOWN, rows, tones, lambda row: list(_actions(analysis, listed[row])))
    unit = series.calendar.unit
    title = f"Drivers · effect on {'an' if unit == 'hour' else 'a'} {unit}"
    # Which country was chosen, and why, stands above the rows. The other notes follow them.
    above = 1 if effects.country else 0
    said = [Sentence(note, "muted") for note in notes]
    return Section(title, (*said[:above], shown, *said[above:]), records, data)


def _nothing(analysis: Analysis) -> Iterator[Sentence]:
    model, series = analysis.spec.model, analysis.series
    if series.times is None:
        yield Sentence("The data has no dates, so it has no calendar.")
    elif not (
        takes_calendar(analysis.training) if model.chosen == "arima" else model.finds_holidays
    ):
        yield Sentence("The calendar is off; --holidays auto looks for its effects.")
    elif series.is_price and model.holidays is None:
        yield Sentence("Prices get no calendar; --holidays auto looks for one all the same.")
    else:
        yield Sentence("No holiday, date or day of the month stands out, so none has a term.")
    hint = "--regressors adds other columns, and --event names a range that recurs."
    if series.other_columns:
        hint += f" The source also has {', '.join(series.other_columns)}."
    yield Sentence(hint, "muted")


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"


def _time(driver: Driver, times: pd.DatetimeIndex | None) -> Value:
    if driver.steps is None:
        return None
    return driver.steps[0] + 1 if times is None else times[driver.steps[0]]


def _rise(driver: Driver) -> str | None:
    if driver.rise is None:
        return None
    return f"+{driver.rise:.0%}" if driver.rise_is_share else f"+{driver.rise:,g}"


def _when(driver: Driver, times: pd.DatetimeIndex | None) -> str:
    if driver.state is not None:
        return "during it" if driver.kind == "event" else f"when {driver.state:g}"
    if (time := _time(driver, times)) is not None:
        return str(time.date()) if isinstance(time, pd.Timestamp) else f"step {time}"
    return f"per {rise}" if (rise := _rise(driver)) else "in its month"


def _actions(analysis: Analysis, driver: Driver) -> Iterator[Action]:
    series, events = analysis.series, analysis.spec.model.events
    if driver.kind == "regressor":
        yield marks.set_future(series, series.regressor(driver.name).column)
    elif driver.kind == "event":
        others = tuple(event for event in events if event.name != driver.name)
        yield Action("drop the event", assign(event=others))
    elif driver.steps and driver.steps[0] < len(series):
        yield Action("show it", Jump("series.plot", *driver.steps))
        if driver.kind == "outlier":
            yield marks.leave_out(span_of(series, *driver.steps))
    elif driver.steps and (steps := driver.steps[1] + 1 - len(series)) > modelling.horizon(
        analysis
    ):
        yield Action("forecast that far", assign(horizon=min(steps, LONGEST_HORIZON)))
    elif driver.steps:
        yield Action("show it", Jump("parts.plot", *driver.steps))
