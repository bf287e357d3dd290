"""Which key runs which command, once the user's own bindings are taken in."""

import re
from collections.abc import Mapping, Sequence

from textual.binding import Binding, BindingType

from tsterm.tui.commands import COMMANDS, Command

_NAMED = "enter|tab|escape|space|backspace|delete|insert|home|end|(page)?(up|down)|left|right"
_KEY = re.compile(rf"\S|(ctrl\+|alt\+|shift\+)*({_NAMED}|f\d\d?)|(ctrl\+|alt\+)+[a-z]")
_NEVER_ARRIVE = {"ctrl+i": "tab", "ctrl+m": "enter", "ctrl+h": "backspace"}
_SHORT = {"escape": "esc", "delete": "del", "pageup": "pgup", "pagedown": "pgdn"}
_SHORT |= {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_NO_KEY = "unbound"
"""Textual's bindings must name a key, and no terminal sends this one."""
QUIT_ANYWHERE = "quit_anywhere"


def bindings() -> list[BindingType]:
    """Return a binding for every command, under its name. Priority makes them run in key order."""
    return [
        Binding(_for_textual(each.keys.split()), f"app.command({name!r})", priority=True, id=name)
        for name, each in COMMANDS.items()
    ]


def _for_textual(keys: Sequence[str]) -> str:
    # Some terminals report a capital as shift and the letter.
    shifted = [f"shift+{key.lower()}" for key in keys if key.isupper()]
    return ",".join("comma" if key == "," else key for key in [*keys, *shifted]) or _NO_KEY


class Keymap:
    def __init__(self, bindings: Mapping[str, str]) -> None:
        """`bindings` gives commands new keys, separated by spaces, in place of their defaults."""
        self.mistakes: list[str] = []
        chosen: dict[str, Command] = {}
        rebound = set()
        for name, keys in bindings.items():
            if mistake := _mistake(name, keys.split(), chosen):
                self.mistakes.append(f"[keys] {mistake}")
            else:
                rebound.add(name)
                chosen |= dict.fromkeys(keys.split(), COMMANDS[name])
        kept = (command for command in COMMANDS.values() if command.name not in rebound)
        self._commands = {key: each for each in kept for key in each.keys.split()} | chosen

    def for_textual(self) -> dict[str, str]:
        """Return Textual's keymap for `bindings()`: the keys of the commands that were changed."""
        changed = {
            name: _for_textual(keys)
            for name, command in COMMANDS.items()
            if set(keys := self.keys(name)) != set(command.keys.split())
        }
        # A letter that quits must still be typed in a dialog.
        return changed | {
            QUIT_ANYWHERE: _for_textual([key for key in self.keys("quit") if len(key) > 1])
        }

    def keys(self, name: str) -> list[str]:
        return [key for key, command in self._commands.items() if command.name == name]

    def label(self, name: str) -> str:
        """Return a command's first key as the footer writes it, or nothing if it has none."""
        key = next(iter(self.keys(name)), "")
        return _SHORT.get(key, key).replace("ctrl+", "^")


def _mistake(name: str, keys: list[str], taken: Mapping[str, Command]) -> str | None:
    if name not in COMMANDS:
        return f"has no command named {name!r}."
    if name == "quit" and not keys:
        return "quit cannot be left with no key."
    for key in keys:
        if not _KEY.fullmatch(key):
            return f"{name}: {key!r} is not a key."
        if key in _NEVER_ARRIVE:
            return f"{name}: terminals send {key} as {_NEVER_ARRIVE[key]}."
        if key in taken:
            return f"{name}: {key} is already given to {taken[key].name}."
    return None
