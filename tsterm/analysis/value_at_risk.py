"""The value at risk of an Analysis, a step and a horizon ahead, and its record out of sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsterm.analysis import forecasting, modelling, risk, walk_forward
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.risk.garch import Garch
from tsterm.engine.risk.value_at_risk import BreachRecord, Tail, next_tail, records, simulated_tail
from tsterm.engine.risk.walk_forward import VARIANCE_FITS, Schedule, Walk
from tsterm.errors import ModelError

LEVELS = (95.0, 99.0)
SHARES = tuple(1 - level / 100 for level in LEVELS)
LONGEST_TEST = 5000
"""The latest steps that are tested. They give a 99% limit 50 breaches to count."""
WINDOW = 20_000
"""Each past model is fitted to at most so many values, which bounds the work."""


@dataclass(frozen=True)
class Limit:
    level: float
    steps: int
    tail: Tail
    """In the series' units. A series of returns has the return over all the steps."""
    loss: Tail | None
    """The same as a share of today's worth, where the series has one."""
    record: BreachRecord | None
    """None if the series is too short to test it."""


def limits(analysis: Analysis, steps: int) -> list[Limit]:
    """Return the limit at each of `LEVELS`. The analysis must be a `risk.basis`."""
    ahead = analysis.varied(horizon=steps)
    if steps == 1:
        tails = [next_tail(forecasting.forecast(ahead), share) for share in SHARES]
    else:
        outcomes = _outcomes(ahead)
        tails = [simulated_tail(outcomes, share) for share in SHARES]
    past: Sequence[BreachRecord | None] = _records(analysis, steps) or [None for _ in LEVELS]
    return [
        Limit(level, steps, tail, _loss(analysis, tail), record)
        for level, tail, record in zip(LEVELS, tails, past, strict=True)
    ]


def past(analysis: Analysis) -> Walk:
    """Return the one-step forecasts of the later half of the series, each made in advance."""
    n = len(analysis.series)
    first = max(n // 2, n - LONGEST_TEST)
    schedule = Schedule(first, WINDOW, max((n - first) // VARIANCE_FITS, 1), reselect_every=n)
    return walk_forward.forecasts(analysis, schedule)


def _outcomes(analysis: Analysis) -> Floats:
    paths, returns = forecasting.paths(analysis), risk.returns(analysis)
    if returns is None:
        return np.asarray(paths[-1])
    if returns.logs:
        return np.asarray(paths.sum(axis=0))
    return np.asarray((np.prod(1 + returns.simple(paths), axis=0) - 1) / returns.unit)


def _loss(analysis: Analysis, tail: Tail) -> Tail | None:
    series, ends = analysis.series, np.array([tail.floor, tail.shortfall])
    if returns := risk.returns(analysis):
        return Tail(*(-returns.simple(ends)).tolist())
    if series.values[-1] > 0 and (series.is_price or modelling.transform(analysis).lam == 0):
        return Tail(*(1 - ends / series.values[-1]).tolist())
    return None


def _records(analysis: Analysis, steps: int) -> list[BreachRecord] | None:
    try:
        path = past(analysis)
        runs = walk_forward.variances(analysis, path)
    except ModelError:
        return None
    return analysis.step(_tested, path, runs, steps, risk.returns(analysis) is not None)


def _tested(
    path: Walk, runs: tuple[Garch, ...], steps: int, summed: bool
) -> list[BreachRecord] | None:
    psi = path.model.fit.psi(steps)
    return records(runs, np.cumsum(psi) if summed else psi, SHARES)
