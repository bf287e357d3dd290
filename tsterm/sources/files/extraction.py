"""One table and the user's choices: the steps from there to each Series, each taken once."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from tsterm.data.calendar.absence import adds_up
from tsterm.data.calendar.assembly import assemble, shared_grid
from tsterm.data.calendar.grid import TimeGrid
from tsterm.data.calendar.sessions import on_exchange
from tsterm.data.series import Series
from tsterm.errors import DataError, UsageError
from tsterm.sources.files import words
from tsterm.sources.files.cells import listed, quoted
from tsterm.sources.files.dates.timeline import Timeline, dates_beside, find_timeline
from tsterm.sources.files.layout.body import STACK
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.table import SourceColumn, SourceTable, choices
from tsterm.sources.files.panels import Panel, find_panel, labelled, may_be_counts
from tsterm.sources.files.plausibility import check_reading
from tsterm.sources.files.regressors import MOST_OFFERED, Regressors
from tsterm.sources.files.row_selection import frequencies, in_order, of_one_frequency, with_dates
from tsterm.sources.files.values.measures import (
    Measure,
    is_measure,
    is_percent,
    is_price,
    likeliest,
    read_measure,
)
from tsterm.sources.files.values.numbers import lone_negative
from tsterm.spec.data import DataSpec


@dataclass(frozen=True, eq=False)
class Reading:
    """A table, read as `source` asks."""

    table: SourceTable
    source: DataSpec
    _measures: dict[SourceColumn, Measure] = field(default_factory=dict)

    @classmethod
    def of(cls, table: SourceTable, source: DataSpec) -> "Reading":
        """Read a table as the user asks, and otherwise as its source suggests."""
        defaults = table.origin.defaults.items()
        source = replace(source, **{k: v for k, v in defaults if getattr(source, k) is None})
        if source.aggregate == "count" and not (
            source.column or any(map(is_measure, table.columns))
        ):
            ones = SourceColumn(pa.repeat(1.0, len(table)), len(table.columns) + 1, "rows")
            table, source = (
                replace(table, columns=[*table.columns, ones]),
                replace(source, column="rows"),
            )
        return cls(table, _column_as_series(table, source))

    @cached_property
    def timeline(self) -> Timeline:
        return find_timeline(self.table, self.source)

    @cached_property
    def regressors(self) -> list[SourceColumn]:
        return self._regressors.columns

    @cached_property
    def _regressors(self) -> Regressors:
        return Regressors(self.table, self.source, self.measure)

    @cached_property
    def panel(self) -> Panel:
        asked = self.table.matching(self.source.column) if self.source.column else []
        values = [c for c in self.table.columns if words.VALUES[0].fullmatch(c.words)]
        chosen = [column for column in asked or values if column.kind is Kind.NUMBER]
        spare = SourceTable(
            [c for c in self.table.columns if c not in self.regressors], self.table.rows
        )
        return find_panel(spare, self.timeline, chosen, self.source)

    @cached_property
    def grid(self) -> TimeGrid | None:
        """The steps that all the series of a panel take."""
        dates = self.timeline.dates
        if dates is None or not self.panel.keys or self.blocks:
            return None
        values, name = self.measure(self.column).values, self._name(self.column, None)
        numbers = self.panel.numbers
        return shared_grid(values, dates.times, numbers, name, self.source, self._is_price)

    @cached_property
    def pivot_grid(self) -> TimeGrid | None:
        """The steps of a table with a column a series, if its empty cells are zeros."""
        dates, columns = self.timeline.dates, self.measures
        if dates is None or self.panel.keys or self.blocks or len(columns) < 2:
            return None
        if not (self.source.fill == "zero" or all(map(may_be_counts, columns))):
            return None
        try:
            values = np.concatenate([self.measure(column).values for column in columns])
        except DataError:
            return None
        rows, numbers = np.tile(np.arange(len(self.table)), len(columns)), np.arange(len(columns))
        times, name = dates.times[rows], self.table.origin.title
        grid = shared_grid(values, times, numbers.repeat(len(self.table)), name, self.source)
        return grid if grid and grid.fill == "zero" and not grid.adds else None

    def _grid_of(
        self, column: SourceColumn, member: str | None, has_blanks: bool
    ) -> TimeGrid | None:
        if member is not None:
            return self.grid if column is self.column else None
        return self.pivot_grid if has_blanks and column in self.measures else None

    @cached_property
    def candidates(self) -> list[SourceColumn]:
        """The columns that could be the series."""
        used = {*self.timeline.columns, *self.panel.keys, *self.regressors}
        numeric = [c for c in self.table.columns if c.kind is Kind.NUMBER and c not in used]
        if not numeric:
            raise DataError(
                "There is no column of values beside the times and labels.",
                f"The columns are {listed([column.name for column in self.table.columns])}."
                + (" To count the rows, give --aggregate count." if self.timeline.dates else ""),
            )
        return numeric

    @cached_property
    def column(self) -> SourceColumn:
        """The column that was asked for, as a column or as a series, or else the likeliest."""
        wanted, series = self.source.column, self.source.series
        found = self.table.named(wanted) if wanted else self.candidates
        if series and not self.panel.keys:
            found = [column for column in self.table.matching(series) if column in found] or found
        best = found[0] if len(found) == 1 else likeliest(found)
        # The open must not stand in for a close that cannot be read.
        named = [c for c in self.table.columns if c.words in ("close", "value")]
        unread = named and all(column.kind is not Kind.NUMBER for column in named)
        if unread and not (wanted or series):
            return named[0]
        if not (wanted or series or self.panel.keys or self.source.aggregate == "count"):
            check_reading(self.table, self.timeline, best, self.measure(best).values)
        return best

    def chosen(self) -> Series:
        """Return the series that the source asks for."""
        wanted = self.source.series
        if self.panel.keys and (wanted or not self.source.aggregate):
            can_add = adds_up(self._name(self.column, None))
            member = self.panel.pick(wanted or self._foremost, self.table, can_add)
            series = self.series(self.column, member)
            took = f"Took {quoted(member)}, one of {len(self.panel.rows):,} series."
            return replace(series, notes=(took, *series.notes))
        if (
            not wanted
            or wanted in self.blocks
            or self.column in self.table.matching(wanted)
            or labelled(wanted, self.table, {"": np.zeros(1, dtype=np.int64)})
        ):
            return self.series(self.column)
        names = self.blocks or [column.name for column in self.candidates]
        raise DataError(f"There is no series {quoted(wanted)}.", choices(wanted, names, "series"))

    @property
    def _foremost(self) -> str | None:
        """The first of several tables of the same times: the others are its variants."""
        dates = self.timeline.dates
        if not dates or [key.title for key in self.panel.keys] != [STACK]:
            return None
        (name, first), (_, second), *_ = self.panel.rows.items()
        return name if dates.times[first].dropna().equals(dates.times[second].dropna()) else None

    @cached_property
    def blocks(self) -> list[str]:
        """The frequencies in the file, finest first, if it has more than one."""
        return frequencies(self.timeline.dates)

    def series(
        self, column: SourceColumn, member: str | None = None, is_choice: bool = True
    ) -> Series:
        """Return one column, over the rows of one member of the panel or over all.

        Where every column is taken in turn, none `is_choice`, and no note says that it was taken.
        """
        if column in self.regressors:
            raise UsageError(
                f"{quoted(column.name)} cannot be both the series and a regressor.",
                "Name another column.",
            )
        if member is None and self.timeline.columns and not self.source.time_column:
            lead = self.timeline.columns[0]
            if (own := dates_beside(column, lead, self.table)) is not lead:
                source = replace(self.source, time_column=str(own.position))
                return replace(self, source=source).series(column, None, is_choice)
        measure = self.measure(column)
        rows = np.arange(len(self.table)) if member is None else self.panel.rows[member]
        notes = [*self.table.notes, *self.choices(column, member, is_choice)]
        dates = self.timeline.dates
        if dates is None:
            rows = in_order(rows, self.timeline, notes)
        else:
            notes += dates.notes
            rows = with_dates(rows, self.table, self.timeline, measure.values, notes)
            rows = of_one_frequency(rows, dates, self.source.series, notes)
        # Dated rows are in file order, so all of them need no copy.
        part = slice(None) if dates and len(rows) == len(self.table) else rows
        values, times = measure.values[part], dates.times[part] if dates else None
        absent = np.isnan(values)
        if absent.all():
            raise DataError(
                f"{quoted(member or column.name)} has no values.", "Pick another series or column."
            )
        if self.regressors:  # The rows after the last value are there for them.
            order = np.arange(len(rows)) if times is None else times.to_numpy("datetime64[us]")
            absent &= order < order[~absent].max()
        grid = self._grid_of(column, member, bool(absent.any()))
        is_filled = grid and grid.fills_blanks and grid.fill != "gap"
        if absent.any() and not (column.is_typed or is_filled):
            notes += measure.account(rows[absent], self.table)
        # A lost stake is -1 too, so it cannot be dropped.
        if not column.is_typed and (doubtful := lone_negative(values)):
            notes.append(
                f"{doubtful:g} is the only negative value, and it fills "
                f"{np.count_nonzero(values == doubtful):,} cells. "
                "It is kept as a number; if it stands for no reading, empty those cells."
            )
        series = assemble(
            values,
            times,
            self._name(column, member),
            self.source,
            notes=tuple(notes),
            regressors={name: cells[part] for name, cells in self._regressors.cells.items()},
            is_price=self._is_price if member else is_price(column, self.table),
            grid=grid,
        )
        origin = self.table.origin
        series = self._regressors.attach(on_exchange(series, origin.exchange))
        used = {column, *self.timeline.columns, *self.panel.keys}
        others = (c.name for c in self.table.columns[:MOST_OFFERED] if c not in used)
        dated_by = ", ".join(part.name for part in self.timeline.columns)
        picks = {"column": column.name, "time_column": dated_by, "sheet": origin.sheet}
        picked = {option: name for option, name in picks.items() if name}
        series = replace(series, other_columns=tuple(others), picked=picked)
        return replace(series, is_ticker=origin.is_ticker, is_percent=is_percent(column))

    @cached_property
    def _is_price(self) -> bool:
        return is_price(self.column, self.table)

    def measure(self, column: SourceColumn) -> Measure:
        if column not in self._measures:
            self._measures[column] = read_measure(column, self.table, self.source.decimal)
        return self._measures[column]

    def _name(self, column: SourceColumn, member: str | None) -> str:
        generic = column.words in ("", "x", "0") or words.VALUES[0].fullmatch(column.words)
        origin = self.table.origin
        if member is not None:
            return member if generic else f"{member} {column.name}"
        if column.name in origin.names:
            return origin.names[column.name]
        if generic:
            return origin.title or (column.title if len(column.title) > 1 else "series")
        if (
            origin.title
            and words.PRICE_FIELD.fullmatch(column.words)
            and is_price(column, self.table)
        ):
            return f"{origin.title} {column.name.lower()}"
        return column.name

    @cached_property
    def measures(self) -> list[SourceColumn]:
        """The candidates that are not ids or the like."""
        return list(filter(is_measure, self.candidates))

    def choices(
        self, column: SourceColumn, member: str | None, is_choice: bool = True
    ) -> Iterator[str]:
        if member is None and self.panel.keys:
            yield f"Took all {len(self.panel.rows):,} series together; --series picks one."
        if is_choice and not self.source.column and len(self.candidates) > 1:
            yield (
                f"Took {quoted(column.name)}, one of {len(self.candidates):,} columns of numbers; "
                "--column or the open dialog picks another."
            )
        used = self.timeline.columns
        others = any(column not in used for column in self.table.dated)
        choice = "; --time-column picks another" if others and not self.source.time_column else ""
        if (len(used) > 1 and not self.table.is_reshaped) or (used and choice):
            yield f"The times come from {listed([part.name for part in used])}{choice}."


def _column_as_series(table: SourceTable, source: DataSpec) -> DataSpec:
    """Let --column name a row of a wide table, which to its user is much the same."""
    if source.column and not source.series and not table.matching(source.column):
        labels = (column for column in table.columns if column.kind is Kind.TEXT)
        if any(column.cells.index(source.column).as_py() >= 0 for column in labels):
            return replace(source, column=None, series=source.column)
    return source
