"""How the user writes what the data cannot tell: abnormal ranges, events and future values."""

import re
from dataclasses import dataclass
from typing import Any

from tsterm.spec.notation import Notation, write


@dataclass(frozen=True)
class TimeSpan:
    """Both ends are included, and `2020-03` stands for all of that month. A blank end is open."""

    start: str
    end: str

    @property
    def words(self) -> str:
        if not (self.start and self.end):
            return f"from {self.start} on" if self.start else f"up to {self.end}"
        return str(self).replace("..", " to ")

    def __str__(self) -> str:
        return self.start if self.start == self.end else f"{self.start}..{self.end}"


@dataclass(frozen=True)
class Event:
    name: str
    span: TimeSpan

    def __str__(self) -> str:
        return f"{self.name}={self.span}"


@dataclass(frozen=True)
class Setting:
    """A regressor's future: a value a step, of which the last one holds."""

    column: str
    values: tuple[str, ...]
    """Each is a number, a category, or a change such as `+10%`."""
    span: TimeSpan | None = None
    """The steps that it is for, if not all."""

    def __str__(self) -> str:
        return f"{self.column}={','.join(self.values)}{f'@{self.span}' if self.span else ''}"


def _read_span(typed: str) -> TimeSpan:
    start, dots, end = (part.strip() for part in typed.partition(".."))
    if not (start or end) or ".." in end:
        raise ValueError
    return TimeSpan(start, end if dots else start)


def _named(typed: str) -> tuple[str, str]:
    name, _, rest = (part.strip() for part in typed.rpartition("="))
    if not (name and rest):
        raise ValueError
    return name, rest


def _read_event(typed: str) -> Event:
    name, span = _named(typed)
    return Event(name, _read_span(span))


def _read_setting(typed: str) -> Setting:
    column, rest = _named(typed)
    listed, at, span = rest.partition("@")
    values = tuple(value.strip() for value in listed.split(","))
    if not all(values):
        raise ValueError
    return Setting(column, values, _read_span(span) if at else None)


def _write_span(given: Any) -> str:
    """Python callers may give a pair of ends, with None for an open one."""
    if not isinstance(given, tuple | list):
        return str(given)
    start, end = ("" if side is None else side for side in given)
    return f"{start}..{end}"


def _write_event(given: Any) -> str:
    return f"{given[0]}={_write_span(given[1])}" if isinstance(given, tuple | list) else str(given)


def _write_setting(given: Any) -> str:
    """Python callers may give a pair, such as `("price", 3.5)`."""
    return f"{given[0]}={write(given[1])}" if isinstance(given, tuple | list) else str(given)


def _read_holidays(typed: str) -> str:
    word = typed.strip().replace("_", "-")
    if not re.fullmatch(r"\w[\w .'’-]*", word):
        raise ValueError
    return word.lower() if word.lower() in ("auto", "none") else word


def _write_holidays(given: Any) -> str:
    return ("auto" if given else "none") if isinstance(given, bool) else str(given)


SPAN = Notation("START..END", "a range, such as 2020-03..2020-06", _read_span, _write_span)
EVENT = Notation(
    "NAME=START..END",
    "a name and a range, such as sale=2024-11-25..2024-11-30",
    _read_event,
    _write_event,
)
SETTING = Notation(
    "COLUMN=VALUE",
    "a regressor and its future, such as price=3.5, price=+10% or promo=1@2025-03-01..2025-03-07",
    _read_setting,
    _write_setting,
)
HOLIDAYS = Notation(
    "auto|none|CODE",
    "auto, none or a country's code, such as DE or US-CA",
    _read_holidays,
    _write_holidays,
)
