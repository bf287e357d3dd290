"""The two lines on top: the data, the model and its verdicts; and the pages."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from tsterm.data.series import Series
from tsterm.engine.models.arima.order import Order
from tsterm.render.appearance import Appearance
from tsterm.tui.screen import pages
from tsterm.tui.screen.spans import Span, Spans, cut, joined, length, spread
from tsterm.tui.state.session import Session
from tsterm.views.backtest.verdict import Standing

LEAST_NAME = 14
"""Cells that the series' name keeps, however long the model's is."""


def header(
    session: Session, verdicts: Sequence[Standing], page: int, width: int, appearance: Appearance
) -> tuple[Spans, Spans]:
    """The verdicts end the status line where there is room, and otherwise the line of pages."""
    model, facts = [*_model(session), Span(" ")], _facts(session)
    whole = _verdicts(verdicts, brief=False)
    if length([*_listed(facts), *model, *whole], appearance) + 8 <= width:
        left = [*_listed(facts), Span("     "), *model]
        return spread(left, whole, width, appearance), spread(_tabs(page), [], width, appearance)
    room = width - length(model, appearance) - 2
    status = spread(_fitted(facts, room, appearance), model, width, appearance)
    fits = (way for way in _ways(page, verdicts) if length(way[0] + way[1], appearance) < width)
    tabs, said = next(fits, (_tabs(page, 0), []))
    return status, spread(tabs, said, width, appearance)


def _ways(page: int, verdicts: Sequence[Standing]) -> Iterator[tuple[Spans, Spans]]:
    yield _tabs(page), _verdicts(verdicts, brief=False)
    for named in range(len(pages.NAMES), 0, -1):
        yield _tabs(page, named), _verdicts(verdicts, brief=True)


def _tabs(page: int, named: int = len(pages.NAMES)) -> Spans:
    """Name the open page and the first `named`. The rest go by their numbers."""
    spans = []
    for number, name in pages.NAMES.items():
        click = f"page_{number}"
        if number == page:
            spans.append(Span(f" {number} {name} ", "accent", True, True, click))
        else:
            label = f" {name} " if number <= named else " " * (number + 1 == page)
            spans += [Span(f" {number}", "accent", click=click), Span(label, "muted", click=click)]
    return spans


def _verdicts(verdicts: Sequence[Standing], brief: bool) -> Spans:
    said = []
    for verdict in verdicts:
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
        label = session.headline.transform if session.headline else unknown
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


def _model(session: Session) -> Spans:
    shown, headline, spec = session.shown, session.headline, session.spec
    plain, seasonal = shown.orders
    ink = "muted" if spec.model.automatic and not headline else "model"
    spans = [Span(str(Order(*plain)), ink, bold=True)]
    if any(seasonal) or shown.seasonal_keys:
        text = "({},{},{})[{}]".format(*seasonal, shown.period)
        spans.append(Span(text, ink, True, shown.seasonal_keys, "seasonal"))
    if headline:
        spans += [Span(f" {term}", "model") for term in headline.terms]
        spans.append(Span(f"  {headline.score}", click="criterion"))
    else:
        spans.append(Span(f"  {_waiting(session)}", "muted"))
    if shown.seasonal_keys:
        spans.append(Span("  keys: seasonal", "accent", bold=True, click="seasonal"))
    return spans


def _waiting(session: Session) -> str:
    if session.results is None or session.cancelled or session.results.job("model").done:
        return "not fitted"
    return "choosing…" if session.spec.model.automatic else "fitting…"
