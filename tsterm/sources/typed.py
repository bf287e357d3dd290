"""Data that has types of its own, as a table. Only its columns of text are parsed."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tsterm.errors import DataError
from tsterm.sources.files.cells import Array, one_line, trimmed
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.headers import name_columns
from tsterm.sources.files.layout.table import Origin, SourceColumn, SourceTable


def typed_table(frame: pd.DataFrame, origin: Origin, notes: Sequence[str] = ()) -> SourceTable:
    """Return a frame's columns, after the levels of its index that hold times or labels."""
    blank = ("",) * (frame.columns.nlevels - 1)
    headed: list[tuple[tuple[str, ...], Any]] = [
        ((name, *blank), values) for name, values in _index_levels(frame)
    ]
    for key, values in frame.items():
        levels = key if blank and isinstance(key, tuple) else (key,)
        headed.append((tuple(map(_title, levels)), values))
    fields = [
        ((heads[0] + suffix, *heads[1:]), data)
        for heads, values in headed
        for suffix, data in _fields(_arrow(values))
    ]
    columns = [SourceColumn(data, place, heads[0]) for place, (heads, data) in enumerate(fields, 1)]
    numeric = [place for place, column in enumerate(columns) if column.kind is Kind.NUMBER]
    if not columns or not len(frame):
        raise DataError("The table is empty.", "A series needs a column of numbers, one a row.")
    if blank and numeric:  # Several rows of names, as yfinance gives for tickers.
        header = list(zip(*(heads for heads, _ in fields), strict=True))
        _, names, aliases = name_columns(header, numeric, len(columns))
        columns = [
            SourceColumn(column.data, column.position, name or column.title, alias)
            for column, name, alias in zip(columns, names, aliases, strict=True)
        ]
    return SourceTable(columns, np.arange(1, len(frame) + 1), ",", tuple(notes), origin)


def _index_levels(frame: pd.DataFrame) -> Iterator[tuple[str, "pd.Index[Any]"]]:
    """Numbers in an index with no name are only row labels, as left by a filter or a sort."""
    for place, name in enumerate(frame.index.names):
        level = frame.index.get_level_values(place)
        if name is not None and name in frame.columns:
            continue
        if level.inferred_type in ("datetime64", "datetime", "date", "period"):
            yield _title(name) or "date", level
        elif name is not None or frame.index.nlevels > 1 or level.dtype.kind not in "iufm":
            yield _title(name), level


def _title(name: object) -> str:
    if isinstance(name, pd.Timestamp):
        return str(name).removesuffix(" 00:00:00")
    return "" if name is None else one_line(str(name))


def _arrow(values: "pd.Series[Any] | pd.Index[Any]") -> Array:
    """Convert without a copy where the types allow. A period is dated by its start."""
    if isinstance(values.dtype, pd.PeriodDtype):
        values = pd.PeriodIndex(values).to_timestamp()
    elif isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object if values.hasnans else values.dtype.categories.dtype)
        return _arrow(values)
    try:
        data = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        # Objects of several types, such as numbers among remarks.
        data = pa.array(["" if cell is None else one_line(str(cell)) for cell in values])
    return data.combine_chunks() if isinstance(data, pa.ChunkedArray) else data


def _fields(data: Array) -> Iterator[tuple[str, Array]]:
    """Yield numbers, time stamps or text, with a suffix for the name of each field of a record."""
    kind = data.type
    if pa.types.is_struct(kind):
        for field, inner in zip(kind, data.flatten(), strict=True):
            yield from ((f".{field.name}{rest}", leaf) for rest, leaf in _fields(inner))
    elif pa.types.is_integer(kind):
        yield "", data
    elif pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        yield "", data.cast(pa.float64())
    elif pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        yield "", data.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
    elif pa.types.is_duration(kind):
        microseconds = data.cast(pa.duration("us"), safe=False).cast(pa.int64())
        yield "", pc.divide(microseconds.cast(pa.float64(), safe=False), 1e6)
    elif not (pa.types.is_nested(kind) or re.search("binary|extension", str(kind))):
        yield "", trimmed(pc.fill_null(data.cast(pa.string()), ""))
