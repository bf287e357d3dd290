"""Where compiled code is kept. Importing this does not load numba."""

import os
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path

from tsterm.config import cache_dir


def root() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_dir() / "kernel")


def stamp(files: Iterable[Path]) -> str:
    """Return a name that changes whenever one of these source files does."""
    versions = [(file, file.stat().st_mtime) for file in sorted(files)]
    return f"{zlib.crc32(f'{sys.version}{versions}'.encode()):08x}"


def folder_for(source: Path) -> Path:
    """Return the folder for the code that is compiled from a source file.

    numba notices a change only in the file of the function that Python calls, so the folder of a
    kernel is named after all of its files.
    """
    return root() / stamp(
        source.parent.glob("*.py") if source.parent.name == "kernel" else [source]
    )


def is_empty() -> bool:
    return not any(root().glob("*/*/*.nbc"))
