"""Find the table in a grid: where its data begins and ends, and which rows between are not data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from tsterm.data.series import Flags, Ints
from tsterm.errors import DataError
from tsterm.sources.files.cells import CellGrid, flags, quoted, spread, texts
from tsterm.sources.files.dates.column import is_date
from tsterm.sources.files.layout.cell_kinds import Kind, kind_of
from tsterm.sources.files.layout.headers import Row, name_columns, periods
from tsterm.sources.files.layout.table import SourceColumn, SourceTable, usual_kind
from tsterm.sources.files.words import TIME, TOTAL, plain
from tsterm.wording import counted

STACK = "table"
"""The name of the column that numbers tables which stand one under another."""
_REACH = 5000
"""Rows that may stand above the data."""
_HEADER_ROWS = 40
"""Rows above the data that may hold names, units and the like."""
_SAMPLE = 60
"""Rows that stand for the table."""
_FEWEST_SAMPLED = 10
"""With fewer rows of numbers in the sample, the table is sparse, and a larger one is drawn."""
_LARGE_SAMPLE = 200_000
"""Cells in that sample, which take a fraction of a second to classify."""
_MOSTLY_DATES = 0.6
"""The share of dates from which a row without one is no data. Totals and blocks have none."""
_LOOK_AHEAD = 8
"""Rows below a row that looks like data, in which a header would show it to be an export detail."""
_MOST_DATED_DETAILS = 2
"""More dated rows of numbers running than this are data, whatever follows them."""
_COMMENT = r"^#($|[^A-Z]|[A-Z][a-z])"
"""But not a spreadsheet error such as #N/A or #DIV/0!."""


@dataclass(frozen=True)
class _Pattern:
    """Which columns of a data row hold numbers, and which one a date."""

    numbers: Sequence[int]
    date: int | None
    has_comments: bool

    def fits(self, row: Row) -> bool:
        if self.has_comments and row[0].startswith("#") and not row[0].isupper():
            return False
        if self.date is not None:
            return is_date(row[self.date])
        kinds = [kind_of(row[place]) for place in self.numbers]
        if kinds[0] is Kind.TEXT and (self.numbers[0] == 0 or Kind.NUMBER not in kinds):
            return False
        if Kind.NUMBER in kinds:
            return kinds.count(Kind.NUMBER) >= kinds.count(Kind.TEXT)
        # A rule, a code fence, or a name such as `x` only looks like a missing value.
        drawn = any(re.match(r"--|==|``|:-|[A-Za-z]$", cell) for cell in row)
        return Kind.MISSING in kinds and Kind.TEXT not in kinds and not drawn

    def words(self, row: Row) -> int:
        """Count the words that stand where data would."""
        places = [*self.numbers, *([] if self.date is None else [self.date])]
        return sum(kind_of(row[place]) is Kind.TEXT for place in places)


def find_table(grid: CellGrid) -> SourceTable:
    """Return the data rows under their names, with a note of what was left out."""
    grid = _without_margins(grid)
    pattern = _pattern(grid)
    start = 1 if grid.headed else _first_row(grid, pattern)
    top = max(0, start - _HEADER_ROWS)
    above = _headers(grid, pattern, top, start)
    chosen, names, aliases = name_columns(above, pattern.numbers, len(grid.columns))
    stop = len(grid) if grid.headed else _last_row(grid, pattern, start, bool(periods(names))) + 1
    rows = np.arange(start, stop)
    again = _repeated_headers(grid, pattern, slice(start, stop), above)
    skipped = again | _interruptions(grid, pattern, rows)
    rows = rows[~skipped] if skipped.any() else rows
    if not len(rows):
        raise _no_numbers()
    if chosen is not None:
        _check_widths(grid, top + chosen, rows, names)
    columns = [
        SourceColumn(
            cells.take(rows) if skipped.any() else cells[start:stop], place + 1, name, alias
        )
        for place, (cells, name, alias) in enumerate(zip(grid.columns, names, aliases, strict=True))
    ]
    if again.any():  # Tables of the same times, one under another, are series of a panel.
        number = np.cumsum(again & ~np.roll(again, 1))[~skipped]
        labels = texts(f"table {count + 1}" for count in range(number.max() + 1))
        columns.append(SourceColumn(labels.take(number), len(columns) + 1, STACK))
    left_out = {
        "above the data": np.setdiff1d(np.arange(start), [] if chosen is None else top + chosen),
        "among the data": start + np.flatnonzero(skipped),
        "below the data": np.arange(stop, len(grid)),
    }
    notes = [note for where, some in left_out.items() for note in _skip_note(grid, some, where)]
    rows += grid.offset + 1
    return SourceTable(
        columns,
        rows,
        grid.separator,
        (*grid.notes, *notes),
        preamble=tuple(cell for row in grid.rows(range(top, start)) for cell in row if cell),
        unread=grid.unread + _numbers_in(grid, np.concatenate(list(left_out.values()))),
    )


def _numbers_in(grid: CellGrid, rows: Ints) -> int:
    """Estimate the numbers in those rows that hold little else, and so may be data."""
    count = 0
    sample = grid.rows(rows[spread(len(rows), _SAMPLE)])
    for row in sample:
        kinds = Counter(map(kind_of, row))
        numbers = kinds[Kind.NUMBER] + kinds[Kind.DATE]
        if numbers > kinds[Kind.TEXT] and not row[0].startswith("#"):
            count += numbers
    return count * len(rows) // max(1, len(sample))


def _no_numbers() -> DataError:
    return DataError(
        "There are no rows with numbers.", "A series needs a column of numbers, one a row."
    )


def _without_margins(grid: CellGrid) -> CellGrid:
    columns = list(grid.columns)
    for edge in (0, -1):
        while columns and not pc.any(pc.not_equal(columns[edge], "")).as_py():
            columns.pop(edge)
    return replace(grid, columns=columns)


def _pattern(grid: CellGrid) -> _Pattern:
    """Take the pattern from a sample of the rows that have numbers, or failing those, dates."""
    if not grid.columns:
        raise _no_numbers()
    for count in (_SAMPLE, max(_SAMPLE, _LARGE_SAMPLE // len(grid.columns))):
        sample = grid.rows(spread(len(grid), count)[grid.headed :])
        sample = [row for row in sample if row[0][:1] != "#" or not grid.has_comments]
        rows = [row for row in sample if Kind.NUMBER in map(kind_of, row)]
        if len(rows) >= _FEWEST_SAMPLED:
            break
    rows = [row for row in rows if not _is_footnote(row)] or rows
    rows = rows or [row for row in sample if Kind.DATE in map(kind_of, row)]
    # Export details come before the data, so the later rows speak for it.
    kinds = [usual_kind(cells) for cells in zip(*rows[len(rows) // 3 :], strict=True)]
    dated = [
        place
        for place, kind in enumerate(kinds)
        if kind is Kind.DATE and np.mean([is_date(row[place]) for row in rows]) > _MOSTLY_DATES
    ]
    # A list of events has only dates, and can be counted.
    numbers = [place for place, kind in enumerate(kinds) if kind is Kind.NUMBER] or dated
    if not numbers:
        raise _no_numbers()
    variety = {place: len({row[place] for row in rows}) for place in dated}
    return _Pattern(numbers, max(variety, key=variety.__getitem__, default=None), grid.has_comments)


def _is_footnote(row: Row) -> bool:
    """Tell a number and a remark, alone in a row that has room for more."""
    is_numbered = len(row) > 2 and row[0].isdigit() and len(row[0]) <= 2 and not any(row[2:])
    return is_numbered and kind_of(row[1]) is Kind.TEXT


def _scan(grid: CellGrid, positions: range) -> Iterator[tuple[int, Row]]:
    for offset in range(0, len(positions), 32):
        part = positions[offset : offset + 32]
        yield from zip(part, grid.rows(part), strict=True)


def _first_row(grid: CellGrid, pattern: _Pattern) -> int:
    seen: set[Row] = set()
    for place, row in _scan(grid, range(min(len(grid), _REACH))):
        if pattern.fits(row) and not _is_preamble(grid, pattern, place, row, seen):
            return place
        seen.add(row)
    raise _no_numbers()


def _is_preamble(grid: CellGrid, pattern: _Pattern, place: int, row: Row, seen: set[Row]) -> bool:
    """Tell whether a row that looks like data is a header, or a detail above the header."""
    below = grid.rows(range(place + 1, min(len(grid), place + 1 + _LOOK_AHEAD)))
    if pattern.date is None and below:
        if periods(row) and not periods(below[0]):
            return True
        if not seen and not row[0] and below[0][0] == "0":  # pandas: no names, and an index.
            return True
    for offset, (before, later) in enumerate(zip((row, *below), below[:-1], strict=False)):
        if (
            pattern.date is not None
            and offset >= _MOST_DATED_DETAILS
            and all(map(pattern.fits, below[:offset]))
        ):
            return False
        heads = pattern.words(later) >= (2 if any(before) else 1) and not pattern.fits(later)
        if heads and later not in seen and later[0][:1] != "#":
            following = [other for other in below[offset + 1 :] if any(other)]
            return sum(map(pattern.fits, following)) > offset or offset == 0
    return False


def _last_row(grid: CellGrid, pattern: _Pattern, start: int, wide: bool) -> int:
    for place, row in _scan(grid, range(len(grid) - 1, max(start, len(grid) - _REACH), -1)):
        total = (
            not wide and pattern.date is None and any(TOTAL.fullmatch(plain(c)) for c in row[:1])
        )
        if pattern.fits(row) and not total:
            return place
    return start if len(grid) - start <= _REACH else len(grid) - 1


def _headers(grid: CellGrid, pattern: _Pattern, top: int, start: int) -> list[Row]:
    """Return the rows above the data, with names moved over the columns that they mean."""
    rows: list[Row] = list(grid.rows(range(top, start)))
    if grid.widths is None:
        return rows
    width, first = grid.widths[start], grid.rows([start])[0]
    numbered = SourceColumn(grid.columns[0][start:], 1).is_counter
    clock = next((n for n, cell in enumerate(first) if n and kind_of(cell) is Kind.CLOCK), None)
    for place, row in enumerate(rows):
        count = grid.widths[top + place]
        remark = count < width and row[0].startswith("#")
        if grid.separator == " " and (count > width or remark):  # A sentence, cut into words.
            rows[place] = [""] * len(row)
        elif count == width - 1 and len(first) >= width and first[width - 1]:
            if clock and grid.separator == " ":  # One name stands over a date and its clock.
                rows[place] = [*row[:clock], "", *row[clock:-1]]
            elif _omits_row_names(row, first, numbered, grid.separator) and count > (place > 0):
                rows[place] = ["", *row[:-1]]
    return rows


def _omits_row_names(row: Row, first: Row, numbered: bool, separator: str) -> bool:
    """Tell whether a header is one short because, as in R, row names have no name."""
    if numbered and first[0] in ("0", "1"):
        return True
    split_number = separator == "," and kind_of(first[-2]) is Kind.NUMBER and first[-1].isdigit()
    return len(first) > 2 and not split_number and not TIME.search(plain(row[0]))


def _repeated_headers(
    grid: CellGrid, pattern: _Pattern, part: slice, above: Sequence[Row]
) -> Flags:
    again = np.zeros(part.stop - part.start, dtype=bool)
    for place in {pattern.numbers[0], pattern.numbers[-1]}:
        for name in {row[place] for row in above if kind_of(row[place]) is Kind.TEXT}:
            again |= flags(pc.equal(grid.columns[place][part], name))
    return again


def _interruptions(grid: CellGrid, pattern: _Pattern, rows: Ints) -> Flags:
    """Mark the comments and blank rows among the data."""
    part = slice(rows[0], rows[-1] + 1) if len(rows) else slice(0, 0)
    key = pattern.numbers[0] if pattern.date is None else pattern.date
    cells, leading = grid.columns[key][part], grid.columns[0][part]
    skipped = np.zeros(len(rows), dtype=bool)
    if pc.any(pc.starts_with(leading, "#")).as_py() and grid.has_comments and not grid.headed:
        skipped |= flags(pc.match_substring_regex(leading, _COMMENT))
    empty = np.flatnonzero(flags(pc.equal(cells, "")))
    # In a single column a blank row is a missing value, unless the text is double-spaced.
    if len(grid.columns) > 1 or (len(empty) > 1 and np.array_equal(empty, rows[1::2] - rows[0])):
        skipped[empty[_blank(grid, rows[empty])]] = True
    return skipped


def _blank(grid: CellGrid, rows: Ints) -> Flags:
    blank = np.ones(len(rows), dtype=bool)
    for column in grid.columns:
        if not blank.any():
            break
        blank &= flags(pc.equal(column.take(rows), ""))
    return blank


def _check_widths(grid: CellGrid, header: int, rows: Ints, names: Sequence[str]) -> None:
    """Refuse rows that an unquoted `1,234` has made longer than the header."""
    if grid.separator != "," or grid.widths is None:
        return
    width = max(grid.widths[header], *(place + 1 for place, name in enumerate(names) if name))
    long = np.flatnonzero(grid.widths > width)
    long = long[np.isin(long, rows)] if len(long) else long
    for row, cells in zip(long[:_SAMPLE], grid.rows(long[:_SAMPLE]), strict=True):
        if any(kind_of(cell) is Kind.NUMBER for cell in cells[width:]):
            raise DataError(
                f"Row {grid.offset + row + 1:,} has more cells than the header has names: "
                f"{quoted(','.join(cells).rstrip(','))}.",
                "If its numbers hold commas, quote them, or put semicolons between the columns.",
            )


def _skip_note(grid: CellGrid, rows: Ints, where: str) -> Iterator[str]:
    rows = rows[~_blank(grid, rows)]
    if len(rows):
        example = quoted(" ".join(grid.rows(rows[:1])[0]))
        first = grid.offset + rows[0] + 1
        skipped = counted(len(rows), "row")
        yield f"Skipped {skipped} {where}, starting with row {first:,}: {example}."
