"""How much a file may hold. Each limit is checked before the memory is spent."""

from tsterm.errors import DataError

MAX_BYTES = 2**30
"""Of a file, a pipe, or either once unpacked."""
MAX_JSON_BYTES = 2**28
"""Lower, because parsed JSON takes ten times the memory of its text."""
MAX_ROWS = 10_000_000
MAX_CELLS = 100_000_000
MAX_COLUMNS = 50_000

_HINT = "Cut it down to the rows and columns that you need."


def check_bytes(size: int, limit: int | None = None) -> None:
    """Refuse data of more than `limit` bytes, by default MAX_BYTES."""
    limit = limit or MAX_BYTES
    if size > limit:
        raise DataError(f"Unpacked, the data is over the limit of {limit / 2**20:,.0f} MB.", _HINT)


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table with too many rows, columns or cells."""
    for count, limit, things in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise DataError(f"The table has {count:,} {things}; the limit is {limit:,}.", _HINT)
