"""A Table over whole arrays, whose rows are made only when they are read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from tsterm.views.shapes import Column, Table, Value

Array = NDArray[Any] | pd.DatetimeIndex


def table_of(columns: Mapping[str, Array]) -> Table:
    return Table(tuple(map(Column, columns)), ArrayRows(tuple(columns.values())))


@dataclass(frozen=True, eq=False)
class ArrayRows(Sequence[tuple[Value, ...]]):
    columns: tuple[Array, ...]

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[tuple[Value, ...]]:
        return zip(*(column.tolist() for column in self.columns), strict=True)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return ArrayRows(tuple(column[at] for column in self.columns))
        row = range(len(self))[at]
        return next(iter(self[row : row + 1]))
