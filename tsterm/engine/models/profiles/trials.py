"""Forecasts from past origins, beside what then happened."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.candidates import Candidates
from tsterm.engine.models.profiles.filters import Steps
from tsterm.engine.models.profiles.unrest import Unrest

RATIO = 3
"""Trials are made around leads of 1, 3, 9... steps."""
COUNT = 800
"""For each of those leads. More gain nothing, as neighbouring ones say much the same."""
HALF_LIFE = 0.35
"""The share of the history over which the density of the trials halves, going back."""
SETTLED = 60
"""The steps, and at least two turns, before which levels and trends are too young to judge."""

_GOLDEN = (np.sqrt(5) - 1) / 2


@dataclass(frozen=True, eq=False)
class CandidateForecasts:
    """All that is known at an origin about a later step, with a row for each such pair."""

    candidates: Floats
    along_slope: Floats
    steadiness: Floats
    unrest: Floats

    def rows(self, chosen: Steps) -> "CandidateForecasts":
        parts = (self.candidates, self.along_slope, self.steadiness, self.unrest)
        return CandidateForecasts(*(part[chosen] for part in parts))


@dataclass(frozen=True, eq=False)
class Trials:
    forecasts: CandidateForecasts
    actual: Floats
    stretches: float
    """How many times the lead goes into the history that was tried."""
    independent: float
    """About how many independent errors that holds: part of each is shared with its neighbours."""


class Past:
    """A history, from any moment of which the candidates can forecast."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self._unrest = candidates, Unrest(candidates)

    def __len__(self) -> int:
        return len(self.candidates.values)

    def forecasts(self, origins: Steps, leads: Steps) -> CandidateForecasts:
        steadiness, unrest = self.candidates.steadiness[origins], self._unrest.at(origins, leads)
        return CandidateForecasts(*self.candidates.at(origins, leads), steadiness, unrest)

    def trials(self, lead: int) -> Trials:
        """Return forecasts of about this lead, spread evenly but denser in the recent past."""
        targets = self._targets()
        order = np.arange(min(COUNT, len(targets) * lead))
        spread = order * _GOLDEN % 1 - 0.5 if lead > 1 else np.zeros(len(order))
        leads = np.rint(lead * RATIO**spread).astype(np.int64)
        rate = np.log(2) / HALF_LIFE
        ages = -np.log1p((order + 0.5) / len(order) * np.expm1(-rate)) / rate
        settled = min(max(2 * self.candidates.plain_shape.cycle, SETTLED), len(self) // 3)
        room = np.maximum(len(targets) - np.searchsorted(targets, leads + settled), 1)
        chosen = targets[len(targets) - 1 - (ages * room).astype(np.int64)]
        leads = np.minimum(leads, chosen)
        forecasts, actual = self.forecasts(chosen - leads, leads), self.candidates.values[chosen]
        return Trials(forecasts, actual, len(targets) / lead, len(targets) / np.sqrt(lead + 2))

    def _targets(self) -> Steps:
        """Return the steps worth forecasting: those after a turn of the longest cycle."""
        cycles, n = self.candidates.cycles, len(self)
        longest = max(round(cycles.year), *cycles.whole, 0)
        first = max(min(longest + cycles.main, n // 2), min(n // 4, 10))
        present = np.flatnonzero(~np.isnan(self.candidates.values))
        # After a long gap, too few may lie there.
        return present[min(int(np.searchsorted(present, first)), len(present) // 2) :]
