"""The two lines on top: the data, the model and its verdicts; and the pages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tsterm.data.series import Series
from tsterm.engine.models.arima.order import Order
from tsterm.render.appearance import Appearance
from tsterm.tui.screen import pages
from tsterm.tui.screen.spans import Span, Spans, cut, joined, length, spread
from tsterm.tui.state.session import Session
from tsterm.views.backtest.verdict import Standing
from tsterm.views.shapes import Sentence

LEAST_NAME = 14
"""Cells that the series' name keeps, however long the model's is."""
LEAST_FACTS = 24
"""Cells for the name and the transform, which matter more than the model's further terms."""
MARKS = {"good": " ✓", "bad": " ✗", "warn": " ?"}
"""What stands for a verdict on its page's tab, where there is no room for words."""


class Verdicts(NamedTuple):
    residuals: Standing | None
    forecast: Standing | None


class Header(NamedTuple):
    lines: tuple[Spans, Spans]
    left_out: Sentence | None = None
    """The verdict on the forecast, if it found no room. The forecast's pane then shows it."""


def header(
    session: Session, verdicts: Verdicts, page: int, width: int, appearance: Appearance
) -> Header:
    """The verdicts end the status line where there is room, and otherwise the line of pages."""
    if name := session.elsewhere:
        lines = [Span(f" {name}", bold=True)], _tabs(page)
        return Header(
            (spread(lines[0], [], width, appearance), spread(lines[1], [], width, appearance))
        )
    model, facts = [*_model(session), Span(" ")], _facts(session)
    whole = _in_words(verdicts, brief=False)
    if length([*_listed(facts), *model, *whole], appearance) + 8 <= width:
        status = spread([*_listed(facts), Span("     "), *model], whole, width, appearance)
        return Header((status, spread(_tabs(page), [], width, appearance)))
    if width - length(model, appearance) < LEAST_FACTS:
        model = [*_model(session, with_terms=False), Span(" ")]
    room = width - length(model, appearance) - 2
    status = spread(_fitted(facts, room, appearance), model, width, appearance)
    for tabs, said in _ways(page, verdicts):
        if length(tabs + said, appearance) < width:
            return Header((status, spread(tabs, said, width, appearance)))
    tabs = _tabs(page, {pages.DIAGNOSE: verdicts.residuals, pages.BACKTEST: verdicts.forecast})
    left_out = verdicts.forecast.brief if verdicts.forecast else None
    return Header((status, spread(tabs, [], width, appearance)), left_out)


def _ways(page: int, verdicts: Verdicts) -> Iterator[tuple[Spans, Spans]]:
    """Yield the tabs and the verdicts, each time more briefly."""
    yield _tabs(page), _in_words(verdicts, brief=False)
    yield _tabs(page), _in_words(verdicts, brief=True)
    tabs = _tabs(page, {pages.DIAGNOSE: verdicts.residuals})
    yield tabs, _in_words([verdicts.forecast], brief=True)


def _tabs(page: int, marked: Mapping[int, Standing | None] | None = None) -> Spans:
    spans = []
    for number, name in pages.NAMES.items():
        verdict = (marked or {}).get(number)
        tone = verdict.brief.tone if verdict else "muted"
        mark, click = MARKS.get(tone, ""), f"page_{number}"
        if number == page:
            spans.append(Span(f" {number} {name}{mark} ", "accent", True, True, click))
        else:
            parts = ((f" {number}", "accent"), (f" {name}", "muted"), (f"{mark} ", tone))
            spans += [Span(text, ink, click=click) for text, ink in parts]
    return spans


def _in_words(verdicts: Iterable[Standing | None], brief: bool) -> Spans:
    said = []
    for verdict in filter(None, verdicts):
        detail = f" · {verdict.detail}" if verdict.detail and not brief else ""
        said.append([Span(verdict.brief.text + detail, verdict.brief.tone)])
    return [*joined(said), Span(" ")]


def _facts(session: Session) -> list[tuple[int, Span]]:
    """Return what is said of the data, each with its rank: the highest goes first when cramped."""
    spec, analysis = session.spec, session.analysis
    if analysis is None:
        return [(0, Span(spec.data.location, bold=True))]
    series, source = analysis.series, spec.data
    facts = [
        (0, Span(series.name, bold=True, click="notes")),
        (3, Span(series.calendar.frequency, "muted")),
        (2, Span(f"{_present(series):,} obs", "muted")),
    ]
    if source.start or source.end:
        facts.append((4, Span(_range(source.start, source.end), "muted", click="uncrop")))
    if session.shown.transformed:
        unknown = "log" if spec.model.box_cox is None else "Box-Cox"
        label = session.summary.transform if session.summary else unknown
        facts += [(1, Span(label, "other", bold=True, click="log"))] if label else []
    if session.follows:
        facts.append((1, Span("following", "good")))
    if count := len(series.notes):
        facts.append((5, Span(f"{count} note{'s' * (count > 1)}", "muted", click="notes")))
    return facts


@lru_cache(maxsize=1)
def _present(series: Series) -> int:
    return int(np.count_nonzero(~np.isnan(series.values)))


def _range(start: str | None, end: str | None) -> str:
    return f"{start} to {end}" if start and end else f"from {start}" if start else f"to {end}"


def _listed(facts: Sequence[tuple[int, Span]]) -> Spans:
    return [Span(" "), *joined(([span] for _, span in facts), " · ")]


def _fitted(facts: list[tuple[int, Span]], room: int, appearance: Appearance) -> Spans:
    (_, name), *rest = facts
    least = min(length([name], appearance), LEAST_NAME)
    while True:
        left = room - length(_listed([(0, Span("")), *rest]), appearance)
        if left >= least or not rest:
            return _listed([(0, cut([name], max(left, 1), appearance)[0]), *rest])
        rest.remove(max(rest, key=lambda fact: fact[0]))


def _model(session: Session, with_terms: bool = True) -> Spans:
    shown, summary, spec = session.shown, session.summary, session.spec
    plain, seasonal = shown.orders
    ink = "muted" if spec.model.automatic and not summary else "model"
    spans = [Span(str(Order(*plain)), ink, bold=True)]
    drivers = _drivers(summary.drivers if summary else (), with_terms)
    if spec.model.chosen != "arima":
        # The ARIMA is then one member, or only what the panes below describe.
        spans[:0] = [
            Span(spec.model.chosen, "model", True, click="blend"),
            *drivers,
            Span(" · ", "muted"),
        ]
        drivers = []
    if any(seasonal) or shown.seasonal_keys:
        text = "({},{},{})[{}]".format(*seasonal, shown.period)
        spans.append(Span(text, ink, True, shown.seasonal_keys, "seasonal"))
    if summary:
        spans += [Span(f" {term}", "model") for term in summary.terms if with_terms]
        spans += drivers
        spans.append(Span(f"  {summary.score}", click="criterion"))
    else:
        spans.append(Span(f"  {_waiting(session)}", "muted"))
    if shown.seasonal_keys:
        spans.append(Span("  keys: seasonal", "accent", bold=True, click="seasonal"))
    return spans


def _drivers(terms: Sequence[str], in_full: bool) -> Spans:
    """Name the terms in force or, when cramped, the first of them."""
    if not terms:
        return []
    words = " ".join(terms) if in_full or len(terms) == 1 else f"{terms[0]}…"
    return [Span(f" {words}", "model", click=f"page_{pages.DRIVERS}")]


def _waiting(session: Session) -> str:
    if session.results is None or session.cancelled or session.results.job("model").done:
        return "not fitted"
    return "choosing…" if session.spec.model.automatic else "fitting…"
