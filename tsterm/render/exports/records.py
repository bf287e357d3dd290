"""Tables and answers as CSV, strict JSON and DataFrames, at full precision."""

import csv
import io
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from typing import Any

import numpy as np
import pandas as pd

from tsterm.render.figures import is_missing
from tsterm.views.shapes import Table
from tsterm.wording import printable

_MIDNIGHT = time()


def to_csv(table: Table) -> str:
    columns = _columns(table)
    return csv_lines([list(columns), *zip(*map(_plain_column, columns.values()), strict=True)])


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """Write rows in which a spreadsheet will take no text for a formula."""
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerows([defused(v) if isinstance(v, str) else v for v in row] for row in rows)
    return file.getvalue()


def defused(text: str) -> str:
    """Put an apostrophe before text that starts as a formula does."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_json(answer: object) -> str:
    """Write a Table as a list of objects, a time in ISO form, and NaN or infinity as null."""
    return json.dumps(_plain(answer), indent=2, allow_nan=False) + "\n"


def to_frame(table: Table) -> pd.DataFrame:
    return pd.DataFrame(_columns(table))


def _columns(table: Table) -> dict[str, Sequence[Any]]:
    """Return the columns by key, less any sparklines."""
    cells = list(zip(*table.rows, strict=True)) or [()] * len(table.columns)
    return {
        column.key: values
        for column, values in zip(table.columns, cells, strict=True)
        if np.ndarray not in map(type, values)
    }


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
        columns = _columns(value)
        rows = zip(*map(_plain_column, columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
