"""How bad the next value may be, and how well that limit has held in the past."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.engine.models.transform import Transform
from tsterm.engine.risk.garch import Garch, quantile


@dataclass(frozen=True, eq=False)
class Tail:
    """The lower tail of the one-step forecast, at one confidence level."""

    level: float
    """In percent: 99 leaves a tail of 1%."""
    floor: float
    """The next value is above this with that confidence. In original units."""
    shortfall: float
    """The expected next value, given that it is below the floor. In original units."""
    limits: Floats
    """The same floor for each past residual."""
    breaches: NDArray[np.intp]
    """The positions at which the residual fell below its limit."""
    expected: float
    """The number of breaches that the level promises."""
    coverage_p: float
    independence_p: float


def lower_tail(garch: Garch, center: float, transform: Transform, level: float) -> Tail:
    """Describe the tail of a next value whose forecast is `center` on the modelled scale."""
    share = 1 - level / 100
    sigma = np.sqrt(garch.variances(1))

    def value_at(probability: float | Floats) -> Floats:
        return transform.invert(center + sigma * quantile(probability, garch.dof))

    # The shortfall is the mean of the quantiles beyond the floor. Putting u = v⁴ tames their
    # pole at u = 0, so that Gauss-Legendre quadrature is accurate for heavy tails too.
    nodes, weights = np.polynomial.legendre.leggauss(48)
    v = (nodes + 1) / 2
    shortfall = float(np.sum(2 * weights * v**3 * value_at(share * v**4)))

    limits = garch.volatility * quantile(share, garch.dof)
    breached = garch.residuals < limits
    hits = breached[~np.isnan(garch.residuals)]
    return Tail(
        level,
        float(value_at(share)[0]),
        shortfall,
        limits,
        np.flatnonzero(breached),
        share * len(hits),
        coverage_test(int(hits.sum()), len(hits), share),
        independence_test(hits),
    )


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
