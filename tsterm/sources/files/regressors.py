"""What --regressors names: columns of numbers or of categories, lags, and other sources."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tsterm.data.series import Floats, Regressor, Series
from tsterm.errors import DataError
from tsterm.sources.beside import aligned, other_source
from tsterm.sources.files import words
from tsterm.sources.files.cells import quoted
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.table import SourceColumn, SourceTable
from tsterm.sources.files.values.measures import Measure
from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec

MOST_LEVELS = 30
"""Text with more different values is a label for each row, and not a category."""
MOST_OFFERED = 24
"""So many of a table's first columns are suggested as regressors."""
LONGEST_CLOSURE = 5
"""Steps for which a price stands while its market is shut."""
_LAGGED = re.compile(r"(.+)@(\d{1,6})")
_TRUTHS = {"yes", "no", "true", "false"}


@dataclass(frozen=True, eq=False)
class Regressors:
    table: SourceTable
    source: DataSpec
    measure: Callable[[SourceColumn], Measure]

    @cached_property
    def columns(self) -> list[SourceColumn]:
        """The table's own columns among them."""
        return list(dict.fromkeys(at for at, _ in self._asked if isinstance(at, SourceColumn)))

    @cached_property
    def cells(self) -> dict[str, Floats]:
        """Those columns as numbers, a value a row. A category gives a flag for each level."""
        return {
            origin.name: values for column in self.columns for origin, values in self._read[column]
        }

    def attach(self, series: Series) -> Series:
        """Finish a series that was assembled with `cells`: add other sources, and apply lags."""
        regressors, origins = {}, {}
        for place, lag in self._asked:
            for origin, values in self._on_steps(place, series):
                origin = replace(origin, lag=lag)
                regressors[origin.name] = np.append(np.full(lag, np.nan), values)
                origins[origin.name] = origin
            if lag >= len(series):
                raise DataError(
                    f"A lag of {lag:,} steps is as long as the series.", "Use a shorter lag."
                )
        return replace(series, regressors=regressors, regressor_origins=origins)

    def _on_steps(
        self, place: SourceColumn | tuple[str, Series], series: Series
    ) -> list[tuple[Regressor, Floats]]:
        if isinstance(place, SourceColumn):
            return [(origin, series.regressors[origin.name]) for origin, _ in self._read[place]]
        name, other = place
        values = aligned(other, series)
        if other.is_price:
            filled = pd.Series(values).ffill(limit=LONGEST_CLOSURE, limit_area="inside")
            values = np.asarray(filled, np.float64)
        return [(Regressor(name), values)]

    @cached_property
    def _asked(self) -> list[tuple[SourceColumn | tuple[str, Series], int]]:
        """Each one's column, or its name and its series from elsewhere, and its lag."""
        titles = {column.name for column in self.table.columns}
        asked: list[tuple[SourceColumn | tuple[str, Series], int]] = []
        for typed in self.source.regressors:
            lagged = None if typed in titles else _LAGGED.fullmatch(typed)
            name, lag = (lagged[1].strip(), int(lagged[2])) if lagged else (typed, 0)
            is_own = name.casefold() in map(str.casefold, titles)
            if other := None if is_own else other_source(name, self.source):
                series = load(other)
                asked.append(((other.column or series.name, series), lag))
            else:
                asked.append((self.table.named(name)[0], lag))
        return asked

    @cached_property
    def _read(self) -> dict[SourceColumn, list[tuple[Regressor, Floats]]]:
        return {
            column: _flags(column)
            if _is_category(column)
            else [(Regressor(column.name), self.measure(column).values)]
            for column in self.columns
        }


def _is_category(column: SourceColumn) -> bool:
    """Text is a category, unless it says yes or no. So are codes such as 0, a, b and c."""
    cells = {cell.lower() for cell in column.sample if cell}
    if column.kind is Kind.NUMBER and not column.is_typed:
        different = pc.unique(column.cells).to_pylist()
        codes = [cell for cell in different[:MOST_LEVELS] if cell.isalpha()]
        numbers = [cell for cell in different[:MOST_LEVELS] if cell and not cell.isalpha()]
        return len(numbers) == 1 and not all(map(words.is_missing, codes))
    is_text = column.kind is Kind.TEXT and not cells <= _TRUTHS
    # A column that names the rare days, such as holidays, is blank on nearly all rows.
    return is_text or (column.kind in (Kind.BLANK, Kind.MISSING) and not column.is_typed)


def _flags(column: SourceColumn) -> list[tuple[Regressor, Floats]]:
    """Return a flag for each level but the commonest. A blank is a level where it is common."""
    cells = pd.Series(column.cells.to_pandas()).fillna("").str.strip()
    counts = cells.value_counts()
    if len(counts) > MOST_LEVELS or len(counts) < 2:
        raise DataError(
            f"{quoted(column.name)} holds {len(counts):,} different "
            f"text{'s' * (len(counts) > 1)}, so it cannot serve as a category.",
            f"Use a column of numbers, or one with 2 to {MOST_LEVELS} categories.",
        )
    blank_is_level = counts.index[0] == ""
    levels = tuple(level or "none" for level in counts.index if level or blank_is_level)
    unknown = (cells == "").to_numpy() & (not blank_is_level)
    if len(levels) == 1:
        levels, unknown = ("none", *levels), np.zeros(len(cells), bool)
    return [
        (Regressor(column.name, 0, level, levels), np.where(unknown, np.nan, cells == level))
        for level in levels[1:]
    ]
