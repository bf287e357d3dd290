"""Which mark parts the cells of a text table, judged from a sample of its lines."""

import csv
import re
from collections.abc import Sequence

import numpy as np

from tsterm.errors import DataError
from tsterm.sources.files.cells import hash_opens_comments, quoted, spread
from tsterm.sources.files.layout.cell_kinds import Kind, kind_of

_NONE = "\x1f"
"""Stands for the separator of a file with one column."""
_WEIGHTS = {"\t": 1.0, ";": 0.99, "|": 0.98, ",": 0.97, _NONE: 0.75, " ": 0.6}
"""Of two marks that explain as much, the one that is rarer within cells wins. Blanks part words
too, so they must explain much more of a line."""
_HEADER_BONUS = 10
"""A mark that cuts a line of names as it cuts every row is all but proven."""
_LINE_START = 400
"""Characters of a line that are enough to judge a mark by."""
_TRIPLES = re.compile(r"\d{3}( \d{3}){3,}")
"""Likelier to be several numbers of three digits than one of twelve or more."""
_COMMA_NUMBER = re.compile(r"[^\w,]{0,2}(\d+|\d{1,3}(\.\d{3})+)(,\d+|(,\d{3})+(\.\d+)?)?\W{0,2}")
TOKEN = re.compile(r'"[^"]*"|\S+')
_SAMPLE = 60
"""Lines that stand for the text."""


def find_separator(data: bytes, lines: Sequence[str], decimal: str | None) -> str:
    """Return the mark that explains most. One that cuts the top line as it does the rest leads."""
    top = data[: data.index(b"\n")].decode()

    def score(mark: str) -> float:
        widths = {len(cut(line, mark)) for line in (top, *lines)}
        named = mark not in (" ", _NONE) and len(widths) == 1 and not re.search(r"\d", top)
        return _WEIGHTS[mark] * _explained(lines, mark) * (_HEADER_BONUS if named else 1)

    if lines and all(map(_TRIPLES.fullmatch, lines[:-1] or lines)):
        return " "
    best = max(_WEIGHTS, key=score)
    return _NONE if best == "," and _is_one_column(data, lines, decimal) else best


def sample_lines(data: bytes) -> list[str]:
    """Return lines with digits from all through the text, in order."""
    starts = {data.rfind(b"\n", 0, place) + 1 for place in spread(len(data), 4 * _SAMPLE).tolist()}
    lines = (data[start : data.index(b"\n", start)] for start in sorted(starts))
    useful = [line.decode().rstrip("\r") for line in lines if re.search(rb"\d", line)]
    if hash_opens_comments(useful):
        useful = [line for line in useful if not line.startswith("#")]
    return [useful[place] for place in spread(len(useful), _SAMPLE)]


def cut(line: str, separator: str) -> list[str]:
    """Return the cells of one line."""
    if separator == " ":
        return [token.strip('"') for token in TOKEN.findall(line)]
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
        cells = cut(line[:_LINE_START], separator)
        if len(cells) > 1 or (separator == _NONE and kind_of(cells[0].strip()) is Kind.NUMBER):
            typed = (cell for cell in cells if kind_of(cell.strip()) is not Kind.TEXT)
            total += sum(len(cell) + 1 for cell in typed if cell.strip())
    return total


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
