"""The order table of an Analysis."""

from collections.abc import Iterator

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.order_table import Cell, fill_table

Cells = dict[tuple[int, int], Cell]


def filling(analysis: Analysis) -> Iterator[Cells]:
    """Yield the table, by p and q, each time that it grows; or just once if it is already full."""
    fit_cache, order = modelling.fit_cache(analysis)
    base, spec = order._replace(p=0, q=0), analysis.spec
    cells = analysis.step(_table, fit_cache, base, spec.model.max_p, spec.model.max_q)
    if len(cells) < (spec.model.max_p + 1) * (spec.model.max_q + 1):
        for cell in fill_table(
            fit_cache, base, spec.model.max_p, spec.model.max_q, analysis.progress
        ):
            cells[cell.order.p, cell.order.q] = cell
            yield cells.copy()
    else:
        yield cells


def _table(fit_cache: FitCache, base: Order, max_p: int, max_q: int) -> Cells:
    """Start empty. The cache keeps what has been filled in, also when the work is abandoned."""
    return {}
