"""Cut a text table into cells, however ragged its lines are."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tsterm.data.series import Ints
from tsterm.errors import DataError
from tsterm.sources.files.cells import CellGrid, Texts, columns_of, spread, texts, trimmed
from tsterm.sources.files.formats.limits import check_shape
from tsterm.sources.files.formats.printed import unwrapped
from tsterm.sources.files.formats.separators import TOKEN, cut, find_separator, sample_lines
from tsterm.sources.files.layout.cell_kinds import Kind, kind_of

_PHRASE = re.compile(
    rb"^(?:[A-Z][a-z]{2},? )?(?:\d\d? [A-Z][a-z]{2,8}|[A-Z][a-z]{2,8} +\d\d?,?)"
    rb"(?: [\d:]{8}(?: [A-Z]+)?)? [12]\d{3}(?=\s)"
    rb"|^[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d(?=\s)|(?<!\S)\d\d?:[\d:]+ [AP]M(?=\s)",
    re.MULTILINE,
)
"""A date or clock with blanks in it, such as `31 Jan 2020` or `9:30 PM`."""
_BRACKETED = re.compile(rb"\[(\d\d/[A-Z][a-z]{2}/\d{4}:[\d:]+ [-+]\d{4})\]")
"""The time in a web server's log."""
_ONE_CELL = re.compile(rb'^(?:"((?:[^"\n]|"")*+)";*|([^;\n]+);+)(?=\r?$)', re.MULTILINE)
"""A whole row that a spreadsheet with another separator took for one cell, and saved so."""
_BLOCK = 2**24
"""Bytes that Arrow reads at once, and so the longest line."""
_SAMPLE = 60
"""Lines that show where the columns of aligned text lie."""


def read_text(data: bytes, decimal: str | None) -> CellGrid:
    """Cut UTF-8 text into a grid that has a row for every line."""
    data = unwrapped(_with_line_feeds(data))
    if declared := re.match(rb'"?sep=([^\w\r\n])"?[,;]*\r?\n', data):
        data = data[declared.end() - 1 :]
    if re.match(rb"%\s", data):
        data = re.sub(rb"(?m)^%", b"#", data)
    lines = sample_lines(data)
    if lines and all(map(_is_one_cell, lines)):
        data = _ONE_CELL.sub(lambda line: line[2] or line[1].replace(b'""', b'"'), data)
        lines = sample_lines(data)
    separator = declared[1].decode() if declared else find_separator(data, lines, decimal)
    if separator == "\t" and _is_padded([data[: data.index(b"\n")].decode(), *lines]):
        data = re.sub(rb"\t\t+", b"\t", data)
    if separator == " " and any(_PHRASE.search(line.encode()) for line in lines):
        data = _PHRASE.sub(rb'"\g<0>"', data)
    if separator == " " and any(_BRACKETED.search(line.encode()) for line in lines):
        data = _BRACKETED.sub(rb'"\1" -', data)  # It still takes two places among the cells.
    width = Counter(len(cut(line, separator)) for line in sample_lines(data)).most_common(1)
    return _grid(data, separator, width[0][0] if width else 1)


def _is_one_cell(line: str) -> bool:
    found = _ONE_CELL.fullmatch(line.encode())
    return bool(found) and kind_of(line.strip('";')) is Kind.TEXT


def _with_line_feeds(data: bytes) -> bytes:
    """End every line, the last too, with LF or CR LF. Text that does so already is not copied."""
    if not re.search(rb"[^\r\n\x1a\x00]\r?\n\Z", data[-3:]):
        data = data.rstrip(b"\r\n\x1a\x00") + b"\n"
    if b"\r" in data:
        letters = np.frombuffer(data, np.uint8)
        if (letters[np.flatnonzero(letters == ord("\r")) + 1] != ord("\n")).any():
            return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


def _line_count(data: bytes) -> int:
    letters = np.frombuffer(data, np.uint8)
    blocks = (letters[start : start + 2**18] for start in range(0, len(data), 2**18))
    return sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)


def _is_padded(lines: Sequence[str]) -> bool:
    """Tell whether runs of tabs line the columns up, and so stand for no empty cells."""
    rows = [line.strip().split("\t") for line in lines]
    return len({len(row) for row in rows}) > 1 == len({sum(map(bool, row)) for row in rows})


def _grid(data: bytes, separator: str, width: int) -> CellGrid:
    """Let Arrow read the lines of the usual width, and slot the others in between."""
    check_shape(_line_count(data), width)
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(_tidy(data, separator)),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                ignore_empty_lines=False,
                newlines_in_values=True,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid as error:
        raise DataError(
            "The text is not a table: a line or a quoted cell runs on for megabytes.",
            "Look for a quote that is never closed.",
        ) from error
    columns = [trimmed(column.combine_chunks()) for column in table.columns]
    widths = np.full(len(table) + len(odd), width, np.int32)
    if odd:
        cells = _aligned(data, odd, width) if separator == " " else {}
        rows = [cells.get(row) or cut(text, separator) for row, text in odd.items()]
        columns = _merged(columns, columns_of(rows), list(odd))
        widths[list(odd)] = [len(row) for row in rows]
    _check_quotes(data, columns, separator)
    return CellGrid(columns, separator, widths=widths)


def _tidy(data: bytes, separator: str) -> bytes:
    """Remove the blanks that Arrow would take for cells, or that would hide a quote from it."""
    if separator == " ":
        data = b"\n" + data.replace(b"\t", b" ").replace(b"\r", b"")
        while b"  " in data:
            data = data.replace(b"  ", b" ")
        return data.replace(b" \n", b"\n").replace(b"\n ", b"\n").replace(b"\n# ", b"\n#")[1:]
    if b'"' not in data:
        return data
    mark = separator.encode()
    # Spreadsheets are told to keep a cell as text by ="...".
    if any(mark + lead in data for lead in (b' "', b"  ", b'="')):
        data = re.sub(re.escape(mark) + rb'(?: +|=)"(?=[^\r\n,;])', mark + b'"', data)
    if not data.startswith(b"#"):
        return data.replace(b'\n="', b'\n"')
    # A quote in a comment opens nothing.
    return re.sub(rb"\A(?:#.*\n)+", lambda top: top[0].replace(b'"', b""), data)


def _aligned(data: bytes, odd: dict[int, str], width: int) -> dict[int, list[str]]:
    """Place the cells of short lines under the columns of a full one, where the text lines up."""
    lines = data.decode().split("\n")
    usual = [row for row in spread(len(lines), _SAMPLE).tolist() if row not in odd]
    layouts = [[found.span() for found in TOKEN.finditer(lines[row])] for row in usual]
    layouts = [spans for spans in layouts if len(spans) == width]
    if not layouts or b"  " not in data:
        return {}
    starts, ends = np.array(layouts[len(layouts) // 2 :]).T
    left, right = starts.min(axis=1), ends.max(axis=1)
    if (left[1:] <= right[:-1]).any():
        return {}
    placed = {}
    for row in odd:
        if cells := _placed(lines[row], left, right):
            placed[row] = cells
    return placed


def _placed(line: str, left: Ints, right: Ints) -> list[str] | None:
    """Put each word under the column that it overlaps most. Only a name may have two words."""
    cells = [""] * len(left)
    for token in TOKEN.finditer(re.sub("^#", " ", line)):
        overlaps = np.minimum(right, token.end()) - np.maximum(left, token.start())
        place = overlaps.argmax()
        joins = cells[place] and line[: token.start()].endswith(f"{cells[place]} ")
        if overlaps[place] < 0 or (cells[place] and (not joins or re.search(r"\d", line))):
            return None
        cells[place] = f"{cells[place]} {token[0]}".strip(' "')
    if line.startswith("#"):
        cells[0] = "#" + cells[0]
    # A title or a remark leaves most columns bare.
    return cells if not line.startswith("#") or all(cells[1:]) else None


def _merged(usual: list[Texts], odd: list[Texts], odd_rows: list[int]) -> list[Texts]:
    count, width = len(usual[0]), max(len(usual), len(odd))
    check_shape(count + len(odd_rows), width)
    # Only the rows down to the last odd one need reordering, and under a title those are few.
    is_odd = np.zeros(odd_rows[-1] + 1, dtype=bool)
    is_odd[odd_rows] = True
    above = len(is_odd) - len(odd_rows)
    order = np.where(is_odd, above + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    usual = usual + [pa.repeat("", count)] * (width - len(usual))
    odd = odd + [texts([""] * len(odd_rows))] * (width - len(odd))
    return [
        pa.concat_arrays([pa.concat_arrays([cells[:above], others]).take(order), cells[above:]])
        for cells, others in zip(usual, odd, strict=True)
    ]


def _check_quotes(data: bytes, columns: list[Texts], separator: str) -> None:
    """Refuse a stray quote, which would swallow the rows after it into one cell."""
    if b'"' not in data or len(columns[0]) == _line_count(data):
        return
    for column in columns:
        for row in pc.indices_nonzero(pc.match_substring(column, "\n")).to_pylist():
            swallowed = column[row].as_py().split("\n", 2)[1]
            kinds = {kind_of(cell.strip()) for cell in cut(swallowed, separator)}
            if Kind.NUMBER in kinds and (Kind.DATE in kinds or Kind.TEXT not in kinds):
                raise DataError(
                    f"Row {row + 1:,} opens a quote that runs on over the rows below it.",
                    "Close or remove that quote.",
                )
