"""Tables and answers as CSV, strict JSON and DataFrames, at full precision."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, time
from itertools import chain, pairwise, repeat
from typing import Any

import numpy as np
import pandas as pd

from tsterm.render.figures import is_missing
from tsterm.views.columns import ArrayRows
from tsterm.views.shapes import Table
from tsterm.wording import printable

BLOCK = 10_000
"""A long table is converted in equal blocks, each of at least this many rows."""
_MIDNIGHT = time()
_encode = json.JSONEncoder(allow_nan=False).encode


def to_csv(table: Table, separator: str = ",") -> str:
    return "".join(
        csv_lines(rows if at else chain([keys], rows), separator)
        for at, (keys, rows) in enumerate(_blocks(table))
    )


def csv_lines(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """Write rows in which a spreadsheet will take no text for a formula."""
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerows([defused(v) if isinstance(v, str) else v for v in row] for row in rows)
    return file.getvalue()


def defused(text: str) -> str:
    """Put an apostrophe before text that starts as a formula does."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_json(answer: object) -> str:
    """Write a Table as a list of objects, a time in ISO form, and NaN or infinity as null."""
    return "".join([*_json(answer, "\n"), "\n"])


def _json(value: object, margin: str) -> Iterator[str]:
    """Yield the text in pieces, with a line for each key and for each row of a Table."""
    inner = margin + "  "
    if isinstance(value, Table):
        for mark, (keys, rows) in zip(chain("[", repeat(",")), _blocks(value), strict=False):
            yield mark + ",".join(inner + _encode(dict(zip(keys, x, strict=True))) for x in rows)
        yield margin + "]"
    elif isinstance(value, Mapping) and value:
        for mark, (key, item) in zip(chain("{", repeat(",")), value.items(), strict=False):
            yield f"{mark}{inner}{_encode(str(key))}: "
            yield from _json(item, inner)
        yield margin + "}"
    else:
        yield json.dumps(_plain(value), indent=2, allow_nan=False).replace("\n", margin)


def to_frame(table: Table) -> pd.DataFrame:
    if isinstance(table.rows, ArrayRows):
        keys = (column.key for column in table.columns)
        return pd.DataFrame(dict(zip(keys, table.rows.columns, strict=True)))
    return pd.DataFrame(_columns(table))


def _columns(table: Table) -> dict[str, Sequence[Any]]:
    """Return the columns by key, less any sparklines."""
    cells = list(zip(*table.rows, strict=True)) or [()] * len(table.columns)
    return {
        column.key: values
        for column, values in zip(table.columns, cells, strict=True)
        if np.ndarray not in map(type, values)
    }


def _blocks(table: Table) -> Iterator[tuple[list[str], Iterator[tuple[object, ...]]]]:
    """Yield the keys and the plain rows of each block, so that only one is in memory."""
    count = max(len(table.rows) // BLOCK, 1)
    for start, stop in pairwise(len(table.rows) * k // count for k in range(count + 1)):
        columns = _columns(replace(table, rows=table.rows[start:stop]))
        yield list(columns), zip(*map(_plain_column, columns.values()), strict=True)


def _plain_column(values: Sequence[object]) -> list[object]:
    """Give all the times of a column one form, so that midnight is not written as a bare date."""
    if any(isinstance(v, pd.Timestamp) and v.time() != _MIDNIGHT for v in values):
        return [v.isoformat() if isinstance(v, pd.Timestamp) else _plain(v) for v in values]
    return list(map(_plain, values))


def _plain(value: object) -> object:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if is_missing(value):
        return None
    if isinstance(value, datetime):
        return (value.date() if value.time() == _MIDNIGHT else value).isoformat()
    if isinstance(value, np.generic | np.ndarray):
        return _plain(value.tolist())
    if isinstance(value, Table):
        return [dict(zip(keys, row, strict=True)) for keys, rows in _blocks(value) for row in rows]
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
