"""Counts, figures, lists and other people's text, as any layer puts them in a message."""

import math
import re
from collections.abc import Sequence

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def counted(count: int, noun: str) -> str:
    """Write `1 row` or `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure(value: float, digits: int = 4) -> str:
    """Write a number for a sentence, keeping every digit before the point."""
    if math.isnan(value):
        return "–"
    if not 1e-4 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"


def figure_or_count(value: float) -> str:
    """Write a number as `figure` does, but a whole one without decimals."""
    return f"{value:,.0f}" if value.is_integer() and abs(value) < 1e12 else figure(value)


def spoken_list(items: Sequence[str], word: str = "and") -> str:
    """Write `a`, `a and b` or `a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {word} {items[-1]}"


def printable(text: str) -> str:
    """Blank out what would move the cursor, restyle the terminal, reorder the line or break XML."""
    return _CONTROLS.sub(" ", text)
