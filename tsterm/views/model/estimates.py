"""Estimates with their 95% intervals and p-values, as a table and as JSON."""

import math
from collections.abc import Iterable
from decimal import Decimal

from tsterm.engine.stats.correlation import Z95
from tsterm.engine.stats.size import can_be_squared
from tsterm.views.shapes import Column, Table, Tone
from tsterm.wording import figure

COLUMNS = (
    Column("term"),
    Column("estimate"),
    Column("se", "s.e."),
    Column("lower", "95% from", optional=True),
    Column("upper", "to", optional=True),
    Column("p_value", "p", "p_value"),
)


def estimates_table(terms: Iterable[tuple[str, float, float]]) -> Table:
    """Take each term's name, estimate and standard error. One that may be zero is muted."""
    rows = [(name, x, se, x - Z95 * se, x + Z95 * se, _p_value(x, se)) for name, x, se in terms]
    tones: list[Tone] = ["muted" if lower < 0 < upper else "plain" for *_, lower, upper, _ in rows]
    return Table(COLUMNS, rows, tones)


def _p_value(estimate: float, se: float) -> float:
    """Test for zero by the normal distribution, as R's `coeftest` does for a likelihood fit."""
    return math.erfc(abs(estimate) / se / math.sqrt(2)) if se > 0 else math.nan


def variance_in_words(sigma: float) -> str:
    """Write σ², even where it is beyond the range of floats."""
    if not can_be_squared(sigma):
        return f"σ² {Decimal(sigma) ** 2:.3e}"
    return f"σ² {figure(sigma * sigma)}"


def by_name(table: Table) -> dict[object, dict[str, object]]:
    """Key the rows by their first cell."""
    keys = [column.key for column in table.columns[1:]]
    return {name: dict(zip(keys, cells, strict=True)) for name, *cells in table.rows}
