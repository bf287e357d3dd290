"""Signs of how large the next errors will be."""

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.candidates import Candidates
from tsterm.engine.models.profiles.filters import Steps, moving_average, running_mean
from tsterm.engine.models.profiles.shapes import Profile

FAST, SLOW = 2.5, 20.0
FLOOR = 0.03
PT = 20.0


class Unrest:
    """The size of the recent errors, and of those at each phase of the cycles."""

    def __init__(self, candidates: Candidates) -> None:
        cycles = candidates.cycles
        sizes = np.abs(candidates.one_step_errors())
        sizes[: min(cycles.main, len(sizes) // 2)] = np.nan
        unit = np.sqrt(max(cycles.main, 7))
        self.usual = _mean(sizes)
        self._recent = np.column_stack(
            [_logs(running_mean(sizes, 1, span * unit, 0.0) / self.usual) for span in (FAST, SLOW)]
        )
        departures = np.abs(candidates.departures)
        departures[: min(cycles.main, len(sizes) // 2)] = np.nan
        self._phases = []
        around = moving_average(departures, max(cycles.week or cycles.main, 28)) + FLOOR * _mean(
            departures
        )
        relative = np.minimum(departures / around, 6.0)
        for cycle in (cycles.main, cycles.week):
            if cycle:
                half = cycle // 24 if cycle == cycles.main else cycles.main // 12
                table = moving_average(running_mean(relative, cycle, PT, 0.0), 2 * half + 1)
                self._phases.append(Profile(_logs(table), cycle, half))

    def at(self, origins: Steps, leads: Steps) -> Floats:
        """Return the logs of those sizes, relative to the usual: a column for each sign."""
        phases = np.zeros((len(origins), 2))
        for column, profile in enumerate(self._phases):
            phases[:, column] = profile.at(origins, leads)
        phases[np.isnan(phases)] = 0
        return np.hstack([self._recent[origins], phases])


def _mean(sizes: Floats) -> float:
    present = sizes[~np.isnan(sizes)]
    return float(present.sum() / max(len(present), 1)) + 1e-12


def _logs(ratios: Floats) -> Floats:
    return np.log(np.where(np.isnan(ratios), 1.0, ratios) + FLOOR)
