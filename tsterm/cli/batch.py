"""`tsterm batch`: forecast every series of a panel, or of many sources."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tsterm.cli.arguments import OWN_COMMANDS, name_the_form, new_parser, spec_of
from tsterm.cli.stopping import Stopped, Stopping
from tsterm.errors import DataError, TstermError, UsageError
from tsterm.spec.arguments import Parser, add_options
from tsterm.spec.spec import PARTS
from tsterm.wording import printable

if TYPE_CHECKING:
    from tsterm.export.streams import Stream

_EXAMPLES = """\
examples:
  tsterm batch stores.csv --horizon 12 -o forecasts.parquet   every series of a panel
  tsterm batch stores.csv --by region --total quarterly -o plan.xlsx
  tsterm batch orders.csv --key-columns store,item --resample monthly --review
  tsterm batch data/*.csv AAPL MSFT > forecasts.csv           many sources
  tsterm batch stores.csv --scheduler tcp://HOST:8786         on a Dask cluster

A series that fails is named on standard error and stops nothing.
The exit code is 1 only if no series was forecast."""
_ENDINGS = ".csv, .tsv, .parquet, .json, .xlsx or .html"
_FOR_ONE_SERIES = ("holdout", "threshold", "seed")
MOST_WORKERS = 1024


def run(words: Sequence[str]) -> int:
    given = make_parser().parse_args(words)
    name_the_form(given)
    spec, form = spec_of(given, None), given.form or "csv"
    if given.workers is not None and not 1 <= given.workers <= MOST_WORKERS:
        raise UsageError(f"--workers takes a number from 1 to {MOST_WORKERS}, not {given.workers}.")
    from tsterm.analysis.panel.batch import Batch
    from tsterm.export.streams import STREAMS, open_stream
    from tsterm.views.watchlist.batch import explain

    if form not in STREAMS or (Path(given.output or "").suffix and not given.form):
        raise UsageError(
            f"A batch cannot be a {Path(given.output).suffix} file.", f"Use {_ENDINGS}."
        )
    batch, streams = Batch.of(given.sources, spec, explain, given.review), list["Stream"]()
    try:
        with _destination(given, streams) as file, Stopping() as stopping:
            streams.append(stream := open_stream(form, file, batch))
            _fill(stream, given, stopping)
    except Stopped as stop:
        return stop.exit_code
    if given.quiet:
        return 0
    if form != "json" or given.output:
        for note in stream.summary.notes:
            _say(f"Note: {note}")
    _say(stream.summary.in_a_line)
    return 0


def _fill(stream: "Stream", given: argparse.Namespace, stopping: Stopping) -> None:
    """Write each result as it comes, and leave the file whole however the run ends."""
    from tsterm.cli.progress import progress_bar

    batch, is_complete = stream.batch, False
    with (
        closing(batch.run(given.workers, given.scheduler)) as results,
        progress_bar(not (given.quiet or stream.file.isatty())) as progress,
    ):
        try:
            for done, result in enumerate(results, 1):
                with stopping.deferred():
                    stream.add(result)
                if isinstance(result.plan, TstermError):
                    _say(f"{result.name}: {result.plan}")
                progress.report("Forecasting", done, batch.total)
            is_complete = True
        finally:
            if is_complete or stream.summary.forecast:
                with stopping.deferred():
                    stream.close(is_complete)
    if not stream.summary.forecast:
        raise DataError("No series could be forecast.")


def _say(text: str) -> None:
    with suppress(OSError):  # After a hang-up there is no terminal to say it on.
        print(printable(text), file=sys.stderr)


def make_parser() -> Parser:
    parser = new_parser("tsterm batch SOURCE ... [options]", OWN_COMMANDS["batch"], _EXAMPLES)
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="panels, files or tickers")
    group = parser.add_argument_group("Output")
    group.add_argument("-o", "--output", metavar="FILE", help=f"a {_ENDINGS} file")
    group.add_argument("--overwrite", action="store_true", help="replace it without asking")
    group.add_argument("-q", "--quiet", action="store_true", help="print no summary or progress")
    form = group.add_mutually_exclusive_group()
    for name, words in (("csv", "write CSV (the default)"), ("json", "write JSON")):
        form.add_argument(f"--{name}", dest="form", action="store_const", const=name, help=words)
    group.add_argument(
        "--review", action="store_true", help="add each series' backtest error and flags"
    )
    place = parser.add_argument_group("Workers").add_mutually_exclusive_group()
    place.add_argument("--workers", type=int, metavar="N", help="processes (default: one a core)")
    place.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    ahead = parser.add_argument_group("Forecast", argument_default=argparse.SUPPRESS)
    for option in PARTS["forecast"]:
        if option.notation and option.name not in _FOR_ONE_SERIES:
            ahead.add_argument(option.flag, metavar=option.notation.metavar, help=option.help)
    add_options(parser, ["data", "model"])
    add_options(parser, ["backtest"], listed=False)
    return parser


@contextmanager
def _destination(given: argparse.Namespace, streams: Sequence["Stream"]) -> Iterator[BinaryIO]:
    """Write beside the output and rename at the end, so that a run cut short replaces nothing."""
    from tsterm.atomic import replacing
    from tsterm.cli.printing import may_write
    from tsterm.export.files import check_target

    if given.output in (None, "-"):
        yield sys.stdout.buffer
        return
    path = Path(given.output).expanduser()
    for source in given.sources:
        check_target(path, True, source)
    overwrite = may_write(path, given.overwrite)
    draft = path.resolve().with_stem(f"{path.stem}.partial-{os.getpid()}")
    try:
        with replacing(path, draft=draft) as file:
            yield file
            check_target(path, overwrite)
    except BaseException as failure:
        is_whole = any(each.is_closed for each in streams)
        if is_whole and draft.exists() and any(each.summary.forecast for each in streams):
            _say(f"The forecasts so far are in {draft}.")
        else:
            draft.unlink(missing_ok=True)
        if isinstance(failure, OSError) and not (is_whole or isinstance(failure, BrokenPipeError)):
            cause = f"Cannot write {path}: {failure.strerror}."
            raise DataError(cause, "Choose another place.") from failure
        raise
