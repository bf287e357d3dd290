"""Read a file or a pipe into a Series."""

import io
import sys
from functools import cache
from pathlib import Path

import pandas as pd

from tsterm.errors import DataError
from tsterm.series import Series
from tsterm.sources.calendars import assemble
from tsterm.sources.source import Source


def read_file(source: Source) -> Series:
    """Read the path in `source`, or standard input for `-`."""
    if source.location == "-":
        return read_bytes(_piped(), "stdin", source)
    path = Path(source.location).expanduser()
    try:
        return read_bytes(path.read_bytes(), path.name, source)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error


def read_bytes(data: bytes, name: str, source: Source) -> Series:
    """Read the bytes of a file called `name`."""
    frame = pd.read_csv(io.BytesIO(data), float_precision="round_trip", skip_blank_lines=False)
    column = source.column or str(frame.columns[-1])
    times = pd.DatetimeIndex(frame.iloc[:, 0]) if frame.shape[1] > 1 else None
    regressors = {other: frame[other].to_numpy(float) for other in source.regressors}
    values = frame[column].to_numpy(float)
    return assemble(values, times, column, source, regressors=regressors)


@cache
def _piped() -> bytes:
    return sys.stdin.buffer.read()
