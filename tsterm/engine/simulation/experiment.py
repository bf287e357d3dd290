"""Draw from a known process again and again, and see how often the methods get it right."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.criteria import Criterion
from tsterm.engine.models.arima.fit import Fit, fit_arima
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.order import difference
from tsterm.engine.models.arima.problem import prepare
from tsterm.engine.progress import Progress
from tsterm.engine.simulation.sampler import Sampler
from tsterm.engine.simulation.truth import truth_of
from tsterm.engine.stats.correlation import Z95
from tsterm.engine.stats.mean import mean_intervals
from tsterm.errors import ModelError
from tsterm.spec.process import Process

CRITERIA: tuple[Criterion, ...] = ("aic", "bic")
SPARE_ORDERS = 2
"""How far above the true p and q the criteria may look."""
LONGEST = 10_000


class Replicate(NamedTuple):
    estimates: Floats
    se: Floats
    chosen: Mapping[str, tuple[int, int]]
    """The p and q that each criterion picks."""
    covers: Mapping[str, bool]
    """Whether each kind of interval holds the true mean."""


@dataclass(frozen=True, eq=False)
class Tally:
    estimates: Floats
    """A row a draw, and a column a coefficient."""
    coverage: Floats
    """For each coefficient, the share of 95% intervals that hold the truth."""
    orders: Mapping[str, tuple[float, float, float]]
    """For each criterion, the shares of true orders, of larger ones, and of the rest."""
    means: Mapping[str, float]
    """For each kind of interval, the share that hold the true mean."""


def estimate(process: Process) -> Fit:
    """Fit the true model to the process's own draw."""
    truth = truth_of(process)
    return fit_arima(Sampler(process).draw(), truth.order, truth.regression.columns(0, process.n))


class Experiment:
    """Each replicate depends on the process and its own number alone."""

    def __init__(self, process: Process) -> None:
        if process.n > LONGEST:
            raise ModelError(
                f"The experiment repeats series of up to {LONGEST:,} values, not {process.n:,}.",
                hint="Lower n.",
            )
        self.truth, self._sampler = truth_of(process), Sampler(process)
        self._terms = self.truth.regression.columns(0, process.n)
        true = self.truth.order
        true.require(process.n, len(self._terms))
        grid = np.ndindex(true.p + SPARE_ORDERS + 1, true.q + SPARE_ORDERS + 1)
        orders = (true._replace(p=p, q=q) for p, q in grid)
        self.rivals = [order for order in orders if order.needs(len(self._terms)) <= process.n]

    def replicate(self, repeat: int, progress: Progress) -> Replicate:
        values, true = self._sampler.draw(repeat), self.truth.order
        fit_cache = FitCache(prepare(values, true, self._terms))
        optima = (fit_cache.optimum(order, progress) for order in self.rivals)
        fits = [Fit(fit_cache.problem, optimum) for optimum in optima if optimum.loglik > -math.inf]
        fit = Fit(fit_cache.problem, fit_cache.optimum(true, progress))
        chosen: dict[str, tuple[int, int]] = {}
        for kind in CRITERIA:
            # As in the automatic search, a rival with roots on the unit circle is passed over.
            ranked = sorted(fits, key=lambda rival: rival.score(kind))
            best = next(
                rival.order for rival in ranked if rival.order == true or not rival.inadmissibility
            )
            chosen[kind] = best.p, best.q
        covers = {}
        if (mean := self.truth.mean) is not None:
            intervals = mean_intervals(difference(values, true.d, true.D, true.period), fit)
            covers = {kind: interval.covers(mean) for kind, interval in intervals.items()}
        return Replicate(fit.estimates, fit.se, chosen, covers)

    def outcome(self, replicates: Collection[Replicate]) -> Tally:
        estimates = np.array([replicate.estimates for replicate in replicates])
        misses = np.abs(estimates - list(self.truth.coefficients.values()))
        coverage = (misses <= Z95 * np.array([replicate.se for replicate in replicates])).mean(
            axis=0
        )
        orders: dict[str, tuple[float, float, float]] = {}
        for kind in CRITERIA:
            true = self.truth.order.p, self.truth.order.q
            excess = np.array([replicate.chosen[kind] for replicate in replicates]) - true
            right, holds = (excess == 0).all(axis=1), (excess >= 0).all(axis=1)
            orders[kind] = (
                float(right.mean()),
                float((holds & ~right).mean()),
                float((~holds).mean()),
            )
        means = {
            kind: sum(replicate.covers[kind] for replicate in replicates) / len(replicates)
            for kind in next(iter(replicates)).covers
        }
        return Tally(estimates, coverage, orders, means)
