"""Text fitted to a width, measured in terminal cells."""

from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from tsterm.render.look import Look, Row
from tsterm.views.shapes import Sentence

_MEASURE = Console(color_system=None)


@lru_cache(maxsize=512)
def wrap(text: str, width: int) -> tuple[str, ...]:
    if cell_len(text) <= width:
        return (text,)
    return tuple(line.plain.rstrip() for line in Text(text).wrap(_MEASURE, max(width, 2)))


def shorten(text: str, width: int, look: Look) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + ("~" if look.ascii else "…") if width > 0 else ""


def draw_sentence(sentence: Sentence, width: int, look: Look) -> list[Row]:
    return [[look.write(line, sentence.tone)] for line in wrap(look.text(sentence.text), width)]
