"""From a file's bytes to its sheets. The format is told from the content, never from the name."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tsterm.errors import DataError
from tsterm.sources.files.cells import Grid, columns_of, one_line
from tsterm.sources.files.formats import limits
from tsterm.sources.files.formats.delimited import read_text
from tsterm.sources.files.formats.encodings import as_utf8
from tsterm.sources.files.formats.json_tables import JSON_START, read_json
from tsterm.sources.files.layout.table import Origin, Table
from tsterm.sources.typed import typed_table
from tsterm.spec.data import DataSpec

Sheets = dict[str, Callable[[], Grid | Table]]
"""The sheets of a workbook or the files of an archive, read on demand. Else one, named ``."""

_PACKERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError)
_EXTENT = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def open_sheets(data: bytes, source: DataSpec) -> Sheets:
    """Unpack a file and list its sheets."""
    limits.check_bytes(len(data))
    for magic, unpack in _PACKERS.items():
        if data.startswith(magic):
            with _readable("compressed file"):
                data = read_all(unpack(io.BytesIO(data)))
            break
    if data.startswith(b"PK\x03\x04"):
        return _archive(data, source)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _workbook(data)
    return {"": partial(_single, data, source)}


@contextmanager
def _readable(thing: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, zipfile.BadZipFile, CalamineError, pa.ArrowException) as error:
        raise DataError(
            f"The {thing} cannot be read: {one_line(str(error))[:120].rstrip('.')}.",
            "It may be cut short or protected by a password; download or save it again.",
        ) from error


def read_all(stream: Any) -> bytes:
    """Read a stream to its end, or to the limit."""
    pieces, size = [], 0
    while piece := stream.read(2**22):
        size += len(piece)
        limits.check_bytes(size)
        pieces.append(piece)
    return b"".join(pieces)


def _single(data: bytes, source: DataSpec) -> Grid | Table:
    if data.startswith(b"PAR1"):
        return _parquet(data)
    data, notes = as_utf8(data, source.encoding)
    start = data[:4096].decode(errors="ignore")
    if "\0" in start or start.startswith("%PDF"):
        raise _unknown_format()
    if not data or data.isspace():
        raise DataError("The file is empty.", "Check the export or command that made it.")
    if re.match(r"\s*<(!doctype|html|\?xml|table)", start, re.IGNORECASE):
        raise DataError(
            "This is a web page or XML, not a table.",
            "Download the data itself, or save it as CSV.",
        )
    grid = read_json(data.decode()) if JSON_START.match(start) else read_text(data, source.decimal)
    return replace(grid, notes=notes)


def _unknown_format() -> DataError:
    return DataError(
        "This is not a table in a known format.",
        "Give CSV or text, Excel, Parquet or JSON. If it is text, name its --encoding.",
    )


def _archive(data: bytes, source: DataSpec) -> Sheets:
    with _readable("zip file or workbook"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = sorted(archive.infolist(), key=lambda member: -member.file_size)
        limits.check_bytes(sum(member.file_size for member in members))
        if any(m.filename.startswith("xl/") or m.filename == "content.xml" for m in members):
            for member in members:
                _check_extent(archive.open(member).read(2048))
            return _workbook(data)

    def read(member: zipfile.ZipInfo) -> Grid | Table:
        with _readable("zip file"):
            content = read_all(archive.open(member))
        return _single(content, source)

    return {
        one_line(member.filename): partial(read, member)
        for member in members
        if member.file_size and not member.filename.startswith("__MACOSX")
    }


def _check_extent(sheet_start: bytes) -> None:
    """Refuse a sheet with a stray far-off cell: calamine would allocate all the cells between."""
    if found := _EXTENT.search(sheet_start):
        letters = reversed(found[1])
        width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters))
        limits.check_shape(int(found[2]), width)


def _workbook(data: bytes) -> Sheets:
    with _readable("workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def read(name: str) -> Grid:
        with _readable("workbook"):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            limits.check_shape(sheet.height, sheet.width)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        return Grid(columns_of([[_cell(value) for value in row] for row in rows]))

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return {one_line(sheet.name): partial(read, sheet.name) for sheet in sheets}


def _cell(value: Any) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal shows that the point of a true number is no thousands mark.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, timedelta):
        return (
            f"{value // timedelta(hours=1)}:{value.seconds // 60 % 60:02}:{value.seconds % 60:02}"
        )
    return str(getattr(value, "value", value))


def _parquet(data: bytes) -> Table:
    import pyarrow.parquet

    with _readable("Parquet file"):
        about = pyarrow.parquet.read_metadata(pa.BufferReader(data))
        limits.check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_bytes(sum(group.total_byte_size for group in groups))
        # pandas restores what it stored beside the columns: its index, and its periods.
        frame = pd.read_parquet(io.BytesIO(data), use_threads=False)
    return typed_table(frame, Origin())
