"""The settings file, the flags and the terminal, brought together."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field

from rich.console import Console

from tsterm.config import read_settings, settings_path
from tsterm.errors import UsageError
from tsterm.render.appearance import Appearance, colours_of, recognise_terminal
from tsterm.render.theme import DEFAULT, Theme, built_in, find_theme, load_themes
from tsterm.spec.arguments import from_keywords
from tsterm.spec.spec import Spec
from tsterm.tui.keymap import Keymap


@dataclass(frozen=True)
class Preferences:
    appearance: Appearance = field(default_factory=Appearance)
    keymap: Keymap = field(default_factory=lambda: Keymap({}))
    themes: Mapping[str, Theme] = field(default_factory=built_in)
    defaults: Spec = field(default_factory=Spec)
    """What a newly opened source starts from."""
    mouse: bool = True
    mistakes: tuple[str, ...] = ()


def read_preferences(
    theme: str | None = None, ascii: bool = False, last_theme: str | None = None
) -> Preferences:
    """The theme is that of the flag, else of the settings, else the one used last."""
    settings, (themes, bad_themes) = read_settings(), load_themes()
    keymap, defaults = Keymap(settings.keys), Spec()
    mistakes = [*settings.mistakes, *keymap.mistakes]
    for name, value in settings.defaults.items():
        try:
            if name == "location":
                raise UsageError("There is no option location.")
            defaults = from_keywords({name.replace("-", "_"): value}, defaults)
        except UsageError as mistake:
            mistakes.append(f"[defaults] {mistake}")
    if settings.theme and settings.theme not in themes:
        mistakes.append(f"There is no theme {settings.theme!r}; there are {', '.join(themes)}.")
    usable = (themes[name] for name in (settings.theme, last_theme, DEFAULT) if name in themes)
    recognise_terminal()
    terminal = Console(force_terminal=True)
    appearance = Appearance(
        find_theme(theme) if theme else next(usable),
        colours_of(terminal.color_system, terminal.no_color),
        ascii or settings.ascii or not sys.stdout.encoding.lower().startswith("utf"),
    )
    named = (f"In {settings_path()}:", *mistakes) if mistakes else ()
    return Preferences(appearance, keymap, themes, defaults, settings.mouse, (*named, *bad_themes))
