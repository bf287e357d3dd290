"""Many simple forecasts, each a shape on a level, which can be made from any past origin."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.profiles.autoregression import coefficients_of, tamed
from tsterm.engine.models.profiles.cycles import Cycles
from tsterm.engine.models.profiles.filters import Steps, autoregress, lag_weights, running_mean
from tsterm.engine.models.profiles.shapes import Shape, shapes_of, whole_turns
from tsterm.engine.models.profiles.trends import drift, steady_slope

LEVELS = 4
"""Their memories rise by equal ratios, from the last value alone to the slowest."""
SLOWEST = 45
"""Times the root of the main cycle, the longest memory: four months of days, nine days of hours."""
LIMITS = (0.0, 2.0, 0.7, 0.7)
"""The usual errors at which each level cuts off an error. The slow ones are nearly medians."""
REMEMBERED = 200
"""Steps after which the autoregression has nothing left to say."""
JUDGED = 2000
"""The latest steps, at most, on which the shapes are compared."""
PARSIMONY = 0.06
"""Trends want many turns, so a week must err 11% less than a day (7 to this power) to count."""
DRIFT_LAG = 28
"""The fewest steps over which a long-run drift is measured, so that noise does not hide it."""


@dataclass(frozen=True, eq=False)
class TrendLine:
    """A level that moves along a slope, each as known at every step."""

    levels: Floats
    slopes: Floats

    def at(self, origins: Steps, leads: Steps) -> Floats:
        return np.asarray(self.levels[origins] + self.slopes[origins] * leads)


class Candidates:
    """The forecasts that are weighed against each other, for values with a spread of about 1."""

    def __init__(self, values: Floats, cycles: Cycles, earlier: "Candidates | None" = None) -> None:
        """Take over the choice of shapes and the autoregression from an `earlier` stretch."""
        self.values, self.cycles = values, cycles
        self._shapes = shapes_of(values, cycles)
        rests = values[:, None] - np.column_stack([shape.expected for shape in self._shapes])
        self._spans = (SLOWEST * np.sqrt(max(cycles.main, 7))) ** np.linspace(0, 1, LEVELS)
        self._levels = [self._level(rests, speed) for speed in range(LEVELS)]
        self._chosen: tuple[int, int] = earlier._chosen if earlier else self._choose_shapes(rests)
        best = self._chosen[0]
        self.rest = rests[:, best].copy()
        """The values less the best shape."""
        self.departures = self.rest - self._levels[-1][:, best]
        """That rest, less its slowest level."""
        self.departures[: self.best_shape.warm_up] = np.nan
        self._tamed = tamed(self.departures)
        self._lag_weights: Floats = (
            earlier._lag_weights
            if earlier
            else lag_weights(coefficients_of(self._tamed), REMEMBERED)
        )
        self._plain_rest = rests[:, self._chosen[1]].copy()
        slopes, self.steadiness = steady_slope(
            values, self._plain_rest, self.plain_shape.cycle, cycles.whole
        )
        self._lines = [
            *(self._line(each, speed) for each in self._drifts() for speed in (1, 2)),
            self._line(slopes * self.steadiness, 1),
            self._line(slopes, 1),
        ]

    @property
    def best_shape(self) -> Shape:
        """The one that carries the autoregression."""
        return self._shapes[self._chosen[0]]

    @property
    def plain_shape(self) -> Shape:
        """The one that carries the trends."""
        return self._shapes[self._chosen[1]]

    def at(self, origins: Steps, leads: Steps) -> tuple[Floats, Floats]:
        """Return the forecasts, a row for each origin and lead and a column for each candidate.

        Return too the forecasts along the steady slope, however unsteady that is.
        """
        shapes, (best, plain) = self._shapes_at(origins, leads), self._chosen
        columns = [shapes + levels.take(origins, axis=0) for levels in self._levels]
        carried = autoregress(self._tamed, self._lag_weights, origins, leads)
        columns.append(columns[-1][:, best] + carried)
        columns += [shapes[:, plain] + line.at(origins, leads) for line in self._lines]
        forecasts = np.column_stack(columns)
        _fill(forecasts)
        return forecasts[:, :-1], forecasts[:, -1]

    def one_step_errors(self) -> Floats:
        """Return the errors of the autoregression, which alone is nearly as good as the stack."""
        origins = np.arange(len(self.values) - 1)
        carried = autoregress(self._tamed, self._lag_weights, origins, np.ones_like(origins))
        errors = np.append(np.nan, self.rest[1:] - self._levels[-1][:-1, self._chosen[0]] - carried)
        errors[: self.best_shape.warm_up] = np.nan
        return errors

    def _level(self, rests: Floats, speed: int) -> Floats:
        """Return a running mean of the values, or of each column of them."""
        means = running_mean(rests.ravel(), rests[0].size, self._spans[speed], LIMITS[speed])
        return means.reshape(rests.shape)

    def _choose_shapes(self, rests: Floats) -> tuple[int, int]:
        """Return the shape that leaves the least around a level, and a plain one for trends."""
        lengths = np.array([shape.cycle for shape in self._shapes])
        quick, slow = self._errors_around(rests, 1), self._errors_around(rests, 2)
        # A quick level does much of a smooth shape's work, and a slow one lags so far behind a new
        # trend that it hides what any shape explains. So a shape may prove itself on either.
        left = np.minimum(quick / quick[0], slow / slow[0])
        return int(np.argmin(slow)), int(np.argmin(left * lengths**PARSIMONY))

    def _errors_around(self, rests: Floats, speed: int) -> Floats:
        """Return each shape's recent mean error. One that holds a level cannot be compared."""
        n = len(rests)
        first = max(n // 2, n - JUDGED, *(shape.warm_up for shape in self._shapes))
        errors = rests[first:] - self._levels[speed][first - 1 : -1]
        errors = errors[~np.isnan(errors.sum(axis=1))]
        sizes = np.full(len(self._shapes), 1e-9)
        if len(errors):
            sizes += np.abs(errors - errors.mean(axis=0)).mean(axis=0)
        return np.where([shape.holds_level for shape in self._shapes], np.inf, sizes)

    def _drifts(self) -> list[Floats]:
        lag = whole_turns(min(DRIFT_LAG, len(self.values) // 6), self.plain_shape.cycle)
        drifts = [drift(self.values, lag, max(lag // 4, 1))]
        if self.cycles.year:
            drifts.append(drift(self.values, round(self.cycles.year), lag))
        return drifts

    def _line(self, slopes: Floats, speed: int) -> TrendLine:
        risen = np.cumsum(slopes)
        return TrendLine(self._level(self._plain_rest - risen, speed) + risen, slopes)

    def _shapes_at(self, origins: Steps, leads: Steps) -> Floats:
        profiles = {profile for shape in self._shapes for profile in shape.profiles}
        looked_up = {profile: profile.at(origins, leads) for profile in profiles}
        shapes = np.zeros((len(origins), len(self._shapes)))
        for column, shape in enumerate(self._shapes):
            for profile in shape.profiles:
                shapes[:, column] += looked_up[profile]
        return shapes


def _fill(forecasts: Floats) -> None:
    """Let a candidate that has not yet seen the phase in question agree with the others."""
    rows = np.flatnonzero(np.isnan(forecasts @ np.ones(forecasts.shape[1])))
    if len(rows):
        missing = np.isnan(forecasts[rows])
        known = np.where(missing, 0, forecasts[rows])
        means = known.sum(axis=1) / np.maximum((~missing).sum(axis=1), 1)
        forecasts[rows] = known + missing * means[:, None]
