"""`tsterm simulate`: draw from a known process, and hold the estimates against it."""

from collections.abc import Sequence

from tsterm.cli.arguments import OWN_COMMANDS, add_output, name_the_form, new_parser
from tsterm.spec import process_options
from tsterm.spec.arguments import Parser, from_keywords
from tsterm.spec.process_options import KINDS, PREFIX, SETTINGS
from tsterm.spec.spec import OPTIONS
from tsterm.views.catalog import EXPERIMENT, SIMULATION

_EXAMPLES = """\
examples:
  tsterm simulate --ar 1.8,-0.9 --intercept 70     a cycle about a mean of 700
  tsterm simulate walk --drift 0.1 --seed 7 --csv  the values alone
  tsterm simulate --ar 0.96 --n 100 --experiment   how often each interval covers the mean
  tsterm sim:ar=1.8,-0.9:intercept=70              the same source, in the dashboard"""


def run(words: Sequence[str]) -> int:
    given = make_parser().parse_args(words)
    name_the_form(given)
    settings = {name: value for name in SETTINGS if (value := getattr(given, name)) is not None}
    named = process_options.from_location(given.process)
    base = process_options.to_settings(named) if named else {}
    kind = named.kind if named else given.process
    location = process_options.to_location(
        process_options.from_settings({"kind": kind, **base, **settings})
    )
    spec = from_keywords({"location": location, "draws": given.draws})
    views = EXPERIMENT if given.experiment or given.draws else SIMULATION
    from tsterm.cli.printing import print_report

    print_report(views[:1] if given.form in ("csv", "tsv", "parquet") else views, spec, given)
    return 0


def make_parser() -> Parser:
    parser = new_parser("tsterm simulate [KIND] [options]", OWN_COMMANDS["simulate"], _EXAMPLES)
    kinds = f"{', '.join(KINDS)} (default: arima), or a {PREFIX}... source"
    parser.add_argument("process", nargs="?", default="arima", metavar="KIND", help=kinds)
    group = parser.add_argument_group("Process")
    for option in SETTINGS.values():
        assert option.notation is not None
        group.add_argument(option.flag, metavar=option.notation.metavar, help=option.help)
    repeats = parser.add_argument_group("Experiment")
    repeats.add_argument("--experiment", action="store_true", help="draw and fit 1,000 times")
    repeats.add_argument("--draws", metavar="N", help=OPTIONS["draws"].help)
    add_output(parser)
    return parser
