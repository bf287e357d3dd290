"""Trading on the ARIMA model's one-step forecasts, over the range that the backtest covers."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tsterm.analysis import cross_validation, risk, walk_forward
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats, Series
from tsterm.engine.evaluation.origins import Positions
from tsterm.engine.risk.strategy import Strategy, sizes_for, trade
from tsterm.engine.risk.walk_forward import Schedule, Walk, tested
from tsterm.errors import ModelError

LONGEST_RANGE = 20_000
"""Unless the user sets the origins, at most so many steps are traded, the latest."""
MOST_REFITS, FEWEST_REFITS = 100, 10
POINTS_FITTED = 300_000
"""Between those two counts, this bounds the work however long the series is."""


@dataclass(frozen=True, eq=False)
class Trading:
    moments: Positions
    """Where each position was taken, and where the last was closed."""
    strategy: Strategy
    schedule: Schedule
    labels: tuple[str, ...]
    """The model chosen at each selection."""
    delayed: tuple[str, ...]
    """The regressors that count a step late, since they are not known in advance."""


def trading(analysis: Analysis) -> Trading:
    spec, whole = analysis.spec, analysis.series
    analysis = _selecting(risk.on_returns(analysis))
    schedule = _schedule(analysis)
    analysis = replace(analysis, series=analysis.step(_known_in_advance, whole))
    path = walk_forward.forecasts(analysis, schedule)
    present = np.flatnonzero(~np.isnan(whole.values))
    moments = present[max(int(np.searchsorted(present, path.first)) - 1, 0) :]
    returns, expected = _returns(analysis, path, moments)
    sizes = _sizes(analysis, path, moments) if spec.backtest.sizing == "volatility" else 1.0
    strategy = trade(returns, expected, spec.backtest.cost / 10_000, sizes)
    return Trading(moments, strategy, schedule, path.labels, _unlagged(whole))


def _selecting(analysis: Analysis) -> Analysis:
    """A strategy that chooses its order keeps only the differencing of a given one."""
    model = analysis.spec.model
    if analysis.spec.backtest.reselect is None or model.automatic:
        return analysis
    d, D = ((order or (0, 0, 0))[1] for order in (model.order, model.seasonal))
    return analysis.varied(order=None, seasonal=None, diff=d, seasonal_diff=D)


def _schedule(analysis: Analysis) -> Schedule:
    spec, n = analysis.spec.backtest, len(analysis.series)
    window = cross_validation.window(analysis)
    first, refit_every = int(cross_validation.origins(analysis).stops[0]), 1
    if spec.origins is None:
        first = max(min(first, n // 2, window or n), n - LONGEST_RANGE)
        refits = min(max(POINTS_FITTED // min(n, window or n), FEWEST_REFITS), MOST_REFITS)
        refit_every = math.ceil((n - first) / refits)
    return Schedule(first, window, refit_every, spec.reselect or math.ceil((n - first) / 2))


def _unlagged(series: Series) -> tuple[str, ...]:
    return tuple(name for name in series.regressors if not series.regressor(name).lag)


def _known_in_advance(series: Series) -> Series:
    """Give a regressor that arrives together with the series its value of the step before."""
    late = {name: np.append(np.nan, series.regressors[name]) for name in _unlagged(series)}
    return replace(series, regressors={**series.regressors, **late}) if late else series


def _returns(analysis: Analysis, path: Walk, moments: Positions) -> tuple[Floats, Floats]:
    """Return what each step between the moments returned, and what was expected of it."""
    values, forecasts = analysis.series.values[moments], path.forecasts[moments[1:]]
    if returns := risk.returns(analysis):
        return returns.simple(values[1:]), returns.simple(forecasts)
    if values.min() <= 0:
        raise ModelError(
            "Returns need prices above zero, and the price is "
            f"{values.min():g} at {analysis.series.label(int(moments[values.argmin()]))}.",
            hint="Choose a range without it.",
        )
    return values[1:] / values[:-1] - 1, forecasts / values[:-1] - 1


def _sizes(analysis: Analysis, path: Walk, moments: Positions) -> Floats:
    """Aim at the volatility that the asset had before the first trade."""
    volatility = np.full(len(path.errors), np.nan)
    runs = walk_forward.variances(analysis, path)
    volatility[tested(path)] = np.concatenate([run.volatility for run in runs])
    before = path.errors[: path.first]
    if path.model.transform.lam != 0 and not risk.returns(analysis):
        # Errors in money, or on a Box-Cox scale, are a smaller share of a higher price.
        with np.errstate(divide="ignore", invalid="ignore"):
            unit = path.forecasts ** (path.model.transform.lam or 1)
            volatility, before = volatility / unit, before / unit[: path.first]
    return sizes_for(np.abs(volatility[moments[1:]]), math.sqrt(np.nanmean(before**2)))
