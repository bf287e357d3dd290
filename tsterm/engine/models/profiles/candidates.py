"""Many simple forecasts, each a shape on a level, which can be made from any past origin."""

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.autoregression import coefficients_of, tamed
from tsterm.engine.models.profiles.cycles import Cycles
from tsterm.engine.models.profiles.filters import (
    Steps,
    autoregress,
    lag_weights,
    running_mean,
    running_median,
)
from tsterm.engine.models.profiles.shapes import lagged, shapes_of

REMEMBERED = 200
"""Steps after which the autoregression has nothing left to say."""
TOP = 35
LEVEL_HUBER = 1.0
NLEV = 4
MED = 0
TREND = 1


class Candidates:
    """The forecasts that are weighed against each other, for values with a spread of about 1."""

    def __init__(self, values: Floats, cycles: Cycles, coefficients: Floats | None = None) -> None:
        self.values, self.cycles = values, cycles
        self._shapes = shapes_of(values, cycles)
        rests = values[:, None] - np.column_stack([shape.expected for shape in self._shapes])
        spans = (TOP * np.sqrt(max(cycles.main, 7))) ** np.linspace(0, 1, NLEV)
        self._levels = [_levels(rests, span) for span in spans]
        self.rest = rests[:, -1].copy()
        """The values less the fullest shape."""
        self.departures = self.rest - self._levels[-1][:, -1]
        """That rest, less its slowest level."""
        self._tamed = tamed(self.departures)
        self.coefficients = coefficients_of(self._tamed) if coefficients is None else coefficients
        self._lag_weights = lag_weights(self.coefficients, REMEMBERED)
        self._trends = self._trend_lines(rests, spans[1])

    def at(self, origins: Steps, leads: Steps) -> Floats:
        """Return a row for each origin and lead, and a column for each candidate.

        A candidate is NaN where it had not yet seen the phase in question.
        """
        shapes = self._shapes_at(origins, leads)
        columns = [shapes + levels[origins] for levels in self._levels]
        carried = autoregress(self._tamed, self._lag_weights, origins, leads)
        columns.append(columns[-1][:, -1:] + carried[:, None])
        for chosen, levels, slopes in self._trends:
            columns.append(shapes[:, chosen] + levels[origins] + (slopes[origins] * leads)[:, None])
        return np.hstack(columns)

    def one_step_errors(self) -> Floats:
        """Return the errors of the autoregression, which alone is nearly as good as the stack."""
        origins = np.arange(len(self.values) - 1)
        carried = autoregress(self._tamed, self._lag_weights[:1], origins, np.ones_like(origins))
        return np.append(np.nan, self.rest[1:] - self._levels[-1][:-1, -1] - carried)

    def _shapes_at(self, origins: Steps, leads: Steps) -> Floats:
        profiles = {profile for shape in self._shapes for profile in shape.profiles}
        looked_up = {profile: profile.at(origins, leads) for profile in profiles}
        shapes = np.zeros((len(origins), len(self._shapes)))
        for column, shape in enumerate(self._shapes):
            for profile in shape.profiles:
                shapes[:, column] += looked_up[profile]
        return shapes

    def _trend_lines(self, rests, span):
        if not TREND:
            return []
        n = len(self.values)
        others = len(self.cycles.others)
        chosen = sorted(
            {
                0,
                *range(2, 2 * others + 1, 2),
                len(self._shapes) - 1,
                len(self._shapes) - 1 - 3 * bool(self.cycles.week) - 4 * bool(self.cycles.year),
            }
        )
        longest = max((c for c in self.cycles.whole if 3 * c <= n), default=1)
        short = min(max(self.cycles.main, 14), n // 4)
        lines = []
        for lag, memory in (
            (longest * -(-min(28, n // 4) // longest), float(n)),
            (short, 1.0 * short),
        ):
            changes = (self.values - lagged(self.values, lag)) / lag
            mean = running_mean(changes, 1, memory, 0.0)
            size = running_mean(np.abs(changes), 1, memory, 0.0)
            slopes = np.nan_to_num(mean * (mean / (size + 1e-12)) ** 2)
            risen = np.cumsum(slopes)[:, None]
            lines.append((chosen, _levels(rests[:, chosen] - risen, span) + risen, slopes))
        return lines


def _levels(rests: Floats, span: float) -> Floats:
    """Return the running mean of each column."""
    if MED and span > MED:
        return np.column_stack([running_median(c.copy(), 1, int(span * 1.2)) for c in rests.T])
    limit = LEVEL_HUBER if span > 10 else 2.0 if span > 1 else 0.0
    return running_mean(rests.ravel(), rests.shape[1], span, limit).reshape(rests.shape)
