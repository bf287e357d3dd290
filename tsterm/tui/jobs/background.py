"""The one way in which the dashboard runs work off the UI thread."""

import threading
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")
Post = Callable[[Callable[[], None]], object]
"""Runs a function on the UI thread, from any thread, as a widget's `call_later` does."""


def in_background(
    post: Post, work: Callable[[], Result], then: Callable[[Result | Exception], None]
) -> None:
    """Do `work` on a thread, and hand its result or its failure to `then` on the UI thread.

    The thread is a daemon. One of Textual's workers would hold up quitting until a search ended.
    """

    def run() -> None:
        result: Result | Exception
        try:
            result = work()
        except Exception as failure:
            result = failure
        post(lambda: then(result))

    threading.Thread(target=run, daemon=True).start()
