"""Text fitted to a width, measured in terminal cells."""

import re
from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from tsterm.render.appearance import Appearance, Row
from tsterm.views.shapes import Sentence

_PHRASE = re.compile(
    r"\([^()]{1,16}\)(?: ε$)?|\(1 [−+] [^()]{1,20}\)|\b(p [=<>]|AICc?|BIC) (?=[-\d])"
)
"""What reads badly if it is broken: a factor of an equation, a p-value or a criterion."""
_GLUE = "\N{OPEN BOX}"
_MEASURE = Console(color_system=None)


@lru_cache(maxsize=512)
def wrap(text: str, width: int) -> tuple[str, ...]:
    if cell_len(text) <= width:
        return (text,)
    glued = _PHRASE.sub(lambda phrase: phrase[0].replace(" ", _GLUE), text.replace(")(1 ", ") (1 "))
    if max(map(cell_len, glued.split()), default=0) <= width:
        text = glued
    lines = Text(text).wrap(_MEASURE, max(width, 2))
    return tuple(line.plain.rstrip().replace(_GLUE, " ") for line in lines)


def shorten(text: str, width: int, appearance: Appearance) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + ("~" if appearance.ascii else "…") if width > 0 else ""


def draw_sentence(sentence: Sentence, width: int, appearance: Appearance) -> list[Row]:
    return [
        [appearance.write(line, sentence.tone)]
        for line in wrap(appearance.text(sentence.text), width)
    ]
