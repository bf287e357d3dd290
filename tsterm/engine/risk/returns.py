"""Whether a series holds an asset's returns, and in what unit."""

import re
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats

NAMED = re.compile(r"(?<![a-z])(log)?(returns?|rets?|pct.?change|mkt.?rf)(?![a-z])", re.IGNORECASE)
LEAST_SHARE_OF_LOSSES = 0.2
"""Even a good asset's months are a third losses. Returns of goods are never negative."""
LEAST_SPREAD, MOST_SPREAD = 1e-4, 0.25
"""The s.d. of returns as fractions, from a minute of a currency to a year of stocks."""
MOST_UNNAMED_SPREAD = 0.1
"""Without a name to go by, anything wilder than a month of one stock is taken for other data."""
MOST_UNNAMED_CORRELATION = 0.3
"""At lag 1. Returns have hardly any, and most other small numbers about zero have more."""


@dataclass(frozen=True)
class Returns:
    unit: float
    """1 for fractions, and 0.01 for percentages."""
    logs: bool

    def simple(self, values: Floats) -> Floats:
        """Return them as the share by which the price changed."""
        return np.expm1(values * self.unit) if self.logs else np.maximum(values * self.unit, -1)


def recognise(values: Floats, name: str) -> Returns | None:
    """Take a series for returns if it is called so, or else is small, even and uncorrelated."""
    present = values[~np.isnan(values)]
    moves = present[present != 0]
    if len(moves) < 3 or min(np.mean(moves < 0), np.mean(moves > 0)) < LEAST_SHARE_OF_LOSSES:
        return None
    if np.abs(present).max() > 1 / LEAST_SPREAD:
        return None
    spread, logs = float(present.std()), "log" in name.lower()
    if NAMED.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)):
        unit = 0.01 if spread > MOST_SPREAD or "%" in name or present.min() < -1 else 1.0
        return Returns(unit, logs) if spread * unit <= MOST_SPREAD else None
    if not LEAST_SPREAD < spread < MOST_UNNAMED_SPREAD or present.min() < -1:
        return None
    centred = present - present.mean()
    correlation = centred[1:] @ centred[:-1] / (centred @ centred)
    return Returns(1.0, logs) if abs(correlation) < MOST_UNNAMED_CORRELATION else None
