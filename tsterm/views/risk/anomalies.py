"""The incidents: a ranked table, and the series with each of them marked."""

from collections.abc import Sequence

import numpy as np

from tsterm.analysis import anomalies
from tsterm.analysis.analysis import Analysis
from tsterm.data.calendar.spans import span_of
from tsterm.data.series import Series
from tsterm.engine.anomalies.incidents import Incident, Kind
from tsterm.spec.edits import Shown
from tsterm.spec.spec import Spec
from tsterm.views.actions import Action, Actions, Jump
from tsterm.views.future_steps import span
from tsterm.views.shapes import (
    Axis,
    Chart,
    Column,
    Layer,
    Line,
    Points,
    Section,
    Sentence,
    Shade,
    Table,
    Value,
)
from tsterm.wording import counted, figure_or_count

KINDS: dict[Kind, str] = {
    "spike": "a spike",
    "dip": "a dip",
    "high": "high",
    "low": "low",
    "shift": "at a new level",
    "noisy": "noisier than usual",
    "calm": "calmer than usual",
    "flat": "a flat line",
}
COLUMNS = (
    *map(Column, ("time", "start", "end")),
    Column("actual", style="shared"),
    Column("expected", style="shared"),
    Column("score"),
    Column("kind"),
)
SHOWN_COLUMNS = (
    Column("start"),
    Column("kind"),
    Column("lasted"),
    Column("actual", style="shared"),
    Column("expected", style="shared"),
    Column("score", optional=True),
    Column("end", optional=True),
)


def table(analysis: Analysis) -> Section:
    """The incidents, worst first."""
    series, found = analysis.series, anomalies.incidents(analysis)
    numbers = _numbers(series, found)
    data = {"anomalies": numbers}
    if not found:
        calm = Sentence(f"Nothing abnormal in {counted(len(series), 'value')}.", "good")
        return Section("Anomalies", (calm,), numbers, data)
    now = anomalies.ongoing(analysis)
    rows = [
        (
            time_at(series, each.first),
            each.kind,
            "" if each.kind == "shift" else span(series, each.last - each.first + 1),
            each.actual,
            each.expected,
            round(each.score, 1),
            time_at(series, each.last),
        )
        for each in found
    ]

    def actions(row: int) -> Actions:
        show = Action("show it", Jump("anomalies.plot", found[row].first, found[row].last))
        return [show, *_leaving_out(series, found[row])]

    listing = Table(
        SHOWN_COLUMNS, rows, ["bad" if each is now else "plain" for each in found], actions
    )
    state = Sentence("The latest value is normal.", "good")
    if now:
        state = Sentence(f"Abnormal now: {KINDS[now.kind]} since {series.label(now.first)}.", "bad")
    return Section(f"Anomalies · {len(found):,}", (state, listing), numbers, data)


def plot(analysis: Analysis) -> Section:
    series, found = analysis.series, anomalies.incidents(analysis)

    def actions(x: float) -> Actions:
        nearest = min(found, key=lambda each: max(each.first - x, x - each.last))
        return _leaving_out(series, nearest)

    line = Line(np.arange(float(len(series))), series.values)
    chart = Chart(
        (line, *marks(found)), Axis("time", series.times), actions=actions if found else None
    )
    return Section("Incidents", (chart,), _numbers(series, found))


def marks(found: Sequence[Incident]) -> list[Layer]:
    """Shade the incidents that last, and ring the worst moment of each."""
    if not found:
        return []
    x, y = np.array([(each.worst, each.actual) for each in found]).T
    shades = [Shade(each.first, each.last) for each in found if each.last > each.first]
    return [*shades, Points(x, y, "bad", "anomaly", "ring")]


def in_words(series: Series, incident: Incident) -> str:
    """Tell an incident that is going on."""
    actual, expected = figure_or_count(incident.actual), figure_or_count(incident.expected)
    return (
        f"{KINDS[incident.kind]} since {series.label(incident.first)}, "
        f"with {actual} where {expected} was expected"
    )


def _leaving_out(series: Series, incident: Incident) -> Actions:
    if incident.kind == "shift":
        return []  # It has no end, and the model follows the new level.
    left_out = span_of(series, incident.first, incident.last)

    def edit(spec: Spec, shown: Shown) -> Spec:
        return spec.varied(exclude=(*spec.model.exclude, left_out))

    return [Action("leave it out of the model", edit)]


def time_at(series: Series, position: int) -> Value:
    return position + 1 if series.times is None else series.times[position]


def _numbers(series: Series, found: Sequence[Incident]) -> Table:
    rows = [
        (
            *(time_at(series, position) for position in (each.worst, each.first, each.last)),
            *(each.actual, each.expected, each.score, each.kind),
        )
        for each in found
    ]
    return Table(COLUMNS, rows)
