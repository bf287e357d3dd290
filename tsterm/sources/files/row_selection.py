"""Which rows of a table make the series. Each step adds to `notes` what it left out."""

import numpy as np
import pyarrow.compute as pc

from tsterm.data.series import Floats, Ints
from tsterm.errors import DataError
from tsterm.sources.files import words
from tsterm.sources.files.cells import flags, quoted
from tsterm.sources.files.dates.column import Dates
from tsterm.sources.files.dates.days import GRAINS
from tsterm.sources.files.dates.timeline import Timeline
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.table import SourceTable
from tsterm.wording import counted

_FEW_UNDATED, _UNDATED_SHARE = 3, 0.02
"""So many rows with no date are slips or remarks. More mean that the dates are misread."""
_BLOCK_SHARE = 0.2
"""A frequency with fewer rows than this share of the commonest one's is a few strays."""


def in_order(rows: Ints, timeline: Timeline, notes: list[str]) -> Ints:
    """Keep undated rows as they are, unless a column of steps numbers them otherwise."""
    if not timeline.columns:
        return rows
    label = timeline.columns[0]
    if label.text(rows).index("").as_py() == len(rows) - 1:
        notes.append(
            f"Left out the last row, which has no {quoted(label.name)} and looks like a total."
        )
        rows = rows[:-1]
    if label.kind is Kind.NUMBER:
        steps = label.plain(rows)
        order = np.argsort(steps)
        gaps = np.diff(steps[order])
        # A month or a day of the week starts again, and cannot order shuffled rows.
        cyclic = any(part.fullmatch(label.words) for part in words.PARTS.values())
        numbered = (gaps == 1).all() and not cyclic
        if numbered or (np.diff(steps) > 0).all() or (np.diff(steps) < 0).all():
            notes.append(
                f"The rows have no dates, so they are put in the order of {quoted(label.name)}."
            )
            return rows[order]
    notes.append(
        f"{quoted(label.name)} holds labels such as {quoted(label.sample[0])}, not calendar "
        "dates, so the rows keep their order and have no dates."
    )
    return rows


def with_dates(
    rows: Ints, table: SourceTable, timeline: Timeline, values: Floats, notes: list[str]
) -> Ints:
    """Drop the rows without a time; refuse if that loses more than a few values."""
    dates = timeline.dates
    if not dates or not dates.times.hasnans or not (undated := dates.absent[rows]).any():
        return rows
    lost = rows[undated & ~np.isnan(values[rows])]
    for column in timeline.columns:
        totals = pc.match_substring_regex(column.text(lost), "(?i)total|summe|gesamt")
        lost = lost[~flags(totals)]
    first = int((lost if len(lost) else rows[undated])[0])
    cell = " ".join(column.text(slice(first, first + 1))[0].as_py() for column in timeline.columns)
    shown = f"{quoted(cell)} in " if cell.strip() else ""
    where = f"starting with {shown}row {table.rows[first]:,}"
    if len(lost) > max(_FEW_UNDATED, _UNDATED_SHARE * len(rows)):
        raise DataError(
            f"{counted(len(lost), 'row')} with values have no readable date, {where}.",
            "Correct the dates, or name another column with --time-column.",
        )
    notes.append(f"Left out {counted(undated.sum(), 'row')} with no readable date, {where}.")
    return rows[~undated]


def of_one_frequency(rows: Ints, dates: Dates, wanted: str | None, notes: list[str]) -> Ints:
    """Keep one frequency: the one asked for, or the finest that is more than a few strays."""
    if dates.grains is None or not (present := frequencies(dates)):
        return rows
    grains = dates.grains[rows]
    counts = np.bincount(grains, minlength=len(GRAINS))
    grain = int(np.argmax(counts >= _BLOCK_SHARE * counts.max()))
    if wanted in present:
        grain = GRAINS.index(wanted)
    others = [f"{n:,} {GRAINS[g]}" for g, n in enumerate(counts.tolist()) if n and g != grain]
    if others:
        notes.append(
            f"Took the {counts[grain]:,} {GRAINS[grain]} rows and left out "
            f"{' and '.join(others)} ones; --series picks another frequency."
        )
    return rows[np.equal(grains, grain)]


def frequencies(dates: Dates | None) -> list[str]:
    """Return the frequencies of the dates, finest first, if they have more than one."""
    if dates is None or dates.grains is None:
        return []
    grains = np.flatnonzero(np.bincount(dates.grains[~dates.absent]))
    return [GRAINS[grain] for grain in grains] if len(grains) > 1 else []
