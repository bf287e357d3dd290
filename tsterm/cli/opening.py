"""`tsterm [SOURCE ...]`: the dashboard or, without a terminal, a short report."""

import argparse
import difflib
import io
import os
import queue
import stat
import sys
import threading
from typing import cast

from tsterm.cli.arguments import OWN_COMMANDS, options_in, spec_of
from tsterm.errors import UsageError
from tsterm.views.catalog import REPORTS

PIPE_SECONDS = 2


def open_sources(given: argparse.Namespace) -> int:
    _check(given)
    locations = given.sources or ["-" if not given.resume and _is_piped() else None]
    printed = given.form or given.output
    if not printed and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        from tsterm.tui import launch
        from tsterm.tui.state import preferences

        defaults = preferences.read_preferences().defaults
        specs = [spec_of(given, location, defaults) for location in locations]
        return launch.run(
            specs,
            resume=given.resume,
            follow=given.follow,
            theme=given.theme,
            ascii=given.ascii,
            debug=given.debug,
        )
    if given.resume or given.follow:
        flag = "--resume" if given.resume else "--follow"
        raise UsageError(
            f"{flag} is for the dashboard.", "Run it in a terminal, with no output flag."
        )
    if printed and len(locations) > 1:
        raise UsageError("That output takes one source.", "For several, use tsterm batch.")
    from tsterm.cli.printing import print_report
    from tsterm.export.documents import OVERVIEW

    views = REPORTS["forecast"].views if given.form else OVERVIEW
    for spec in [spec_of(given, location) for location in locations]:
        print_report(views, spec, given)
    return 0


def _check(given: argparse.Namespace) -> None:
    """Catch a command that is misspelt or misplaced, before it is taken for a missing file."""
    commands = [*REPORTS, *OWN_COMMANDS]
    for word in given.sources:
        if os.path.lexists(word) or not (word.isalpha() and word.islower()):
            continue
        if word in commands:
            raise UsageError("A command's name comes first.", f"Try tsterm {word} SOURCE ...")
        if near := difflib.get_close_matches(word, commands, 1, 0.7):
            raise UsageError(f"There is no command or file {word!r}.", f"Try tsterm {near[0]}.")
    if given.resume and (given.sources or options_in(given)):
        raise UsageError("--resume reopens the last source with its options.", "Give it alone.")


def _is_piped() -> bool:
    """Say whether data is piped in. A script's idle input must not hang, nor pass for no data."""
    try:
        mode = os.fstat(sys.stdin.fileno()).st_mode
    except (OSError, AttributeError):
        return False
    if not (stat.S_ISFIFO(mode) or stat.S_ISREG(mode)):
        return False
    if sys.stdout.isatty():
        return True
    # A thread does the waiting, because Windows cannot select on a pipe.
    first = queue.SimpleQueue[bytes]()
    stdin = cast(io.BufferedReader, sys.stdin.buffer)
    threading.Thread(target=lambda: first.put(stdin.peek(1)), daemon=True).start()
    try:
        return bool(first.get(timeout=PIPE_SECONDS))
    except queue.Empty:
        raise UsageError(
            "No source is given.", "Name one, or give - to wait for the pipe."
        ) from None
