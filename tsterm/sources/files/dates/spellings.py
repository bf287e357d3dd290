"""Dates that only their whole column gives away, such as `2020.3` for a quarter, spelled out."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from tsterm.sources.files.cells import Texts
from tsterm.sources.files.dates.column import is_date
from tsterm.sources.files.dates.days import season_year
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.table import SourceColumn, SourceTable
from tsterm.sources.files.words import TIME

_YEAR = r"(1[5-9]\d\d|2[01]\d\d)"
_QUARTER = rf"^{_YEAR}(?:[-./ ]|:0?)?([1-4])$"
_WEEK = rf"^{_YEAR}[-/ ]?([0-4]?\d|5[0-3])$"
_MONTH_FIRST = rf"^(0?[1-9]|1[0-2])\.{_YEAR}$"
_SHORT_MONTH = r"^(0[1-9]|1[0-2])/(\d\d)$"
_SIX_DIGITS = r"^(\d\d?)(\d\d)(\d\d)$"
_YEAR_LAST = rf"^(\d\d?)(\d\d){_YEAR}$"
_BLANKS_BELOW = 3
"""Empty cells under the first date that show it to be printed once for many rows."""
_LAST_DAY = 31
"""A larger number after a year is neither a month nor a day, so it is a week."""


def respelled(table: SourceTable) -> SourceTable:
    """Rewrite the cells of time columns that would otherwise pass for numbers or months."""
    columns = list(table.columns)
    for place, column in enumerate(columns):
        leads = place == 0 and not column.title and len(columns) > 1
        timed = leads or TIME.fullmatch(column.words)
        if column.is_typed and column.kind is Kind.DATE:
            continue
        if timed and (rule := _rule(column)):
            columns[place] = replace(column, data=pc.replace_substring_regex(column.cells, *rule))
        elif (timed or place == 0) and (cells := _carried_down(column)):
            columns[place] = replace(column, data=cells)
    return replace(table, columns=columns)


def _carried_down(column: SourceColumn) -> Texts | None:
    """Repeat what a report prints once: a day above its hours, or a year above its months."""
    cells, sample = column.data, column.sample
    if column.is_typed or len(sample) <= _BLANKS_BELOW or not is_date(sample[0]):
        return None
    if column.kind is Kind.DATE and not any(sample[1 : 1 + _BLANKS_BELOW]):
        return pc.fill_null_forward(pc.if_else(pc.equal(cells, ""), None, cells))
    parts = [c for c in sample if c[:1].isalpha() and not is_date(c) and is_date(f"2000 {c}")]
    if len(parts) < len(sample) / 2 or not re.search(_YEAR, sample[0]):
        return None
    years = pc.struct_field(pc.extract_regex(cells, f"(?P<year>{_YEAR[1:]}"), 0)
    joined = pc.binary_join_element_wise(pc.fill_null_forward(years), cells, " ")
    return pc.if_else(pc.or_(years.is_valid(), pc.equal(cells, "")), cells, joined)


def _rule(column: SourceColumn) -> tuple[str, str] | None:
    """Return a pattern that fits the sampled cells, and the plain date to put in its place."""
    cells = [cell for cell in column.sample if cell]

    def field(pattern: str, group: int) -> list[int]:
        found = [re.match(pattern, cell) for cell in cells]
        return [int(match[group]) for match in found if match] if all(found) else []

    quarters, weeks = field(_QUARTER, 2), field(_WEEK, 2)
    if len(set(quarters)) == 4 and (len(set(field(_QUARTER, 1))) > 1 or column.words == "quarter"):
        return _QUARTER, r"\1Q\2"
    weekly = column.words == "week" or (max(weeks, default=0) > _LAST_DAY and min(weeks) > 0)
    if weeks and weekly and column.title and not all(map(season_year, cells)):
        return (_WEEK, r"\1-W\2") if all(len(cell) > 5 for cell in cells) else None
    if not column.title:
        return None
    if field(_MONTH_FIRST, 1):
        return _MONTH_FIRST, r"\2-\1"
    if (months := field(_SHORT_MONTH, 1)[:12]) and np.diff(months).all():
        return _SHORT_MONTH, r"01.\1.\2"
    if column.words in ("date", "datum") and not all(map(is_date, cells)):
        for pattern in (_YEAR_LAST, _SIX_DIGITS):
            spelled = (re.sub(pattern, r"\1/\2/\3", cell) for cell in cells)
            if max(map(len, cells)) >= 6 and field(pattern, 1) and all(map(is_date, spelled)):
                return pattern, r"\1/\2/\3"
    return None
