"""Combine rows into coarser steps: the user's, or one that suits irregular times."""

from dataclasses import replace

import numpy as np

from tsterm.data.calendar.frequency import Clues, Laid, lay_out, middle, on_grid
from tsterm.data.calendar.rows import Rows
from tsterm.data.calendar.steps import DAY, HOUR, MINUTE, SECOND, WEEK, Step, to_stamps, to_times
from tsterm.data.series import Calendar
from tsterm.errors import DataError
from tsterm.wording import counted

_LADDER = (
    *map(Step, (1000, 10_000, 100_000, SECOND, 10 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE)),
    *map(Step, (HOUR, 6 * HOUR, DAY, WEEK)),
    *map(Step.of_months, (1, 3, 12, 60, 120, 1200)),
)
_EACH = {"mean": "the mean", "sum": "the sum", "last": "the last value"}


def regularised(rows: Rows, clues: Clues) -> Laid:
    """Resample irregular rows to the finest round step that leaves few gaps."""
    wide = np.quantile(np.diff(rows.stamps), 0.9)
    step = next((step for step in _LADDER if step.length >= wide), _LADDER[-1])
    binned = _binned(rows, step).combined(clues.how)
    note = f"The times are irregular. {_summary(rows, binned, step, clues.how)}"
    return on_grid(binned.noted(f"{note} Choose otherwise with --resample."), step, _bare(clues))


def resampled(rows: Rows, step: Step, clues: Clues) -> Laid:
    """Resample to the user's step. Each step is dated by its start."""
    distinct = rows.combined(clues.how)
    if len(distinct) > 1 and np.diff(distinct.stamps).min() > 1.2 * step.length:
        raise DataError(
            f"The data is already coarser than {step.frequency}.", "Resample to a longer step."
        )
    binned = _binned(rows, step).combined(clues.how)
    binned = binned.noted(_summary(rows, binned, step, clues.how))
    if clues.how == "sum" and len(binned) > 2 and (laid := lay_out(distinct, clues)):
        binned = _whole_sums(binned, *laid, step)
    return on_grid(binned, step, _bare(clues))


def _bare(clues: Clues) -> Clues:
    return replace(clues, blanks=clues.blanks[:0])


def _summary(rows: Rows, binned: Rows, step: Step, how: str) -> str:
    return (
        f"Resampled {counted(len(rows), 'row')} to {len(binned):,} {step.frequency} "
        f"value{'s' * (len(binned) != 1)}, taking {_EACH[how]} of each step."
    )


def _binned(rows: Rows, step: Step) -> Rows:
    """Date each row by the start of its step."""
    wall = rows.wall
    if step.length >= DAY:
        return replace(rows, stamps=step.floor(wall), zone=None)
    # One offset for all rows keeps the steps equal across a clock change.
    offset = wall[0] - rows.stamps[0]
    return replace(rows, stamps=step.floor(rows.stamps + offset) - offset)


def _whole_sums(sums: Rows, fine: Rows, calendar: Calendar, step: Step) -> Rows:
    """Drop a first or last sum that covers only part of its step, as it would look like a slump."""
    assert calendar.following is not None
    before = 2 * fine.stamps[:1] - fine.stamps[1]
    after = to_stamps(calendar.following(to_times(fine.stamps[-1:], fine.zone)[0], 1))
    padded = np.concatenate([before, fine.stamps, after])
    bins = _binned(replace(fine, stamps=padded), step).stamps
    sizes = np.unique(bins[1:-1], return_counts=True)[1]
    late = int(bins[0] == bins[1] and sizes[0] < middle(sizes[1:-1]))
    early = int(bins[-1] == bins[-2])
    for position in [0] * late + [-1] * early:
        sums = sums.noted(f"Left out the sum for {sums.spell(position)}, which is incomplete.")
    sums = sums.take(slice(late, len(sums) - early))
    short = np.intersect1d(bins[1:-1][np.isnan(fine.table[0])], sums.stamps)
    if len(short):
        sums = sums.noted(f"Missing values make {counted(len(short), 'sum')} too small.")
    return sums
