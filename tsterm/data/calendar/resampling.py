"""Combine rows into coarser steps: the user's, or one that suits irregular times."""

from dataclasses import replace

import numpy as np

from tsterm.data.calendar.frequency import Clues, Laid, lay_out, middle, on_grid
from tsterm.data.calendar.rows import AGGREGATES, Rows
from tsterm.data.calendar.steps import (
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    WEEK,
    Stamps,
    Step,
    to_stamps,
    to_times,
)
from tsterm.data.series import Calendar
from tsterm.errors import DataError
from tsterm.wording import counted

_LADDER = (
    *map(Step, (1000, 10_000, 100_000, SECOND, 10 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE)),
    *map(Step, (HOUR, 6 * HOUR, DAY, WEEK)),
    *map(Step.of_months, (1, 3, 12, 60, 120, 1200)),
)


def round_step(spacings: Stamps) -> Step:
    """Return the finest round step that leaves few gaps between rows so far apart."""
    wide = np.quantile(spacings, 0.9)
    return next((step for step in _LADDER if step.length >= wide), _LADDER[-1])


def require_finer(distinct: Rows, step: Step) -> None:
    if len(distinct) > 1 and np.diff(distinct.stamps).min() > 1.2 * step.length:
        raise DataError(
            f"The data is already coarser than {step.frequency}.", "Resample to a longer step."
        )


def regularised(rows: Rows, clues: Clues) -> Laid:
    """Resample irregular rows to the finest round step that leaves few gaps."""
    step = round_step(np.diff(rows.stamps))
    coarse = binned(rows, step).combined(clues.how)
    note = f"The times are irregular. {_summary(rows, coarse, step, clues.how)}"
    return on_grid(coarse.noted(f"{note} Choose otherwise with --resample."), step, _bare(clues))


def resampled(rows: Rows, step: Step, clues: Clues) -> Laid:
    """Resample to the user's step. Each step is dated by its start."""
    distinct = rows.combined(clues.how)
    require_finer(distinct, step)
    coarse = binned(rows, step).combined(clues.how)
    coarse = coarse.noted(_summary(rows, coarse, step, clues.how))
    if clues.how == "sum" and len(coarse) > 2 and (laid := lay_out(distinct, clues)):
        coarse = _whole_sums(coarse, *laid, step)
    return on_grid(coarse, step, _bare(clues))


def _bare(clues: Clues) -> Clues:
    return replace(clues, blanks=clues.blanks[:0])


def _summary(rows: Rows, coarse: Rows, step: Step, how: str) -> str:
    return (
        f"Resampled {counted(len(rows), 'row')} to {len(coarse):,} {step.frequency} "
        f"value{'s' * (len(coarse) != 1)}, taking the {AGGREGATES[how]} of each step."
    )


def binned(rows: Rows, step: Step) -> Rows:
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
    bins = binned(replace(fine, stamps=padded), step).stamps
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
