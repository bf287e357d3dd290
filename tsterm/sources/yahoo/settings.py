"""Borrow yfinance's settings for a download. They are global, and may be a user's notebook's."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_lock = threading.Lock()
_downloads = 0
_undo = ExitStack()


@contextmanager
def borrowed_settings() -> Iterator[None]:
    """Make yfinance raise its errors, log nothing and leave the disk alone, until the last exit."""
    global _downloads
    with _lock:
        if not _downloads:
            _borrow()
        _downloads += 1
    try:
        yield
    finally:
        with _lock:
            _downloads -= 1
            if not _downloads:
                _undo.close()


def _borrow() -> None:
    import yfinance

    _swap(yfinance.config.debug, "hide_exceptions", False)
    _swap(logging.getLogger("yfinance"), "disabled", True)
    # Its own caches are SQLite files, which can be corrupt, and which do not work over NFS.
    _swap(yfinance.cache._TzCacheManager, "_tz_cache", _NoCache())
    _swap(yfinance.cache._CookieCacheManager, "_Cookie_cache", _NoCache())


def _swap(owner: object, name: str, value: object) -> None:
    _undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


class _NoCache:
    """Stands in for yfinance's caches. tsterm keeps the bars themselves, which saves more."""

    def lookup(self, key: str) -> None:
        return None

    def store(self, key: str, value: object) -> None:
        pass
