"""The last guard against a misread file: a reading that explains little of it is refused.

These checks apply only where tsterm chose the column. A column that the user names is believed.
"""

import numpy as np

from tsterm.data.series import Floats
from tsterm.errors import DataError
from tsterm.sources.files import words
from tsterm.sources.files.cells import listed, quoted
from tsterm.sources.files.dates.timeline import Timeline
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.table import SourceColumn, SourceTable
from tsterm.sources.files.values.measures import is_measure, is_named_as_value
from tsterm.wording import counted

_LEAST_EXPLAINED = 1 / 3
"""The share of a file's numbers that its table must hold. Titles and footers hold few."""
_MANY_COLUMNS = 7
"""From this many columns of numbers, an undated row may well be a stretch of one series."""
_TALL = 10
"""Rows to a column, from which unnamed columns are likelier to be series than wrapped lines."""
_FEWEST_ROWS = 4
"""Fewer values than this can be equal, or count up, by chance."""
_SENTENCE = 4
"""So many unnamed columns of words, if they outnumber the numbers, are a message."""
_RESHAPE = "Save it as a table with a header, and one row for each time."
_FEWEST_WRAPPED = 3
"""Nobody wraps a series at fewer numbers to the line."""


def check_reading(
    table: SourceTable, timeline: Timeline, column: SourceColumn, values: Floats
) -> None:
    """Refuse a chosen column that is unlikely to be the file's series, saying what was seen."""
    numeric = [c for c in table.columns if c.kind is Kind.NUMBER and c not in timeline.columns]
    _check_coverage(table, timeline, column)
    if timeline.dates is None:
        _check_prose(table, numeric)
        _check_shape(table, timeline, numeric)
    if len(table) >= _FEWEST_ROWS and not is_named_as_value(column):
        others = [c for c in table.columns if c is not column and c not in timeline.columns]
        _check_counter(column, [other for other in others if other.kind is not Kind.BLANK])
        if others or table.unread:
            _check_constant(column, values, others)


def _check_coverage(table: SourceTable, timeline: Timeline, column: SourceColumn) -> None:
    held = len(table) * sum(c.kind in (Kind.NUMBER, Kind.DATE) for c in table.columns)
    if held >= _LEAST_EXPLAINED * (held + table.unread):
        return
    remedy = _RESHAPE
    if timeline.dates is not None and column.title:
        remedy += (
            f" If those rows of {quoted(column.name)} are all you want, name it with --column."
        )
    raise DataError(
        f"The file holds about {held + table.unread:,} numbers, but the only table that could be "
        f"made out has {held:,} of them, in {counted(len(table), 'row')}.",
        remedy,
    )


def _check_prose(table: SourceTable, numeric: list[SourceColumn]) -> None:
    """Refuse sentences that were cut at their blanks, and happen to have a number in one place."""
    worded = sum(column.kind is Kind.TEXT for column in table.columns)
    is_named = any(column.title for column in table.columns)
    if table.separator == " " and not is_named and worded >= max(_SENTENCE, len(numeric) + 1):
        raise DataError(
            f"The lines, such as {_first_line(table)}, are words with no time that could be read.",
            "Cut the times and the values out of them first, for example with awk.",
        )


def _first_line(table: SourceTable) -> str:
    return quoted(" ".join(column.sample[0] for column in table.columns))


def _check_shape(table: SourceTable, timeline: Timeline, numeric: list[SourceColumn]) -> None:
    """Refuse undated rows that seem to run along the lines, and not down the columns."""
    if len(numeric) < _FEWEST_WRAPPED:
        return
    unnamed = not any(column.title for column in numeric)
    last_row = [bool(column.sample[-1]) for column in numeric]
    others_full = all(all(column.sample[:-1]) for column in numeric)
    is_wrapped = unnamed and len(table) > 1 and others_full and not last_row[-1]
    labels = [c for c in timeline.columns if c.kind is Kind.TEXT]
    is_wide = len(numeric) >= _MANY_COLUMNS and (
        len(table) < len(numeric)
        or (unnamed and (bool(labels) or len(table) < _TALL * len(numeric)))
    )
    if is_wrapped or is_wide:
        raise DataError(
            f"The file has {counted(len(table), 'line')} of {len(numeric):,} numbers, such as "
            f"{_first_line(table)}, and no times that could be read, so it is not clear "
            "whether a series runs along the lines or down them.",
            _RESHAPE,
        )


def _check_counter(column: SourceColumn, others: list[SourceColumn]) -> None:
    numbers_rows = column.counts_rows and (others or words.ROW_NUMBER.fullmatch(column.words))
    is_label = others and not is_measure(column) and not words.BOOKKEEPING.search(column.words)
    if (numbers_rows and (others or column.title)) or is_label:
        start = ", ".join(column.sample[:3])
        raise DataError(
            f"{quoted(column.name)} only numbers or labels the rows ({start} and so on), "
            "and no other column holds measurements.",
            _what_else(others),
        )


def _check_constant(column: SourceColumn, values: Floats, others: list[SourceColumn]) -> None:
    if np.fmin.reduce(values) != np.fmax.reduce(values):
        return
    varied = [other for other in others if len(set(other.sample)) > 1]
    if varied or not others:
        raise DataError(
            f"{quoted(column.name)} is {np.nanmax(values):g} in every row, "
            "and no column of measurements varies.",
            _what_else(varied),
        )


def _what_else(others: list[SourceColumn]) -> str:
    seen = [column.sample[0] or column.name for column in others]
    if not seen:
        return "Check that the export holds the values."
    return (
        f"The other columns start with {listed(seen, 4)}. If one of them holds the values, "
        "export it as plain numbers. To count dated rows, give --aggregate count."
    )
