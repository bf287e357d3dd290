"""A closer look at one row of the watchlist."""

from dataclasses import replace

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.panel.plan import Plan, plan
from tsterm.analysis.panel.review import tried
from tsterm.data.dataset import Span
from tsterm.data.series import Series
from tsterm.errors import TstermError
from tsterm.views import future_steps
from tsterm.views.backtest import verdict
from tsterm.views.model import forecast
from tsterm.views.model.totals import for_reading, totals_table
from tsterm.views.shapes import Part, Ribbon, Section, Sentence
from tsterm.views.watchlist import outlook
from tsterm.views.watchlist.batch import times_of


def of_series(analysis: Analysis, name: str, span: Span | None = None) -> Section:
    """A row's forecast under its verdict, or under the reason that it is not an ordinary one."""
    series = analysis.series
    is_late = span and (span.steps_behind(series) or span.last_alive(series) is not None)
    if is_late or (span and span.is_new(series)):
        found = plan(analysis, span)
        said = [Sentence(note, "muted") for note in found.notes if note not in series.notes][:1]
        return Section(f"{name} · Forecast", (*said, outlook.chart(series, found)))
    section = forecast.plot(analysis)
    try:
        judged = verdict.in_full(tried(analysis))
    except TstermError as refusal:
        judged = Sentence(refusal.cause, "muted")
    parts = (part for part in section.parts if not isinstance(part, Ribbon))
    return replace(section, title=f"{name} · {section.title}", parts=(judged, *parts))


def of_group(series: Series | None, found: Plan, name: str) -> Section:
    """The sum of a group's series, and its total with the widest band."""
    parts: list[Part] = [Sentence(note, "warn") for note in found.notes]
    table = None
    if found.totals:
        table = for_reading(totals_table(found.totals, times_of(found)))
        low, high = list(found.totals.numbers)[-2:]
        first = {key: outlook.amount(values[0]) for key, values in found.totals.numbers.items()}
        said = f"{table.rows[0][0]}: {first['forecast']} in all"
        parts.append(Sentence(f"{said}, with a {low[2:]}% band of {first[low]} to {first[high]}."))
    if series is None:
        return Section(f"{name} · {found.model}", tuple(parts), table)
    title = f"{name} · {found.model} · {future_steps.span(series, len(found.steps))}"
    return Section(title, (*parts, outlook.chart(series, found)), table)
