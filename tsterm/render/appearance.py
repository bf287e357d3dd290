"""A theme, as far as this terminal can show it."""

import os
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.segment import Segment
from rich.style import Style

from tsterm.render.lettering import to_ascii
from tsterm.render.theme import DEFAULT, SIXTEEN, Theme, built_in
from tsterm.wording import printable

Colours = Literal["truecolor", "256", "16", "none"]
Row = list[Segment]
_TRUE_COLOUR = re.compile(r"alacritty|ghostty|foot|wezterm|kitty|-direct")


def recognise_terminal() -> None:
    """Tell Rich and Textual of a terminal that has true colour, though SSH dropped COLORTERM."""
    if not os.environ.get("COLORTERM") and _TRUE_COLOUR.search(os.environ.get("TERM", "")):
        os.environ["COLORTERM"] = "truecolor"


def colours_of(color_system: str | None, no_color: bool = False) -> Colours:
    """Translate the attributes of these names on a Rich console."""
    if no_color or color_system is None:
        return "none"
    return "truecolor" if color_system == "truecolor" else "256" if color_system == "256" else "16"


@dataclass(frozen=True)
class Appearance:
    theme: Theme = field(default_factory=lambda: built_in()[DEFAULT])
    colours: Colours = "truecolor"
    ascii: bool = False

    @property
    def palette(self) -> Theme:
        """The theme in force. Squeezed into 16 colours, any other would lose its contrasts."""
        return self.theme if self.colours in ("truecolor", "256") else built_in()[SIXTEEN]

    @property
    def painted(self) -> bool:
        """Whether areas are shaded in colour. Otherwise they are hatched with characters."""
        return not (self.ascii or self.palette.ansi)

    def style(
        self, ink: str = "plain", on: str = "", bold: bool = False, reverse: bool = False
    ) -> Style:
        """Return the style of an ink on a ground. Each is a role, or a shade from `tint`."""
        if self.colours == "none":
            return _style("", "", bold, reverse)
        colours = self.palette.colours
        return _style(colours.get(ink, ink), colours.get(on, on), bold, reverse)

    def selected(self, ink: str) -> Style:
        """Return the style of a selected row. Reversed, its sparkline would hang upside down."""
        if self.painted:
            return self.style(ink, self.wash("accent", 0.3), bold=True)
        return self.style("accent", reverse=True)

    def tint(self, role: str, strength: float) -> str:
        """Return the shade that is `strength` of the way from the background to a role."""
        colours = self.palette.colours
        return _blend(colours["background"], colours[role], strength)

    def wash(self, role: str, strength: float) -> str:
        """Return a faint tint. Of 256 colours only the greys have steps fine enough."""
        return self.tint(role, strength) if self.colours == "truecolor" else self._grey(strength)

    def band(self, depth: int = 0, count: int = 1) -> str:
        """Return the shade of one of `count` nested bands, the widest being 0."""
        return self.wash("band", 0.2 + 0.22 * depth / max(count - 1, 1))

    def text(self, text: str) -> str:
        """Return anyone's text, fit to show."""
        return to_ascii(printable(text)) if self.ascii else printable(text)

    def write(self, text: str, ink: str = "plain", bold: bool = False) -> Segment:
        return Segment(self.text(text), self.style(ink, bold=bold))

    def _grey(self, strength: float) -> str:
        ground = sum(_rgb(self.palette.colours["background"])) / 3
        change = 10 + 110 * strength
        step = round((ground + (change if self.palette.dark else -change) - 8) / 10)
        return "#" + f"{8 + 10 * min(max(step, 0), 23):02x}" * 3


@lru_cache(maxsize=2048)
def _style(ink: str, ground: str, bold: bool, reverse: bool) -> Style:
    return Style(
        color=ink or None, bgcolor=ground or None, bold=bold or None, reverse=reverse or None
    )


def _rgb(colour: str) -> ColorTriplet:
    return Color.parse(colour).get_truecolor()


def _blend(start: str, end: str, strength: float) -> str:
    return blend_rgb(_rgb(start), _rgb(end), strength).hex
