"""`tsterm alert`: one line, and the exit code of a monitoring plugin."""

import argparse
from collections.abc import Sequence
from typing import cast

from tsterm import faults
from tsterm.cli.arguments import OWN_COMMANDS, SOURCE, new_parser, spec_of
from tsterm.cli.progress import interruptible
from tsterm.errors import TstermError
from tsterm.spec.alert import ALERT_OPTIONS, alert_of
from tsterm.spec.arguments import Parser, add_flags, add_options
from tsterm.spec.spec import PARTS
from tsterm.wording import printable

_EXIT_CODES = """\
exit codes:
  0  ok
  1  warning: more likely than not to cross a limit in time
  2  critical: past a limit, or abnormal now
  3  unknown: the data is stale or unreadable, or the options are wrong"""


def make_parser() -> Parser:
    parser = new_parser("tsterm alert SOURCE [options]", OWN_COMMANDS["alert"], _EXIT_CODES)
    parser.add_argument("source", metavar="SOURCE", help=SOURCE)
    add_flags(parser, "Checks", ALERT_OPTIONS)
    output = parser.add_argument_group("Output")
    output.add_argument("--json", action="store_true", help="print JSON, on one line")
    output.add_argument("-q", "--quiet", action="store_true", help="print nothing when all is well")
    add_options(parser, ("data", "model"))
    add_options(parser, [part for part in PARTS if part not in ("data", "model")], listed=False)
    return parser


def run(words: Sequence[str]) -> int:
    """Whatever goes wrong is `unknown`: any other exit code would pass for a finding."""
    given = argparse.Namespace(json="--json" in words, quiet=False)
    try:
        make_parser().parse_args(words, given)
        alert, spec = alert_of(vars(given)), spec_of(given, given.source)
        from tsterm.analysis.analysis import Analysis
        from tsterm.analysis.opening import open_series
        from tsterm.views.risk.alert import alert_section

        with interruptible():
            section = alert_section(Analysis(open_series(spec.data), spec), alert)
    except Exception as error:
        from tsterm.views.risk.alert import unknown

        section = unknown(str(error) if isinstance(error, TstermError) else faults.report(error))
    code = cast(int, section.data["exit_code"])
    if given.json:
        from tsterm.export.records import to_json

        print(" ".join(line.strip() for line in to_json(section.data).splitlines()))
    elif code or not given.quiet:
        # To a monitoring system, a bar starts the performance data.
        print(printable(str(section.data["message"])).replace("|", "/"))
    return code
