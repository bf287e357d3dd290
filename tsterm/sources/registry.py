"""The one way in: a SOURCE, or data that is already in memory, becomes a Series."""

import os.path
import re
from typing import Any

import numpy as np
import pandas as pd

from tsterm.data.calendar.assembly import assemble
from tsterm.data.series import Floats, Series
from tsterm.errors import DataError
from tsterm.spec.data import DataSpec

_SYMBOL = re.compile(r"\^?[A-Z0-9][A-Z0-9&-]{0,14}(\.[A-Z]{1,3}|=[A-Z])?")
_FILE_ENDING = re.compile(r"\.(CSV|TSV|TAB|TXT|DAT|PRN|XLS|ODS|LOG|ZIP|GZ|XZ|PQ|OUT|XML|PDF|DB)$")


def symbol_of(location: str) -> str | None:
    """Return the ticker that a location names, if any. A file's name is never taken for one."""
    if os.path.lexists(location):
        return None
    if location.startswith("yahoo:"):
        return location.removeprefix("yahoo:").strip().upper()
    bare = _SYMBOL.fullmatch(location) and location.isupper()
    return location if bare and not _FILE_ENDING.search(location) else None


def is_file(location: str) -> bool:
    """Say whether a location is a path or standard input, and not a sample or a ticker."""
    if location.startswith(("sample:", "sim:")):
        return os.path.lexists(location)
    return symbol_of(location) is None


def load(source: DataSpec) -> Series:
    """Read a file, a pipe, a sample or a ticker."""
    # Each reader is imported here, so that none slows the start of another.
    if is_file(source.location):
        from tsterm.sources.files.read import read_file

        return read_file(source)
    if (symbol := symbol_of(source.location)) is not None:
        from tsterm.sources.yahoo.tickers import read_ticker

        return read_ticker(symbol, source)
    from tsterm.sources.samples import read_sample

    return read_sample(source.location.removeprefix("sample:"), source)


def from_data(data: Any, source: DataSpec) -> Series:
    """Take a pandas Series, dated by its index if that holds dates, or a sequence of numbers."""
    if isinstance(data, pd.DataFrame):
        return _from_frame(data, source)
    if source.regressors:
        raise DataError("A single series has no regressors.", "Pass a DataFrame or a file.")
    if not isinstance(data, pd.Series):
        return assemble(_numbers(data), None, "series", source)
    name = "series" if data.name is None else str(data.name)
    return assemble(_numbers(data), _dates(data.index), name, source, is_price=_is_close(name))


def _from_frame(frame: pd.DataFrame, source: DataSpec) -> Series:
    """Read a table as its file would be read, so that the same columns are picked."""
    from tsterm.sources.files.read import read_bytes

    dates = _dates(frame.index)
    table = frame if dates is None else frame.set_axis(dates.rename(dates.name or "date"))
    return read_bytes(table.to_csv(index=dates is not None).encode(), "table.csv", source)


def _is_close(name: str) -> bool:
    return name.casefold() in ("close", "adj close")


def _numbers(data: Any) -> Floats:
    hint = "Pass a file's path, a pandas Series or a one-dimensional array of real numbers."
    if getattr(getattr(data, "dtype", None), "kind", "f") in "cmM":
        raise DataError(f"The data holds {data.dtype} values.", hint)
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
