"""Numbers as people write them: `1,234.5`, `1.234,5`, `$12`, `(3.5)`, `4%`, `163K`, `7.1 p`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tsterm.data.series import Floats
from tsterm.errors import DataError
from tsterm.sources.files.cells import Texts, distinct, flags, listed, quoted, spread
from tsterm.sources.files.words import is_missing

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺¢]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|Rs\.?|kr\.?)"
_WRITTEN = re.compile(
    rf"(?P<bracket>\()?(?P<sign>[-+]?) ?(?:(?P<currency>{_CURRENCY}) ?(?P<late>[-+(]?))?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,']| (?=[0-9]{3}))*)(?P<power>[eE][-+]?[0-9]{1,3})?"
    r"(?P<suffix>[^0-9]{0,12}|[^0-9]{1,8}[23])"
)
_SUFFIX = re.compile(r"[^\W\d]{0,8}|[°%‰$€£¥₹₩₽₺¢].{,4}|[^\W\d]{1,4}/[^\W\d]{1,3}[23]?|m[23]")
_FOOTNOTE = re.compile(r"[*#†‡]+|\([a-zA-Z]{1,2}\)|\[[a-zA-Z]{1,2}\]|[bcdepru]{1,2}|[EPR]")
_POWERS = {"k": 3, "K": 3, "M": 6, "Mil": 6, "B": 9, "Bil": 9, "bn": 9, "T": 12}
_SIGNS = str.maketrans("−–’", "--'")
_GROUPED = r"[1-9]\d{{0,2}}(?:[{0} ']\d{{2}})*(?:[{0} ']\d{{3}})+"
_DIGITS = {
    ".": re.compile(rf"(?:\d*|{_GROUPED.format(',')})(?:\.\d*)?"),
    ",": re.compile(rf"(?:\d*|{_GROUPED.format('.')})(?:,\d+)?"),
}
_OTHER = {".": ",", ",": "."}
_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_CODES = {-9.99, -99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999, -999999}
_CODES |= {999.9, 9999.9, 99999.9}
_SAMPLE = 100
"""Cells that vote on the decimal mark."""
_LONGEST = 80
"""No number is longer, and the pattern is slow on prose."""
_UNIT_SHARE = 0.25
"""A suffix on fewer cells than this share of the bare ones is a remark, not the column's unit."""
_FEWEST_REPEATS, _MANY_READINGS = 10, 50
"""One negative value so often, among so many different ones, is no chance reading."""
_FEWEST_FOR_A_RANGE = 3
"""Fewer other values have no range for a code to lie outside."""
_HIGH_CODE_FACTOR = 3
"""A code such as 999.9 must dwarf the readings, because it may well be one of them."""
_SURE_CODE = -99.9
"""From here down, nines among values that are never negative are a code however near they lie."""


class Written(NamedTuple):
    """A number taken apart, before its decimal mark is known."""

    negative: bool
    digits: str
    power: int
    suffix: str


def take_apart(cell: str) -> Written | None:
    """Split a cell into sign, digits and suffix, or return None if it is not a number."""
    if len(cell) > _LONGEST:
        return None
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(_SIGNS)
    found = _WRITTEN.fullmatch(cell)
    if not found or not _marks(digits := found["digits"]):
        return None
    suffix = found["suffix"].strip()
    bracketed = bool(found["bracket"]) or found["late"] == "("
    if bracketed and ")" not in suffix:
        return None
    negative = bracketed or "-" in (found["sign"], found["late"], suffix)
    suffix = suffix.replace(")", "").strip() if bracketed else suffix.removeprefix("-")
    if _FOOTNOTE.fullmatch(suffix):
        suffix = ""
    if not _SUFFIX.fullmatch(suffix):
        return None
    return Written(negative, digits, int((found["power"] or "e0")[1:]), suffix)


def _marks(digits: str) -> str:
    """Return the decimal marks under which these digits are a number."""
    return "".join(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))


def proven_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark of the cells that can be read only one way, if there are any."""
    votes = Counter(_marks(number.digits) for number in map(take_apart, cells) if number)
    return max(".,", key=votes.__getitem__) if votes["."] or votes[","] else None


def decimal_mark(column: Texts, name: str, neighbours: Iterable[str], separator: str) -> str:
    """Decide a column's decimal mark from its cells, then its neighbours, then the separator.

    It is left open only when every number with a mark looks like `1.234` or `1,234`.
    """
    if mark := proven_mark(column.take(spread(len(column), _SAMPLE)).to_pylist()):
        return mark
    marked = column.filter(pc.match_substring_regex(column, r"\d[.,]\d"))
    if not len(marked):
        return "."
    telling = marked.filter(pc.invert(pc.match_substring_regex(marked, r"[1-9]\d*[.,]\d{3}\b")))
    if mark := proven_mark(telling[:_SAMPLE].to_pylist()):
        return mark
    example = marked[0].as_py()
    seen = "," if "," in example else "."
    if separator == "," or (seen == "." and separator != ";"):
        return "." if seen == "," else proven_mark(neighbours) or "."
    if mark := proven_mark(neighbours):
        return mark
    if pc.any(pc.match_substring_regex(column, r"^-?\d{3}$")).as_py():
        return _OTHER[seen]  # 987 beside 1.020 is a count that passed a thousand.
    if seen == "," and separator == ";":
        return ","
    raise DataError(
        f"In {quoted(name)}, {quoted(example)} could hold a decimal mark or a thousands mark.",
        "Give --decimal point or --decimal comma.",
    )


def plain_numbers(column: Texts) -> Floats:
    """Read the cells that a program would write, such as `-1.5e3`; the rest become NaN."""
    with suppress(pa.ArrowInvalid):  # Gaps and words such as NA are quicker to find than numbers.
        return _cast_where(column, pc.and_not(pc.not_equal(column, ""), pc.ascii_is_alpha(column)))
    return _cast_where(column, pc.match_substring_regex(column, _PLAIN))


def _cast_where(column: Texts, wanted: pa.BooleanArray) -> Floats:
    cells = column if wanted.false_count == 0 else pc.if_else(wanted, column, None)
    return np.asarray(cells.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True))


def read_numbers(column: Texts, name: str, mark: str) -> Floats:
    """Read a column with the given decimal mark. What is not a finite number becomes NaN."""
    if mark == ".":
        values = plain_numbers(column)
    else:
        values = plain_numbers(pc.replace_substring(column, ",", "."))
        values[flags(pc.match_substring(column, "."))] = np.nan
    rest = np.flatnonzero(np.isnan(values))
    if len(rest):
        values[rest] = _amounts(column.take(rest), mark)
        rest = rest[np.isnan(values[rest])]
    if len(rest):
        cells, codes = distinct(column.take(rest))
        if len(rest) == len(values) and all(c.endswith(" K") or is_missing(c) for c in cells):
            cells = [cell.removesuffix(" K") for cell in cells]  # Kelvin, not thousands.
        numbers = [take_apart(cell) for cell in cells]
        uses = np.bincount(codes)
        powers = _suffix_powers(numbers, uses.tolist(), len(values) - len(rest), name)
        values[rest] = np.array([_value(number, mark, powers) for number in numbers])[codes]
    values[np.isinf(values)] = np.nan
    return values


def _amounts(column: Texts, mark: str) -> Floats:
    """Read in bulk the commonest dressed numbers, such as `$1,234.50`; the rest become NaN."""
    group = _OTHER[mark]
    pattern = rf"^[$€£]?-?(\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{mark}]\d+)?$"
    bare = pc.replace_substring(pc.utf8_ltrim(column, "$€£"), group, "")
    bare = pc.replace_substring(bare, mark, ".")
    return _cast_where(bare, pc.match_substring_regex(column, pattern))


def _suffix_powers(
    numbers: list[Written | None], uses: list[int], bare: int, name: str
) -> dict[str, int]:
    """Map each suffix that can be trusted to the power of ten that it stands for.

    A unit must be the column's own: `900 ms` beside `1.2 s` cannot be compared.
    """
    counts = Counter({"": bare})
    for number, count in zip(numbers, uses, strict=True):
        if number:
            counts[number.suffix] += count
    units = [
        suffix
        for suffix, count in counts.most_common()
        if suffix and suffix not in _POWERS and count > _UNIT_SHARE * counts[""]
    ]
    if not units:
        return {"": 0, **_POWERS}
    if len(units) > 1 or (counts.keys() & _POWERS.keys()):
        raise DataError(
            f"{quoted(name)} mixes units: {listed([suffix for suffix in counts if suffix])}.",
            "Export it with plain numbers in one unit.",
        )
    return {"": 0, units[0]: 0}


def _value(number: Written | None, mark: str, powers: dict[str, int]) -> float:
    if number is None or number.suffix not in powers:
        return np.nan
    if not _DIGITS[mark].fullmatch(number.digits):
        mark = _OTHER[mark]
    digits = re.sub(f"[{_OTHER[mark]} ']", "", number.digits).replace(mark, ".")
    value = float(f"{digits}e{number.power + powers[number.suffix]}")
    return -value if number.negative else value


def lone_negative(values: Floats) -> float | None:
    """Return the only negative value, if it is repeated among many different readings."""
    negative = values[values < 0]
    repeated = len(negative) >= _FEWEST_REPEATS and negative.min() == negative.max()
    return float(negative[0]) if repeated and len(np.unique(values)) > _MANY_READINGS else None


def blank_codes(values: Floats) -> None:
    """Set to NaN the runs of nines, such as -999, that instruments write for no reading.

    A code is believed when it lies further from the other values than they spread, or when it
    is -99.9 or less and they are never negative. Another round number, such as -200, is a code
    if it is the `lone_negative`.
    """
    least = np.fmin.reduce(values)
    codes = _CODES & {least, np.fmax.reduce(values)}
    if least <= -100 and least % 100 == 0 and lone_negative(values):
        codes.add(least)
    coded = np.zeros(len(values), dtype=bool)
    for code in codes:
        coded |= values == code
    if not coded.any():
        return
    rest = values[~coded & ~np.isnan(values)]
    if len(rest) < _FEWEST_FOR_A_RANGE:
        return
    low, high = rest.min(), rest.max()
    far = (values < low - (high - low)) | (values > _HIGH_CODE_FACTOR * high + (high - low))
    values[coded & (far | ((values <= _SURE_CODE) & (low >= 0)))] = np.nan
