"""Futures that the model could produce, and how soon they cross a threshold."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.risk.garch import Garch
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


def simulate_paths(
    forecast: Forecast, fit: Fit, garch: Garch | None, count: int, seed: int
) -> Floats:
    """Return futures in original units, a row a step and a column a path.

    The error h steps ahead is Σ ψ[j]·ε[h-j]. Each step is then scaled to the forecast's own
    standard error, so that paths agree with its bands, a blend's wider ones included.
    """
    steps = len(forecast.center)
    rng = np.random.default_rng(seed)
    psi = fit.psi(steps)
    if garch is None:
        shocks, variance = rng.standard_normal((steps, count)), np.cumsum(psi**2)
    else:
        shocks, variance = garch.shocks(steps, count, rng), garch.accumulated(psi)
    spectrum = np.fft.rfft(shocks, 2 * steps, axis=0) * np.fft.rfft(psi, 2 * steps)[:, None]
    errors = np.fft.irfft(spectrum, axis=0)[:steps]
    errors *= (forecast.se / np.sqrt(variance))[:, None]
    return forecast.transform.invert(errors + forecast.center[:, None])


@dataclass(frozen=True, eq=False)
class Crossing:
    """When simulated paths first reach a threshold."""

    threshold: float
    rising: bool
    """Whether the threshold lies above the last value."""
    by_step: Floats
    """The share of paths that have reached it by each step."""

    @property
    def chance(self) -> float:
        return float(self.by_step[-1])

    def step(self, share: float) -> int | None:
        """Return the step, from 0, by which that share of the paths that cross have done so."""
        return int(np.searchsorted(self.by_step, share * self.chance)) if self.chance else None


def first_crossing(paths: Floats, last: float, threshold: float) -> Crossing:
    rising = threshold >= last
    beyond = paths >= threshold if rising else paths <= threshold
    return Crossing(threshold, rising, np.logical_or.accumulate(beyond).mean(axis=1))
