"""Drawings read back as text."""

import numpy as np

from tsterm.render.look import Look
from tsterm.render.panel import draw
from tsterm.views.shapes import Panel

PLAIN = Look(colours="none")
LOOKS = [Look(), Look(colours="256"), Look(colours="16"), PLAIN, Look(ascii=True)]


def text_of(drawing):
    return ["".join(segment.text for segment in line) for line in drawing.lines]


def shown(*parts, width=60, height=12, look=PLAIN, viewport=None):
    return text_of(draw(Panel("", parts), width, height, look, viewport))


def steps(count):
    return np.arange(float(count))
