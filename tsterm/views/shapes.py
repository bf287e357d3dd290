"""What a view returns: raw numbers and plain text, with a meaning but no colour or size."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import pandas as pd

from tsterm.data.series import Floats
from tsterm.views.actions import Actions

Tone = Literal["plain", "muted", "data", "model", "other", "third", "good", "warn", "bad"]
"""What a mark means: `data` is observed, `model` is fitted, `other` and `third` are rivals."""

Value = float | int | str | bool | pd.Timestamp | None


@dataclass(frozen=True)
class Sentence:
    """A line of prose that wraps. It is never read as markup."""

    text: str
    tone: Tone = "plain"
    option: str = ""
    """What a printout names in place of a key that the text gives in brackets, such as (E)."""


@dataclass(frozen=True)
class Column:
    key: str
    """Its name in CSV, JSON and DataFrames."""
    label: str | None = None
    """Its heading on screen, where that differs from the key."""
    style: Literal["auto", "shared", "criterion", "percent", "p_value"] = "auto"
    """`auto` keeps about four significant digits, with the same decimals down the column.
    The `shared` columns of a table are in one unit, and all have the same decimals."""
    optional: bool = False
    """Whether a narrow pane may leave it out. The rightmost goes first."""


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    rows: Sequence[tuple[Value | Floats, ...]]
    """A cell that holds an array is drawn as a sparkline, and left out of exports."""
    tones: Sequence[Tone] = ()
    """One a row, or none."""
    actions: Callable[[int], Actions] | None = None
    """What enter offers on a row. With this, the arrows select rows."""


@dataclass(frozen=True, eq=False)
class Ribbon:
    """The first rows of a table, laid side by side above a chart: as many as the pane holds.

    The first column names them. Those after the second appear only in a tall pane, and a
    printed report, which has the whole table, leaves the ribbon out.
    """

    table: Table


@dataclass(frozen=True, eq=False)
class Line:
    """Joined points, broken at each NaN."""

    x: Floats
    y: Floats
    tone: Tone = "data"
    label: str = ""


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats
    y: Floats
    tone: Tone = "data"
    label: str = ""
    symbol: Literal["dot", "ring", "cross"] = "dot"


@dataclass(frozen=True, eq=False)
class Band:
    """The area between two curves. Nested bands are listed widest first."""

    x: Floats
    lower: Floats
    upper: Floats
    label: str = ""


@dataclass(frozen=True, eq=False)
class Bars:
    """Bars from zero. With a `limit`, those that pass it stand out from the rest."""

    x: Floats
    y: Floats
    limit: Floats | None = None
    tone: Tone = "data"
    label: str = ""
    least: float = 1 / 8
    """The share of a text row that any bar but an empty one takes, so as to be seen."""


@dataclass(frozen=True)
class Rule:
    """A level, or a moment if vertical, drawn right across a chart."""

    at: float
    vertical: bool = False
    tone: Tone = "muted"
    label: str = ""


@dataclass(frozen=True)
class Shade:
    """A stretch of x, both ends included, shaded from the top of a chart to its bottom."""

    start: float
    stop: float
    tone: Tone = "warn"
    label: str = ""


Curve = Line | Points | Band | Bars
"""The layers that have values along x."""
Layer = Curve | Rule | Shade


@dataclass(frozen=True, eq=False)
class Axis:
    """What x means. On a `time` axis it is the position in the series, from 0."""

    kind: Literal["time", "lag", "number"] = "number"
    times: pd.DatetimeIndex | None = None
    """The date of each position, future ones included; None numbers them from 1."""
    period: int = 1
    """On a `lag` axis, ticks fall on its multiples."""
    names: Mapping[float, str] | None = None
    """Ticks that have names, such as months."""


@dataclass(frozen=True, eq=False)
class Chart:
    layers: tuple[Layer, ...]
    axis: Axis = field(default_factory=Axis)
    caption: str = ""
    log_y: bool = False
    square: bool = False
    """Whether a unit is as long on x as on y, so that a circle looks round."""
    opening: tuple[float, float] | None = None
    """The stretch of x shown before any zoom; None shows all."""
    ceiling: float | None = None
    """The most that y can be, such as 100 for a percentage. No tick is put above it."""
    actions: Callable[[float], Actions] | None = None
    """What enter offers at the cursor's x."""
    range_actions: Callable[[float, float], Actions] | None = None
    """What enter offers for a range, from its first x to its last. A first enter marks one end."""


@dataclass(frozen=True)
class HeatCell:
    value: float | None = None
    """None while it is being computed, or if it failed."""
    heat: float = 0.0
    """From 0 (no support) to 1 (the best)."""
    flagged: bool = False
    """Whether it failed or should not be trusted; `detail` says why."""
    detail: tuple[str, ...] = ()
    """Lines shown while the cursor is on it."""


@dataclass(frozen=True, eq=False)
class Heat:
    """A grid of scores, with rows and columns numbered from 0."""

    row_name: str
    column_name: str
    cells: Sequence[Sequence[HeatCell]]
    best: tuple[int, int] | None = None
    current: tuple[int, int] | None = None
    actions: Callable[[int, int], Actions] | None = None
    """What enter offers on the cell in a row and a column."""


Part = Sentence | Table | Ribbon | Chart | Heat
Kind = TypeVar("Kind", bound=Part)


@dataclass(frozen=True, eq=False)
class Section:
    """One pane of the dashboard, and one section of a printed report."""

    title: str
    parts: tuple[Part, ...]
    """From top to bottom, most important first. Charts share the height that the rest leave."""
    table: Table | None = None
    """Its numbers, for CSV and DataFrames."""
    data: Mapping[str, object] = field(default_factory=dict)
    """Its share of a command's JSON answer. A Table in it becomes a list of objects."""
    actions: Actions = ()
    """What enter offers anywhere in the pane."""

    def every(self, kind: type[Kind]) -> list[Kind]:
        """Return its parts of one kind, such as its charts."""
        return [part for part in self.parts if isinstance(part, kind)]

    def first(self, kind: type[Kind]) -> Kind | None:
        return next(iter(self.every(kind)), None)
