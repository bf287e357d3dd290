"""What a single cell looks like. Layout is judged from these, on a sample of rows."""

import re
from enum import Enum, auto
from functools import lru_cache

from tsterm.sources.files.dates.column import is_date
from tsterm.sources.files.values.numbers import take_apart
from tsterm.sources.files.words import is_missing

_PLAIN = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")
_CLOCK = re.compile(r"\d{1,2}(:\d\d){1,2}([.,]\d+)?( ?[AaPp][Mm])?( ?[-+] ?\d\d:?\d\d| [A-Z]+|Z)?")
_DOTTED_CLOCK = re.compile(r"[012]\d\.[0-5]\d\.[0-5]\d")


class Kind(Enum):
    BLANK = auto()
    MISSING = auto()
    NUMBER = auto()
    DATE = auto()
    CLOCK = auto()
    TEXT = auto()


@lru_cache(maxsize=2**14)
def kind_of(cell: str) -> Kind:
    """Classify a cell. A bare number is a NUMBER, even if it may turn out to be a year."""
    if not cell:
        return Kind.BLANK
    if _PLAIN.fullmatch(cell):
        return Kind.NUMBER
    if is_missing(cell) or (cell[0] in "<>" and _PLAIN.fullmatch(cell[1:].strip())):
        return Kind.MISSING
    number = take_apart(cell)
    if number and not number.suffix:
        return Kind.NUMBER
    if _CLOCK.fullmatch(cell):
        return Kind.CLOCK
    if is_date(cell):
        return Kind.DATE
    if _DOTTED_CLOCK.fullmatch(cell):
        return Kind.CLOCK
    return Kind.NUMBER if number else Kind.TEXT
