"""Many series at a glance: a row for each, or for each group of them."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar, overload

import numpy as np

from tsterm.analysis import anomalies
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import Verdict
from tsterm.analysis.panel.plan import Plan, plan
from tsterm.analysis.panel.review import Review, outline, review
from tsterm.data.dataset import PanelSpan
from tsterm.data.series import Series
from tsterm.errors import DataError
from tsterm.views import future_steps
from tsterm.views.backtest.verdict import TONES
from tsterm.views.shapes import Column, Section, Sentence, Table, Tone
from tsterm.views.watchlist.batch import explain

Cell = TypeVar("Cell")

HISTORY = 72
"""The most points that a row keeps for its sparkline."""
VERDICTS: tuple[Verdict, ...] = ("better", "same", "worse", "unknown")
AS_OPENED, BY_NAME, WORST_FIRST = "as opened", "by name", "worst first"
BY_RISE, BY_FALL, BY_VERDICT = "largest rise first", "largest fall first", "by verdict"
SORTS = (AS_OPENED, BY_NAME, BY_RISE, BY_FALL, BY_VERDICT, WORST_FIRST)

_NAME, _HISTORY = Column("series"), Column("history")
_FLAGS, _VERDICT = Column("flags"), Column("verdict", optional=True)
OF_LEVELS: tuple[Column, ...] = (
    _NAME,
    _HISTORY,
    Column("model"),
    Column("forecast"),
    Column("change", style="percent"),
    Column("verdict"),
    Column("baseline", "against", optional=True),
    Column("horizon", "ahead", optional=True),
    Column("held", "95% held", "percent", optional=True),
    Column("last", optional=True),
)
"""For prices, whose forecast is that of the horizon's end."""
OF_METRICS: tuple[Column, ...] = (
    _NAME,
    _HISTORY,
    Column("last"),
    Column("anomalies"),
    *OF_LEVELS[3:6],
    OF_LEVELS[2],
)
_OF_AMOUNTS = (
    Column("total", style="shared"),
    Column("year_ago", "a year ago", "shared"),
    Column("growth", "change", "percent", optional=True),
    Column("error", style="percent"),
    Column("at_stake", "at stake", "shared"),
)
EXPORTED = (*OF_LEVELS, *_OF_AMOUNTS, _FLAGS, Column("anomalies"), Column("options"))


@dataclass(frozen=True, eq=False)
class RowSummary:
    """What a row says. It holds on to neither the series nor its model."""

    cells: Mapping[str, Any]
    """By the keys of the columns."""
    tone: Tone = "plain"
    plan: Plan | None = None
    review: Review | None = None
    is_tested: bool = True
    """False while its backtest is still to come."""


class Row(Protocol):
    @property
    def label(self) -> str: ...

    @property
    def is_indented(self) -> bool: ...

    @property
    def summary(self) -> RowSummary | Exception | None:
        """None while it is being computed."""

    @property
    def options(self) -> str:
        """What was chosen for this row alone."""


def summarise(
    analysis: Analysis, span: PanelSpan | None, tested: bool, found: Plan | None
) -> RowSummary:
    """Sum up a series. The plan that was `found` for an untested summary need not be made again."""
    series = analysis.series
    found = found or plan(analysis, span, explain=explain)
    looked = (review if tested else outline)(analysis, span, found.mean, found.ended is not None)
    end = float(found.numbers["forecast"][-1])
    cells = {
        **_latest(series, end),
        "model": found.model.removeprefix("ARIMA").replace(" with", "").replace(", ", " "),
        "forecast": end,
        "horizon": future_steps.span(series, len(found.steps)),
        "covers": future_steps.span(series, looked.steps),
        "flags": " ".join(looked.flags),
    }
    if not series.is_price:
        cells |= {"total": looked.total, "year_ago": looked.year_ago, "growth": looked.change}
    if not tested:
        return RowSummary(cells | {"verdict": "…"}, "plain", found, looked, is_tested=False)
    cells |= {"error": looked.error, "at_stake": looked.at_stake, "held": looked.held}
    cells |= {"verdict": looked.verdict, "baseline": looked.baseline}
    tone = "plain" if looked.verdict == "same" else TONES[looked.verdict]
    return RowSummary(cells, tone, found, looked)


def _latest(series: Series, forecast: float) -> dict[str, Any]:
    values, last = series.values, float(series.values[-1])
    return {
        "history": values[:: -math.ceil(len(values) / HISTORY)][::-1].copy(),
        "last": last,
        "change": (forecast - last) / abs(last) if last else math.nan,
    }


def with_latest(summary: RowSummary, series: Series) -> RowSummary:
    """Bring a row up to a newer reading, keeping its forecast and its verdict."""
    return replace(summary, cells={**summary.cells, **_latest(series, summary.cells["forecast"])})


def with_anomalies(summary: RowSummary, analysis: Analysis) -> RowSummary:
    """Count a metric's incidents, and mark it if one is going on."""
    with suppress(DataError):
        cells = {**summary.cells, "anomalies": len(anomalies.incidents(analysis))}
        tone: Tone = "bad" if anomalies.ongoing(analysis) else "plain"
        return replace(summary, cells=cells, tone=tone)
    return summary


def for_review(summary: RowSummary) -> RowSummary:
    """Colour a row by its flags, which are what a reviewer looks for."""
    flags = summary.review.flags if summary.review else ()
    tone: Tone = "muted" if "ended" in flags else "warn" if flags else "plain"
    return replace(summary, tone=tone)


def added_up(members: Sequence[RowSummary | Exception | None]) -> RowSummary | None:
    """Sum up a group, once all of its series are forecast. Its error is theirs, by volume."""
    found = [each for each in members if isinstance(each, RowSummary) and each.review]
    if None in members or not found:
        return None
    reviews = [each.review for each in found if each.review]
    total = float(np.nansum([each.total for each in reviews]))
    # Only an ended series may lack last year's figure without making the sum too small.
    year_ago = sum(
        r.year_ago for r in reviews if not (math.isnan(r.year_ago) and "ended" in r.flags)
    )
    flagged = sum(bool(each.flags) for each in reviews)
    cells = {"total": total, "year_ago": year_ago, "verdict": "", "model": ""}
    cells |= {"growth": total / year_ago - 1 if year_ago > 0 else math.nan}
    cells |= {"flags": f"{flagged:,} flagged" if flagged else ""}
    is_tested = all(each.is_tested for each in found)
    if is_tested:
        tried = [each for each in reviews if not math.isnan(each.error)]
        missed, volume = sum(r.at_stake for r in tried), sum(r.volume for r in tried)
        cells["at_stake"] = sum(each.at_stake for each in reviews)
        cells["error"] = missed / volume if volume else math.nan
    return RowSummary(cells, "data", is_tested=is_tested)


def order_key(sort: str, as_totals: bool) -> Callable[[Row], Any] | None:
    """Return the key of one of `SORTS`. A row with nothing to sort on comes last."""
    if sort == AS_OPENED:
        return None
    if sort == BY_NAME:
        return lambda row: row.label.casefold()
    change = "growth" if as_totals else "change"
    worst = "at_stake" if as_totals else "error"
    key, sign = {BY_RISE: (change, -1), BY_FALL: (change, 1)}.get(sort, (worst, -1))

    def measure(row: Row) -> tuple[int, float]:
        if not isinstance(summary := row.summary, RowSummary):
            return (3 if summary is None else 2), 0.0
        if sort == BY_VERDICT:
            judged = summary.review if summary.is_tested else None
            return (0, VERDICTS.index(judged.verdict)) if judged else (1, 0)
        value = summary.cells.get(key, math.nan)
        if math.isnan(value):
            return 1, -summary.review.volume if summary.review else 0.0
        return 0, sign * value

    return measure


def of_amounts(covers: str) -> tuple[Column, ...]:
    total = Column("total", covers or "total", "shared")
    model = Column("model", optional=True)
    history = Column("history", optional=True)
    return (_NAME, history, total, *_OF_AMOUNTS[1:], _FLAGS, _VERDICT, model)


def listing(rows: Sequence[Row], columns: tuple[Column, ...], title: str, empty: str) -> Section:
    """Only the rows in sight are ever written out, so a long list costs little."""

    def table(shown: tuple[Column, ...]) -> Table:
        return Table(shown, _Lazy(rows, lambda row: _cells(row, shown)), _Lazy(rows, _tone))

    return Section(title, (table(columns) if rows else Sentence(empty, "muted"),), table(EXPORTED))


def _cells(row: Row, columns: Sequence[Column]) -> tuple[Any, ...]:
    summary = row.summary
    cells: dict[str, Any] = {"series": row.label, "history": np.empty(0)}
    if isinstance(summary, RowSummary):
        cells |= summary.cells
    else:
        state = "flags" if _FLAGS in columns and columns is not EXPORTED else "verdict"
        cells[state] = "failed" if summary else "…"
    if columns is EXPORTED:
        cells["options"] = row.options or None
    elif row.is_indented:
        cells["series"] = f"  {row.label}"
    return tuple(cells.get(column.key) for column in columns)


def _tone(row: Row) -> Tone:
    summary = row.summary
    return summary.tone if isinstance(summary, RowSummary) else "warn" if summary else "muted"


class _Lazy(Sequence[Cell], Generic[Cell]):
    def __init__(self, rows: Sequence[Row], find: Callable[[Row], Cell]) -> None:
        self._rows, self._find = rows, find

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int) -> Cell: ...
    @overload
    def __getitem__(self, at: slice) -> list[Cell]: ...
    def __getitem__(self, at: int | slice) -> Cell | list[Cell]:
        if isinstance(at, slice):
            return list(map(self._find, self._rows[at]))
        return self._find(self._rows[at])
