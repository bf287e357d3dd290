"""How bad the next values may be, and how well such limits held when they were made in advance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.risk.garch import Garch, quantile

PATHS = 4000
"""Simulated for each past limit of several steps. They place a 99% limit within about 3%."""
STARTS = 4
"""Those limits are simulated from so many volatilities, and interpolated between them."""
FEWEST_TRIALS = 20
"""With fewer, not even a 95% limit is expected to break once."""


@dataclass(frozen=True)
class Tail:
    """The lower tail of an outcome, at one confidence level."""

    floor: float
    """The outcome is above this with that confidence."""
    shortfall: float
    """Its mean, given that it is below the floor."""


@dataclass(frozen=True, eq=False)
class BreachRecord:
    """How past limits did. Limits of several steps are tried on stretches that do not overlap."""

    limits: Floats
    breached: NDArray[np.bool_]
    share: float
    """The share of breaches that the level promises."""

    @property
    def breaches(self) -> int:
        return int(self.breached.sum())

    @property
    def expected(self) -> float:
        return self.share * len(self.breached)

    @property
    def coverage_p(self) -> float:
        return coverage_test(self.breaches, len(self.breached), self.share)

    @property
    def independence_p(self) -> float:
        return independence_test(self.breached)


def next_tail(forecast: Forecast, share: float) -> Tail:
    """Describe the worst `share` of the next value."""
    # The shortfall is the mean of the quantiles beyond the floor. Putting u = v⁴ tames their
    # pole at u = 0, so that Gauss-Legendre quadrature is accurate for heavy tails too.
    nodes, weights = np.polynomial.legendre.leggauss(48)
    v = (nodes + 1) / 2
    floor, *beyond = forecast.quantiles([share, *(share * v**4)])[0]
    return Tail(float(floor), float(np.sum(2 * weights * v**3 * beyond)))


def simulated_tail(outcomes: Floats, share: float) -> Tail:
    floor = float(np.quantile(outcomes, share))
    return Tail(floor, float(outcomes[outcomes <= floor].mean()))


def records(
    runs: Sequence[Garch], psi: Floats, shares: Sequence[float]
) -> list[BreachRecord] | None:
    """Test the limits of the error Σ ψ[j]·ε[h-j], as many steps ahead as there are weights.

    `runs` are consecutive, and each was estimated on earlier errors. None means too few trials.
    """
    steps = len(psi)
    if sum(len(run.residuals) for run in runs) < FEWEST_TRIALS * steps:
        return None
    errors = np.concatenate([run.residuals for run in runs])
    outcomes = sliding_window_view(errors, steps)[::steps] @ psi[::-1]
    limits = np.concatenate([_limits(run, psi, np.array(shares)) for run in runs], axis=1)
    limits = limits[:, ::steps][:, : len(outcomes)]
    return [
        BreachRecord(row, outcomes < row, share) for row, share in zip(limits, shares, strict=True)
    ]


def _limits(run: Garch, psi: Floats, shares: Floats) -> Floats:
    """Return a row for each share, with the limit that starts at each of the run's errors."""
    if len(psi) == 1:
        return np.outer(quantile(shares, run.dof), run.volatility)
    starts = np.unique(np.geomspace(run.volatility.min(), run.volatility.max(), STARTS))
    simulated = [
        np.quantile(
            psi[::-1] @ run.shocks(len(psi), PATHS, np.random.default_rng(0), sd**2), shares
        )
        for sd in starts
    ]
    return np.array([np.interp(run.volatility, starts, row) for row in np.transpose(simulated)])


def coverage_test(breaches: int, trials: int, share: float) -> float:
    """Return the p-value of Kupiec's (1995) test that breaches happen at the rate `share`."""
    counts = np.array([breaches, trials - breaches], dtype=float)
    return _likelihood_ratio_p(counts, trials * np.array([share, 1 - share]))


def independence_test(hits: NDArray[np.bool_]) -> float:
    """Return the p-value of Christoffersen's (1998) test that a breach does not herald another."""
    pairs = np.bincount(2 * hits[:-1] + hits[1:], minlength=4).reshape(2, 2).astype(float)
    return _likelihood_ratio_p(pairs, np.outer(pairs.sum(1), pairs.sum(0)) / pairs.sum())


def _likelihood_ratio_p(counts: Floats, expected: Floats) -> float:
    """Both tests refer 2·Σ count·ln(count / expected) to χ² on one degree of freedom."""
    from scipy.special import chdtrc, rel_entr

    return float(chdtrc(1, max(2 * rel_entr(counts, expected).sum(), 0.0)))
