"""The one table of options, behind flags, Python keywords and prompts. Light, for `--help`."""

import argparse
import difflib
import re
import shlex
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NoReturn

from tsterm.analysis import notation
from tsterm.analysis.notation import Notation, choice, number, text, triple, whole
from tsterm.analysis.spec import Spec
from tsterm.errors import UsageError
from tsterm.sources.source import Source

MOST_PINS = 8
SOURCE_FIELDS = {field.name for field in fields(Source)}


@dataclass(frozen=True)
class Option:
    name: str
    """The field of Spec or Source, which is also the Python keyword."""
    notation: Notation | None
    """None for a switch."""
    help: str
    opposite: str = ""
    """The flag that sets a switch to False, where that differs from leaving it out."""

    @property
    def flag(self) -> str:
        return "--pin" if self.name == "pins" else "--" + self.name.replace("_", "-")

    def of(self, spec: Spec) -> Any:
        return getattr(spec.source if self.name in SOURCE_FIELDS else spec, self.name)

    def parse(self, given: Any) -> Any:
        """Check typed text or a Python value, and return the field's value. None is the default."""
        if given is None:
            return self.of(Spec())
        if self.name == "pins":
            return _read_pins([given] if isinstance(given, str) else given)
        if self.notation is None:
            if not isinstance(given, Hashable) or given not in (True, False):
                raise UsageError(f"{self.name} takes True or False, not {given!r}.")
            return bool(given)
        try:
            return self.notation.read(given if isinstance(given, str) else self.show(given))
        except (ValueError, TypeError):
            raise UsageError(f"{self.flag} takes {self.notation.expects}, not {given!r}.") from None

    def show(self, value: Any) -> str:
        """Write a value as it is typed."""
        return "" if value is None or self.notation is None else self.notation.write(value)

    def words(self, value: Any) -> list[str]:
        if self.notation is None:
            return [self.flag if value else self.opposite]
        words: list[str] = []
        for typed in value if self.name == "pins" else [self.show(value)]:
            words += [f"{self.flag}={typed}"] if typed.startswith("-") else [self.flag, typed]
        return words


_COLUMN = text("NAME", "a column's name, or its position from 1")
_DATE = text("DATE", "a date, such as 2015-01-31")

GROUPS: dict[str, tuple[Option, ...]] = {
    "Data": (
        Option("column", _COLUMN, "the column of values: a name, or a position from 1"),
        Option("time_column", _COLUMN, "the column of times"),
        Option("series", text("ID", "a series' id"), "one series of a long or wide panel"),
        Option("sheet", text("NAME", "a sheet's name"), "the sheet of a workbook"),
        Option("start", _DATE, "the first time to use"),
        Option("end", _DATE, "the last time to use"),
        Option("resample", text("STEP", "a step, such as monthly"), "a coarser step: monthly, ..."),
        Option("aggregate", choice("mean", "sum", "last"), "how values that share a step combine"),
        Option("interval", text("BAR", "a bar size, such as 1wk"), "a ticker's bars: 1h, 1wk, ..."),
        Option("day_first", None, "read 03/04 as 3 April, or as March 4", "--month-first"),
        Option("decimal", choice("point", "comma"), "the decimal mark"),
        Option("regressors", notation.NAMES, "other columns that explain the series"),
    ),
    "Model": (
        Option("log", None, "take logs (default: only of a ticker's prices)", "--no-log"),
        Option("box_cox", notation.LAMBDA, "a Box-Cox transform"),
        Option("order", triple("p,d,q", 100, 2, 100), "the order (default: automatic)"),
        Option("seasonal", triple("P,D,Q", 10, 2, 10), "the seasonal order"),
        Option("period", whole(1, 1_000_000, "m"), "steps in a season (default: from the dates)"),
        Option("diff", whole(0, 2, "d"), "fix the differences and leave the rest automatic"),
        Option("seasonal_diff", whole(0, 2, "D"), "fix the seasonal differences"),
        Option("constant", None, "fit a mean, or a drift after one difference", "--no-constant"),
        Option("trend", None, "fit a linear trend per step"),
        Option("fourier", notation.FOURIER, "waves for long seasons, such as 365.25:3,7:2"),
        Option("outliers", None, "allow for outliers and level shifts (default: when automatic)",
               "--no-outliers"),
        Option("model", choice("arima", "blend"), "ARIMA alone, or blended with ETS and Theta"),
        Option("criterion", choice("aicc", "aic", "bic"), "what ranks the models"),
        Option("max_p", whole(0, 30), "the largest p in the order table and the search"),
        Option("max_q", whole(0, 30), "the largest q in the order table and the search"),
    ),
    "Forecast": (
        Option("horizon", whole(1, 100_000), "steps to forecast"),
        Option("levels", notation.LEVELS, "the levels of the bands, in percent"),
        Option("log_axis", None, "draw on a log axis"),
        Option("paths", whole(0, 100), "simulated paths to draw"),
        Option("holdout", None, "hold out the last points and forecast them"),
        Option("threshold", number(), "a level whose chance of being crossed is wanted"),
        Option("seed", whole(0, 2**32 - 1), "the seed of simulated paths"),
    ),
    "Identify": (
        Option("lags", whole(1, 5_000), "lags in the correlograms"),
        Option("lag_zero", None, "draw lag 0 too"),
        Option("method", choice("yule-walker", "mle"), "how `ar` fits"),
        Option("adf_lags", whole(0, 200), "lagged differences in the ADF test (default: by AIC)"),
        Option("adf_trend", None, "test for stationarity about a linear trend"),
        Option("draws", whole(10, 100_000), "repeats of the experiment on a simulated process"),
    ),
    "Backtest": (
        Option("origins", whole(1, 100_000), "forecast from the last N origins"),
        Option("window", whole(3, 10_000_000), "fit to a sliding window (default: expanding)"),
        Option("pins", text("OPTIONS", "a model's options"),
               'a rival model, such as "--order 1,1,0 --log"; may be repeated'),
        Option("cost", number(0, 1_000, "BP"), "basis points paid on each trade"),
    ),
    "Risk": (
        Option("garch", choice("arch", "garch", "gjr"), "the model of volatility"),
        Option("errors", choice("normal", "t"), "the distribution of its shocks"),
        Option("garch_bands", None, "let the forecast's bands follow volatility"),
    ),
}  # fmt: skip

OPTIONS = {option.name: option for group in GROUPS.values() for option in group}

_DISPLACES = {
    "log": ("box_cox",),
    "box_cox": ("log",),
    "order": ("diff", "seasonal_diff"),
    "seasonal": ("diff", "seasonal_diff"),
    "diff": ("order", "seasonal"),
    "seasonal_diff": ("order", "seasonal"),
}


class Parser(argparse.ArgumentParser):
    """Raises UsageError, and lets a value start with a dash: `--pin --log`, `--threshold -1e3`."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}.", "See --help.")

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        words = [""]
        for word in args:
            negative = re.fullmatch(r"--[a-z-]+", words[-1]) and re.match(r"-[\d.]", word)
            if negative or words[-1] == "--pin":
                words[-1] += f"={word}"
            else:
                words.append(word)
        # Intermixed parsing loses the `--` that marks a source whose name starts with a dash.
        parse = self.parse_known_args if "--" in words else self.parse_known_intermixed_args
        given, extra = parse(words[1:], namespace)
        if flag := next((word.split("=")[0] for word in extra if word.startswith("--")), None):
            flags = re.findall(r"--[a-z-]+", self.format_help())
            raise UsageError(f"There is no option {flag}.", _nearest(flag, flags) or "See --help.")
        if extra:
            hint = "A list takes commas, as in --order 1,1,0; a name with spaces takes quotes."
            raise UsageError(f"Cannot place {' '.join(extra)!r}.", hint)
        return given


def _nearest(name: str, known: Iterable[str]) -> str:
    """Suggest a name that starts with this one, or that it starts with, or else looks like it."""
    names = [*known]
    kin = [other for other in names if other.startswith(name) or name.startswith(other)]
    near = kin or difflib.get_close_matches(name, names, 1, 0.7)
    return f"Try {near[0]}." if near else ""


def add_options(parser: Parser, groups: Iterable[str] = GROUPS, listed: bool = True) -> None:
    """Add the flags. Only those given reach the namespace, as text for `from_keywords`."""
    for title in groups:
        group = parser.add_argument_group(title, argument_default=argparse.SUPPRESS)
        for option in GROUPS[title]:
            words = option.help if listed else argparse.SUPPRESS
            shared: dict[str, Any] = {"dest": option.name, "help": words}
            if option.notation:
                action = "append" if option.name == "pins" else "store"
                metavar = option.notation.metavar
                group.add_argument(option.flag, action=action, metavar=metavar, **shared)
            else:
                flags = filter(None, (option.flag, option.opposite))
                group.add_argument(*flags, action=_Switch, nargs=0, **shared)


class _Switch(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, flag: str | None = None) -> None:
        value = flag == self.option_strings[0]
        if getattr(namespace, self.dest, value) != value:
            raise UsageError(f"{' and '.join(self.option_strings)} conflict.", "Give one of them.")
        setattr(namespace, self.dest, value)


def from_keywords(keywords: Mapping[str, Any], base: Spec | None = None) -> Spec:
    """Return `base` with these options, each as text or as a Python value, and `location`.

    An option displaces those of `base` that it would contradict.
    """
    values = {other: None for name in keywords for other in _DISPLACES.get(name, ())}
    for name, given in keywords.items():
        if name != "location" and name not in OPTIONS:
            raise UsageError(f"There is no option {name}.", _nearest(name, OPTIONS))
        values[name] = given if name == "location" else OPTIONS[name].parse(given)
    spec = _assign(base or Spec(), values)
    check(spec)
    return spec


def from_words(words: Sequence[str], base: Spec | None = None) -> Spec:
    """Read a source and options as they are given on the command line."""
    parser = Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("location", nargs="?")
    add_options(parser)
    given = vars(parser.parse_args(words))
    return from_keywords({name: value for name, value in given.items() if value is not None}, base)


def to_words(spec: Spec) -> list[str]:
    """Return the arguments that reopen `spec`: its source, then what differs from the defaults."""
    location, words = spec.source.location, option_words(spec)
    return [*words, "--", location] if re.match("-.", location) else [location, *words]


def option_words(spec: Spec, groups: Sequence[str] = tuple(GROUPS)) -> list[str]:
    changed = (o for title in groups for o in GROUPS[title] if o.of(spec) != o.of(Spec()))
    return [word for option in changed for word in option.words(option.of(spec))]


def to_pin(spec: Spec) -> str:
    """Write the model's own options as one entry of `Spec.pins`."""
    return shlex.join(option_words(spec, ["Model"]))


def from_pin(pin: str, base: Spec | None = None) -> Spec:
    """Return `base` with the pinned model in place of its own. The period carries over."""
    parser = Parser(add_help=False, allow_abbrev=False)
    add_options(parser, ["Model"])
    cleared = {option.name: None for option in GROUPS["Model"] if option.name != "period"}
    try:
        return from_keywords(cleared | vars(parser.parse_args(shlex.split(pin))), base)
    except (UsageError, ValueError) as fault:
        raise UsageError(f"--pin {pin!r} is not a model's options.", str(fault)) from None


def check(spec: Spec) -> None:
    """Refuse options that contradict each other."""
    if spec.log and spec.box_cox is not None:
        raise UsageError("--log and --box-cox are both transforms.", "Give one of them.")
    for flag, order, name, fixed in (
        ("--order", spec.order, "--diff", spec.diff),
        ("--seasonal", spec.seasonal, "--seasonal-diff", spec.seasonal_diff),
    ):
        if order and fixed not in (None, order[1]):
            cause = f"{name} {fixed} conflicts with {flag} {notation.write(order)}."
            raise UsageError(cause, f"Leave out {name}.")
    if spec.order and spec.seasonal is None and spec.seasonal_diff:
        raise UsageError(
            "--seasonal-diff conflicts with --order, which alone has no seasonal part.",
            f"Use --seasonal 0,{spec.seasonal_diff},0 instead.",
        )
    if spec.period == 1 and (any(spec.seasonal or ()) or spec.seasonal_diff):
        raise UsageError("Seasonal terms need a period of 2 or more.", "Change the period.")


def _read_pins(pins: Sequence[str]) -> tuple[str, ...]:
    if not isinstance(pins, list | tuple) or not all(isinstance(pin, str) for pin in pins):
        raise UsageError("pins takes a list of models' options, such as ['--order 1,1,0'].")
    if len(pins) > MOST_PINS:
        raise UsageError(f"{len(pins)} models are pinned, and the limit is {MOST_PINS}.")
    for pin in pins:
        from_pin(pin)
    return tuple(pins)


def _assign(spec: Spec, values: Mapping[str, Any]) -> Spec:
    source = replace(spec.source, **{k: v for k, v in values.items() if k in SOURCE_FIELDS})
    return replace(
        spec, source=source, **{k: v for k, v in values.items() if k not in SOURCE_FIELDS}
    )
