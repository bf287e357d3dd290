"""Drawings read back as text."""

import numpy as np

from tsterm.render.appearance import Appearance
from tsterm.render.section import draw
from tsterm.views.shapes import Section

PLAIN = Appearance(colours="none")
LOOKS = [
    Appearance(),
    Appearance(colours="256"),
    Appearance(colours="16"),
    PLAIN,
    Appearance(ascii=True),
]


def text_of(drawing):
    return ["".join(segment.text for segment in line) for line in drawing.lines]


def shown(*parts, width=60, height=12, appearance=PLAIN, viewport=None):
    return text_of(draw(Section("", parts), width, height, appearance, viewport))


def steps(count):
    return np.arange(float(count))
