"""Fewer bytes for the terminal, which is what a slow link waits for.

Textual states a run's whole style before it and resets it afterwards, which is four fifths of
what it sends. Here each run states only how it differs from the one before.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from textual.driver import Driver

_RESET = "\x1b[0m"
_RUN = re.compile(r"\x1b\[([\d;]+)m([^\x1b]*)\x1b\[0m")
_RUNS = re.compile(f"(?:{_RUN.pattern})+")
_COLOUR = r"{0}8;2;\d+;\d+;\d+|{0}8;5;\d+|{0}\d|{1}\d"
_STYLE = re.compile(rf"((?:\d;)*)(?:({_COLOUR.format(3, 9)});)?(?:({_COLOUR.format(4, 10)});)?")


class _Style(NamedTuple):
    attributes: str
    ink: str
    ground: str


def terse(driver: type[Driver], count: Callable[[int], None] | None = None) -> type[Driver]:
    """Return the platform's driver, made to shorten what it writes and to `count` the bytes."""

    class TerseDriver(driver):  # type: ignore[misc, valid-type]
        def write(self, data: str) -> None:
            super().write(data := shortened(data))
            if count:
                count(len(data.encode(errors="replace")))

    return TerseDriver


def shortened(output: str) -> str:
    """Return escape codes that paint the same cells, and leave the style reset as before."""
    return _RUNS.sub(_joined, output)


def _joined(runs: re.Match[str]) -> str:
    pieces, state = [], ""
    for codes, text in _RUN.findall(runs[0]):
        change, state = _change(state, codes, text.strip(" ") == "")
        pieces += [change, text]
    return "".join(pieces) + _RESET


@lru_cache(maxsize=4096)
def _change(state: str, codes: str, blank: bool) -> tuple[str, str]:
    """Return what turns one style into the next, and the style that is then in force."""
    old, new = _parsed(state), _parsed(codes)
    if old is None or new is None:
        return f"\x1b[0;{codes}m" if state else f"\x1b[{codes}m", codes
    if old.attributes != new.attributes:
        return f"\x1b[0;{codes}m", codes
    if blank and not new.attributes:
        new = new._replace(ink=old.ink)
    changed = [now for was, now in zip(old[1:], new[1:], strict=True) if was != now]
    in_force = f"{new.attributes}{new.ink};{new.ground}"
    return f"\x1b[{';'.join(changed)}m" if changed else "", in_force


def _parsed(codes: str) -> _Style | None:
    """Return the parts of a style, if it has both its colours."""
    match = _STYLE.fullmatch(f"{codes};")
    return _Style(*match.groups()) if match and match[2] and match[3] else None
