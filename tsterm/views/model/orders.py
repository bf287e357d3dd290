"""The heat table of orders."""

import math
import time
from collections.abc import Iterator

from tsterm.analysis import modelling, orders
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.criteria import LABELS, Criterion
from tsterm.engine.models.arima.order_table import Cell
from tsterm.spec import edits
from tsterm.views.actions import Action, Actions
from tsterm.views.shapes import Column, Heat, HeatCell, Section, Table, Value

DRAFT_SECONDS = 0.04
"""How often a table that is still filling is shown."""
COLD = 12.0
"""A criterion this far above the best has no support (Burnham and Anderson, 2002)."""

COLUMNS = (
    Column("p"),
    Column("q"),
    Column("loglik", "log lik.", "criterion"),
    *(Column(kind, label, "criterion") for kind, label in LABELS.items()),
    Column("relative_likelihood", "rel. lik."),
    Column("status"),
)


def table(analysis: Analysis) -> Iterator[Section]:
    shown, cells = time.monotonic(), {}
    for cells in orders.filling(analysis):
        if time.monotonic() - shown > DRAFT_SECONDS:
            yield _section(analysis, cells)
            shown = time.monotonic()
    yield _section(analysis, cells)


def _section(analysis: Analysis, cells: orders.Cells) -> Section:
    spec, order = analysis.spec, modelling.fit_cache(analysis)[1]
    scores = {at: cell.fit.score(spec.model.criterion) for at, cell in cells.items() if cell.fit}
    scores = {at: score for at, score in scores.items() if score < math.inf}
    lowest = min(scores.values(), default=0.0)
    support = {at: math.exp((lowest - score) / 2) for at, score in scores.items()}
    best = min((at for at in scores if not cells[at].trouble), key=scores.__getitem__, default=None)

    def heat_cell(at: tuple[int, int]) -> HeatCell:
        if at not in cells:
            return HeatCell()
        behind = scores.get(at, math.inf) - (scores[best] if best else lowest)
        detail = _detail(cells[at], spec.model.criterion, behind)
        heat = min(max(1 - behind / COLD, 0.0), 1.0)
        return HeatCell(scores.get(at), heat, cells[at].trouble is not None, detail)

    grid = [
        [heat_cell((p, q)) for q in range(spec.model.max_q + 1)]
        for p in range(spec.model.max_p + 1)
    ]
    current = (
        (order.p, order.q) if order.p <= spec.model.max_p and order.q <= spec.model.max_q else None
    )
    numbers = Table(COLUMNS, [_row(cells[at], support.get(at)) for at in sorted(cells)])
    return Section(
        f"Orders · {LABELS[spec.model.criterion]}",
        (Heat("p", "q", grid, best, current, _adoption),),
        numbers,
        {
            "models": numbers,
            "criterion": spec.model.criterion,
            "d": order.d,
            "seasonal_order": order[3:6],
        },
    )


def _adoption(p: int, q: int) -> Actions:
    return (Action("adopt", edits.adopt(p, q)),)


def _detail(cell: Cell, kind: Criterion, behind: float) -> tuple[str, ...]:
    """Weigh a fit against the best admissible one, which an inadmissible fit may far undercut."""
    lines = [f"p={cell.order.p} q={cell.order.q}"]
    if cell.fit and behind < math.inf:
        scores = {each: f"{label} {cell.fit.score(each):.1f}" for each, label in LABELS.items()}
        lines[0] += f"  {scores.pop(kind)}"
        if not cell.trouble:
            lines[0] += f"  rel. lik. {math.exp(-behind / 2):.2f}"
        lines.append("  ".join(scores.values()))
    return (*lines, cell.trouble) if cell.trouble else tuple(lines)


def _row(cell: Cell, support: float | None) -> tuple[Value, ...]:
    fit = cell.fit
    scores = (fit.loglik, fit.aic, fit.aicc, fit.bic) if fit else (None,) * 4
    return (cell.order.p, cell.order.q, *scores, support, cell.trouble or "ok")
