"""One line on a terminal that says what slow work is under way."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tsterm.engine import code_cache
from tsterm.engine.progress import Progress

PATIENCE = 0.5
"""Seconds before the first line, and five times the wait between lines."""


@contextmanager
def watching() -> Iterator[Progress]:
    """Give a Progress that reports to standard error, and rub its line out at the end."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    due, shown = time.monotonic() + PATIENCE, ""

    def show(text: str) -> None:
        nonlocal shown
        if text or shown:
            print(f"\r{text:<{len(shown)}}\r", end="", file=sys.stderr, flush=True)
        shown = text

    def report(task: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + PATIENCE / 5
            show(f"{task}: {done:,} of {total:,}" if total else task)

    if code_cache.is_empty():
        show("The first fit compiles the engine, once. Please wait.")
    try:
        yield Progress(listener=report)
    finally:
        show("")
