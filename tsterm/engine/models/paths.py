"""How many futures to simulate, and how soon they cross a threshold."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.errors import ModelError

FEWEST_PATHS, MOST_PATHS = 400, 10_000
MOST_POINTS = 2_000_000
"""A long horizon gets fewer paths, to stay near this many simulated values."""


def enough_paths(steps: int) -> int:
    """Return how many paths to measure a chance with."""
    if steps * FEWEST_PATHS > MOST_POINTS:
        raise ModelError(
            f"Chances are simulated up to {MOST_POINTS // FEWEST_PATHS:,} steps ahead, "
            f"and the horizon is {steps:,}.",
            hint="Shorten the horizon, or resample to a coarser step.",
        )
    return min(MOST_POINTS // steps, MOST_PATHS)


@dataclass(frozen=True, eq=False)
class Crossing:
    """When simulated paths first reach a threshold."""

    threshold: float
    rising: bool
    """Whether it is crossed on the way up."""
    by_step: Floats
    """The share of paths that have reached it by each step."""

    @property
    def chance(self) -> float:
        return float(self.by_step[-1])

    def step(self, share: float) -> int | None:
        """Return the step, from 0, by which that share of the paths that cross have done so."""
        return int(np.searchsorted(self.by_step, share * self.chance)) if self.chance else None

    def by(self, share: float) -> int | None:
        """Return the step by which that share of all paths have crossed, if they do."""
        return int(np.searchsorted(self.by_step, share)) if self.chance >= share else None


def first_crossing(paths: Floats, threshold: float, rising: bool) -> Crossing:
    beyond = paths >= threshold if rising else paths <= threshold
    return Crossing(threshold, rising, np.logical_or.accumulate(beyond).mean(axis=1))
