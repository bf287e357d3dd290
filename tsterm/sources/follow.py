"""Read a file or a pipe again and again as it grows."""

import os
import re
import select
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tsterm.data.series import Series
from tsterm.errors import DataError, TstermError, UsageError
from tsterm.sources.files.read import read_bytes
from tsterm.sources.registry import is_file, load
from tsterm.spec.data import DataSpec

WINDOW_BYTES = 4 << 20
"""How much of the latest text is kept, besides the header."""
PAUSE_SECONDS = 0.25
"""Between looks at a file, and the least between two updates."""

_HEAD_BYTES = 1 << 16
_LINE_END = re.compile(rb"\r\n?|\n")


class Follower:
    """Yields the series whenever whole lines arrive, until the pipe closes or `stop` is called.

    Text that cannot be read yet, such as a header alone, yields its error, and following goes on.
    Iterate in one thread; call `stop` and `choose` from any. For `-`, make the Follower before
    standard input is pointed at the keyboard.
    """

    def __init__(self, source: DataSpec) -> None:
        if not is_file(source.location):
            raise UsageError(f"{source.location} does not grow.", "Follow a file or a pipe.")
        self._source = source
        self._stopped = False
        path = Path(source.location).expanduser()
        try:
            if source.location == "-":
                self._feed: _File | _Pipe = _Pipe(os.dup(0), "stdin")
            elif path.stat() and path.is_file():
                self._feed = _File(path)
            elif path.is_dir():
                raise DataError(f"{path} is a folder.", "Follow a file or a pipe.")
            else:
                self._feed = _Pipe(os.open(path, os.O_RDONLY | os.O_NONBLOCK), path.name)
        except OSError as error:
            raise _unreadable(path, error) from error
        hear, ring = os.pipe()
        self._hear, self._ring = os.fdopen(hear, "rb", 0), os.fdopen(ring, "wb", 0)

    def __iter__(self) -> Iterator[Series | TstermError]:
        shown = None
        try:
            while not self._stopped:
                if self._feed.advance() or (shown is not None and shown != self._source):
                    shown, began = self._source, time.monotonic()
                    yield self.read(shown)
                    # However fast lines come, reading them takes at most a third of a core.
                    self._wait([], max(PAUSE_SECONDS, 2 * (time.monotonic() - began)))
                elif isinstance(self._feed, _File):
                    self._wait([], PAUSE_SECONDS)
                elif self._feed.closed:
                    return
                else:
                    self._wait([self._feed.descriptor], None)
        finally:
            self._hear.close()
            self._ring.close()
            if isinstance(self._feed, _Pipe):
                os.close(self._feed.descriptor)

    def read(self, source: DataSpec) -> Series | TstermError:
        """Read what has arrived so far. This works after the pipe has closed, too."""
        try:
            return self._feed.read(source)
        except TstermError as error:
            return error

    def choose(self, source: DataSpec) -> None:
        """Take another column, range or step of the same data from now on."""
        self._source = source
        self._wake()

    def stop(self) -> None:
        self._stopped = True
        self._wake()

    def _wake(self) -> None:
        with suppress(ValueError, OSError):  # Following has already ended.
            self._ring.write(b".")

    def _wait(self, descriptors: list[int], seconds: float | None) -> None:
        bell = self._hear.fileno()
        if bell in select.select([bell, *descriptors], [], [], seconds)[0]:
            self._hear.read(4096)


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

    def read(self, source: DataSpec) -> Series:
        try:
            with self._path.open("rb") as file:
                head = file.read(_HEAD_BYTES)
                # Workbooks, archives and JSON arrays are not made of lines.
                if b"\0" in head or re.match(rb"\s*(\[\s*[\[{\d]|\{\s*\n)", head):
                    return load(source)
                skipped = file.seek(max(0, file.seek(0, os.SEEK_END) - WINDOW_BYTES))
                text = file.read(WINDOW_BYTES)
        except OSError as error:
            raise _unreadable(self._path, error) from error
        whole = _whole_lines(text)
        series = _parsed(head if skipped else None, whole, self._path.name, source)
        if text[len(whole) :].strip():
            return replace(series, notes=(*series.notes, "The last line waits for its line end."))
        return series


class _Pipe:
    """Keeps the start of the stream, for its header, and a window on its end."""

    def __init__(self, descriptor: int, name: str) -> None:
        self.descriptor = descriptor
        self.closed = False
        self._name = name
        self._kept: tuple[bytes | None, bytes] = (None, b"")

    def advance(self) -> bool:
        """Take what is waiting, and say whether it finished a line or the stream."""
        (head, text), news = self._kept, False
        window = bytearray(text)
        until = time.monotonic() + PAUSE_SECONDS
        while not self.closed and select.select([self.descriptor], [], [], 0)[0]:
            chunk = os.read(self.descriptor, 1 << 20)
            window += chunk
            self.closed = not chunk
            news |= bool(_LINE_END.search(chunk)) or (self.closed and window[-1:] != b"\n")
            if len(window) > WINDOW_BYTES:
                head = head or bytes(window[:_HEAD_BYTES])
                del window[:-WINDOW_BYTES]
            if time.monotonic() > until:
                break
        self._kept = (head, bytes(window))
        return news

    def read(self, source: DataSpec) -> Series:
        head, text = self._kept
        return _parsed(head, text if self.closed else _whole_lines(text), self._name, source)


def _unreadable(path: Path, error: OSError) -> DataError:
    return DataError(f"Cannot follow {path}: {error.strerror}.", "Check the path.")


def _whole_lines(text: bytes) -> bytes:
    return text[: max(text.rfind(b"\n"), text.rfind(b"\r")) + 1]


def _parsed(head: bytes | None, text: bytes, name: str, source: DataSpec) -> Series:
    """Read `text`. With `head`, the start of the stream, it is a window that begins in mid-line."""
    if head is None:
        return read_bytes(text, name, source)
    rows = _LINE_END.split(text, maxsplit=1)[-1]
    series = read_bytes(_header(head, rows) + rows, name, source)
    note = f"Following the last {WINDOW_BYTES / 2**20:g} MiB; earlier rows are left out."
    return replace(series, notes=(*series.notes, note))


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
