"""How each kind of option value is typed, read and written back."""

import csv
import io
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

MOST_HARMONICS = 50


def write(value: Any) -> str:
    """Write a value, or a collection of them, so that it reads back exactly."""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(write, value))
    return str(value)


@dataclass(frozen=True)
class Notation:
    metavar: str
    expects: str
    """Completes the sentence `--flag takes ...`."""
    read: Callable[[str], Any]
    """Raises ValueError for text that is not what it expects."""
    write: Callable[[Any], str] = write
    choices: tuple[str, ...] = ()
    """The words to pick from, where no others will do."""


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def whole(least: int, most: int, metavar: str = "N") -> Notation:
    def read(typed: str) -> int:
        _require(least <= int(typed) <= most)
        return int(typed)

    return Notation(metavar, f"a whole number from {least} to {most:,}", read)


def number(least: float = -math.inf, most: float = math.inf, metavar: str = "X") -> Notation:
    def read(typed: str) -> float:
        _require(least <= float(typed) <= most and math.isfinite(float(typed)))
        return float(typed)

    span = f" from {least:g} to {most:g}" if math.isfinite(most) else ""
    return Notation(metavar, f"a number{span}", read)


def choice(*words: str) -> Notation:
    def read(typed: str) -> str:
        return words[words.index(typed.strip().lower())]

    return Notation("|".join(words), f"{', '.join(words[:-1])} or {words[-1]}", read, choices=words)


def text(metavar: str, expects: str, blank: bool = False) -> Notation:
    def read(typed: str) -> str:
        _require(blank or typed.strip())
        return typed

    return Notation(metavar, expects, read)


def _items(typed: str) -> list[str]:
    return typed.strip("()[] ").replace(",", " ").split()


def triple(metavar: str, *most: int) -> Notation:
    def read(typed: str) -> tuple[int, ...]:
        return tuple(whole(0, top).read(n) for top, n in zip(most, _items(typed), strict=True))

    return Notation(metavar, f"three whole numbers {metavar}, from 0,0,0 to {write(most)}", read)


def _read_lambda(typed: str) -> float | str:
    return "auto" if typed.strip().lower() == "auto" else float(number(-2, 2).read(typed))


def _read_levels(typed: str) -> tuple[float, ...]:
    levels = {number(1, 99.99).read(item.removesuffix("%")) for item in _items(typed)}
    _require(1 <= len(levels) <= 9)
    return tuple(sorted(levels))


def _read_bounds(typed: str) -> tuple[float, ...]:
    if typed.strip().lower() == "none":
        return ()
    low, high = (side.strip().removesuffix("%") for side in typed.strip("()[] ").split(","))
    bounds = float(low or "-inf"), float(high or "inf")
    _require(bounds[0] < bounds[1])
    return bounds


def _write_bounds(bounds: Any) -> str:
    sides = ("" if side is None or math.isinf(side) else write(side) for side in bounds)
    return ",".join(sides) or "none"


def _read_fourier(typed: str) -> tuple[tuple[float, int], ...]:
    if typed.strip().lower() == "none":
        return ()
    cycles = [
        (number(2, 1e7).read(steps), whole(1, MOST_HARMONICS).read(harmonics))
        for steps, harmonics in (item.split(":") for item in _items(typed))
    ]
    # A wave that is faster than two steps cannot be told from a slower one.
    _require(all(2 * harmonics <= steps for steps, harmonics in cycles))
    _require(1 <= len(dict(cycles)) == len(cycles) <= 5)
    return tuple(cycles)


def _write_fourier(cycles: Any) -> str:
    pairs = cycles.items() if isinstance(cycles, Mapping) else cycles
    return ",".join(f"{write(steps)}:{write(harmonics)}" for steps, harmonics in pairs) or "none"


def _read_names(typed: str) -> tuple[str, ...]:
    names = [name.strip() for row in csv.reader(typed.splitlines()) for name in row]
    _require(all(names))
    return tuple(dict.fromkeys(names))


def _write_names(names: Any) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


LAMBDA = Notation("LAMBDA|auto", "a number from -2 to 2, or auto", _read_lambda)
LEVELS = Notation("80,95", "up to nine percentages from 1 to 99.99, such as 80,95", _read_levels)
BOUNDS = Notation(
    "LOW,HIGH|none",
    "a lower and a higher number, such as 0,100 (leave one blank for no limit), or none",
    _read_bounds,
    _write_bounds,
)
FOURIER = Notation(
    "STEPS:K,...|none",
    "up to five different cycles as steps:harmonics, such as 365.25:3,7:2 "
    f"(harmonics up to half the steps, and at most {MOST_HARMONICS}), or none",
    _read_fourier,
    _write_fourier,
)
NAMES = Notation("A,B", "column names separated by commas", _read_names, _write_names)
