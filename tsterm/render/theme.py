"""Themes: a colour for each role, read from TOML files."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tsterm.config import config_dir
from tsterm.errors import UsageError

DEFAULT = "dark"
SIXTEEN = "terminal"
"""The theme that uses only the terminal's own colours."""

_HUES = "black|red|green|yellow|blue|magenta|cyan|white"
_COLOUR = re.compile(rf"#[0-9a-fA-F]{{6}}|default|(bright_)?({_HUES})")


@dataclass(frozen=True)
class Theme:
    name: str
    dark: bool
    colours: Mapping[str, str] = field(hash=False)
    """By role: each Tone, `band`, and for the chrome `background` (which panes must be painted
    in), `surface`, `border` and `accent`. A colour is `#rrggbb` or one of the terminal's."""

    @property
    def ansi(self) -> bool:
        """Whether it leans on the terminal's own colours, whose shades are unknown."""
        return not all(colour.startswith("#") for colour in self.colours.values())

    def css(self, role: str) -> str:
        """Return a colour as Textual writes it."""
        colour = self.colours[role]
        return colour if colour.startswith("#") else f"ansi_{colour}"


def load_themes() -> tuple[dict[str, Theme], list[str]]:
    """Return every theme by name, and a sentence for each of the user's that cannot be used."""
    themes, mistakes = dict(built_in()), []
    for path in sorted((config_dir() / "themes").glob("*.toml")):
        try:
            themes[path.stem] = _read_own(path)
        except (OSError, ValueError, RecursionError) as error:
            mistakes.append(f"The theme {path} is not used: {error}.")
    return themes, mistakes


def find_theme(name: str = DEFAULT) -> Theme:
    themes, mistakes = load_themes()
    if name not in themes:
        hint = " ".join([f"Choose from {', '.join(themes)}.", *mistakes])
        raise UsageError(f"There is no theme {name!r}.", hint)
    return themes[name]


@cache
def built_in() -> Mapping[str, Theme]:
    package = Path(__file__).parents[1]
    # A wheel holds the folder inside the package, and a checkout beside it.
    folder = package / "themes" if (package / "themes").is_dir() else package.parent / "themes"
    paths = sorted(folder.glob("*.toml"), key=lambda path: (path.stem != DEFAULT, path.stem))
    return {path.stem: Theme(path.stem, **tomllib.loads(path.read_text("utf-8"))) for path in paths}


def _read_own(path: Path) -> Theme:
    """Read a user's theme. Colours that it leaves out are those of `dark` or `light`."""
    written = tomllib.loads(path.read_text("utf-8-sig"))
    dark, colours = written.pop("dark", True), written.pop("colours", {})
    if written or not isinstance(dark, bool) or not isinstance(colours, dict):
        raise ValueError("it may hold only dark = true or false, and a [colours] section")
    base = built_in()["dark" if dark else "light"].colours
    for role, colour in colours.items():
        if role not in base:
            raise ValueError(f"there is no role {role!r}; there are {', '.join(base)}")
        if not (isinstance(colour, str) and _COLOUR.fullmatch(colour)):
            raise ValueError(f'{role} must be a colour such as "#5fc4f0" or "bright_cyan"')
    return Theme(path.stem, dark, {**base, **colours})
