"""From a file's bytes to its sheets. The format is told from the content, never from the name."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa

from tsterm.errors import DataError
from tsterm.sources.files.cells import CellGrid, one_line
from tsterm.sources.files.formats import limits
from tsterm.sources.files.formats.damage import readable
from tsterm.sources.files.formats.delimited import read_text
from tsterm.sources.files.formats.encodings import as_utf8
from tsterm.sources.files.formats.json_tables import JSON_START, read_json
from tsterm.sources.files.formats.logs import read_log
from tsterm.sources.files.formats.pipes import refuse_database
from tsterm.sources.files.formats.workbooks import is_workbook, old_workbook, zipped_workbook
from tsterm.sources.files.layout.table import Origin, SourceTable
from tsterm.sources.typed import typed_table
from tsterm.spec.data import DataSpec

Sheets = dict[str, Callable[[], CellGrid | SourceTable]]
"""The sheets of a workbook or the files of an archive, read on demand. Else one, named ``."""

_PACKERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_START = 4096
"""Bytes that tell a format."""


def open_sheets(data: bytes, source: DataSpec) -> Sheets:
    """Unpack a file and list its sheets."""
    limits.check_bytes(len(data))
    for magic, unpack in _PACKERS.items():
        if data.startswith(magic):
            with readable("compressed file"):
                data = read_all(unpack(io.BytesIO(data)))
            break
    if data.startswith(b"PK\x03\x04"):
        return _archive(data, source)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return dict(old_workbook(data))
    return {"": partial(_single, data, source)}


def read_all(stream: Any) -> bytes:
    """Read a stream to its end, or to the limit."""
    pieces, size = [], 0
    while piece := stream.read(2**22):
        size += len(piece)
        limits.check_bytes(size)
        pieces.append(piece)
    return b"".join(pieces)


def _single(data: bytes, source: DataSpec) -> CellGrid | SourceTable:
    if data.startswith(b"PAR1"):
        return _parquet(data)
    refuse_database(data[:_START], source.location)
    data, notes = as_utf8(data, source.encoding)
    start = data[:_START].decode(errors="ignore")
    if start.startswith("%PDF") or ("\0" in start and _CONTROL.search(start)):
        raise _unknown_format()
    if b"\0" in data:  # A logger that lost power leaves these in its text.
        data, start = data.replace(b"\0", b""), start.replace("\0", "")
    if not data or data.isspace():
        raise DataError("The file is empty.", "Check the export or command that made it.")
    if re.match(r"\s*<(!doctype|html|\?xml|table)", start, re.IGNORECASE):
        raise DataError(
            "This is a web page or XML, not a table.",
            "Download the data itself, or save it as CSV.",
        )
    if JSON_START.match(start):
        content: CellGrid | SourceTable = read_json(data.decode())
    else:
        content = read_log(data, source) or read_text(data, source.decimal)
    return replace(content, notes=(*notes, *content.notes))


def _unknown_format() -> DataError:
    return DataError(
        "This is not a table in a known format.",
        "Give CSV or text, Excel, Parquet or JSON. If it is text, name its --encoding.",
    )


def _archive(data: bytes, source: DataSpec) -> Sheets:
    with readable("zip file or workbook"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = sorted(archive.infolist(), key=lambda member: -member.file_size)
        limits.check_bytes(sum(member.file_size for member in members))
        if is_workbook(archive):
            return dict(zipped_workbook(archive, data))

    def read(member: zipfile.ZipInfo) -> CellGrid | SourceTable:
        with readable("zip file"):
            content = read_all(archive.open(member))
        return _single(content, source)

    return {
        one_line(member.filename): partial(read, member)
        for member in members
        if member.file_size and not member.filename.startswith("__MACOSX")
    }


def _parquet(data: bytes) -> SourceTable:
    import pyarrow.parquet

    with readable("Parquet file"):
        about = pyarrow.parquet.read_metadata(pa.BufferReader(data))
        limits.check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_bytes(sum(group.total_byte_size for group in groups))
        # pandas restores what it stored beside the columns: its index, and its periods.
        frame = pd.read_parquet(io.BytesIO(data), use_threads=False)
    return typed_table(frame, Origin())
