"""Read a file or a pipe: its table, or a summary of what there is to choose."""

import re
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from tsterm.errors import DataError, TstermError
from tsterm.sources.files.cells import one_line
from tsterm.sources.files.choice import choose_table
from tsterm.sources.files.extraction import Reading
from tsterm.sources.files.formats import limits
from tsterm.sources.files.formats.detection import Sheets, open_sheets, read_all
from tsterm.sources.files.formats.pipes import refuse_address, refuse_database
from tsterm.sources.files.layout.cell_kinds import Kind
from tsterm.sources.files.layout.table import SourceTable
from tsterm.spec.data import DataSpec

_STDIN, _PIPE = "stdin", "pipe"
_PREVIEW_ROWS = 8
_PREVIEW_COLUMNS = 20


@dataclass(frozen=True)
class FileContents:
    """What a file offers, and what a load would take. All of its text is safe to print."""

    sheets: tuple[str, ...] = ()
    """Empty unless the file is a workbook or a zip archive."""
    sheet: str | None = None
    columns: tuple[str, ...] = ()
    """The columns of numbers, each a value for `Source.column`."""
    column: str | None = None
    time_column: str | None = None
    series: tuple[str, ...] = ()
    """A panel's ids or a file's frequencies, each a value for `Source.series`."""
    header: tuple[str, ...] = ()
    preview: tuple[tuple[str, ...], ...] = ()
    """The first data rows, under `header`."""
    rows: int = 0
    problem: str | None = None
    """Why a load would be refused as the source stands, with the remedy."""


def read_file(address: str, source: DataSpec) -> SourceTable:
    """Read the table at a path, or on standard input for `-`."""
    data, name = _fetch(address)
    return _open(open_sheets(data, source), name, source)


def read_bytes(data: bytes, name: str, source: DataSpec) -> Reading:
    """Read the bytes of a file called `name`."""
    return Reading.of(_open(open_sheets(data, source), name, source), source)


def contents(source: DataSpec) -> FileContents:
    """Describe a file for a picker. Only a file that cannot be opened at all is refused."""
    data, name = _fetch(source.location)
    sheets = open_sheets(data, source)
    found = FileContents(sheets=tuple(filter(None, sheets)))
    try:
        reading = Reading.of(_open(sheets, name, source), source)
        shown = reading.table.columns[:_PREVIEW_COLUMNS]
        cells = [map(one_line, column.text(slice(_PREVIEW_ROWS)).to_pylist()) for column in shown]
        found = replace(
            found,
            sheet=reading.table.origin.sheet,
            columns=tuple(c.name for c in reading.table.columns if c.kind is Kind.NUMBER),
            header=tuple(column.name for column in shown),
            preview=tuple(zip(*cells, strict=True)),
            rows=len(reading.table),
        )
        found = replace(
            found,
            time_column=next((column.name for column in reading.timeline.columns), None),
            columns=tuple(column.name for column in reading.candidates),
            series=tuple(reading.panel.rows or reading.blocks),
        )
        found = replace(found, column=reading.column.name)
        reading.chosen()
    except TstermError as error:
        return replace(found, problem=str(error))
    return found


@cache
def piped() -> bytes:
    """Return all of standard input. It is kept, so that it can be read again in another way."""
    if sys.stdin is None or sys.stdin.isatty():
        raise DataError("Nothing is piped in.", "Use `command | tsterm`, or name a file.")
    return read_all(sys.stdin.buffer)


@cache
def _drained(path: Path) -> bytes:
    """Read a named pipe, such as the shell's `<(command)`, which gives its bytes only once."""
    with path.open("rb") as stream:
        return read_all(stream)


def _fetch(location: str) -> tuple[bytes, str]:
    if location == "-":
        return piped(), _STDIN
    refuse_address(location)
    path = Path(location).expanduser()
    try:
        if not path.is_file():
            return _drained(path), _PIPE
        with path.open("rb") as file:  # A database may well be over the limit.
            refuse_database(file.read(4096), location)
        limits.check_bytes(path.stat().st_size)
        return path.read_bytes(), path.name
    except OSError as error:
        raise DataError(
            f"Cannot read {one_line(location)}: {error.strerror}.", "Check the path."
        ) from error


def _open(sheets: Sheets, name: str, source: DataSpec) -> SourceTable:
    table = choose_table(sheets, source)
    return replace(table, origin=replace(table.origin, title=_title(name)))


def _title(name: str) -> str:
    """Return a file's name without its endings. A pipe has none."""
    if name in (_STDIN, _PIPE):
        return ""
    return one_line(Path(re.sub(r"\.(gz|bz2|xz)$", "", name)).stem)
