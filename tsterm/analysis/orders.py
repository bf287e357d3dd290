"""The order table of an Analysis."""

from collections.abc import Iterator

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.arima.lattice import Lattice
from tsterm.engine.arima.order import Order
from tsterm.engine.arima.table import Cell, fill_table

Cells = dict[tuple[int, int], Cell]


def filling(analysis: Analysis) -> Iterator[Cells]:
    """Yield the table, by p and q, each time that it grows; or just once if it is already full."""
    lattice, order = modelling.lattice(analysis)
    base, spec = order._replace(p=0, q=0), analysis.spec
    cells = analysis.step(_table, lattice, base, spec.max_p, spec.max_q)
    if len(cells) < (spec.max_p + 1) * (spec.max_q + 1):
        for cell in fill_table(lattice, base, spec.max_p, spec.max_q, analysis.watch):
            cells[cell.order.p, cell.order.q] = cell
            yield cells.copy()
    else:
        yield cells


def _table(lattice: Lattice, base: Order, max_p: int, max_q: int) -> Cells:
    """Start empty. The cache keeps what has been filled in, also when the work is abandoned."""
    return {}
