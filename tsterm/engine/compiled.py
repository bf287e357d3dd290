"""Compiling with numba, and keeping the machine code safely. Importing this loads numba."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

from tsterm.engine.code_cache import folder_for

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_CHECKSUM_BYTES = 4


def compiled(function: Function, **options: bool) -> Function:
    """Compile a function that only other compiled functions call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS, **options)(function))


def entry_point(function: Function, **options: bool) -> Function:
    """Compile a function that Python calls, and keep its machine code in the user's cache.

    The compiled functions that it calls stand in its own file, or with it in a `kernel` folder.
    """
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder_for(Path(function.__code__.co_filename)))
    try:
        # numba raises this where no folder is writable. Each run then compiles for itself.
        with suppress(RuntimeError):
            dispatcher._cache = _CheckedCache(function)
    finally:
        numba.config.CACHE_DIR = usual
    return cast(Function, dispatcher)


class _CheckedCache(FunctionCache):  # type: ignore[misc]
    """numba's cache, except that a damaged file or a full disk only costs a compilation."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: object, code: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, code)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Each file ends in its checksum, because numba would run damaged machine code."""

    def _load_index(self) -> Any:
        stamp, overloads = self._load_data(self._index_name) or (None, {})
        return overloads if stamp == (self._version, self._source_stamp) else {}

    def _save_index(self, overloads: object) -> None:
        self._save_data(self._index_name, ((self._version, self._source_stamp), overloads))

    def _load_data(self, name: str) -> Any:
        try:
            stored = Path(self._data_path(name)).read_bytes()
        except OSError:
            return None
        content, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
        return pickle.loads(content) if content and checksum == _checksum(content) else None

    def _save_data(self, name: str, data: object) -> None:
        content = self._dump(data)
        with self._open_for_write(self._data_path(name)) as file:
            file.write(content + _checksum(content))


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)
