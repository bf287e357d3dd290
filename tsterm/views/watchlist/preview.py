"""A closer look at one row of the watchlist."""

from dataclasses import replace

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.panel.plan import Plan, plan
from tsterm.analysis.panel.review import tried
from tsterm.data.dataset import PanelSpan
from tsterm.data.series import Series
from tsterm.errors import TstermError
from tsterm.views import future_steps
from tsterm.views.backtest import verdict
from tsterm.views.model import forecast
from tsterm.views.model.totals import for_reading, totals_table
from tsterm.views.shapes import Ribbon, Section, Sentence
from tsterm.views.watchlist import outlook
from tsterm.views.watchlist.batch import times_of


def of_series(analysis: Analysis, name: str, span: PanelSpan | None = None) -> Section:
    """A row's forecast under its verdict, or under the reason that it is not an ordinary one."""
    series = analysis.series
    is_late = span and (span.steps_behind(series) or span.last_alive(series) is not None)
    if is_late or (span and span.is_new(series)):
        found = plan(analysis, span)
        said = [Sentence(note, "muted") for note in found.notes if note not in series.notes][:1]
        return Section(f"{name} · Forecast", (*said, outlook.chart(series, found)))
    section = forecast.plot(analysis)
    try:
        result = tried(analysis)
        judged = verdict.in_full(result)
        if result.origins.horizon < modelling.horizon(analysis) and result.verdict != "unknown":
            ahead = future_steps.span(series, result.origins.horizon)
            judged = replace(judged, text=f"{judged.text} Tried up to {ahead} ahead.")
    except TstermError as refusal:
        judged = Sentence(refusal.cause, "muted")
    parts = (part for part in section.parts if not isinstance(part, Ribbon))
    return replace(section, title=f"{name} · {section.title}", parts=(judged, *parts))


def of_group(series: Series | None, found: Plan, name: str) -> Section:
    """The sum of a group's series, under its total."""
    title = f"{name} · {found.model}"
    if series is None:
        return Section(title, (Sentence("All of its series stop short of the others.", "muted"),))
    said = [Sentence(note, "warn") for note in found.notes]
    if found.first_year:
        said.append(Sentence(outlook.headline(series, found, as_total=True)))
    table = for_reading(totals_table(found.totals, times_of(found))) if found.totals else None
    title += f" · {future_steps.span(series, len(found.steps))}"
    return Section(title, (*said, outlook.chart(series, found)), table)
