"""A batch's results, written as they come. A file is whole after any result, once it is closed."""

import json
import math
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from tsterm.analysis.panel.batch import Batch, BatchResult
from tsterm.analysis.panel.plan import Plan
from tsterm.export.records import csv_lines
from tsterm.views.watchlist import batch as view
from tsterm.views.watchlist.batch import BatchSummary, Columns, Kind

ROW_GROUP = 32_768
"""Rows of Parquet that are held before they are written."""

STREAMS = {
    "csv": "streams:CsvStream",
    "tsv": "streams:TsvStream",
    "json": "streams:JsonStream",
    "parquet": "streams:ParquetStream",
    "xlsx": "workbook:WorkbookStream",
    "html": "report:ReportStream",
}


class Stream(ABC):
    def __init__(self, file: BinaryIO, batch: Batch) -> None:
        self.file, self.batch, self.summary = file, batch, BatchSummary(batch)
        self.is_closed = False

    def add(self, result: BatchResult) -> None:
        self.summary.add(result)
        if isinstance(result.plan, Plan):
            self._write(result, result.plan)
        else:
            self._write_failure(result)

    def close(self, is_complete: bool = True) -> None:
        """Finish the file, which itself stays open."""
        self._finish(self._notes(is_complete))
        self.file.flush()
        self.is_closed = True

    @abstractmethod
    def _finish(self, notes: list[str]) -> None: ...

    @abstractmethod
    def _write(self, result: BatchResult, plan: Plan) -> None: ...

    def _write_failure(self, result: BatchResult) -> None:  # noqa: B027
        """A table of numbers has no place for one."""

    def _notes(self, is_complete: bool) -> list[str]:
        cut = f"The run was stopped after {self.summary.forecast:,} series."
        failed = f"{self.summary.failed:,} of the series could not be forecast."
        notes = self.summary.notes
        return [*([] if is_complete else [cut]), *notes, *([failed] if self.summary.failed else [])]

    @cached_property
    def _header(self) -> dict[str, Kind]:
        return view.header(self.batch)

    def _blocks(self, result: BatchResult, plan: Plan) -> Iterator[Columns]:
        yield view.step_columns(result, plan, self.batch)
        if totals := view.total_columns(result, plan, self.batch):
            yield totals


def open_stream(form: str, file: BinaryIO, batch: Batch) -> Stream:
    stream: Stream = pkgutil.resolve_name(f"tsterm.export.{STREAMS[form]}")(file, batch)
    return stream


class CsvStream(Stream):
    SEPARATOR = ","
    _is_headed = False

    def _write(self, result: BatchResult, plan: Plan) -> None:
        rows: list[Iterable[object]] = [] if self._is_headed else [self._header]
        for columns in self._blocks(result, plan):
            rows += plain_rows(columns, self._header, plan.times)
        self.file.write(csv_lines(rows, self.SEPARATOR).encode(errors="replace"))
        self.file.flush()
        self._is_headed = True

    def _finish(self, notes: list[str]) -> None:
        """Every row is written already."""


class TsvStream(CsvStream):
    SEPARATOR = "\t"


class JsonStream(Stream):
    """`{"series": [...], "groups": [...], "total": {...}, "notes": [...]}`, a line a row."""

    def __init__(self, file: BinaryIO, batch: Batch) -> None:
        super().__init__(file, batch)
        self._level, self._separator = "series", '{"series": [\n'

    def _write(self, result: BatchResult, plan: Plan) -> None:
        header, numbers = self._header, dict.fromkeys(plan.numbers, "number")
        steps: dict[str, Any] = {"step": "whole", "time": "time"} | numbers
        steps |= {"mean": "number"} if "mean" in header and result.level == "series" else {}
        columns = view.step_columns(result, plan, self.batch)
        parts = {"model": _encode(plan.model), "forecast": _objects(columns, steps, plan)}
        parts["notes"] = _encode(plan.notes)
        if totals := view.total_columns(result, plan, self.batch):
            kinds: dict[str, Any] = {"start": "time", "end": "time"} | numbers | {"period": "text"}
            kinds |= {"so_far": "number", "year_ago": "number"}
            parts["totals"] = _objects(totals, kinds, plan)
        if plan.ended:
            parts["ended"] = _encode(iso_times(pd.DatetimeIndex([plan.ended]), plan.times)[0])
        if review := plan.review:
            figures = {"backtest_error": review.error, "at_stake": review.at_stake}
            parts |= {key: _encode(_number(value)) for key, value in figures.items()}
            parts |= {"flags": _encode(review.flags), "verdict": _encode(review.verdict)}
        if columns.get("options", [None])[0]:
            parts["options"] = _encode(columns["options"][0])
        self._record(result, parts)

    def _write_failure(self, result: BatchResult) -> None:
        self._record(result, {"error": _encode(str(result.plan))})

    def _record(self, result: BatchResult, parts: Mapping[str, str]) -> None:
        if result.level != self._level:
            opening = '\n], "groups": [\n' if self._level == "series" else ""
            self._separator = opening + ('\n], "total": ' if result.level == "all" else "")
            self._level = result.level
        key = {"key": _encode(result.labels)} if result.labels else {}
        fields = {"name": _encode(result.name), **parts, **key}
        text = ",\n".join(f'  "{name}": {value}' for name, value in fields.items())
        self.file.write(f"{self._separator}{{\n{text}\n}}".encode())
        self._separator = ",\n"

    def _finish(self, notes: list[str]) -> None:
        if not (self.summary.forecast or self.summary.failed):
            self.file.write(self._separator.encode())
        closing = "" if self._level == "all" else "\n]"
        self.file.write(f'{closing}, "notes": {_encode(notes)}}}\n'.encode())


class ParquetStream(Stream):
    """A column has one zone at most, so times are written as each series' own clock shows them."""

    def __init__(self, file: BinaryIO, batch: Batch) -> None:
        super().__init__(file, batch)
        self._held: list[tuple[object, ...]] = []

    @cached_property
    def _writer(self) -> Any:
        import pyarrow as pa
        from pyarrow import parquet

        types = {"text": pa.string(), "whole": pa.int32(), "time": pa.timestamp("us")}
        fields = [(key, types.get(kind, pa.float64())) for key, kind in self._header.items()]
        return parquet.ParquetWriter(self.file, pa.schema(fields))

    def _write(self, result: BatchResult, plan: Plan) -> None:
        for columns in self._blocks(result, plan):
            self._held += clock_rows(columns, self._header)
        if len(self._held) >= ROW_GROUP:
            self._flush()

    def _flush(self) -> None:
        import pyarrow as pa

        if self._held:
            columns = [list(column) for column in zip(*self._held, strict=True)]
            self._writer.write_table(pa.table(columns, schema=self._writer.schema))
        self._held.clear()

    def _finish(self, notes: list[str]) -> None:
        self._flush()
        self._writer.close()


def plain_rows(
    columns: Columns, kinds: Mapping[str, Kind], like: pd.DatetimeIndex | None
) -> Iterator[tuple[object, ...]]:
    """Return rows with times in ISO form, and None for whatever is missing."""
    times = {k: iso_times(columns[k], like) for k in _times_among(columns, kinds)}
    return _rows(columns | times, kinds)


def clock_rows(columns: Columns, kinds: Mapping[str, Kind]) -> Iterator[tuple[object, ...]]:
    """Return rows with times as datetimes that have no zone, and None for whatever is missing."""
    times = {k: _clocks(columns[k]).astype(object) for k in _times_among(columns, kinds)}
    return _rows(columns | times, kinds)


def iso_times(times: pd.DatetimeIndex, like: pd.DatetimeIndex | None) -> list[str]:
    """Write bare dates if all of the times that they are `like` are at midnight."""
    if like is not None and like.tz is None and like.is_normalized:
        return list(np.datetime_as_string(times.to_numpy(), "D").tolist())
    return [time.isoformat() for time in times]


def _clocks(times: pd.DatetimeIndex) -> Any:
    return (times.tz_localize(None) if times.tz else times).to_numpy("M8[us]")


def _times_among(columns: Columns, kinds: Mapping[str, Kind]) -> list[str]:
    return [key for key, kind in kinds.items() if kind == "time" and columns.get(key) is not None]


def _rows(columns: Columns, kinds: Mapping[str, Kind]) -> Iterator[tuple[object, ...]]:
    empty, cells = [None] * len(columns["series"]), []
    for key, kind in kinds.items():
        if (values := columns.get(key)) is None:
            values = empty
        elif kind == "number" and not math.isfinite(sum(values)):
            values = list(map(_number, values))
        cells.append(values)
    return zip(*cells, strict=True)


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _objects(columns: Columns, kinds: Mapping[str, Kind], plan: Plan) -> str:
    rows = (dict(zip(kinds, row, strict=True)) for row in plain_rows(columns, kinds, plan.times))
    return "[\n    " + ",\n    ".join(map(_encode, rows)) + "\n  ]"


_encode = json.JSONEncoder(allow_nan=False).encode
