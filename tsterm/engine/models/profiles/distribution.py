"""A forecast whose errors have the quantiles of past errors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.models.profiles.spread import SCORES
from tsterm.engine.models.transform import Transform

TAIL = 4
"""Beyond the last quantile, the distribution goes on as it did over the last so many."""


@dataclass(frozen=True, eq=False)
class EmpiricalForecast(Forecast):
    table: Floats
    """The quantiles at SCORES on the scale of the transform, a row for each step."""
    transform: Transform
    record: float
    """The highest value so far, on that scale."""
    weights: Callable[[int], Floats]
    """Gives so many ψ weights. Only paths need them."""
    whole: bool
    """Whether the values are counts, whose quantiles are whole numbers too."""

    def at_scores(self, scores: Floats) -> Floats:
        table, spacing = self.table, SCORES[1] - SCORES[0]
        place = (scores - SCORES[0]) / spacing
        within = np.clip(place, 0, len(SCORES) - 1)
        left = np.minimum(within.astype(np.intp), len(SCORES) - 2)
        rows = np.arange(len(table))[:, None]
        below = table[rows, left]
        result = below + (within - left) * (table[rows, left + 1] - below)
        result += np.minimum(place - within, 0) * (table[:, [TAIL]] - table[:, :1]) / TAIL
        result += np.maximum(place - within, 0) * (table[:, -1:] - table[:, [-1 - TAIL]]) / TAIL
        if self.transform.lam == 0:
            # Errors that multiply would run to absurd heights. Above the record they only add.
            highest = np.maximum(table[:, [len(SCORES) // 2]], self.record)
            result = np.minimum(result, highest) + np.log1p(np.maximum(result - highest, 0))
        values = self.transform.invert(result)
        return np.rint(values) + 0.0 if self.whole else values

    @cached_property
    def psi(self) -> Floats:
        return self.weights(len(self.table))
