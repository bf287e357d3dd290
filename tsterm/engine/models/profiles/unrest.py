"""Signs of how large the next errors will be."""

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.candidates import Candidates
from tsterm.engine.models.profiles.filters import Steps, moving_average, running_mean
from tsterm.engine.models.profiles.shapes import Profile

MEMORIES = (2.5, 20.0)
"""Times the root of the main cycle: a week and two months of days, half a day and four of hours."""
TURNS = 20.0
"""The memory of how restless each phase is."""
FLOOR = 0.03
"""No stretch or phase is taken to be calmer than this share of the usual."""
WILDEST = 6.0
"""One departure counts towards its phase as at most this many times those around it."""


class Unrest:
    """The size of the recent errors, and of those at each phase of the day and of the week."""

    def __init__(self, candidates: Candidates) -> None:
        main, week = candidates.cycles.main, candidates.cycles.week
        errors = np.abs(candidates.one_step_errors())
        errors /= _mean(errors)
        spans = np.multiply(MEMORIES, np.sqrt(max(main, 7)))
        self._recent = np.column_stack([_logs(running_mean(errors, 1, s, 0.0)) for s in spans])
        sizes = np.abs(candidates.departures)
        around = moving_average(sizes, max(week, main, 28)) + FLOOR * _mean(sizes)
        relative = np.minimum(sizes / around, WILDEST)
        self._phases = []
        # A week has fewer turns than a day, so it borrows from more of its neighbours.
        for cycle, half in ((main, main // 24), (week, main // 12)):
            if cycle:
                table = moving_average(running_mean(relative, cycle, TURNS, 0.0), 2 * half + 1)
                self._phases.append(Profile(_logs(table), cycle, half))

    def at(self, origins: Steps, leads: Steps) -> Floats:
        """Return the logs of those four sizes, relative to the usual, in columns."""
        signs = np.zeros((len(origins), 4))
        signs[:, :2] = self._recent.take(origins, axis=0)
        for column, profile in enumerate(self._phases, 2):
            signs[:, column] = profile.at(origins, leads)
        signs[np.isnan(signs)] = 0
        return signs


def _mean(sizes: Floats) -> float:
    present = sizes[~np.isnan(sizes)]
    return float(present.sum() / max(len(present), 1)) + 1e-12


def _logs(ratios: Floats) -> Floats:
    return np.log(np.where(np.isnan(ratios), 1.0, ratios) + FLOOR)
