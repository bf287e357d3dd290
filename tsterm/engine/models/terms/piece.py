"""One cause's share of a series, step by step."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tsterm.data.series import Floats, Ints

Kind = Literal[
    "holiday", "near holiday", "date", "day of month", "feast", "working days",
    "event", "regressor", "outlier", "shift",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class Piece:
    kind: Kind
    relative: bool
    """Whether `effect` is the log of a factor, and not an amount."""
    effect: Floats
    se: Floats
    groups: Ints
    """Which of its cases each step is, such as which holiday; -1 for none."""
    name: Callable[[int], str]

    def followed_by(self, later: "Piece") -> "Piece":
        return replace(
            self,
            effect=np.append(self.effect, later.effect),
            se=np.append(self.se, later.se),
            groups=np.append(self.groups, later.groups),
        )
