"""Output that R or pandas has wrapped to the width of a console, put back into whole rows."""

import re

_LONGEST = 2**22
"""Bytes. Nobody copies more than this from a console."""
_INDEXED = re.compile(r"^ *\[(\d+)\] +(.*)$", re.MULTILINE)
_YEARS = re.compile(r"^Start = (\d{4}) *\nEnd = \d{4} *\nFrequency = 1 *$", re.MULTILINE)
_PROMPT = re.compile(r"^> .*\n?", re.MULTILINE)
_START = 500
"""Bytes within which a printout has an indented line or its `[1]`."""


def unwrapped(data: bytes) -> bytes:
    """Return a printed vector with a value a line, or a table's blocks side by side."""
    if len(data) > _LONGEST or not re.search(rb"(?m)^( |\[1\] )", data[:_START]):
        return data
    text = _PROMPT.sub("", data.decode().replace("\r", ""))
    whole = _vector(text) or _side_by_side(text)
    return whole.encode() if whole else data


def _vector(text: str) -> str | None:
    """Read lines such as `[16] 5104 6394`, each of which starts with its first value's place."""
    values: list[str] = []
    for place, line in _INDEXED.findall(text):
        if int(place) != len(values) + 1:
            return None
        values += line.split()
    if not values:
        return None
    if years := _YEARS.search(text):
        rows = (f"{year},{value}\n" for year, value in enumerate(values, int(years[1])))
        return "year,value\n" + "".join(rows)
    return "value\n" + "\n".join(values) + "\n"


def _side_by_side(text: str) -> str | None:
    """Join blocks that each have an indented line of names, over the same row labels."""
    lines = [line.removesuffix("\\").rstrip() for line in text.split("\n") if line.strip()]
    labels = [line.split()[0] if line else "" for line in lines]
    if len(lines) < 4 or not lines[0].startswith(" ") or labels[1] not in labels[2:]:
        return None
    height = labels.index(labels[1], 2) - 1
    starts = range(0, len(lines), height)
    blocks = [lines[start : start + height] for start in starts]
    same_rows = all(labels[start + 1 : start + height] == labels[1:height] for start in starts)
    names = {block[0] for block in blocks if block[0].startswith(" ")}
    if height < 2 or not same_rows or len(names) < len(blocks):
        return None
    label_width = max(
        line.index(label) + len(label)
        for line, label in zip(lines[1:height], labels[1:], strict=False)
    )
    rows = [line[:label_width].ljust(label_width) for line in blocks[0]]
    for block in blocks:
        width = max(map(len, block))
        rows = [
            row + line.ljust(width)[label_width:] for row, line in zip(rows, block, strict=True)
        ]
    return "\n".join(rows) + "\n"
