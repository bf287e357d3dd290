"""The report for a manager: a forecast, its chart, its totals and its verdict on one web page."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import BinaryIO

from tsterm.analysis import forecasting, modelling, totals
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.holdout import known_part
from tsterm.analysis.panel.batch import Batch, BatchResult
from tsterm.analysis.panel.plan import Plan, plan
from tsterm.analysis.panel.review import Review
from tsterm.data.series import Series
from tsterm.export import page
from tsterm.export.answer import Answer
from tsterm.export.streams import Stream
from tsterm.views.model.totals import for_reading, totals_table
from tsterm.views.shapes import Column, Table
from tsterm.views.watchlist import outlook
from tsterm.views.watchlist.batch import explain, times_of

MOST_REVIEWED = 20
"""A review list is for one sitting."""
_FLAGS = (
    "“At stake” is a series’ usual volume times its error when tried on the past. “New” began "
    "within the last year, “ended” has stopped, “jumped” has moved to another level, and "
    "“outside” had a last value beyond its 95% band."
)


def to_report(found: Answer, analysis: Analysis | None = None) -> str:
    """Write a forecast as a report, and any other answer section by section."""
    if analysis is None or not isinstance(found.data.get("forecast"), Table):
        title = analysis.series.name if analysis else found.sections[0].title
        return page.page(title, (page.section(s) for s in found.sections if s.parts), found.notes)
    analysis = known_part(analysis)
    series, period = analysis.series, analysis.spec.forecast.total
    if period is None and totals.can_be_totalled(series):
        period = totals.usual_period(series, modelling.horizon(analysis))
    whole = plan(analysis.varied(total=period), reviewed=True, explain=explain)
    ahead = forecasting.forecast(analysis)
    whole = replace(
        whole, first_year=totals.first_year(ahead, series, analysis.spec.forecast.levels)
    )
    blocks = [*_opening(series, whole, bool(period)), *_steps(whole)]
    notes = dict.fromkeys([f"The model is {whole.model}.", *whole.notes])
    return page.page(f"Forecast of {series.name}", blocks, notes)


def _opening(series: Series, found: Plan, as_total: bool) -> Iterator[str]:
    lead = outlook.headline(series, found, as_total)
    yield page.paragraph(lead, "lead")
    yield page.picture(outlook.chart(series, found), lead)
    if found.review:
        verdict = outlook.verdict(series, found.review)
        yield page.paragraph(verdict.text, f"verdict {verdict.tone}")
    if found.totals:
        yield page.heading("Totals")
        yield page.table(_in_words(for_reading(totals_table(found.totals, times_of(found)))))
        yield page.paragraph(
            "A band says how sure the forecast is: the outcome should fall between its low and "
            "its high that share of the time.",
            "muted",
        )


def _steps(found: Plan) -> Iterator[str]:
    columns = (Column("time"), *(Column(key, style="shared") for key in found.numbers))
    rows = zip(times_of(found), *(each.tolist() for each in found.numbers.values()), strict=True)
    yield page.heading("Step by step")
    yield page.table(_in_words(Table(columns, list(rows))))


def _in_words(table: Table) -> Table:
    """Head the limits of the bands `80% low` and `80% high`."""
    sides = {"lo": "low", "hi": "high"}
    columns = (
        replace(each, label=f"{each.key[2:]}% {sides[each.key[:2]]}")
        if each.key[:2] in sides
        else each
        for each in table.columns
    )
    return replace(table, columns=tuple(columns))


class ReportStream(Stream):
    """It keeps the total, the groups and the few series that most need a person."""

    def __init__(self, file: BinaryIO, batch: Batch) -> None:
        batch.prepare_for_a_report()
        super().__init__(file, batch)
        self._worst: list[tuple[float, int, str, Review]] = []
        self._groups: list[tuple[str, Review]] = []
        self._total: tuple[Series, Plan] | None = None
        self._failures: list[str] = []

    def _write(self, result: BatchResult, plan: Plan) -> None:
        if result.level == "all" and result.series is not None:
            self._total = result.series, plan
        elif plan.review and result.level == "group":
            self._groups.append((result.name, plan.review))
        elif review := plan.review:
            heapq.heappush(
                self._worst, (review.at_stake, -self.summary.forecast, result.name, review)
            )
            if len(self._worst) > MOST_REVIEWED:
                heapq.heappop(self._worst)

    def _write_failure(self, result: BatchResult) -> None:
        if len(self._failures) < MOST_REVIEWED or result.level == "all":
            self._failures.append(f"{result.name}: {result.plan}")

    def _finish(self, notes: list[str]) -> None:
        blocks: list[str] = []
        if self._total:
            blocks += _opening(*self._total, as_total=True)
        if self._groups:
            groups = sorted(self._groups, key=lambda group: -group[1].total)
            blocks += [page.heading("By group"), page.table(_listed("group", groups))]
        if self._worst:
            worst = [(name, review) for *_, name, review in sorted(self._worst, reverse=True)]
            blocks += [page.heading("Series to review first"), page.table(_listed("series", worst))]
            blocks.append(page.paragraph(_FLAGS, "muted"))
        if self._total:
            blocks += _steps(self._total[1])
        title, names = f"Forecast of {self.summary.forecast:,} series", list(self.batch.sources)
        if len(names) == 1 and names != ["-"]:
            title += f" in {PurePath(names[0]).name}"
        self.file.write(
            page.page(title, blocks, [*notes, *self._failures]).encode(errors="replace")
        )


def _listed(kind: str, reviews: Sequence[tuple[str, Review]]) -> Table:
    columns = (
        Column(kind),
        Column("total", "forecast", "shared"),
        Column("year_ago", "a year ago", "shared"),
        Column("change", style="percent"),
        Column("error", "past error", "percent"),
        Column("at_stake", "at stake", "shared"),
        Column("flags"),
    )
    rows = [
        (name, r.total, r.year_ago, r.change, r.error, r.at_stake, ", ".join(r.flags))
        for name, r in reviews
    ]
    return Table(columns, rows)
