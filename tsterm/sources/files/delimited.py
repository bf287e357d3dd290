"""Text tables: find the separator, and cut every line into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tsterm.errors import DataError
from tsterm.sources.files.cells import Grid, Texts, columns_of, quoted, spread, texts
from tsterm.sources.files.kinds import Kind, kind_of
from tsterm.sources.files.limits import check_shape

_NONE = "\x1f"
"""Stands for the separator of a file with one column."""
_WEIGHTS = {"\t": 1.0, ";": 0.99, "|": 0.98, ",": 0.97, _NONE: 0.75, " ": 0.7}
"""Blanks part words too, so they must explain much more of a line to win."""
_COMMA_NUMBER = re.compile(r"[^\w,]{0,2}(\d+|\d{1,3}(\.\d{3})+)(,\d+|(,\d{3})+(\.\d+)?)?\W{0,2}")
_TOKEN = re.compile(r'"[^"]*"|\S+')
_BLOCK = 2**24
_SAMPLE = 60


def read_text(data: bytes, decimal: str | None) -> Grid:
    """Cut UTF-8 text with `\\n` line ends into a grid that has a row for every line."""
    data = data.rstrip(b"\n\x1a\x00") + b"\n"
    check_shape(data.count(b"\n"), 1)
    lines = _sample_lines(data)
    if declared := re.match(rb'"?sep=([^\w\n])"?[,;]*\n', data):
        separator, data = declared[1].decode(), data[declared.end() - 1 :]
    else:
        separator = max(_WEIGHTS, key=lambda mark: _WEIGHTS[mark] * _explained(lines, mark))
        if separator == "," and _is_one_column(data, lines, decimal):
            separator = _NONE
        if separator == "\t" and _is_padded([data[: data.index(b"\n")].decode(), *lines]):
            data = re.sub(rb"\t\t+", b"\t", data)
            lines = _sample_lines(data)
    width = Counter(len(_cut(line, separator)) for line in lines).most_common(1)
    return _grid(data, separator, width[0][0] if width else 1)


def _sample_lines(data: bytes) -> list[str]:
    """Return lines with digits from all through the text, in order."""
    starts = {data.rfind(b"\n", 0, place) + 1 for place in spread(len(data), 4 * _SAMPLE).tolist()}
    lines = (data[start : data.index(b"\n", start)] for start in sorted(starts))
    useful = [line for line in lines if re.search(rb"\d", line) and not line.startswith(b"#")]
    return [useful[place].decode() for place in spread(len(useful), _SAMPLE)]


def _cut(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [token.strip('"') for token in _TOKEN.findall(line)]
    if '"' not in line:
        return line.split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]


def _explained(lines: Sequence[str], separator: str) -> int:
    """Count the characters that the separator turns into dates and numbers."""
    total = 0
    for line in lines:
        cells = _cut(line[:400], separator)
        if len(cells) > 1 or (separator == _NONE and kind_of(cells[0].strip()) is Kind.NUMBER):
            typed = (cell for cell in cells if kind_of(cell.strip()) is not Kind.TEXT)
            total += sum(len(cell) + 1 for cell in typed if cell.strip())
    return total


def _is_padded(lines: Sequence[str]) -> bool:
    """Tell whether runs of tabs line the columns up, and so stand for no empty cells."""
    rows = [line.strip().split("\t") for line in lines]
    return len({len(row) for row in rows}) > 1 == len({sum(map(bool, row)) for row in rows})


def _is_one_column(data: bytes, lines: Sequence[str], decimal: str | None) -> bool:
    """Tell whether the commas are inside the numbers of a single column, as in `12,5`."""
    if not all(_COMMA_NUMBER.fullmatch(line) and '"' not in line for line in lines[1:]):
        return False
    top = data[:4096].decode(errors="ignore").splitlines()
    names = [line for line in top if line.strip() and not _COMMA_NUMBER.fullmatch(line)]
    if names and len(lines) > 1:
        return "," not in names[-1]
    if decimal or names:
        return decimal == "comma"
    firsts = [int(re.sub(r"\D", "", line.split(",")[0]) or 0) for line in lines]
    if all("," in line for line in lines) and (np.diff(firsts) > 0).all():
        return False
    raise DataError(
        f"Lines such as {quoted(lines[0])} could be one number or two columns.",
        "Give --decimal comma for one number, or --decimal point for two columns.",
    )


def _grid(data: bytes, separator: str, width: int) -> Grid:
    """Let Arrow read the lines of the usual width, and slot the others in between."""
    check_shape(data.count(b"\n"), width)
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            io.BytesIO(_tidy(data, separator)),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                ignore_empty_lines=False,
                newlines_in_values=True,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid as error:
        raise DataError(
            "The text is not a table: a line or a quoted cell runs on for megabytes.",
            "Look for a quote that is never closed.",
        ) from error
    columns = [pc.utf8_trim_whitespace(column.combine_chunks()) for column in table.columns]
    widths = np.full(len(table) + len(odd), width)
    if odd:
        cells = _aligned(data, odd, width) if separator == " " else {}
        rows = [cells.get(row) or _cut(text, separator) for row, text in odd.items()]
        columns = _merged(columns, columns_of(rows), list(odd))
        widths[list(odd)] = [len(row) for row in rows]
    _check_quotes(data, columns, separator)
    return Grid(columns, separator, widths=widths)


def _tidy(data: bytes, separator: str) -> bytes:
    """Remove the blanks that Arrow would take for cells, or that would hide a quote from it."""
    if separator == " ":
        data = b"\n" + data.replace(b"\t", b" ")
        while b"  " in data:
            data = data.replace(b"  ", b" ")
        return data.replace(b" \n", b"\n").replace(b"\n ", b"\n").replace(b"\n# ", b"\n#")[1:]
    if b'"' not in data:
        return data
    data = re.sub(
        re.escape(separator.encode()) + rb' +"(?=[^\n,;])', separator.encode() + b'"', data
    )
    # A quote in a comment opens nothing.
    return re.sub(rb"\A(?:#.*\n)+", lambda top: top[0].replace(b'"', b""), data)


def _aligned(data: bytes, odd: dict[int, str], width: int) -> dict[int, list[str]]:
    """Place the cells of short lines under the columns of a full one, where the text lines up."""
    lines = data.decode().split("\n")
    usual = [row for row in spread(len(lines), _SAMPLE).tolist() if row not in odd]
    layouts = [[found.span() for found in _TOKEN.finditer(lines[row])] for row in usual]
    layouts = [spans for spans in layouts if len(spans) == width]
    if not layouts or b"  " not in data:
        return {}
    starts, ends = np.array(layouts[len(layouts) // 2 :]).T
    left, right = starts.min(axis=1), ends.max(axis=1)
    if (left[1:] <= right[:-1]).any():
        return {}
    placed = {}
    for row in odd:
        tokens = list(_TOKEN.finditer(lines[row]))
        under = [np.minimum(right, t.end()) - np.maximum(left, t.start()) for t in tokens]
        cells = {int(o.argmax()): t[0] for o, t in zip(under, tokens, strict=True) if o.max() > 0}
        if tokens and len(cells) == len(tokens):
            placed[row] = [cells.get(place, "").strip('"') for place in range(width)]
    return placed


def _merged(usual: list[Texts], odd: list[Texts], odd_rows: list[int]) -> list[Texts]:
    count, width = len(usual[0]), max(len(usual), len(odd))
    check_shape(count + len(odd_rows), width)
    is_odd = np.zeros(count + len(odd_rows), dtype=bool)
    is_odd[odd_rows] = True
    order = np.where(is_odd, count + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    usual = usual + [pa.repeat("", count)] * (width - len(usual))
    odd = odd + [texts([""] * len(odd_rows))] * (width - len(odd))
    return [pa.concat_arrays(pair).take(order) for pair in zip(usual, odd, strict=True)]


def _check_quotes(data: bytes, columns: list[Texts], separator: str) -> None:
    """Refuse a stray quote, which would swallow the rows after it into one cell."""
    if b'"' not in data or len(columns[0]) == data.count(b"\n"):
        return
    for column in columns:
        for row in pc.indices_nonzero(pc.match_substring(column, "\n")).to_pylist():
            swallowed = column[row].as_py().split("\n", 2)[1]
            kinds = {kind_of(cell.strip()) for cell in _cut(swallowed, separator)}
            if Kind.NUMBER in kinds and (Kind.DATE in kinds or Kind.TEXT not in kinds):
                raise DataError(
                    f"Row {row + 1:,} opens a quote that runs on over the rows below it.",
                    "Close or remove that quote.",
                )
