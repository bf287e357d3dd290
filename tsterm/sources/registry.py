"""The one way in: a location, or data that is already in memory, becomes a Series.

A location's scheme names the source that reads it. Every source returns a table of columns, and
a `Reading` takes the series from that in the same way for all of them.
"""

import os.path
import pkgutil
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from tsterm.data.series import Series
from tsterm.spec.data import DataSpec

if TYPE_CHECKING:
    from tsterm.sources.files.extraction import Reading


@dataclass(frozen=True)
class Source:
    """A kind of place that holds data."""

    reader: str
    """Names `read(address, spec) -> Table`. It is imported when first used, to start quickly."""
    options: tuple[str, ...] = ()
    """The fields of DataSpec that only this source obeys."""


SOURCES = {
    "file": Source(
        "tsterm.sources.files.read:read_file",
        ("time_column", "series", "sheet", "day_first", "decimal", "encoding"),
    ),
    "sample": Source("tsterm.sources.samples:read_sample"),
    "yahoo": Source("tsterm.sources.yahoo.tickers:read_ticker", ("interval",)),
}

_SYMBOL = re.compile(r"\^?[A-Z0-9][A-Z0-9&-]{0,14}(\.[A-Z]{1,3}|=[A-Z])?")
_FILE_ENDING = re.compile(r"\.(CSV|TSV|TAB|TXT|DAT|PRN|XLS|ODS|LOG|ZIP|GZ|XZ|PQ|OUT|XML|PDF|DB)$")


def split_location(location: str) -> tuple[str, str]:
    """Return a location's scheme and the address within it. A file that exists comes first."""
    if os.path.lexists(location):
        return "file", location
    scheme, colon, address = location.partition(":")
    # A `sim:` location is drawn by the analysis, not read.
    if colon and (scheme in SOURCES or scheme == "sim"):
        return scheme, address
    if _SYMBOL.fullmatch(location) and location.isupper() and not _FILE_ENDING.search(location):
        return "yahoo", location
    return "file", location


def symbol_of(location: str) -> str | None:
    """Return the ticker that a location names, if any."""
    scheme, address = split_location(location)
    return address.strip().upper() if scheme == "yahoo" else None


def is_file(location: str) -> bool:
    """Say whether a location is a path or standard input."""
    return split_location(location)[0] == "file"


def open_reading(spec: DataSpec) -> "Reading":
    """Read a location's table, from which any of its series can then be taken."""
    from tsterm.sources.files.extraction import Reading

    scheme, address = split_location(spec.location)
    source = SOURCES[scheme]
    # One set of options may serve a list of files and tickers, so each ignores the other's.
    foreign = {name for other in SOURCES.values() for name in other.options} - set(source.options)
    unset: dict[str, Any] = dict.fromkeys(foreign)
    spec = replace(spec, **unset)
    return Reading.of(pkgutil.resolve_name(source.reader)(address, spec), spec)


def load(spec: DataSpec) -> Series:
    """Read the series that a spec asks for."""
    return open_reading(spec).chosen()
