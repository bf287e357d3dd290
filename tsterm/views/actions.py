"""What a pane offers to do with the row, cell, point or range under its cursor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tsterm.spec.edits import Edit


@dataclass(frozen=True)
class Jump:
    """Bring up a pane, zoomed in around a stretch of its x axis."""

    view: str
    start: float
    stop: float


@dataclass(frozen=True)
class Question:
    """Ask for a line of text, and make the edit that the answer leads to."""

    title: str
    note: str
    answer: Callable[[str], Edit]


@dataclass(frozen=True)
class Action:
    """Enter carries out a lone action, and lists several."""

    label: str
    """A short verb phrase, such as `leave it out`."""
    does: Edit | Jump | Question


Actions = Sequence[Action]
