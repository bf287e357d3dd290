"""Dated rows on their way to a Series, and the ways to combine those that share a time."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.calendar.steps import Stamps, Zone, clock, spell
from tsterm.data.series import Floats
from tsterm.errors import DataError
from tsterm.wording import counted

AGGREGATES = {
    "mean": "mean",
    "sum": "sum",
    "last": "last value",
    "count": "count",
    "min": "minimum",
    "max": "maximum",
    "p95": "95th percentile",
}
COMBINED = {how: f"their {noun}" for how, noun in AGGREGATES.items()} | {"last": "the last of them"}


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
        if position + 1 > len(self) / 2:
            larger = f"before it, give --end '{self.spell(position)}'"
        else:
            larger = f"after it, give --start '{self.spell(position + 1)}'"
        return DataError(
            f"The dates leap from {self.spell(position)} to {self.spell(position + 1)}, "
            f"too far for {counted(len(self), 'value')}.",
            f"If a date is mistyped, correct it. To take the rows {larger}.",
        )

    def firsts(self) -> NDArray[np.intp]:
        """Return where each run of equal stamps begins."""
        return np.flatnonzero(np.append(True, self.stamps[1:] != self.stamps[:-1]))

    def combined(self, how: str) -> "Rows":
        """Return a row for each stamp, from the values present. To be counted, each must be 1."""
        firsts = self.firsts()
        present = ~np.isnan(self.table)
        counts = np.add.reduceat(present, firsts, axis=1, dtype=np.int64)
        if how == "last":
            latest = np.maximum.reduceat(present * np.arange(len(self)), firsts, axis=1)
            table = np.take_along_axis(self.table, latest, axis=1)
        elif how in ("min", "max"):
            table = (np.fmin if how == "min" else np.fmax).reduceat(self.table, firsts, axis=1)
        elif how == "p95":
            runs = np.repeat(firsts, np.diff(firsts, append=len(self)))
            table = pd.DataFrame(self.table.T).groupby(runs).quantile(0.95).to_numpy().T
        else:
            table = np.add.reduceat(np.where(present, self.table, 0.0), firsts, axis=1)
            # The regressors of a count, such as the temperature, are averaged.
            averaged = {"mean": slice(None), "count": slice(1, None), "sum": slice(0)}[how]
            table[averaged] /= np.maximum(counts[averaged], 1)
        return replace(self, stamps=self.stamps[firsts], table=np.where(counts, table, np.nan))

    def spread(self, grid: Stamps, slots: NDArray[np.intp]) -> "Rows":
        """Put each row in its slot of `grid`, and leave the other slots as gaps."""
        if len(grid) == len(self):
            return Rows(grid, self.table, self.zone, self.notes)
        table = np.full((len(self.table), len(grid)), np.nan)
        table[:, slots] = self.table
        return Rows(grid, table, self.zone, self.notes)
