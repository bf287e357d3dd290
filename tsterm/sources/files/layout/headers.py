"""Which of the rows above the data name its columns."""

import re
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from tsterm.sources.files.cells import one_line
from tsterm.sources.files.dates.column import is_date
from tsterm.sources.files.layout.cell_kinds import Kind, kind_of
from tsterm.sources.files.words import CLOSES, MONTHS, TIME, plain

Row = Sequence[str]
_LONGEST_STEP = 10
"""Years across a table are at most a decade apart, as in a census."""
_FEWEST_UNEVEN = 5
"""Fewer uneven steps between numbers of four digits are as likely to be a row of prices."""
_FEWEST_PERIODS = 3
"""Two dates in a row are the start and the end of something."""
_MOST_JUDGED = 100
"""Names that are enough to judge a row by."""
_CERTAIN = 6
"""`Close`, the twelve months or a run of periods stand only in a header, and outweigh the rest."""
_WORDS = 3
"""Words over the columns of numbers count for more than any word for time."""
_TIME_WORD = 1
"""For a word for time, again if it is a whole name, and for a first cell such as `Series ID`."""
_DETAIL = -2
"""`Unit:`, or one word over every column, describes the columns without naming them."""
_MOST = 0.5
"""The share of the columns of numbers that a header must name; a title fills only the first."""


def periods(row: Row) -> list[int]:
    """Return where a row names three or more periods, as the header of a wide table does."""
    numbers = [cell for cell in row if kind_of(cell) is Kind.NUMBER]
    if not all(cell[:4].isdigit() and is_date(cell) for cell in numbers):
        return []
    steps = np.diff([int(cell) for cell in numbers if cell.isdecimal()])
    if len(steps) and (steps.min() * steps.max() < 0 or np.median(abs(steps)) > _LONGEST_STEP):
        return []
    if 0 < len(steps) < _FEWEST_UNEVEN and np.ptp(steps) and len(numbers[0]) == 4:
        return []
    found = [place for place, cell in enumerate(row) if kind_of(cell) in (Kind.DATE, Kind.NUMBER)]
    return found if len({row[place] for place in found}) >= _FEWEST_PERIODS else []


def name_columns(
    above: Sequence[Row], needed: Sequence[int], width: int
) -> tuple[int | None, list[str], list[tuple[str, ...]]]:
    """Return the header's position among the rows above, each column's name, and its aliases.

    `needed` are the columns with numbers, most of which a header must name.
    """
    rows = [list(map(one_line, (row[0].lstrip("#"), *row[1:]))) for row in above]
    filled = [sum(bool(row[place]) for place in needed) / len(needed) for row in rows]
    full = [
        place
        for place, (row, share) in enumerate(zip(rows, filled, strict=True))
        if share > _MOST or (share == _MOST and any(row[1:])) or periods(row)
    ]
    if not full:
        return None, [""] * width, [()] * width
    # Rows of names and units stand together; a blank row parts them from titles.
    top = max((place + 1 for place in range(full[-1]) if not any(rows[place])), default=0)
    block = [place for place in range(top, len(rows)) if any(rows[place])]
    chosen = max(
        (place for place in full if place >= top),
        key=lambda place: (_merit(rows[place], needed), filled[place], -place),
    )
    others = [rows[place] for place in block if place != chosen and filled[place] > 0]
    names = list(rows[chosen])
    for column, cell in enumerate(rows[-1]):
        if column not in needed and not filled[-1] and TIME.fullmatch(plain(cell)):
            names[column] = cell  # pandas puts the index's name on a row of its own.
    described = [rows[chosen], *(rows[place] for place in full if place != chosen)]
    aliases = [tuple(row[c] for row in described if row[c]) for c in range(width)]
    return chosen, _told_apart(names, others, needed), aliases


def _merit(row: Row, needed: Sequence[int]) -> int:
    """Score the signs that a row holds names, and not units, groups or export details."""
    words = [plain(cell) for cell in row[:_MOST_JUDGED]]
    closes = any(CLOSES[0].fullmatch(word) for word in words)
    months = sum(word in MONTHS for word in words) >= 12
    timed = any(map(TIME.search, words)) + any(map(TIME.fullmatch, words))
    timed += words[0] in ("title", "series id")
    named = any(kind_of(row[place]) is Kind.TEXT for place in needed)
    labelled = bool(re.search(r":$|: |^``", row[0])) or (
        len(needed) > 1 and len({row[p] for p in needed}) == 1
    )
    is_certain = closes or months or bool(periods(row))
    return _CERTAIN * is_certain + _WORDS * named + _TIME_WORD * timed + _DETAIL * labelled


def _told_apart(names: list[str], others: Sequence[Row], needed: Sequence[int]) -> list[str]:
    """Add words from other header rows where names repeat, as `Close` does for each ticker."""

    def variety(row: Row) -> int:
        return len({row[place] for place in needed})

    for other in others:
        if variety(names) == len(needed):
            break
        carried = list(accumulate(other, _carry))
        longer = names.copy()
        for place in needed:
            longer[place] = f"{names[place]} {carried[place]}".strip()
        if variety(longer) > variety(names):
            names = longer
    return names


def _carry(left: str, cell: str) -> str:
    """A merged cell holds its text in its first column only."""
    return cell or left
