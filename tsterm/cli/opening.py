"""`tsterm [SOURCE ...]`: the dashboard or, without a terminal, a short report."""

import argparse
import difflib
import os
import stat
import sys
from contextlib import suppress

from tsterm.analysis.options import from_keywords
from tsterm.analysis.spec import Spec
from tsterm.cli.arguments import OWN_COMMANDS, options_in, spec_of
from tsterm.config import read_settings
from tsterm.errors import UsageError
from tsterm.views.catalog import REPORTS


def open_sources(given: argparse.Namespace) -> int:
    _check(given)
    # A script may leave its input open and idle, so only at a terminal does a pipe imply `-`.
    locations = given.sources or ["-" if sys.stdout.isatty() and _is_piped() else None]
    printed = given.json or given.csv or given.export or given.output
    if not printed and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        from tsterm.tui import launch

        specs = [spec_of(given, location, _defaults()) for location in locations]
        return launch.run(
            specs, resume=given.resume, follow=given.follow, theme=given.theme, ascii=given.ascii
        )
    if given.resume or given.follow:
        flag = "--resume" if given.resume else "--follow"
        raise UsageError(
            f"{flag} is for the dashboard.", "Run it in a terminal, with no output flag."
        )
    if printed and len(locations) > 1:
        raise UsageError("That output takes one source.", "For several, use tsterm batch.")
    from tsterm.cli.printing import print_report
    from tsterm.render.exports.documents import OVERVIEW

    views = REPORTS["forecast"].views if given.json or given.csv else OVERVIEW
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
        if len(given.sources) > 1 and (near := difflib.get_close_matches(word, commands, 1, 0.7)):
            raise UsageError(f"There is no command or file {word!r}.", f"Try tsterm {near[0]}.")
    if given.resume and (given.sources or options_in(given)):
        raise UsageError("--resume reopens the last source with its options.", "Give it alone.")


def _is_piped() -> bool:
    """Whether a pipe or a file stands in for the keyboard."""
    try:
        mode = os.fstat(0).st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)


def _defaults() -> Spec:
    """Return the settings file's defaults, less any mistakes, which the dashboard names."""
    spec = Spec()
    for name, value in read_settings().defaults.items():
        with suppress(UsageError):
            spec = from_keywords({name.replace("-", "_"): value}, spec)
    return spec
