"""Dated rows on their way to a Series, and the ways to combine those that share a time."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tsterm.data.calendar.steps import Stamps, Zone, clock, spell
from tsterm.data.series import Floats
from tsterm.errors import DataError
from tsterm.wording import counted

COMBINED = {"mean": "their mean", "sum": "their sum", "last": "the last of them"}


@dataclass(frozen=True, eq=False)
class Rows:
    """Stamps, and a table with a line of values and then a line for each regressor."""

    stamps: Stamps
    table: Floats
    zone: Zone = None
    """The time zone; with one, stamps count in UTC."""
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.stamps)

    @property
    def wall(self) -> Stamps:
        return clock(self.stamps, self.zone)

    def spell(self, position: int) -> str:
        return spell(int(self.stamps[position]), self.zone)

    def take(self, which: slice | NDArray[np.bool_] | NDArray[np.intp]) -> "Rows":
        return Rows(self.stamps[which], self.table[:, which], self.zone, self.notes)

    def noted(self, note: str) -> "Rows":
        return replace(self, notes=(*self.notes, note))

    def leap_error(self, position: int) -> DataError:
        """Return the refusal for a leap after this row that dwarfs the data around it."""
        return DataError(
            f"The dates leap from {self.spell(position)} to {self.spell(position + 1)}, "
            f"too far for {counted(len(self), 'value')}.",
            "Correct the date, choose a range with --start or --end, or use --resample.",
        )

    def firsts(self) -> NDArray[np.intp]:
        """Return where each run of equal stamps begins."""
        return np.flatnonzero(np.append(True, self.stamps[1:] != self.stamps[:-1]))

    def combined(self, how: str) -> "Rows":
        """Return a row for each stamp: the mean, sum or last of the values present."""
        firsts = self.firsts()
        present = ~np.isnan(self.table)
        counts = np.add.reduceat(present, firsts, axis=1, dtype=np.int64)
        if how == "last":
            latest = np.maximum.reduceat(present * np.arange(len(self)), firsts, axis=1)
            table = np.take_along_axis(self.table, latest, axis=1)
        else:
            table = np.add.reduceat(np.where(present, self.table, 0.0), firsts, axis=1)
            if how == "mean":
                table /= np.maximum(counts, 1)
        return replace(self, stamps=self.stamps[firsts], table=np.where(counts, table, np.nan))

    def spread(self, grid: Stamps, slots: NDArray[np.intp]) -> "Rows":
        """Put each row in its slot of `grid`, and leave the other slots as gaps."""
        if len(grid) == len(self):
            return Rows(grid, self.table, self.zone, self.notes)
        table = np.full((len(self.table), len(grid)), np.nan)
        table[:, slots] = self.table
        return Rows(grid, table, self.zone, self.notes)
