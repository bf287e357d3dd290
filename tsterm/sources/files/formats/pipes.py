"""Databases and addresses are not read. Each is refused with the pipe that would read it."""

import re
import shlex

from tsterm.errors import DataError
from tsterm.sources.files.cells import one_line

_QUERY = "'SELECT time, value FROM table_name'"
_CLIENTS = {
    r"postgres(ql)?": f"psql ADDRESS --csv -c {_QUERY}",
    r"mysql|mariadb": f"mysql -h HOST -u USER -p DATABASE --batch -e {_QUERY}",
    r"sqlite3?": f"sqlite3 -csv -header FILE {_QUERY}",
    r"duckdb": f"duckdb -csv FILE {_QUERY}",
    r"clickhouse": f"clickhouse-client ADDRESS --format CSVWithNames -q {_QUERY}",
    r"https?|ftp": "curl -sSL ADDRESS",
    r"s3": "aws s3 cp ADDRESS -",
}
"""The address itself is never repeated, because it may hold a password."""


def refuse_address(location: str) -> None:
    """Refuse a location such as `postgresql://host/db`."""
    if found := re.match(r"(?:jdbc:)?([a-z][a-z0-9]+)(?:\+\w+)?://", location, re.IGNORECASE):
        scheme = found[1].lower()
        clients = (client for name, client in _CLIENTS.items() if re.fullmatch(name, scheme))
        raise DataError(
            f"tsterm does not connect to {scheme}:// addresses.",
            f"Pipe the data in: {next(clients, 'CLIENT-THAT-PRINTS-CSV')} | tsterm",
        )


def refuse_database(start: bytes, path: str) -> None:
    """Refuse a database's file, given its first bytes."""
    file = "FILE" if path == "-" else shlex.quote(one_line(path))
    if start.startswith(b"SQLite format 3\0"):
        # The first page lists the tables, as the statements that made them.
        table = re.search(rb"CREATE TABLE [\"`\[]?(?!sqlite_)(\w+)", start, re.IGNORECASE)
        query = f"'SELECT * FROM {table[1].decode()}'" if table else _QUERY
        raise DataError(
            "This is a SQLite database, not a table.",
            f"Pipe a query in: sqlite3 -csv -header {file} {query} | tsterm",
        )
    if start[8:12] == b"DUCK":
        raise DataError(
            "This is a DuckDB database, not a table.",
            f"Pipe a query in: duckdb -csv {file} {_QUERY} | tsterm",
        )
