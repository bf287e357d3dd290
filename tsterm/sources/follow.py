"""Read a file or a pipe again and again as it grows."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tsterm.data.dataset import Dataset
from tsterm.data.series import Series
from tsterm.errors import DataError, TstermError, UsageError
from tsterm.sources.files.datasets import dataset_of
from tsterm.sources.files.extraction import Reading
from tsterm.sources.files.read import read_bytes
from tsterm.sources.registry import is_file, open_reading
from tsterm.spec.data import DataSpec

WINDOW_BYTES = 4 << 20
"""How much of the latest text is kept, besides the header."""
PAUSE_SECONDS = 0.25
"""Between looks at a file."""

_HEAD_BYTES = 1 << 16
_LINE_END = re.compile(rb"\r\n?|\n")
_Read = tuple[Reading, list[str]]
"""A table, and notes on what it leaves out."""


class Follower:
    """Yields the series whenever whole lines arrive, until the pipe closes or `stop` is called.

    Text that cannot be read yet, such as a header alone, yields its error, and following goes on.
    Nothing is parsed until the next reading is asked for, so the caller sets the pace.
    Iterate in one thread; call `stop` and `choose` from any. For `-`, make the Follower before
    standard input is pointed at the keyboard.
    """

    def __init__(self, source: DataSpec) -> None:
        if not is_file(source.location):
            raise UsageError(f"{source.location} does not grow.", "Follow a file or a pipe.")
        self._source = source
        self._stopped, self._news = threading.Event(), threading.Event()
        path = Path(source.location).expanduser()
        try:
            if source.location == "-":
                descriptor = os.dup(0)
                self._feed: _File | _Pipe = _Pipe(lambda: descriptor, "stdin", self._news.set)
            elif path.stat() and path.is_file():
                self._feed = _File(path)
            elif path.is_dir():
                raise DataError(f"{path} is a folder.", "Follow a file or a pipe.")
            else:
                self._feed = _Pipe(lambda: os.open(path, os.O_RDONLY), path.name, self._news.set)
        except OSError as error:
            raise _unreadable(path, error) from error

    def __iter__(self) -> Iterator[Series | TstermError]:
        shown = None
        while not self._stopped.is_set():
            self._news.clear()
            has_ended = isinstance(self._feed, _Pipe) and self._feed.closed
            if self._feed.advance() or (shown is not None and shown != self._source):
                shown = self._source
                yield self.read(shown)
            elif has_ended:
                return
            elif not self._stopped.is_set():
                self._news.wait(PAUSE_SECONDS if isinstance(self._feed, _File) else None)

    def read(self, source: DataSpec) -> Series | TstermError:
        """Read what has arrived so far. This works after the pipe has closed, too."""
        try:
            reading, notes = self._feed.read(source)
            series = reading.chosen()
        except TstermError as error:
            return error
        return replace(series, notes=(*series.notes, *notes))

    def dataset(self, source: DataSpec) -> Dataset:
        """Return every series of what has arrived so far."""
        return dataset_of(self._feed.read(source)[0])

    def choose(self, source: DataSpec) -> None:
        """Take another column, range or step of the same data from now on."""
        self._source = source
        self._news.set()

    def stop(self) -> None:
        self._stopped.set()
        self._news.set()


class _File:
    """Read afresh at each change, so that truncation, rotation and rewriting need no care."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._state: object = ()

    def advance(self) -> bool:
        before, self._state = self._state, None
        with suppress(OSError):
            status = self._path.stat()
            self._state = (status.st_ino, status.st_size, status.st_mtime_ns)
        return self._state != before

    def read(self, source: DataSpec) -> _Read:
        try:
            with self._path.open("rb") as file:
                head = file.read(_HEAD_BYTES)
                # Workbooks, archives and JSON arrays are not made of lines.
                if b"\0" in head or re.match(rb"\s*(\[\s*[\[{\d]|\{\s*\n)", head):
                    return open_reading(source), []
                skipped = file.seek(max(0, file.seek(0, os.SEEK_END) - WINDOW_BYTES))
                text = file.read(WINDOW_BYTES)
        except OSError as error:
            raise _unreadable(self._path, error) from error
        whole = _whole_lines(text)
        reading, notes = _parsed(head if skipped else None, whole, self._path.name, source)
        if text[len(whole) :].strip():
            notes.append("The last line waits for its line end.")
        return reading, notes


class _Pipe:
    """Keeps the start of the stream, for its header, and a window on its end."""

    def __init__(self, connect: Callable[[], int], name: str, ring: Callable[[], None]) -> None:
        """`connect` gives a descriptor, and may wait. `ring` is called when there is news."""
        self.closed = False
        self._name, self._ring = name, ring
        self._head: bytes | None = None
        self._window = bytearray()
        self._failure: OSError | None = None
        self._has_news = False
        self._lock = threading.Lock()
        threading.Thread(target=self._drain, args=(connect,), name="pipe", daemon=True).start()

    def advance(self) -> bool:
        """Say whether a line or the stream has been finished since the last call."""
        with self._lock:
            news, self._has_news = self._has_news, False
        return news

    def read(self, source: DataSpec) -> _Read:
        with self._lock:
            head, text, closed = self._head, bytes(self._window), self.closed
        if self._failure:
            raise _unreadable(Path(self._name), self._failure)
        return _parsed(head, text if closed else _whole_lines(text), self._name, source)

    def _drain(self, connect: Callable[[], int]) -> None:
        """Take all that comes at once, so that the writer never waits for the screen."""
        try:
            with os.fdopen(connect(), "rb", 0) as pipe:
                while chunk := pipe.read(1 << 20):
                    self._keep(chunk)
        except OSError as error:
            self._failure = error
        with self._lock:
            self._has_news |= self._window[-1:] != b"\n" or self._failure is not None
            self.closed = True
        self._ring()

    def _keep(self, chunk: bytes) -> None:
        with self._lock:
            self._window += chunk
            if len(self._window) > WINDOW_BYTES:
                self._head = self._head or bytes(self._window[:_HEAD_BYTES])
                del self._window[:-WINDOW_BYTES]
            self._has_news |= bool(_LINE_END.search(chunk))
        self._ring()


def _unreadable(path: Path, error: OSError) -> DataError:
    return DataError(f"Cannot follow {path}: {error.strerror}.", "Check the path.")


def _whole_lines(text: bytes) -> bytes:
    return text[: max(text.rfind(b"\n"), text.rfind(b"\r")) + 1]


def _parsed(head: bytes | None, text: bytes, name: str, source: DataSpec) -> _Read:
    """Read `text`. With `head`, the start of the stream, it is a window that begins in mid-line."""
    if head is None:
        return read_bytes(text, name, source), []
    rows = _LINE_END.split(text, maxsplit=1)[-1]
    note = f"Following the last {WINDOW_BYTES / 2**20:g} MiB; earlier rows are left out."
    return read_bytes(_header(head, rows) + rows, name, source), [note]


def _header(head: bytes, rows: bytes) -> bytes:
    """Return the lines before the first that starts with a number or is shaped like a later row."""
    shapes = {_shape(line) for line in rows[-_HEAD_BYTES:].splitlines()[1:][-50:] if line.strip()}
    size = 0
    for line in head.splitlines(keepends=True):
        if _shape(line) in shapes or re.match(rb"""[\s"']*[-+]?\.?\d""", line):
            return head[:size]
        size += len(line)
    return head.splitlines(keepends=True)[0]


def _shape(line: bytes) -> bytes:
    return re.sub(rb"[-+]?[\d.]+", b"0", re.sub(rb"[A-Za-z]+", b"a", line.strip()))
