"""The real program in a real pseudo-terminal, with pyte as the screen."""

import fcntl
import os
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte

# Keyboard protocols and capability queries, which pyte would print as text.
_UNKNOWN = re.compile(rb"\x1b\[[<>]\d*u|\x1b\[\?\d+\$p")


class Terminal:
    def __init__(self, *words, size=(120, 36), stdin=None, env=None, start=("-m", "tsterm")):
        self.master, self.slave = os.openpty()
        self.modes = termios.tcgetattr(self.slave)
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""
        self.resize(*size)
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        basics = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, *start, *words],
            stdin=self.slave if stdin is None else stdin,
            stdout=self.slave,
            stderr=self.slave,
            env=inherited | basics | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def hang_up(self):
        """Close the far end, as a dropped connection does."""
        with Path(os.devnull).open() as nothing:
            os.dup2(nothing.fileno(), self.master)

    def send(self, keys):
        os.write(self.master, keys.encode())

    def listen(self, quiet):
        """Return what arrives until `quiet` seconds pass without a byte, each piece timed."""
        pieces = []
        while select.select([self.master], [], [], quiet)[0]:
            data = os.read(self.master, 1 << 16)
            pieces.append((time.perf_counter(), data))
        return pieces

    def show(self, data):
        self.received += data
        self.stream.feed(_UNKNOWN.sub(b"", data))

    def read(self, quiet=0.02):
        data = b"".join(data for _, data in self.listen(quiet))
        self.show(data)
        return data

    def expect(self, pattern, seconds=40):
        deadline = time.monotonic() + seconds
        while not re.search(pattern, self.text):
            alive = self.process.poll() is None
            fresh = self.read()
            assert time.monotonic() < deadline and (alive or fresh), f"No {pattern} in\n{self.text}"

    def finish(self, seconds=20):
        """Return the exit code, once all the output is read."""
        deadline = time.monotonic() + seconds
        while self.process.poll() is None:
            assert time.monotonic() < deadline, f"It did not end:\n{self.text}"
            self.read()
        self.read()
        return self.process.returncode

    def is_restored(self):
        """Whether the modes, the main screen, the cursor and the mouse are as they were."""
        said = self.received.rfind
        undone = [(b"?1049l", b"?1049h"), (b"?25h", b"?25l"), (b"?1000l", b"?1000h")]
        modes_kept = termios.tcgetattr(self.slave) == self.modes
        return modes_kept and all(said(off) > said(on) >= 0 for off, on in undone)
