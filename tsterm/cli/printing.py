"""A command's answer, sent to standard output or a file. All else goes to standard error."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_series
from tsterm.cli.progress import watching
from tsterm.export.answer import Answer, answer
from tsterm.export.documents import DOCUMENTS, report
from tsterm.export.files import FileExists, check_target, save
from tsterm.export.records import to_csv, to_json
from tsterm.export.text import WIDTH, to_text
from tsterm.render.appearance import Appearance, colours_of
from tsterm.render.theme import SIXTEEN, find_theme
from tsterm.spec.spec import Spec
from tsterm.views.shapes import Sentence

WIDEST = 120


def print_report(views: Sequence[str], spec: Spec, given: argparse.Namespace) -> None:
    """Answer with these views, in the form that the flags of `add_output` ask for."""
    appearance, source = _appearance(given), spec.data.location
    path = None if given.output in (None, "-") else Path(given.output).expanduser()
    overwrite = path is not None and may_write(path, given.overwrite, source)
    with watching() as progress:
        analysis = Analysis(open_series(spec.data), spec, progress=progress)
        notes: list[str] = []
        if given.export == "report":
            text = report(analysis, appearance)
        elif given.export:
            text = DOCUMENTS[given.export].write(analysis)
        else:
            found = answer([given.pane] if given.pane else views, analysis)
            text, notes = _written(found, given, appearance), [] if given.json else found.notes
            parts = (part for section in found.sections for part in section.parts)
            printed = {part.text for part in parts if isinstance(part, Sentence) and not given.csv}
            notes = [note for note in notes if note not in printed]
    if path:
        save(path, text, overwrite, source)
    else:
        sys.stdout.write(text)
        sys.stdout.flush()
    for note in notes:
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


def _written(found: Answer, given: argparse.Namespace, appearance: Appearance) -> str:
    if given.json:
        alone = given.pane and not found.sections[0].data
        return to_json({"rows": found.table, **found.data} if alone else found.data)
    if given.csv:
        return to_csv(found.table)
    on_screen = sys.stdout.isatty() and not given.output
    width = min(shutil.get_terminal_size().columns, WIDEST) if on_screen else WIDTH
    return to_text(found.sections, width, appearance)


def _appearance(given: argparse.Namespace) -> Appearance:
    """Print in the terminal's own colours by default, since its background is unknown."""
    console = Console()
    colours = "none" if given.output else colours_of(console.color_system, console.no_color)
    ascii = given.ascii or (console.options.ascii_only and not given.output)
    return Appearance(find_theme(given.theme or SIXTEEN), colours, ascii)
