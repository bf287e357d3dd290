"""Put the declared options in signatures and docstrings, for `help()` and tab completion."""

import inspect
import textwrap
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from tsterm.spec.option import Option
from tsterm.spec.spec import PARTS
from tsterm.views.catalog import REPORTS

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)


def taking(options: Iterable[Option]) -> Callable[[Function], Function]:
    """Return a decorator that shows these options in place of a function's `**keywords`."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        added = [
            inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
            for option in options
            if option.name not in signature.parameters
        ]
        function.__dict__["__signature__"] = signature.replace(parameters=[*own, *added])
        lines = map(_described, options)
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Keywords:", *lines])
        return function

    options = list(options)
    return decorate


def with_options(holder: Class) -> Class:
    """Give each method that takes `**options` those of the command of its name, or else all."""
    for name, method in vars(holder).items():
        is_public = inspect.isfunction(method) and not name.startswith("_")
        if is_public and "options" in inspect.signature(method).parameters:
            parts = REPORTS[name].options if name in REPORTS else PARTS
            taking(option for part in parts for option in PARTS[part])(method)
    return holder


def _described(option: Option) -> str:
    takes = option.notation.expects if option.notation else "True or False"
    line = f"{option.name}: {option.help}. It takes {takes}{', or a list' * option.repeats}."
    return textwrap.fill(line, 88, initial_indent=" " * 4, subsequent_indent=" " * 8)
