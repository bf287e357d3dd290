"""A time series on a regular grid, and the calendar that continues it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import MAXYEAR, timedelta
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.errors import DataError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

MAX_POINTS = 20_000_000
"""The longest series, gaps included."""


@dataclass(frozen=True)
class Calendar:
    """How a series steps through time."""

    frequency: str = "undated"
    """In words, such as `monthly`, `trading days` or `5-minute`."""
    unit: str = "step"
    """One step as a singular noun, such as `month` or `trading day`."""
    period: int = 1
    """Steps in the season that seasonal ARIMA terms use; 1 for none."""
    cycles: tuple[float, ...] = ()
    """Steps in each cycle that such data may have, shortest first: (7, 365.25) for days."""
    following: Callable[[pd.Timestamp, int], pd.DatetimeIndex] | None = None
    """Gives so many times after the given one. It can be pickled."""
    months: int = 0
    """The calendar months in a step, if it is counted in those."""
    seconds: float = 0.0
    """The length of a step, if it is fixed."""

    @property
    def is_weekly(self) -> bool:
        return self.seconds == timedelta(weeks=1).total_seconds()

    @property
    def is_monthly_or_quarterly(self) -> bool:
        return self.months in (1, 3)


@dataclass(frozen=True)
class Regressor:
    """Where a regressor's values come from."""

    column: str
    lag: int = 0
    level: str = ""
    """For a category, the level that this regressor is the flag of."""
    levels: tuple[str, ...] = ()
    """All the category's levels. The first is the commonest, and has no flag."""

    @property
    def name(self) -> str:
        name = f"{self.column}={self.level}" if self.levels else self.column
        return f"{name}@{self.lag}" if self.lag else name


@dataclass(frozen=True, eq=False)
class Series:
    """Values, oldest first, one a step. A gap is NaN; the first and last value are present."""

    values: Floats
    name: str = "series"
    times: pd.DatetimeIndex | None = None
    """Rising, except that local times with no zone repeat an hour where the clocks went back."""
    calendar: Calendar = Calendar()
    notes: tuple[str, ...] = ()
    """What was picked, dropped or treated as missing, as sentences with counts."""
    regressors: Mapping[str, Floats] = field(default_factory=dict)
    """Other columns, aligned with `values` and running on into the future where known."""
    is_price: bool = False
    is_ticker: bool = False
    is_percent: bool = False
    offset: int = 0
    """Where it begins in the whole series, if it is a stretch of one."""
    is_stretch: bool = False
    """Whether it was cut from a longer series, as a backtest does."""
    regressor_origins: Mapping[str, Regressor] = field(default_factory=dict)
    other_columns: tuple[str, ...] = ()
    """The columns of its source that could be regressors."""
    picked: Mapping[str, str] = field(default_factory=dict)
    """The column, the time column and the sheet that it was read from, by option name."""

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def is_finer_than_weeks(self) -> bool:
        """Whether it has dates, and several steps a week."""
        if self.times is None:
            return False
        return bool(self.times[-1] - self.times[0] < pd.Timedelta(days=3) * (len(self) - 1))

    def regressor(self, name: str) -> Regressor:
        return self.regressor_origins.get(name) or Regressor(name)

    @property
    def regressor_columns(self) -> list[str]:
        """The columns behind the regressors, each once however many lags and levels it gives."""
        return list(dict.fromkeys(self.regressor(name).column for name in self.regressors))

    def future(self, steps: int) -> pd.DatetimeIndex | None:
        """Return the times of the next steps, or None for undated data."""
        if self.times is None or self.calendar.following is None:
            return None
        ahead = self.calendar.following(self.times[-1], steps)
        if len(ahead) and ahead[-1].year > MAXYEAR:
            raise DataError(f"{steps:,} steps run past the year {MAXYEAR}.", "Shorten the horizon.")
        return ahead

    def label(self, position: int) -> str:
        """Name an observation by its ISO date, or by its number from 1 when undated."""
        if self.times is None:
            return f"observation {position + 1}"
        time = self.times[position]
        return str(time.date()) if self.times.is_normalized else time.isoformat(sep=" ")

    def between(self, start: int, stop: int) -> "Series":
        """Return positions `start` up to `stop`, less any gaps at either end."""
        part = slice(start, stop)
        is_inside = 0 <= start < stop <= len(self.values)
        if not is_inside or math.isnan(self.values[start]) or math.isnan(self.values[stop - 1]):
            present = start + np.flatnonzero(~np.isnan(self.values[part]))
            part = slice(int(present[0]), int(present[-1]) + 1) if len(present) else slice(0, 0)
        return replace(
            self,
            values=self.values[part],
            offset=self.offset + part.start,
            is_stretch=True,
            times=None if self.times is None else self.times[part],
            regressors={name: column[part.start :] for name, column in self.regressors.items()},
        )
