"""A command's answer, sent to standard output or a file. All else goes to standard error."""

import argparse
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.console import Console

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_series
from tsterm.cli.progress import interruptible, progress_bar
from tsterm.engine.progress import Progress
from tsterm.export.answer import Answer, answer
from tsterm.export.documents import DOCUMENTS, report
from tsterm.export.files import FileExists, check_target, save
from tsterm.export.forms import WRITERS
from tsterm.export.records import to_json
from tsterm.export.text import WIDTH, to_text
from tsterm.render.appearance import Appearance, colours_of, recognise_terminal
from tsterm.render.theme import SIXTEEN, find_theme
from tsterm.spec.spec import Spec
from tsterm.views.catalog import VIEWS, panes, without_json
from tsterm.views.shapes import Sentence

WIDEST = 120
Written = tuple[str | bytes, list[str]]
"""The output, and the notes that it does not hold itself."""


def print_report(views: Sequence[str], spec: Spec, given: argparse.Namespace) -> None:
    """Answer with these views, in the form that the flags of `add_output` ask for."""

    def write(progress: Progress, appearance: Appearance) -> Written:
        analysis = Analysis(open_series(spec.data), spec, progress=progress)
        return _written(views, analysis, given, appearance)

    _print(write, given, spec.data.location)


def print_answer(find: Callable[[], Answer], given: argparse.Namespace) -> None:
    """Print an answer that is not of one series."""
    _print(lambda _, appearance: _in_form(find(), None, given, appearance), given)


def _print(
    write: Callable[[Progress, Appearance], Written], given: argparse.Namespace, source: str = ""
) -> None:
    appearance = _appearance(given)
    path = None if given.output in (None, "-") else Path(given.output).expanduser()
    overwrite = path is not None and may_write(path, given.overwrite, source)
    with interruptible(), progress_bar(not given.quiet) as progress:
        content, notes = write(progress, appearance)
    if path:
        save(path, content, overwrite, source)
    else:
        assert isinstance(content, str), "only the ending of a file asks for bytes"
        sys.stdout.write(content)
        sys.stdout.flush()
    for note in [] if given.quiet else notes:
        print(appearance.text(f"Note: {note}"), file=sys.stderr)


def may_write(path: Path, overwrite: bool, source: str = "") -> bool:
    """Return whether a file at `path` is to be replaced, asking if there is someone to ask."""
    try:
        check_target(path, overwrite, source)
    except FileExists:
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        print(f"{path} exists. Replace it? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise
        return True
    return overwrite


def _written(
    views: Sequence[str], analysis: Analysis, given: argparse.Namespace, appearance: Appearance
) -> Written:
    if given.form == "report":
        return report(analysis, appearance), []
    if given.form in DOCUMENTS:
        return DOCUMENTS[given.form].write(analysis), []
    views = views if given.form == "json" else without_json(views)
    if given.pane:
        views = [panes(views)[given.pane], *(view for view in views if VIEWS[view].json_only)]
    found = answer(views, analysis)
    if given.form == "json" and given.pane and not found.sections[0].data:
        return to_json({"rows": found.table, **found.data}), []
    return _in_form(found, analysis, given, appearance)


def _in_form(
    found: Answer, analysis: Analysis | None, given: argparse.Namespace, appearance: Appearance
) -> Written:
    if given.form:
        return WRITERS[given.form](found, analysis), [] if given.form == "json" else found.notes
    on_screen = sys.stdout.isatty() and not given.output
    width = min(shutil.get_terminal_size().columns, WIDEST) if on_screen else WIDTH
    parts = (part for section in found.sections for part in section.parts)
    printed = {part.text for part in parts if isinstance(part, Sentence)}
    notes = [note for note in found.notes if note not in printed]
    return to_text(found.sections, width, appearance), notes


def _appearance(given: argparse.Namespace) -> Appearance:
    """Print in the terminal's own colours by default, since its background is unknown."""
    recognise_terminal()
    console = Console()
    colours = "none" if given.output else colours_of(console.color_system, console.no_color)
    ascii = given.ascii or (console.options.ascii_only and not given.output)
    return Appearance(find_theme(given.theme or SIXTEEN), colours, ascii)
