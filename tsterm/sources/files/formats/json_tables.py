"""JSON and JSON Lines: find the table in a document of any shape."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tsterm.errors import DataError
from tsterm.sources.files.cells import CellGrid, texts
from tsterm.sources.files.formats import limits
from tsterm.sources.files.layout.cell_kinds import Kind, kind_of

Columns = dict[str, list[Any]]
_SCALARS = (str, bool, type(None))
_NUMBER = re.compile(r'[:,\[]\s*(-?\d[\d.eE+-]*|"-?\d[\d.: TZ+-]*")(?=\s*[,\]}])')
_NEARLY_ALL = 0.9
"""A table with a cell for this share of the commas leaves too little out to be worth counting."""
_BETWEEN = re.compile(r"(?:\s|(?://|```).*)*+")
"""What may stand around documents: blanks, comment lines and code fences."""
JSON_START = re.compile(
    _BETWEEN.pattern + r"""(\{\s*["'}]|\[\s*([\[{"\]]|(null|NaN|-?[\d.eE+-]+)\s*(,|\]\s*\Z)))"""
)


def read_json(text: str) -> CellGrid:
    """Return the longest table in one JSON document, or in one a line."""
    limits.check_bytes(len(text), limits.MAX_JSON_BYTES)
    try:
        documents = list(_documents(text))
        table = _table(documents[0] if len(documents) == 1 else documents)
    except json.JSONDecodeError as error:
        raise DataError(
            f"The JSON is malformed at line {error.lineno}, column {error.colno}: {error.msg}.",
            "Look there for a stray comma or quote, and check that the file is complete.",
        ) from error
    except RecursionError as error:
        raise DataError("The JSON is nested too deeply.", "Give a list of records.") from error
    limits.check_shape(_length(table), len(table))
    headed = not all(name.isdigit() and len(name) < 3 for name in table)
    columns = [texts([name] * headed + list(map(_cell, cells))) for name, cells in table.items()]
    return CellGrid(columns, ",", headed, unread=_unread(text, table))


def _unread(text: str, table: Columns) -> int:
    """Count the document's numbers and dates that the table leaves out."""
    cells = _length(table) * len(table)
    if cells > _NEARLY_ALL * text.count(","):
        return 0
    firsts = (_cell(column[0]) for column in table.values())
    held = _length(table) * sum(kind_of(cell) in (Kind.NUMBER, Kind.DATE) for cell in firsts)
    return max(0, sum(1 for _ in _NUMBER.finditer(text)) - held)


def _documents(text: str) -> Iterator[Any]:
    # Numbers stay as they were written, to be read with the rest of their column.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    place = 0
    while (gap := _BETWEEN.match(text, place)) and gap.end() < len(text):
        document, place = decoder.raw_decode(text, gap.end())
        yield document


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value.strip() if value.isascii() else value.encode(errors="replace").decode().strip()
    return str(value).lower() if isinstance(value, bool) else ""


def _length(table: Columns) -> int:
    return len(next(iter(table.values()), ()))


def _table(node: Any) -> Columns:
    if isinstance(node, list):
        return _from_list(node)
    return _from_object(node) if isinstance(node, dict) and node else {}


def _from_list(items: list[Any]) -> Columns:
    """Read values, rows or records; or, where the items hold longer tables, those."""
    if all(isinstance(item, _SCALARS) for item in items):
        return {"0": items} if items else {}
    records = [_flat(item) for item in items]
    if _wraps(items):
        parts = [
            (r, table) for r, item in zip(records, items, strict=True) if (table := _table(item))
        ]
        if len(parts) == 1:
            return parts[0][1]
        # One table a series: the fields beside each table become its labels.
        records = [
            labels | dict(zip(table, row, strict=True))
            for fields, table in parts
            if (labels := {k: v for k, v in fields.items() if k not in table}) is not None
            for row in zip(*table.values(), strict=True)
        ]
    names = dict.fromkeys(name for record in records for name in record)
    limits.check_shape(len(records), len(names))
    return {name: [record.get(name) for record in records] for name in names}


def _wraps(items: list[Any]) -> bool:
    """Tell a list of containers of tables from a list of rows."""
    ends = items[0], items[-1]
    if any(Kind.DATE in {kind_of(_cell(value)) for value in _flat(end).values()} for end in ends):
        return len(items) <= 2 and any(isinstance(end, list) and _holds_rows(end) for end in ends)
    return any(_holds_rows(end) for end in ends)


def _holds_rows(item: Any) -> bool:
    if isinstance(item, list):
        return len(item) > 1 and not any(isinstance(value, _SCALARS) for value in item)
    return isinstance(item, dict) and any(
        (isinstance(value, list) and len(value) > 2) or _holds_rows(value)
        for value in item.values()
    )


def _flat(item: Any, prefix: str = "") -> dict[str, Any]:
    """Return a record's fields, with nested names joined by dots."""
    if isinstance(item, _SCALARS):
        return {prefix or "0": item}
    fields = {}
    for key, value in item.items() if isinstance(item, dict) else enumerate(item):
        name = f"{prefix}.{key}" if prefix else str(key)
        if isinstance(value, _SCALARS):
            fields[_cell(name)] = value
        elif isinstance(value, dict):
            fields |= _flat(value, name)
    return fields


def _from_object(node: dict[str, Any]) -> Columns:
    """Read rows keyed by time, or set side by side the longest tables among the members."""
    keys = list(node)
    if all(kind_of(key) in (Kind.DATE, Kind.NUMBER) for key in keys[:9]) and not _holds_rows(node):
        body = _from_list(list(node.values()))
        return {"date": keys} | ({"value": body["0"]} if list(body) == ["0"] else body)
    names = node.get("columns") or node.get("column_names") or node.get("fields")
    members = {key: _table(value) for key, value in node.items() if value is not names}
    longest = max(map(_length, members.values()), default=0)
    joined: Columns = {}
    for key, table in members.items():
        if not longest or _length(table) < longest:
            continue
        if isinstance(names, list) and len(names) == len(table) and "0" in table:
            joined |= dict(zip(map(_cell, names), table.values(), strict=True))
            continue
        for name, cells in table.items():
            if joined.get(name) != cells:
                own = name == "value" and "date" in table and len(members) > 1
                taken = own or name in joined or (name == "1" and "time" in joined)
                joined.setdefault(_joined_name(_cell(key), name, table, taken), cells)
    return joined


def _joined_name(key: str, name: str, table: Columns, taken: bool) -> str:
    """Name a member's column: an unnamed value takes the member's key."""
    if name.isdigit() and len(table) <= 2:
        first = _cell(table[name][0])
        timed = kind_of(first) is Kind.DATE or re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", first)
        return "time" if timed and len(table) == 2 and not taken else key
    if name == "value" and taken:
        return key
    return f"{key}.{name}" if taken else name
