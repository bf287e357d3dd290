"""The sheets of a workbook, as cells of text."""

import io
import re
import struct
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tsterm.data.series import Flags, Ints
from tsterm.errors import DataError
from tsterm.sources.files.cells import CellGrid, columns_of, one_line
from tsterm.sources.files.formats import limits
from tsterm.sources.files.formats.damage import readable
from tsterm.wording import counted

_ROOMY = 500_000
"""Cells that a sheet may span, however empty. calamine builds all between the outermost ones."""
_EMPTIEST = 50
"""Cells spanned to each filled one, beyond which a larger sheet is mostly void."""
_FAR_ROWS, _FAR_COLUMNS = 1000, 100
"""So many empty rows or columns part a stray cell from the tables."""
_CELL = re.compile(
    rb'<((?:\w+:)?c)\s[^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*?(?:/>|>(.*?)</\1>)', re.DOTALL
)
_ODS_ROW = re.compile(rb"<table:table-row\b([^>]*?)(?:/>|>(.*?)</table:table-row>)", re.DOTALL)
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell\b([^>]*)>")
_XLS_SIZE = re.compile(rb"\x00\x02\x0e\x00.{4}(.{4}).{2}(.{2})\x00\x00", re.DOTALL)
"""A sheet's DIMENSIONS record, with the ends of its rows and of its columns."""
_XLS_LEAST_CELL = 6
"""Bytes."""


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist())


def zipped_workbook(archive: zipfile.ZipFile, data: bytes) -> dict[str, Callable[[], CellGrid]]:
    """List the sheets of an xlsx, xlsb or ods file."""
    return workbook(*without_far_cells(archive, data))


def without_far_cells(archive: zipfile.ZipFile, data: bytes) -> tuple[bytes, list[str]]:
    """Return a zipped workbook without the cells that would cost gigabytes, and a note on them."""
    mended: dict[str, bytes] = {}
    strays: list[str] = []
    for name in archive.namelist():
        if name == "content.xml":
            _check_ods(archive.read(name))
        elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            xml = archive.read(name)
            if _may_be_void(xml):
                mended[name], found = _without_strays(xml)
                strays += found
    if not mended:
        return data, []
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, mended.get(name) or archive.read(name))
    notes = [
        f"Left out {counted(len(strays), 'stray cell')} far from the tables, starting at {first}."
        for first in strays[:1]
    ]
    return packed.getvalue(), notes


def old_workbook(data: bytes) -> dict[str, Callable[[], CellGrid]]:
    """List the sheets of an xls file. calamine builds them all at once, so it is checked first."""
    for rows, columns in _XLS_SIZE.findall(data):
        size = int.from_bytes(rows, "little"), int.from_bytes(columns, "little")
        if _is_void(*size, len(data) // _XLS_LEAST_CELL):
            _check_xls(data)
            break
    return workbook(data)


def workbook(data: bytes, notes: Sequence[str] = ()) -> dict[str, Callable[[], CellGrid]]:
    """List a workbook's sheets, the visible ones first. Each is read when it is called."""
    with readable("workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def read(name: str) -> CellGrid:
        with readable("workbook"):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            limits.check_shape(sheet.height, sheet.width)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        return CellGrid(
            columns_of([[_cell(value) for value in row] for row in rows]), notes=(*notes,)
        )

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


def _is_void(height: int, width: int, filled: int) -> bool:
    return height * width > max(_ROOMY, _EMPTIEST * filled)


def _may_be_void(xml: bytes) -> bool:
    """Judge quickly by the cells' addresses. The size that a sheet declares may be wrong."""
    height = max(map(int, set(re.findall(rb' r="[A-Z]*(\d{1,9})"', xml))), default=0)
    width = max(map(_column_number, set(re.findall(rb' r="([A-Z]{1,3})', xml))), default=0)
    return _is_void(height, width, xml.count(b"v>") // 2 + xml.count(b"is>") // 2)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _without_strays(xml: bytes) -> tuple[bytes, list[str]]:
    """Return a sheet without its far cells, and the addresses of those that had a value."""
    cells = [(cell[2], int(cell[3])) for cell in _CELL.finditer(xml) if cell[4]]
    rows = np.array([row for _, row in cells], dtype=np.int64)
    columns = np.array([_column_number(letters) for letters, _ in cells], dtype=np.int64)
    near = _near(rows, _FAR_ROWS) & _near(columns, _FAR_COLUMNS)
    height, width = int(rows[near].max(initial=0)), int(columns[near].max(initial=0))
    if _is_void(height, width, len(cells)):
        raise _scattered(len(cells), height, width)

    def kept(cell: re.Match[bytes]) -> bytes:
        is_near = int(cell[3]) <= height and _column_number(cell[2]) <= width
        return cell[0] if is_near else b""

    strays = [cells[place] for place in np.flatnonzero(~near)]
    return _CELL.sub(kept, xml), [f"{letters.decode()}{row}" for letters, row in strays]


def _near(places: Ints, far: int) -> Flags:
    """Mark the cells before the first wide gap that has only a few cells after it."""
    ordered = np.sort(places)
    for before in np.flatnonzero(np.diff(ordered) > far):
        if len(places) - before - 1 <= max(1, len(places) / _EMPTIEST):
            return np.asarray(places <= ordered[before])
    return np.ones(len(places), dtype=bool)


def _check_ods(xml: bytes) -> None:
    """Refuse a far cell in OpenDocument, which counts its way there by repeating empty ones."""
    for sheet in re.split(rb"<table:table\s", xml)[1:]:
        row_number = height = width = filled = 0
        for attributes, content in _ODS_ROW.findall(sheet):
            row_number += _repeats(attributes)
            column_number = 0
            for cell in _ODS_CELL.findall(content):
                column_number += _repeats(cell)
                if b"value-type" in cell:
                    height, width, filled = row_number, max(width, column_number), filled + 1
        if _is_void(height, width, filled):
            raise _scattered(filled, height, width)


def _check_xls(data: bytes) -> None:
    """Refuse a far cell that holds a value. The size that a sheet declares counts formats too."""
    import xlrd

    # Whether a damaged file can be read is left to calamine.
    with suppress(xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, LookupError, ValueError):
        book = xlrd.open_workbook(None, io.StringIO(), 0, file_contents=data, ragged_rows=True)
        for sheet in book.sheets():
            filled = sum(sum(map(bool, sheet.row_types(row))) for row in range(sheet.nrows))
            if _is_void(sheet.nrows, sheet.ncols, filled):
                raise _scattered(filled, sheet.nrows, sheet.ncols)


def _repeats(attributes: bytes) -> int:
    found = re.search(rb'-repeated="(\d{1,9})"', attributes)
    return int(found[1]) if found else 1


def _scattered(filled: int, height: int, width: int) -> DataError:
    return DataError(
        f"A sheet has {counted(filled, 'cell')} scattered over {counted(height, 'row')} and "
        f"{counted(width, 'column')}.",
        "Delete the cells that lie far from the table, or copy the table to a new workbook.",
    )
