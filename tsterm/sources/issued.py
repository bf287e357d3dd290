"""Read back a forecast that tsterm exported, for one series or a batch, in any of its formats."""

import io
import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tsterm.errors import DataError
from tsterm.sources.files.formats import limits
from tsterm.sources.files.formats.workbooks import without_far_cells
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.registry import open_reading
from tsterm.spec.data import DataSpec

_REMEDY = "Name a CSV, JSON, Parquet or Excel file written by `forecast`, `batch` or the dashboard."
_NUMBERS = re.compile(r"forecast|(lo|hi)\d+(\.\d+)?")
_SHEETS = re.compile(r"Forecast( \d+)?")
_OFFSET = r"(?<=:\d\d)(\.\d+)?(Z|[-+]\d\d:\d\d)$"


@dataclass(frozen=True, eq=False)
class Issued:
    """An exported forecast."""

    title: str
    rows: pd.DataFrame
    """One for each series and step, with `forecast` and any bands, such as `lo80` and `hi80`.

    `series` is blank unless the file is of a batch. `clock` is the time as the file shows it, and
    `instant` is in UTC if it shows an offset. An undated row has its `observation` or its `step`.
    """

    @property
    def levels(self) -> list[str]:
        lows = [str(key)[2:] for key in self.rows if str(key).startswith("lo")]
        return sorted((level for level in lows if f"hi{level}" in self.rows), key=float)

    @property
    def names(self) -> list[str]:
        return [name for name in self.rows["series"].unique() if name]


def read_issued(location: str) -> Issued:
    path = Path(location).expanduser()
    try:
        limits.check_bytes(path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read {location}: {error.strerror}.", "Check the path.") from error
    try:
        return issued_in(_frame(data, str(path)), path.name)
    except (ValueError, LookupError, TypeError, AttributeError, OSError, RecursionError) as error:
        raise DataError(f"{path.name} cannot be read as a forecast.", _REMEDY) from error


def issued_in(frame: pd.DataFrame, title: str) -> Issued:
    """Keep the steps of the series themselves. Totals would count them twice."""
    frame = frame.reset_index(drop=frame.index.name != "time")
    if "forecast" not in frame or not ("time" in frame or "step" in frame):
        raise DataError(f"{title} has no forecast for each time.", _REMEDY)
    if "level" in frame:
        frame = frame[frame["level"] == "series"]
    if "period" in frame and "step" in frame:
        frame = frame[_numbers(frame["step"]).notna()]
    keys = [key for key in frame if _NUMBERS.fullmatch(str(key))]
    rows = pd.DataFrame({key: _numbers(frame[key]) for key in keys})
    names = frame["series"].astype(str) if "series" in frame else pd.Series("", frame.index, str)
    # CSV puts an apostrophe before a name that a spreadsheet would take for a formula.
    rows["series"] = names.str.replace(r"^'(?=\s*[-=+@])", "", regex=True)
    rows["step"] = _numbers(frame["step"]) if "step" in frame else np.nan
    rows = rows.assign(**_times(frame.get("time", pd.Series(np.nan, frame.index))))
    if not len(rows := rows[rows["forecast"].notna()]):
        raise DataError(f"{title} holds no forecast.", _REMEDY)
    return Issued(title, rows.reset_index(drop=True))


def _numbers(column: "pd.Series[Any]") -> "pd.Series[float]":
    return pd.to_numeric(column.mask(column == "")).astype(float)


def _times(column: "pd.Series[Any]") -> dict[str, Any]:
    text = column.astype(str).fillna("")
    is_number = text.str.fullmatch(r"\d+(\.0)?")
    written = text.mask(is_number, "")
    clocks = written.str.replace(_OFFSET, r"\1", regex=True)
    instants = written.where(clocks != written, "")
    return {
        "clock": pd.to_datetime(clocks, format="ISO8601"),
        "instant": pd.to_datetime(instants, format="ISO8601", utc=True),
        "observation": _numbers(text.where(is_number)),
    }


def _frame(data: bytes, location: str) -> pd.DataFrame:
    if data.startswith(b"PAR1"):
        return pd.read_parquet(io.BytesIO(data))
    if zipfile.is_zipfile(io.BytesIO(data)):
        return _from_workbook(data)
    start = data[:100].removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith((b"{", b"[")):
        return _from_json(json.loads(data))
    if start.startswith(b"<"):
        raise DataError("A web page is for reading, and cannot be scored.", _REMEDY)
    try:
        frame = pd.read_csv(io.BytesIO(data), dtype=str, keep_default_na=False)
        _times(frame["time"]), _numbers(frame["forecast"])
    except (ValueError, LookupError):
        return _as_saved_again(location)
    return frame


def _from_workbook(data: bytes) -> pd.DataFrame:
    from python_calamine import CalamineError

    data, _ = without_far_cells(zipfile.ZipFile(io.BytesIO(data)), data)
    try:
        with pd.ExcelFile(io.BytesIO(data), engine="calamine") as book:
            names = [name for name in book.sheet_names if _SHEETS.fullmatch(str(name))]
            sheets = pd.read_excel(book, names or [0], dtype={"series": str}, na_filter=False)
    except CalamineError as error:
        raise ValueError from error
    return pd.concat(sheets.values())


def _from_json(document: Any) -> pd.DataFrame:
    if isinstance(document, list):
        return pd.DataFrame(document)
    if not isinstance(document.get("series"), list):
        return pd.DataFrame(document.get("forecast") or document["rows"])
    steps = ((each["name"], each.get("forecast", ())) for each in document["series"])
    return pd.DataFrame([{"series": name, **row} for name, rows in steps for row in rows])


def _as_saved_again(location: str) -> pd.DataFrame:
    """A spreadsheet may have changed the separator, the decimal mark, the dates or the encoding."""
    reading = open_reading(DataSpec(location))
    columns: dict[str, Any] = {}
    for column in reading.table.columns:
        if column.name in ("series", "level", "period"):
            columns[column.name] = column.cells.to_pylist()
        elif column.kind is Kind.NUMBER:
            columns[column.name] = reading.measure(column).values
    if any(column.name == "time" for column in reading.table.columns):
        timed = open_reading(DataSpec(location, time_column="time")).timeline.dates
        columns |= {"time": timed.times} if timed else {}
    return pd.DataFrame(columns)
