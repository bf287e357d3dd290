"""A batch's forecasts, written as they come: CSV, JSON or Parquet."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import BinaryIO

import numpy as np

from tsterm.analysis.batch import SeriesResult
from tsterm.export.records import csv_lines, to_json
from tsterm.views.watchlist.batch import Entry

SeriesResults = Iterable[SeriesResult[Entry]]

ROW_GROUP = 32_768
"""Rows of Parquet that are held before they are written."""


def write_csv(file: BinaryIO, outcomes: SeriesResults, keys: Sequence[str]) -> None:
    file.write(csv_lines([_header(keys)]).encode())
    for name, entry in _successes(outcomes):
        columns = _columns(name, entry, _iso_times(entry))
        file.write(csv_lines(zip(*columns, strict=True)).encode(errors="replace"))
        file.flush()


def write_json(file: BinaryIO, outcomes: SeriesResults, keys: Sequence[str]) -> None:
    """Write `{"series": [...], "notes": [...]}`. A series that failed has an `error` alone."""
    failures, separator = 0, ""
    file.write(b'{"series": [\n')
    for outcome in outcomes:
        record: dict[str, object] = {"name": outcome.name}
        if isinstance(entry := outcome.result, Entry):
            rows = zip(entry.steps, _iso_times(entry), *entry.numbers.values(), strict=True)
            forecast = [dict(zip(("step", "time", *keys), row, strict=True)) for row in rows]
            record |= {"model": entry.model, "forecast": forecast, "notes": entry.notes}
        else:
            record["error"] = str(entry)
            failures += 1
        file.write(f"{separator}{to_json(record).rstrip()}".encode())
        separator = ",\n"
    notes = [f"{failures:,} of the series could not be forecast."] if failures else []
    file.write(f'\n], "notes": {json.dumps(notes)}}}\n'.encode())


def write_parquet(file: BinaryIO, outcomes: SeriesResults, keys: Sequence[str]) -> None:
    """A column has one zone at most, so times are written as each series' own clock shows them."""
    import pyarrow as pa
    from pyarrow import parquet

    text, numbers = pa.string(), [pa.float64()] * len(keys)
    types = [text, pa.int32(), pa.timestamp("us"), *numbers, text, text]
    schema = pa.schema(zip(_header(keys), types, strict=True))
    held: list[list[object]] = [[] for _ in types]

    def flush() -> None:
        if held[0]:
            writer.write_table(pa.table(held, schema=schema))
        for column in held:
            column.clear()

    with parquet.ParquetWriter(file, schema) as writer:
        try:
            for name, entry in _successes(outcomes):
                clock = None if entry.times is None else entry.times.tz_localize(None)
                times = None if clock is None else clock.to_numpy("M8[us]").view(np.int64).tolist()
                columns = _columns(name, entry, times or [None] * len(entry.steps))
                for column, more in zip(held, columns, strict=True):
                    column += more
                if len(held[0]) >= ROW_GROUP:
                    flush()
        finally:
            flush()


WRITERS: dict[str, Callable[[BinaryIO, SeriesResults, Sequence[str]], None]] = {
    "csv": write_csv,
    "json": write_json,
    "parquet": write_parquet,
}


def _header(keys: Sequence[str]) -> list[str]:
    return ["series", "step", "time", *keys, "model", "notes"]


def _successes(outcomes: SeriesResults) -> Iterator[tuple[str, Entry]]:
    return ((each.name, each.result) for each in outcomes if isinstance(each.result, Entry))


def _columns(name: str, entry: Entry, times: Sequence[object]) -> list[Sequence[object]]:
    """Return the columns of `_header`. The notes are on the first row alone."""
    count = len(entry.steps)
    numbers = (column.tolist() for column in entry.numbers.values())
    notes = [" ".join(entry.notes) or None] + [None] * (count - 1)
    return [[name] * count, entry.steps, times, *numbers, [entry.model] * count, notes]


def _iso_times(entry: Entry) -> Sequence[str | None]:
    if entry.times is None:
        return [None] * len(entry.steps)
    if entry.times.tz is None and entry.times.is_normalized:
        return list(np.datetime_as_string(entry.times.to_numpy(), "D").tolist())
    return [time.isoformat() for time in entry.times]
