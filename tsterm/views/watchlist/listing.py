"""Many series at a glance: a row for each, and a closer look at one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsterm.analysis import forecasting, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import Verdict, backtest
from tsterm.data.series import Floats
from tsterm.errors import TstermError
from tsterm.views import future_steps
from tsterm.views.backtest import verdict
from tsterm.views.model import forecast
from tsterm.views.shapes import Column, Section, Sentence, Table, Tone, Value

Cells = tuple[Value | Floats, ...]

COLUMNS = (
    Column("series"),
    Column("history"),
    Column("model", "ARIMA"),
    Column("forecast"),
    Column("change", style="percent"),
    Column("verdict"),
    Column("baseline", "against", optional=True),
    Column("horizon", "ahead", optional=True),
    Column("held", "95% held", "percent", optional=True),
    Column("last", optional=True),
)
VERDICTS: tuple[Verdict, ...] = ("better", "same", "worse", "unknown")
HISTORY = 72
"""The most points that a row keeps for its sparkline."""


@dataclass(frozen=True, eq=False)
class Summary:
    """What a row says of a series. It holds on to neither the series nor its model."""

    history: Floats
    model: str
    last: float
    forecast: float
    """At the end of the horizon."""
    horizon: str
    verdict: Verdict = "unknown"
    baseline: str | None = None
    held: float | None = None

    @property
    def change(self) -> float:
        """From the last value to the forecast, as a share of that value's size."""
        return (self.forecast - self.last) / abs(self.last) if self.last else math.nan

    @cached_property
    def cells(self) -> Cells:
        return tuple(getattr(self, column.key) for column in COLUMNS[1:])


Outcome = Summary | Exception | None
"""None while it is being computed."""

SORTS: dict[str, Callable[[Summary], float] | None] = {
    "as opened": None,
    "by name": None,
    "largest rise first": lambda summary: -summary.change,
    "largest fall first": lambda summary: summary.change,
    "by verdict": lambda summary: VERDICTS.index(summary.verdict),
}


def summarise(analysis: Analysis) -> Summary:
    values, model = analysis.series.values, modelling.arima(analysis)
    median = forecasting.forecast(analysis).median
    short = model.label.removeprefix("ARIMA").replace(" with", "")
    words = short, model.transform.label, "blend" * (analysis.spec.model.chosen == "blend")
    summary = Summary(
        history=values[:: -math.ceil(len(values) / HISTORY)][::-1].copy(),
        model=" ".join(filter(None, words)),
        last=float(values[-1]),
        forecast=float(median[-1]),
        horizon=future_steps.span(analysis.series, len(median)),
    )
    try:
        result = backtest(analysis)
    except TstermError:
        return summary
    if result.verdict == "unknown":
        return summary
    return replace(summary, verdict=result.verdict, baseline=result.best.name, held=result.coverage)


def rank(name: str, outcome: Outcome, sort: str) -> tuple[float, str]:
    """Return a row's place in one of `SORTS`. A row with nothing to sort on comes last."""
    if measure := SORTS[sort]:
        value = measure(outcome) if isinstance(outcome, Summary) else math.nan
        return math.inf if math.isnan(value) else value, ""
    return 0.0, name.casefold() if sort == "by name" else ""


def listing(rows: Sequence[tuple[str, Outcome]], sort: str) -> Section:
    waiting = sum(outcome is None for _, outcome in rows)
    count = f"{len(rows) - waiting:,} of {len(rows):,}" if waiting else f"{len(rows):,}"
    cells = [(name, *_cells(outcome)) for name, outcome in rows]
    table = Table(COLUMNS, cells, [_tone(outcome) for _, outcome in rows])
    return Section(f"Watchlist · {count} series · {sort}", (table,), table)


def preview(analysis: Analysis, name: str) -> Section:
    """One row's forecast, under its verdict."""
    section = forecast.plot(analysis)
    try:
        said = verdict.in_full(backtest(analysis))
    except TstermError as refusal:
        said = Sentence(refusal.cause, "muted")
    return replace(section, title=f"{name} · {section.title}", parts=(said, *section.parts))


def _cells(outcome: Outcome) -> Cells:
    if isinstance(outcome, Summary):
        return outcome.cells
    return np.empty(0), None, None, None, "failed" if outcome else "…", None, None, None, None


def _tone(outcome: Outcome) -> Tone:
    if isinstance(outcome, Summary):
        return "plain" if outcome.verdict == "same" else verdict.TONES[outcome.verdict]
    return "warn" if outcome else "muted"
