"""Rows and columns of panes, and the arithmetic that turns them into rectangles."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from textual.geometry import Region


@dataclass(frozen=True)
class Slot:
    """A rectangle that shows one of its views at a time."""

    share: float
    views: tuple[str, ...]
    least: int = 0
    """Cells that it takes along its row or column, even where its share is fewer."""
    snug: bool = False
    """Whether, in a column, it gives up the lines that its text leaves blank."""


@dataclass(frozen=True)
class Split:
    share: float
    parts: tuple["Slot | Split", ...]
    across: bool
    least: int = 0


Layout = Slot | Split
Measure = Callable[[Slot, Region], int]
"""Gives the lines that a slot would fill of a region."""


def slot(share: float, *views: str, least: int = 0) -> Slot:
    return Slot(share, views, least)


def snug(share: float, *views: str, least: int = 0) -> Slot:
    return Slot(share, views, least, snug=True)


def row(share: float, *parts: Layout, least: int = 0) -> Split:
    return Split(share, parts, True, least)


def column(share: float, *parts: Layout, least: int = 0) -> Split:
    return Split(share, parts, False, least)


def views_of(layout: Layout) -> list[str]:
    if isinstance(layout, Slot):
        return list(layout.views)
    return [view for part in layout.parts for view in views_of(part)]


def with_view(layout: Layout, view: str, behind: str) -> Layout:
    """Add a view to the slot that holds another."""
    if isinstance(layout, Split):
        return replace(layout, parts=tuple(with_view(part, view, behind) for part in layout.parts))
    return replace(layout, views=(*layout.views, view)) if behind in layout.views else layout


def without(layout: Layout, absent: Collection[str]) -> Layout:
    """Leave views out. A slot with none left gives its room to its neighbours."""
    if isinstance(layout, Slot):
        return replace(layout, views=tuple(view for view in layout.views if view not in absent))
    parts = (without(part, absent) for part in layout.parts)
    return replace(layout, parts=tuple(part for part in parts if views_of(part)))


def arrange(
    layout: Layout, region: Region, measure: Measure | None = None
) -> Iterator[tuple[Slot, Region]]:
    """Tile the region exactly, in reading order."""
    if isinstance(layout, Slot):
        yield layout, region
        return
    x, y, width, height = region
    parts = layout.parts if layout.across or not measure else _shrunk(layout.parts, region, measure)
    edges = _edges(parts, width if layout.across else height)
    for part, (start, stop) in zip(layout.parts, pairwise(edges), strict=True):
        if layout.across:
            yield from arrange(part, Region(x + start, y, stop - start, height), measure)
        else:
            yield from arrange(part, Region(x, y + start, width, stop - start), measure)


def _shrunk(parts: tuple[Layout, ...], region: Region, measure: Measure) -> tuple[Layout, ...]:
    """Fix each snug slot of a column at the lines that it fills, if another can take the rest."""
    shrunk = list(parts)
    for at, (start, stop) in enumerate(pairwise(_edges(parts, region.height))):
        part, others = parts[at], shrunk[:at] + shrunk[at + 1 :]
        if isinstance(part, Slot) and part.snug and any(other.share for other in others):
            lines = measure(part, region._replace(height=stop - start))
            shrunk[at] = replace(part, share=0, least=lines)
    return tuple(shrunk)


def _edges(parts: tuple[Layout, ...], length: int) -> list[int]:
    """Share a length out. Holding one part at its least can push another below its own."""
    held: list[Layout] = []
    while True:
        free = [part for part in parts if part not in held]
        unit = (length - sum(part.least for part in held)) / (sum(p.share for p in free) or 1)
        if not (short := [part for part in free if part.share * unit < part.least]):
            break
        held += short
    sizes = [part.least if part in held else part.share * unit for part in parts]
    return [0, *map(round, accumulate(sizes[:-1])), length]
