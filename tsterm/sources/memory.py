"""Data that a Python program hands over: a DataFrame, a pandas Series or a sequence of numbers."""

import re
from typing import Any

import numpy as np
import pandas as pd

from tsterm.data.calendar.assembly import assemble
from tsterm.data.series import Floats, Series
from tsterm.errors import DataError
from tsterm.sources.files.extraction import Reading
from tsterm.sources.files.layout.reshape import lengthened
from tsterm.sources.files.layout.table import Origin
from tsterm.sources.typed import typed_table
from tsterm.spec.data import DataSpec


def from_data(data: Any, source: DataSpec) -> Series:
    """Take a table as its file would be taken, or one series, dated by its index if it can be."""
    if isinstance(data, pd.DataFrame):
        return frame_reading(data, source).chosen()
    if source.regressors:
        raise DataError("A single series has no regressors.", "Pass a DataFrame or a file.")
    if not isinstance(data, pd.Series):
        return assemble(_numbers(data), None, "series", source)
    name = "series" if data.name is None else str(data.name)
    is_price = name.casefold() in ("close", "adj close")
    return assemble(_numbers(data), _dates(data.index), name, source, is_price=is_price)


def frame_reading(frame: pd.DataFrame, source: DataSpec) -> Reading:
    """Return the reading of a DataFrame, from which any of its series can be taken."""
    return Reading.of(lengthened(typed_table(frame, Origin()), source.column), source)


def _numbers(data: Any) -> Floats:
    hint = "Pass a file's path, a pandas Series or a one-dimensional array of real numbers."
    if getattr(getattr(data, "dtype", None), "kind", "f") in "cmM":
        raise DataError(f"The data holds {data.dtype} values, not real numbers.", hint)
    try:
        if isinstance(data, pd.Series):
            values = data.to_numpy(np.float64, na_value=np.nan)
        elif isinstance(data, np.ma.MaskedArray):
            values = np.ma.filled(data.astype(np.float64), np.nan)
        else:
            values = np.asarray(data, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise DataError(f"The data is not all numbers: {error}.", hint) from error
    if values.ndim == 0 or values.size != len(values):
        raise DataError(f"The data has shape {values.shape}, not one column.", hint)
    return values.ravel()


def _dates(index: "pd.Index[Any]") -> pd.DatetimeIndex | None:
    if isinstance(index, pd.DatetimeIndex):
        return index
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if index.inferred_type in ("date", "datetime"):
        return pd.DatetimeIndex(pd.to_datetime(index, utc=bool(getattr(index[0], "tzinfo", None))))
    if index.inferred_type == "string" and re.match(r"\d{4}-\d\d", str(index[0])):
        dates = pd.to_datetime(index, format="ISO8601", errors="coerce", utc=True)
        return None if dates.hasnans else pd.DatetimeIndex(dates).tz_localize(None)
    return None
