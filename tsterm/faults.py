"""A fault in tsterm itself leaves its traceback in a log."""

import time
import traceback
from pathlib import Path

from tsterm import __version__
from tsterm.config import state_dir

LARGEST_LOG = 1_000_000
"""Bytes, past which the log starts again."""

traces: list[str] = []
"""The different tracebacks of this process, which `--debug` prints."""


def log_path() -> Path:
    return state_dir() / "faults.log"


def report(fault: BaseException) -> str:
    """Log the traceback once, and return the message that tells the user where it is."""
    said = f"This is a fault in tsterm ({type(fault).__name__}: {fault}). Please report it"
    trace, path = "".join(traceback.format_exception(fault)), log_path()
    if trace not in traces:
        traces.append(trace)
        try:
            _append(path, f"{time.strftime('%Y-%m-%d %H:%M:%S')} tsterm {__version__}\n{trace}\n")
        except OSError:
            return f"{said}, with what --debug prints."
    return f"{said}, with the traceback in {path}."


def _append(path: Path, entry: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # A traceback may quote the user's data.
    path.touch(mode=0o600)
    mode = "w" if path.stat().st_size > LARGEST_LOG else "a"
    with path.open(mode, encoding="utf-8", errors="backslashreplace") as log:
        log.write(entry)
