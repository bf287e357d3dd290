"""The progress bar on standard error, for work that takes long enough to need one."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tsterm.engine import code_cache
from tsterm.engine.progress import Progress

PATIENCE = 0.5
"""Seconds of work before the bar appears."""


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Progress]:
    """Give a Progress that moves a bar on a terminal, and rub the bar out at the end."""
    if not (wanted and sys.stderr.isatty()):
        yield Progress()
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn("{task.completed:,.0f} of {task.total:,.0f}"),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
    )
    task, due = bar.add_task("", total=None), time.monotonic() + PATIENCE
    with ExitStack() as shown:

        def show(description: str, done: int, total: int) -> None:
            bar.update(task, description=description, completed=done, total=total or None)
            if not bar.live.is_started:
                shown.enter_context(bar)
                # Ctrl+C may end the process at once, which would leave the cursor hidden.
                bar.console.show_cursor(True)

        def report(description: str, done: int, total: int) -> None:
            if time.monotonic() > due:
                show(description, done, total)

        if code_cache.is_empty():
            show("The first fit compiles the engine, once", 0, 0)
        yield Progress(listener=report)


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl+C end the process at once, for work that has nothing to clean up.

    Python would wait for compiled code to return, and one fit can take many seconds.
    """
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
