"""The caller's data, read as a series, and results put back on the caller's index."""

import os
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.analysis.opening import open_series
from tsterm.api import regressors
from tsterm.data.series import Floats, Series
from tsterm.errors import DataError
from tsterm.sources.beside import only_regressor
from tsterm.sources.memory import from_data
from tsterm.spec.data import DataSpec


@dataclass(frozen=True, eq=False)
class CallerRows:
    """The caller's index, and the position in the series of each of its rows, or -1."""

    index: "pd.Index[Any]"
    places: NDArray[np.intp]

    def on_index(self, values: Floats, name: str) -> "pd.Series[float]":
        return pd.Series(np.append(values, np.nan)[self.places], self.index, name=name)


def is_named(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def opened(
    data: Any, source: DataSpec, given: pd.DataFrame | None = None
) -> tuple[Series, CallerRows, DataSpec]:
    """Read a source or data in memory, with any regressors that are `given` as values."""
    source = replace(source, location=os.fspath(data) if is_named(data) else "-")
    series = open_series(source) if is_named(data) else from_data(*labelled(data, source))
    rows = _own_rows(data, series)
    if given is not None:
        if regressors.is_dated(given.index) and series.times is not None:
            columns = regressors.by_date(given, series)
        elif rows or (source.start, source.end, source.resample) == (None, None, None):
            rows = rows or _series_rows(series)
            columns = regressors.by_row(given, rows.index, rows.places, series)
        else:
            raise DataError(
                "Regressors without dates cannot follow a range or a resampling.",
                "Give them a DatetimeIndex, or cut both to the range first.",
            )
        series = replace(series, regressors={**series.regressors, **columns})
    return series, rows or _series_rows(series), source


def beside(other: Any, series: Series, rows: CallerRows) -> Series:
    """Read a second series, which is matched by its dates or else by its rows."""
    frame = regressors.as_frame(other)
    if frame is None or len(frame.columns) != 1:
        raise DataError("The second series is not one column.", "Pass a Series or an array.")
    (name,) = frame.columns
    if regressors.is_dated(frame.index):
        return from_data(frame[name], DataSpec())
    values = regressors.by_row(frame, rows.index, rows.places, series)[name]
    return Series(values[: len(series)], name, series.times, series.calendar)


def column_beside(data: Any, source: DataSpec, name: str) -> Series:
    """Read another column of a DataFrame on the steps of the series."""
    if not isinstance(data, pd.DataFrame):
        raise DataError(f"There is no column or file {name}.", "Pass its values instead.")
    series = from_data(*labelled(data, replace(source, regressors=(name,))))
    return Series(only_regressor(series, name), name, series.times, series.calendar)


def _series_rows(series: Series) -> CallerRows:
    index = pd.RangeIndex(len(series)) if series.times is None else series.times
    return CallerRows(index, np.arange(len(series)))


def _own_rows(data: Any, series: Series) -> CallerRows | None:
    """Place the caller's rows: by their dates, or because they hold the same values in order."""
    if is_named(data) or (isinstance(data, np.ndarray) and len(data) == len(series)):
        return None  # The series' own rows are the caller's.
    if isinstance(data, pd.DataFrame):
        named = [at for at, name in enumerate(data.columns) if str(name) == series.name]
        if len(named) != 1:
            return None
        data = data.iloc[:, named[0]]
    column = data if isinstance(data, pd.Series) else pd.Series(np.ravel(data))
    values = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    theirs, ours = np.flatnonzero(~np.isnan(values)), np.flatnonzero(~np.isnan(series.values))
    if series.times is None and np.array_equal(values[theirs], series.values[ours]):
        places = np.arange(len(values)) - theirs[0]
        return CallerRows(
            column.index, np.where((places >= 0) & (places < len(series)), places, -1)
        )
    places = np.full(len(values), -1)
    if np.array_equal(values[theirs], series.values[ours]):
        places[theirs] = ours
        return CallerRows(column.index, places)
    if series.times is None or not (regressors.is_dated(column.index) and series.times.is_unique):
        return None
    index = column.index
    places = series.times.get_indexer(regressors.as_times(index))
    found = places >= 0
    # After a resampling, some dates are the same and their values are not.
    same = np.array_equal(values[found], series.values[places[found]], equal_nan=True)
    return CallerRows(index, places) if found.any() and same else None


def labelled(data: Any, source: DataSpec) -> tuple[Any, DataSpec]:
    """Make columns of an index that may hold years or series' ids, to be read as a file's are.

    Numbers in an index with no name are only row labels, as left by a filter or a sort.
    """
    if not isinstance(data, pd.Series | pd.DataFrame):
        return data, source
    index = data.index
    if regressors.is_dated(index) or not (
        index.nlevels > 1 or index.name is not None or index.dtype == "category"
    ):
        return data, source
    if isinstance(data, pd.Series):
        name = "series" if data.name in (None, *index.names) else str(data.name)
        data = (data.astype(float) if data.dtype.kind == "b" else data).to_frame(name)
        source = replace(source, column=name)
    # A level that is also a column is there already.
    spare = [at for at, name in enumerate(index.names) if name not in data.columns]
    return data.reset_index(spare).reset_index(drop=True), source
