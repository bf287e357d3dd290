"""Counts and other people's text, as any layer puts them in a message."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def counted(count: int, noun: str) -> str:
    """Write `1 row` or `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """Blank out what would move the cursor, restyle the terminal, reorder the line or break XML."""
    return _CONTROLS.sub(" ", text)
