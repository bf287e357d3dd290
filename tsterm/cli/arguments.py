"""The parsers, and so the text of `--help`. Light to import."""

import argparse
from functools import partial
from importlib import import_module

from tsterm import __version__
from tsterm.errors import UsageError
from tsterm.export.endings import form_of
from tsterm.spec.arguments import Parser, add_options, from_keywords
from tsterm.spec.spec import OPTIONS, PARTS, Spec
from tsterm.views.catalog import REPORTS, panes

OWN_COMMANDS: dict[str, str] = {
    "alert": "Check limits and anomalies: one line, and an exit code for cron.",
    "simulate": "Draw from a known process, and compare the estimates with it.",
    "batch": "Forecast every series of a panel or of many sources, on all cores.",
    "track": "Score an exported forecast against what then happened.",
    "completion": "Print a completion script for bash, zsh or fish.",
    "man": "Print the manual page.",
}
"""Summaries of the commands that have their own `make_parser` and `run`, in `tsterm.cli.NAME`."""

EXPORTS = ("report", "command", "r", "python")

SOURCE = "a file, - for a pipe, sample:NAME (air, sp500, ...), yahoo:SYMBOL or an upper-case symbol"
_PURPOSE = """\
Open a series in the dashboard, or print one result with a command.
Without a terminal, tsterm SOURCE prints a short report."""
_EXAMPLES = """\
examples:
  tsterm                                  the dashboard, on the air passengers sample
  tsterm sales.xlsx --column revenue      ... on your own data
  tsterm AAPL MSFT                        ... on two tickers, with a watchlist
  tsterm forecast sample:air --log --csv  a forecast, for another program

Exit codes: 0; 1 for data or a model that cannot be used; 2 for usage."""


def new_parser(usage: str, description: str, epilog: str | None = None) -> Parser:
    layout = partial(argparse.RawDescriptionHelpFormatter, max_help_position=30)
    parser = Parser(
        "tsterm", usage, description, epilog, formatter_class=layout, allow_abbrev=False
    )
    parser.add_argument("--debug", action="store_true", help="print the traceback of a fault")
    return parser


def opening_parser() -> Parser:
    summaries = {name: report.summary for name, report in REPORTS.items()} | OWN_COMMANDS
    commands = "\n".join(f"  {name:<12}{summary}" for name, summary in summaries.items())
    parser = new_parser(
        "tsterm [SOURCE ...] [options]\n       tsterm COMMAND SOURCE [options]",
        f"{_PURPOSE}\n\ncommands:\n{commands}",
        _EXAMPLES,
    )
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help=SOURCE)
    _add_dashboard(parser)
    return parser


def _add_dashboard(parser: Parser) -> None:
    parser.add_argument("--version", action="version", version=f"tsterm {__version__}")
    group = parser.add_argument_group("Dashboard")
    group.add_argument("--resume", action="store_true", help="reopen the last analysis")
    group.add_argument(
        "--follow", action="store_true", help="keep up with a file or a pipe as it grows"
    )
    add_output(parser)
    add_options(parser)


def whole_parser() -> tuple[Parser, list[Parser]]:
    """Return one parser with every command under it, and those. It is for describing them."""
    opening = opening_parser()
    whole = new_parser(opening.usage or "", _PURPOSE, _EXAMPLES)
    _add_dashboard(whole)
    choices = whole.add_subparsers(title="commands", parser_class=Parser)
    parsers = {name: report_parser(name) for name in REPORTS}
    parsers |= {name: import_module(f"tsterm.cli.{name}").make_parser() for name in OWN_COMMANDS}
    return whole, [
        choices.add_parser(
            name,
            help=own.description,
            parents=[own],
            add_help=False,
            prog=f"tsterm {name}",
            usage=own.usage,
            epilog=own.epilog,
            formatter_class=own.formatter_class,
        )
        for name, own in parsers.items()
    ]


def report_parser(command: str) -> Parser:
    report = REPORTS[command]
    parser = new_parser(f"tsterm {command} SOURCE [options]", report.summary)
    parser.add_argument("source", metavar="SOURCE", help=SOURCE)
    add_output(parser, report.views)
    add_options(parser, report.options)
    # The rest are taken too, so that one set of options can be given to every command.
    add_options(parser, [part for part in PARTS if part not in report.options], listed=False)
    return parser


def add_output(parser: Parser, views: tuple[str, ...] = ()) -> None:
    """Add the flags that `tsterm.cli.printing` reads."""
    group = parser.add_argument_group("Output")
    form = group.add_mutually_exclusive_group()
    for name, words in (("json", "print JSON"), ("csv", "print the main table as CSV")):
        form.add_argument(f"--{name}", dest="form", action="store_const", const=name, help=words)
    form.add_argument(
        "--export",
        dest="form",
        type=str.lower,
        choices=EXPORTS,
        metavar="KIND",
        help="print the whole report, the command that reopens it, or an r or python script",
    )
    parser.set_defaults(pane=None)
    if len(names := panes(views)) > 1:
        group.add_argument("--pane", choices=names, metavar="NAME", help="only one of %(choices)s")
    group.add_argument(
        "-o", "--output", metavar="FILE", help="write to a file, in the form that its ending names"
    )
    group.add_argument("--overwrite", action="store_true", help="replace it without asking")
    group.add_argument("-q", "--quiet", action="store_true", help="print no notes and no progress")
    group.add_argument("--theme", metavar="NAME", help="dark, light, colour-blind, terminal, ...")
    group.add_argument("--ascii", action="store_true", help="draw with ASCII characters only")


def name_the_form(given: argparse.Namespace) -> None:
    """Let the ending of the output file stand for a flag, and refuse one that contradicts it."""
    named = form_of(given.output or "")
    if named and given.form and given.form != named:
        flag = f"--export {given.form}" if given.form in EXPORTS else f"--{given.form}"
        raise UsageError(
            f"{flag} conflicts with the name {given.output}.", "Change the ending, or leave it out."
        )
    given.form = given.form or named


def options_in(given: argparse.Namespace) -> dict[str, object]:
    return {name: value for name, value in vars(given).items() if name in OPTIONS}


def spec_of(given: argparse.Namespace, location: str | None, base: Spec | None = None) -> Spec:
    place = {} if location is None else {"location": location}
    return from_keywords({**options_in(given), **place}, base)
