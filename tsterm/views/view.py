"""The declaration of a view. Light to import, because `--help` reads it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal


class Cost(IntEnum):
    """A view's place in the dashboard's queue of work."""

    NONE = 0
    FIT = 1
    SLOW = 2
    MANY_FITS = 3


@dataclass(frozen=True)
class View:
    """A pane of the dashboard, a section of a command's answer, or both.

    It is declared in the `__init__` of its page's folder.
    """

    function: str
    """`module.function` in that folder. It turns an Analysis into a Section, or yields drafts."""
    label: str = ""
    """A word or two, for its tab and the palette. A view without one is only ever printed."""
    terms: str = ""
    """Its help: the entries of the glossary that explain it, separated by semicolons."""
    command: str = ""
    """The command that prints it, and so the method of the Python API."""
    name: str = ""
    """What `--pane` and the layouts call it, where that is not `function`."""
    stands_for: str = ""
    """The pane that it replaces in its command, and whose name `--pane` gives it."""
    behind: str = ""
    """The view whose place it shares, in layouts that do not name it. By default, the last."""
    cost: Cost = Cost.FIT
    only: (
        Literal["amounts", "blends", "assets", "searches", "seasons", "simulations", "thresholds"]
        | None
    ) = None
    sketched: bool = False
    """Whether its first draft needs no fit."""
    json_only: bool = False
    """Whether it only adds keys to the JSON, so that no other output need wait for it."""
    page: str = ""
    """The folder that declares it."""
