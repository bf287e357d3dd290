"""One message for whatever a library raises on a damaged file."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
from python_calamine import CalamineError

from tsterm.errors import DataError
from tsterm.sources.files.cells import one_line

_DAMAGE = (
    *(OSError, EOFError, RuntimeError, ValueError, KeyError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, CalamineError, pa.ArrowException),
)


@contextmanager
def readable(thing: str) -> Iterator[None]:
    """Refuse the `thing`, such as a workbook, if reading it fails."""
    try:
        yield
    except _DAMAGE as error:
        raise DataError(
            f"The {thing} cannot be read: {one_line(str(error))[:120].rstrip('.')}.",
            "It may be cut short or protected by a password; download or save it again.",
        ) from error
