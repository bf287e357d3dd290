"""A Appearance, carried over to the dialogs that Textual draws."""

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from tsterm.render.appearance import Appearance
from tsterm.render.lettering import to_ascii


def textual_theme(appearance: Appearance) -> Theme:
    palette, css = appearance.palette, appearance.palette.css
    variables = {
        "muted": css("muted"),
        "text-muted": css("muted"),
        "border": css("accent"),
        "border-blurred": css("border"),
        "scrollbar": css("muted"),
        "scrollbar-background": css("surface"),
        "block-cursor-foreground": "ansi_black" if palette.ansi else css("background"),
        "input-selection-background": css("border"),
        "ansi-background": css("background"),
        "ansi-foreground": css("plain"),
    }
    return Theme(
        f"tsterm-{palette.name}",
        primary=css("accent"),
        secondary=css("data"),
        accent=css("accent"),
        warning=css("warn"),
        error=css("bad"),
        success=css("good"),
        foreground=css("plain"),
        background=css("background"),
        surface=css("surface"),
        panel=css("surface"),
        dark=palette.dark,
        variables=variables,
        ansi=palette.ansi,
    )


class AsciiFilter(LineFilter):
    """Turns borders, scroll bars and text into ASCII, cell for cell."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment if segment.text.isascii() else Segment(_cells(segment.text), segment.style)
            for segment in segments
        ]


def _cells(text: str) -> str:
    return "".join(_cell(letter).ljust(cell_len(letter))[: cell_len(letter)] for letter in text)


def _cell(letter: str) -> str:
    is_block = "▀" <= letter <= "▟"
    return " " if is_block else to_ascii(letter)
