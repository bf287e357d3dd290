"""`tsterm track`: score an exported forecast, of one series or many, against new actual values."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tsterm.cli.arguments import OWN_COMMANDS, add_output, name_the_form, new_parser, spec_of
from tsterm.errors import UsageError
from tsterm.spec.arguments import Parser, add_options
from tsterm.spec.spec import OPTIONS, PARTS

_EXAMPLES = """\
examples:
  tsterm track sales.csv --forecast january.csv        one series
  tsterm track stores.csv --forecast plan.xlsx --csv   a batch, with a row a series

Read the source as it was read for the forecast: with the same --column, --resample and so on."""


def make_parser() -> Parser:
    usage = "tsterm track SOURCE ... --forecast FILE [options]"
    parser = new_parser(usage, OWN_COMMANDS["track"], _EXAMPLES)
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="the actual values")
    parser.add_argument("--forecast", metavar="FILE", required=True, help=OPTIONS["forecast"].help)
    add_output(parser)
    add_options(parser, ["data"])
    add_options(parser, [part for part in PARTS if part not in ("data", "backtest")], listed=False)
    return parser


def run(words: Sequence[str]) -> int:
    given = make_parser().parse_args(words)
    name_the_form(given)
    source = spec_of(given, None).data
    from tsterm.analysis.panel.tracking import actuals_for, track
    from tsterm.cli.printing import print_answer
    from tsterm.export.answer import Answer
    from tsterm.export.files import check_target
    from tsterm.export.forms import WRITERS
    from tsterm.sources.issued import read_issued
    from tsterm.views.backtest.track import scored

    if given.form and given.form not in WRITERS:
        raise UsageError("A score has no script or command to export.", "Use --csv or --json.")
    for place in [*given.sources, given.forecast] if given.output not in (None, "-") else []:
        check_target(Path(given.output).expanduser(), True, place)

    def find() -> Answer:
        issued = read_issued(given.forecast)
        datasets = {at: actuals_for(issued, replace(source, location=at)) for at in given.sources}
        found = track(issued, datasets, source.fill == "zero", is_part=bool(source.series))
        return Answer((scored(found),), list(found.notes))

    print_answer(find, given)
    return 0
