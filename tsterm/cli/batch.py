"""`tsterm batch`: forecast every series of a panel, or of many sources."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tsterm.cli.arguments import OWN_COMMANDS, new_parser, spec_of
from tsterm.errors import DataError, TstermError, UsageError
from tsterm.spec.arguments import Parser, add_options
from tsterm.spec.spec import OPTIONS
from tsterm.wording import printable

if TYPE_CHECKING:
    from tsterm.analysis.batch import Batch, SeriesResult
    from tsterm.views.watchlist.batch import Entry

_EXAMPLES = """\
examples:
  tsterm batch stores.csv --horizon 12 -o forecasts.parquet   every series of a panel
  tsterm batch data/*.csv AAPL MSFT > forecasts.csv           many sources
  tsterm batch stores.csv --scheduler tcp://HOST:8786         on a Dask cluster

A series that fails is named on standard error and stops nothing.
The exit code is 1 only if no series was forecast."""
_ENDINGS = {".csv": "csv", ".json": "json", ".parquet": "parquet", ".pq": "parquet"}


def run(words: Sequence[str]) -> int:
    given = _parser().parse_args(words)
    spec, form = spec_of(given, None), _form(given)
    if given.workers is not None and not 1 <= given.workers <= 1024:
        raise UsageError(f"--workers takes a number from 1 to 1024, not {given.workers}.")
    from tsterm.analysis.batch import Batch
    from tsterm.export.streams import WRITERS
    from tsterm.views.watchlist.batch import entry, number_keys

    # The tally counts the series by whether they were forecast.
    batch, tally = Batch(given.sources, spec), Counter[bool]()
    with (
        _destination(given, tally) as file,
        closing(batch.run(entry, given.workers, given.scheduler)) as outcomes,
        closing(_reported(outcomes, batch, tally, bar=not file.isatty())) as reported,
    ):
        WRITERS[form](file, reported, number_keys(spec))
        if not tally[True]:
            raise DataError("No series could be forecast.")
    failed = f"; {tally[False]:,} failed" if tally[False] else ""
    print(f"Forecast {tally[True]:,} series{failed}.", file=sys.stderr)
    return 0


def _parser() -> Parser:
    parser = new_parser("tsterm batch SOURCE ... [options]", OWN_COMMANDS["batch"], _EXAMPLES)
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="panels, files or tickers")
    group = parser.add_argument_group("Output")
    group.add_argument("-o", "--output", metavar="FILE", help="a .csv, .parquet or .json file")
    group.add_argument("--overwrite", action="store_true", help="replace it without asking")
    form = group.add_mutually_exclusive_group()
    for name, words in (("csv", "write CSV (the default)"), ("json", "write JSON")):
        form.add_argument(f"--{name}", dest="form", action="store_const", const=name, help=words)
    place = parser.add_argument_group("Workers").add_mutually_exclusive_group()
    place.add_argument("--workers", type=int, metavar="N", help="processes (default: one a core)")
    place.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    ahead = parser.add_argument_group("Forecast", argument_default=argparse.SUPPRESS)
    for option in (OPTIONS["horizon"], OPTIONS["levels"]):
        ahead.add_argument(option.flag, help=option.help)
    add_options(parser, ["data", "model"])
    return parser


def _form(given: argparse.Namespace) -> str:
    ending = Path(given.output or "").suffix.lower()
    if ending and ending not in _ENDINGS and not given.form:
        raise UsageError(f"Cannot write a {ending} file.", "Use .csv, .parquet or .json.")
    if given.form and _ENDINGS.get(ending, given.form) != given.form:
        raise UsageError(f"--{given.form} conflicts with a {ending} file.", "Leave it out.")
    return str(given.form or _ENDINGS.get(ending, "csv"))


@contextmanager
def _destination(given: argparse.Namespace, tally: Counter[bool]) -> Iterator[BinaryIO]:
    """Write beside the output and rename at the end, so that a run cut short replaces nothing."""
    from tsterm.cli.printing import may_write
    from tsterm.export.files import check_target

    if given.output in (None, "-"):
        yield sys.stdout.buffer
        return
    path = Path(given.output).expanduser()
    for source in given.sources:
        check_target(path, True, source)
    overwrite = may_write(path, given.overwrite)
    if path.is_char_device() or path.is_fifo():
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    draft = path.with_stem(f"{path.stem}.partial-{os.getpid()}")
    try:
        file = draft.open("xb")
    except OSError as error:
        raise DataError(
            f"Cannot write {path}: {error.strerror}.", "Choose another place."
        ) from None
    try:
        with file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
        check_target(path, overwrite)
        draft.replace(path)
    finally:
        if not tally[True]:
            draft.unlink()
        elif draft.exists():
            print(f"The forecasts so far are in {printable(str(draft))}.", file=sys.stderr)


def _reported(
    outcomes: Iterator["SeriesResult[Entry]"], batch: "Batch", tally: Counter[bool], bar: bool
) -> Generator["SeriesResult[Entry]", None, None]:
    """Pass the outcomes on, counting them, naming failures, and moving a bar on a terminal."""
    from rich import progress
    from rich.console import Console

    meter = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        "series",
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
        disable=not (bar and sys.stderr.isatty()),
    )
    with meter:
        task = meter.add_task("", total=None)
        for outcome in outcomes:
            failed = isinstance(outcome.result, TstermError)
            tally[not failed] += 1
            if failed:
                print(printable(f"{outcome.name}: {outcome.result}"), file=sys.stderr)
            meter.update(task, advance=1, total=batch.total)
            yield outcome
