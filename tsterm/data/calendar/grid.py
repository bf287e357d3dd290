"""The steps that all series of a panel take, and what a step with no row holds."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.calendar.frequency import Laid
from tsterm.data.calendar.resampling import binned
from tsterm.data.calendar.rows import Rows
from tsterm.data.calendar.steps import DAY, Stamps, Step, Zone, to_stamps, to_times
from tsterm.data.series import Calendar, Floats
from tsterm.errors import DataError

Fill = Literal["zero", "gap", "last"]
FEWEST_FOR_A_STEP = 6
"""Fewer rows than this may be two or three steps apart by chance."""


@dataclass(frozen=True, eq=False)
class TimeGrid:
    """Every step from the first row of any series to the last. One series is a panel of one."""

    stamps: Stamps
    zone: Zone
    calendar: Calendar
    fill: Fill = "gap"
    bins: Step | None = None
    """Set if each row is dated by the start of its step of this length."""
    adds: str | None = None
    """For events, whether those of a step are summed or counted."""
    fills_blanks: bool = False
    """Whether an empty cell is filled as an absent row is."""
    unrecorded: NDArray[np.intp] | None = None
    """The steps that the whole file lacks, which stay gaps."""
    notes: tuple[str, ...] = ()

    def suits(self, rows: Rows) -> bool:
        """Say whether a series belongs on it. One with gaps may keep a longer step, or holidays."""
        if self.fill != "gap" or self.adds or min(len(rows), len(self.stamps)) < FEWEST_FOR_A_STEP:
            return True
        slots = nearest(self.stamps, self.own_clock(rows).stamps)
        return bool(self.stamps[1] - self.stamps[0] > DAY and np.gcd.reduce(np.diff(slots)) == 1)

    def own_clock(self, rows: Rows) -> Rows:
        """Return the rows, stamped as the grid is."""
        if self.bins:
            rows = binned(rows, self.bins)
        return rows if self.zone else replace(rows, stamps=rows.wall, zone=None)

    def since(self, row: Rows) -> "TimeGrid":
        """Return the steps from that of this row on."""
        at = int(nearest(self.stamps, self.own_clock(row).stamps)[0])
        lost = self.unrecorded
        lost = None if lost is None else lost[lost >= at] - at
        return replace(self, stamps=self.stamps[at:], unrecorded=lost)

    def place(self, rows: Rows, how: str) -> Laid:
        """Lay out one series from its first value on. Later rows may hold regressors alone."""
        rows = self.own_clock(rows)
        stamps = self._continued(rows)
        leeway = 0 if self.bins or len(stamps) < 2 else (stamps[1] - stamps[0]) // 2
        is_earlier = rows.stamps < stamps[0] - leeway
        had_begun = self.fill == "zero" and not np.isnan(rows.table[0, is_earlier]).all()
        rows = rows.take(~is_earlier)
        if self.bins:  # An incomplete last step is not on the grid.
            rows = rows.take(rows.stamps <= stamps[-1])
        if np.isnan(rows.table[0]).all() and not had_begun:
            raise DataError("The series has no row in any complete step.", "Use a shorter step.")
        rows = replace(rows, stamps=stamps[nearest(stamps, rows.stamps)])
        rows = rows.combined(self.adds or how) if len(rows) else rows
        slots = np.searchsorted(stamps, rows.stamps)
        table = np.full((len(rows.table), len(stamps)), np.nan)
        table[:, slots] = rows.table
        table[0, len(self.stamps) :] = np.nan
        empty = np.isnan(table[0])
        first = 0 if had_begun else int(empty.argmin())
        empty[len(self.stamps) :] = empty[:first] = False
        if not self.fills_blanks:
            empty[slots] = False
        if self.unrecorded is not None:
            empty[self.unrecorded] = False
        table = filled(table, empty, self.fill)
        notes = (*rows.notes, *self.notes)
        return Rows(stamps[first:], table[:, first:], self.zone, notes), self.calendar

    def _continued(self, rows: Rows) -> Stamps:
        """Return the grid, and as many later steps as there are later rows of regressors."""
        later = len(np.unique(rows.stamps[rows.stamps > self.stamps[-1]]))
        if len(rows.table) == 1 or not later or self.calendar.following is None:
            return self.stamps
        last = to_times(self.stamps[-1:], self.zone)[0]
        return np.append(self.stamps, to_stamps(self.calendar.following(last, later)))


def nearest(grid: Stamps, stamps: Stamps) -> NDArray[np.intp]:
    """Return the slot of the grid that each stamp is closest to."""
    return np.searchsorted(grid[:-1] + np.diff(grid) // 2, stamps)


def filled(table: Floats, empty: NDArray[np.bool_], fill: Fill) -> Floats:
    """Fill the empty steps. A regressor, such as a price, keeps its last value through them."""
    if fill == "gap" or not empty.any():
        return table
    table = table.copy()
    carried = table if fill == "last" else table[1:]
    if len(carried):
        carried[:, empty] = pd.DataFrame(carried.T).ffill().to_numpy().T[:, empty]
    if fill == "zero":
        table[0, empty] = 0.0
    return table
