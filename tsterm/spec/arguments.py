"""A Spec as the words of a command line, or as Python keywords, and back."""

import argparse
import difflib
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

from tsterm.errors import UsageError
from tsterm.spec import notation
from tsterm.spec.model import ModelSpec
from tsterm.spec.option import Option
from tsterm.spec.spec import OPTIONS, PARTS, Spec

MOST_PINS = 8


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


def add_options(parser: Parser, parts: Iterable[str] = PARTS, listed: bool = True) -> None:
    """Add the flags. Only those given reach the namespace, as text for `from_keywords`."""
    for part in parts:
        add_flags(parser, part.title(), PARTS[part], listed)


def add_flags(parser: Parser, title: str, options: Iterable[Option], listed: bool = True) -> None:
    group = parser.add_argument_group(title, argument_default=argparse.SUPPRESS)
    for option in options:
        words = option.help if listed else argparse.SUPPRESS
        shared: dict[str, Any] = {"dest": option.name, "help": words}
        if option.notation:
            action = "append" if option.repeats else "store"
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
    values = {
        other: None for name in keywords.keys() & OPTIONS for other in OPTIONS[name].displaces
    }
    for name, given in keywords.items():
        if name != "location" and name not in OPTIONS:
            raise UsageError(f"There is no option {name}.", _nearest(name, OPTIONS))
        values[name] = given if name == "location" else OPTIONS[name].parse(given)
    spec = (base or Spec()).varied(**values)
    check(spec)
    if "pins" in keywords:
        _check_pins(spec.backtest.pins)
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
    location, words = spec.data.location, option_words(spec)
    return [*words, "--", location] if re.match("-.", location) else [location, *words]


def option_words(spec: Spec, parts: Iterable[str] = PARTS) -> list[str]:
    changed = (o for part in parts for o in PARTS[part] if o.of(spec) != o.default)
    return [word for option in changed for word in option.words(option.of(spec))]


def to_pin(spec: Spec) -> str:
    """Write the model's own options as one entry of `BacktestSpec.pins`."""
    return shlex.join(option_words(spec, ["model"]))


def from_pin(pin: str, base: Spec | None = None) -> Spec:
    """Return `base` with the pinned model in place of its own. The period carries over."""
    parser = Parser(add_help=False, allow_abbrev=False)
    add_options(parser, ["model"])
    base = base or Spec()
    cleared = replace(base, model=ModelSpec(period=base.model.period))
    try:
        return from_keywords(vars(parser.parse_args(shlex.split(pin))), cleared)
    except (UsageError, ValueError) as fault:
        raise UsageError(f"--pin {pin!r} is not a model's options.", str(fault)) from None


def check(spec: Spec) -> None:
    """Refuse options that contradict each other."""
    if spec.model.log and spec.model.box_cox is not None:
        raise UsageError("--log and --box-cox are both transforms.", "Give one of them.")
    for flag, order, name, fixed in (
        ("--order", spec.model.order, "--diff", spec.model.diff),
        ("--seasonal", spec.model.seasonal, "--seasonal-diff", spec.model.seasonal_diff),
    ):
        if order and fixed not in (None, order[1]):
            cause = f"{name} {fixed} conflicts with {flag} {notation.write(order)}."
            raise UsageError(cause, f"Leave out {name}.")
    if spec.model.order and spec.model.seasonal is None and spec.model.seasonal_diff:
        raise UsageError(
            "--seasonal-diff conflicts with --order, which alone has no seasonal part.",
            f"Use --seasonal 0,{spec.model.seasonal_diff},0 instead.",
        )
    if spec.model.period == 1 and (any(spec.model.seasonal or ()) or spec.model.seasonal_diff):
        raise UsageError("Seasonal terms need a period of 2 or more.", "Change the period.")


def _check_pins(pins: Sequence[str]) -> None:
    if len(pins) > MOST_PINS:
        raise UsageError(f"{len(pins)} models are pinned, and the limit is {MOST_PINS}.")
    for pin in pins:
        from_pin(pin)
