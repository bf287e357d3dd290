"""An option, declared once on its field.

Its flag, its Python keyword, its setting, its row in the form and in the manual all follow.
"""

import csv
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from tsterm.errors import UsageError
from tsterm.spec.notation import Notation

Value = TypeVar("Value")


@dataclass(frozen=True)
class Option:
    name: str
    """The Python keyword, and the key in the settings file."""
    notation: Notation | None
    """None for a switch."""
    help: str
    opposite: str = ""
    """The flag that sets a switch to False, where that differs from leaving it out."""
    spelling: str = ""
    """The flag, where it does not follow from the name."""
    repeats: bool = False
    """Whether the flag may be given again. The value is then a tuple, with an item each time."""
    displaces: tuple[str, ...] = ()
    """The options that it would contradict, which are cleared when it is laid over them."""
    default: Any = None
    part: str = ""
    """The part of the Spec that holds it."""
    field: str = ""

    @property
    def flag(self) -> str:
        return self.spelling or "--" + self.name.replace("_", "-")

    def of(self, spec: object) -> Any:
        """Return its value in a Spec."""
        return getattr(getattr(spec, self.part), self.field)

    def parse(self, given: Any) -> Any:
        """Check typed text or a Python value, and return the field's value. None is the default."""
        if given is None:
            return self.default
        if not self.repeats:
            return self._parse_one(given)
        given = list(given.items()) if isinstance(given, Mapping) else given
        items = given if isinstance(given, list | tuple) else [given]
        return tuple(self._parse_one(item) for item in items)

    def _parse_one(self, given: Any) -> Any:
        if self.notation is None:
            if not isinstance(given, Hashable) or given not in (True, False):
                raise UsageError(f"{self.name} takes True or False, not {given!r}.")
            return bool(given)
        try:
            return self.notation.read(given if isinstance(given, str) else self.show(given))
        except (ValueError, TypeError, LookupError, ArithmeticError, csv.Error):
            raise UsageError(f"{self.flag} takes {self.notation.expects}, not {given!r}.") from None

    def show(self, value: Any) -> str:
        """Write a value as it is typed; for an option that repeats, one of its items."""
        return "" if value is None or self.notation is None else self.notation.write(value)

    def words(self, value: Any) -> list[str]:
        """Write a value as arguments of the command line."""
        if self.notation is None:
            return [self.flag if value else self.opposite]
        words: list[str] = []
        for typed in map(self.show, value if self.repeats else [value]):
            words += [f"{self.flag}={typed}"] if typed.startswith("-") else [self.flag, typed]
        return words


def option(
    default: Value,
    notation: Notation | None,
    help: str,
    *,
    name: str = "",
    opposite: str = "",
    spelling: str = "",
    repeats: bool = False,
    displaces: tuple[str, ...] = (),
) -> Value:
    """Declare a field of a part of the Spec as an option. It takes the field's name by default."""
    declared = Option(name, notation, help, opposite, spelling, repeats, displaces, default)
    return field(default=default, metadata={"option": declared})


def options_of(part: str, holder: type) -> Iterator[Option]:
    """Yield the options that the fields of a dataclass declare."""
    for each in fields(holder):
        if declared := each.metadata.get("option"):
            yield replace(declared, name=declared.name or each.name, part=part, field=each.name)
