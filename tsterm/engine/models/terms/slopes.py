"""The slopes of regressors, from how they and the series stray from their own baselines.

Taking a local level and season out of both sides keeps a shared trend or weekly pattern from
passing for an effect, and needs no model of what is left.
"""

from dataclasses import dataclass, replace

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.terms.local_baseline import SEASON_REACH, robust_weights, smooth
from tsterm.engine.stats.size import typical_size

RECENT = 20_000
"""Slopes come from so many steps, the latest."""
DISTINCT = 0.005
"""The share of a column's variance that must be its own. Celsius and Fahrenheit have less."""
MOST_CORRELATION = 0.95
RIDGE = 1e-9
"""This share of each column's squares keeps a regression on equal columns solvable."""


@dataclass(frozen=True, eq=False)
class Slopes:
    estimates: Floats
    se: Floats
    errors: Floats
    """Over the target's unit."""
    scatter: float
    """The mean absolute error that remains."""


@dataclass(frozen=True, eq=False)
class Deviations:
    """A series and its columns, less their baselines, weighted and with errors made independent."""

    target: Floats
    columns: Floats
    units: Floats
    """What the target and each column were divided by, so that no square overflows."""
    freedom: float
    """The number of values, less what the baseline has used up."""

    def slopes(self, chosen: slice | list[int] = slice(None), doubt: float = np.inf) -> Slopes:
        """Regress on some of the columns. `doubt` is the prior standard deviation of a slope."""
        columns = self.columns[:, chosen]
        scale = self.units[0] / self.units[1:][chosen]
        gram, moments = columns.T @ columns, columns.T @ self.target
        sizes = np.sqrt(np.diag(gram)) + 1e-30
        ridge = RIDGE + self.target @ self.target / self.freedom / (doubt / scale * sizes) ** 2
        inverse = np.linalg.inv(gram / sizes / sizes[:, None] + np.diag(ridge))
        estimates = inverse @ (moments / sizes) / sizes
        errors = self.target - columns @ estimates
        variance = errors @ errors / max(self.freedom - len(estimates), 1)
        se = np.sqrt(variance * np.abs(np.diag(inverse))) / sizes
        return Slopes(
            estimates * scale, se * scale, errors, float(np.abs(errors).mean() * self.units[0])
        )

    def errors(self, chosen: list[int]) -> Floats:
        """Return the errors of `slopes` alone, at a fraction of its cost."""
        columns = self.columns[:, chosen]
        gram = columns.T @ columns
        gram.flat[:: len(chosen) + 1] += RIDGE * gram.diagonal() + 1e-300
        return self.target - columns @ np.linalg.solve(gram, self.target @ columns)

    def believed(self) -> Slopes:
        """Regress on every column that adds to those before it; any other gets a slope of 0.

        What each adds is shrunk by its own noise. Shrinking the slopes themselves would lose an
        effect that two related columns share.
        """
        count, squares = self.columns.shape[1], (self.columns**2).sum(axis=0)
        kept: list[int] = []
        for at in np.flatnonzero(squares).tolist():
            own = np.linalg.qr(self.columns[:, [*kept, at]]).R[-1, -1] ** 2
            if own > DISTINCT * squares[at] and len(kept) < self.freedom - 1:
                kept.append(at)
        estimates, se, plain = np.zeros(count), np.zeros(count), self.slopes(kept)
        if kept:
            basis, triangle = np.linalg.qr(self.columns[:, kept])
            added = basis.T @ self.target
            noise = plain.errors @ plain.errors / max(self.freedom - len(kept), 1)
            scale = self.units[0] / self.units[1:][kept]
            estimates[kept] = (
                np.linalg.solve(triangle, added**3 / (added**2 + noise + 1e-300)) * scale
            )
            # No column can move the series much further than the series moves.
            most = np.ptp(self.target) / np.ptp(self.columns[:, kept], axis=0) * scale
            se[kept] = np.minimum(plain.se, most)
        return replace(plain, estimates=estimates, se=se)


def deviations(values: Floats, columns: Floats, period: int, rounds: int = 2) -> Deviations:
    """Prepare a regression of values with gaps on columns. Each round weighs odd values down."""
    values, columns = values[-RECENT:], columns[-RECENT:]
    present = ~np.isnan(values) & ~np.isnan(columns).any(axis=1)
    period = period if np.count_nonzero(present) >= 2.5 * period else 1
    reach = 3 * period if 1 < period < 12 else max(period, 8)
    both = np.where(present[:, None], np.column_stack([values, columns]), 0.0)
    units = np.abs(both).max(axis=0) + ~both.any(axis=0)
    both, weights = both / units, present.astype(float)
    for remaining in range(rounds - 1, -1, -1):
        apart = both - sum(smooth(both, weights, period, reach))
        apart[~present] = 0
        # A column that the baseline explains, such as a flag for weekends, leaves only rounding.
        apart[:, 1:] *= np.ptp(apart[:, 1:], axis=0) > 1e-6 * np.ptp(both[:, 1:], axis=0)
        rows = apart * np.sqrt(weights)[:, None]
        turns = min(np.count_nonzero(present) / period, 2 * SEASON_REACH)
        freedom = np.count_nonzero(present) * (1 - 0.5 / reach - (period > 1) / turns)
        first = Deviations(rows[:, 0], rows[:, 1:], np.ones(len(units)), freedom).slopes()
        errors = apart[:, 0] - apart[:, 1:] @ first.estimates
        if remaining:
            weights = present * robust_weights(errors, typical_size(errors[present]))
    errors *= np.sqrt(weights)
    correlation = errors[1:] @ errors[:-1] / (errors @ errors + 1e-300)
    carried = np.clip(correlation, 0, MOST_CORRELATION)
    rows[1:] -= carried * apart[:-1] * np.sqrt(weights[1:] * weights[:-1])[:, None]
    return Deviations(rows[present, 0], rows[present, 1:], units, freedom)
