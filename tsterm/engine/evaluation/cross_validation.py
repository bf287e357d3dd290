"""Rolling-origin forecasts: refit at each origin, from the values before it alone."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import NormalDist

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.evaluation.origins import Origins
from tsterm.engine.models.base import Fitted
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.progress import Progress
from tsterm.engine.risk.estimation import fit_garch
from tsterm.engine.risk.garch import Errors, Garch, Kind
from tsterm.engine.risk.garch_bands import GarchForecast, variance_behind
from tsterm.errors import ModelError, TstermError

Bands = dict[float, Floats]
"""For each level, the lower and the upper limits: an array of shape (2, origins, steps)."""

SURPRISE = 8.0
"""A value this many standard errors from its forecast has the model chosen afresh."""
MOST_SURPRISES = 3
GARCH_EVERY = 25
"""Origins between estimates of the GARCH parameters. The variance is updated at every one."""
SLOW_REFIT = 0.001
"""CPU seconds. A quicker refit spends too much of its time in Python for threads to help."""


@dataclass(frozen=True)
class Method:
    """How to forecast from a stretch of the series."""

    choose: Callable[[Series], Fitted]
    """Makes every automatic choice from that stretch, and fits."""
    levels: tuple[float, ...]
    garch: tuple[Kind, Errors] | None = None
    finds_outliers: bool = False

    @cached_property
    def scores(self) -> Floats:
        """The normal scores of the median, and then of each band's lower and upper limit."""
        reaches = (NormalDist().inv_cdf(0.5 + level / 200) for level in self.levels)
        return np.array([[0.0, *(side * reach for reach in reaches for side in (-1, 1))]])


@dataclass(frozen=True, eq=False)
class RollingForecasts:
    """Forecasts in original units: a row an origin, a column a step, and NaN where one failed."""

    levels: tuple[float, ...]
    quantiles: Floats
    """Along a third axis, at the scores of `Method.scores`."""
    garch_quantiles: Floats
    """The same where the spread follows volatility; empty if it does not."""
    labels: dict[int, str]
    """The model chosen at each row where one was."""
    failures: dict[int, TstermError]
    garch_failures: dict[int, TstermError]

    @cached_property
    def median(self) -> Floats:
        return self.quantiles[:, :, 0]

    @property
    def bands(self) -> Bands:
        return self._bands(self.quantiles)

    @property
    def garch_bands(self) -> Bands:
        return self._bands(self.garch_quantiles) if self.garch_quantiles.size else {}

    def _bands(self, quantiles: Floats) -> Bands:
        limits = np.moveaxis(quantiles[:, :, 1:], 2, 0)
        return {level: limits[2 * at : 2 * at + 2] for at, level in enumerate(self.levels)}


def roll(series: Series, origins: Origins, method: Method, progress: Progress) -> RollingForecasts:
    """Forecast from every origin. Each run of origins starts from a freshly chosen model."""
    shape = (len(origins), origins.horizon, method.scores.size)
    plain, varying = np.full(shape, np.nan), np.full(shape if method.garch else 0, np.nan)
    rolling = RollingForecasts(method.levels, plain, varying, {}, {}, {})
    walks = [_walk(series, origins, rows, method, rolling) for rows in origins.runs]
    _finish(walks, len(origins), progress)
    return rolling


def _finish(walks: list[Iterator[None]], total: int, progress: Progress) -> None:
    """Run the walks to their ends: side by side if that pays, which changes no result."""
    done, lock = 0, threading.Lock()

    def follow(walk: Iterator[None], at_most: int | None = None) -> None:
        nonlocal done
        for _ in islice(walk, at_most):
            with lock:
                done += 1
                progress.report("Backtesting", done, total)

    progress.report("Backtesting", 0, total)
    # The first origin loads the libraries, which two threads cannot safely import at once.
    follow(walks[-1], at_most=1)
    before = time.thread_time()
    follow(walks[-1], at_most=1)
    if time.thread_time() - before < SLOW_REFIT:
        for walk in walks:
            follow(walk)
        return
    with ThreadPoolExecutor(len(walks)) as pool:
        list(pool.map(follow, walks))


def _walk(
    series: Series, origins: Origins, rows: range, method: Method, rolling: RollingForecasts
) -> Iterator[None]:
    """Fill in these rows of the forecasts, yielding after each."""
    model, garch, surprises = None, None, 0
    starts, stops = origins.starts.tolist(), origins.stops.tolist()
    for row in rows:
        known = series.between(starts[row], stops[row])
        try:
            model = _refit(model, known)
            if model is None:
                model, garch = method.choose(known), None
                rolling.labels[row] = model.label
            forecast = model.forecast(origins.horizon)
            rolling.quantiles[row] = _finite(forecast.at_scores(method.scores))
        except TstermError as failure:
            model, rolling.failures[row] = None, failure
        else:
            garch = _volatility(garch, model, origins, row, method, rolling)
            if garch:
                varying = GarchForecast(forecast, garch, variance_behind(forecast, model))
                rolling.garch_quantiles[row] = varying.at_scores(method.scores)
            # What came before the next origin is known there, so this looks at nothing too early.
            seen = series.values[stops[row] : stops[min(row + 1, rows[-1])]]
            if method.finds_outliers and surprises < MOST_SURPRISES and _surprised(forecast, seen):
                model, surprises = None, surprises + 1
        yield


def _refit(model: Fitted | None, known: Series) -> Fitted | None:
    """Re-estimate the previous origin's model, or return None if it no longer suits the data."""
    if model is None:
        return None
    try:
        return model.refit(known)
    except TstermError:
        return None


def _finite(quantiles: Floats) -> Floats:
    if not np.isfinite(quantiles[:, 0]).all():
        raise ModelError("The forecast overflowed.", hint="Lower the order or the horizon.")
    return quantiles


def _surprised(forecast: Forecast, seen: Floats) -> bool:
    lower, upper = forecast.at_scores(np.array([[-SURPRISE, SURPRISE]]))[: len(seen)].T
    seen = seen[: len(lower)]
    return bool(np.any((seen < lower) | (seen > upper)))


def _volatility(
    garch: Garch | None,
    model: Fitted,
    origins: Origins,
    row: int,
    method: Method,
    rolling: RollingForecasts,
) -> Garch | None:
    """Bring the variance model up to this origin, if the method has one."""
    if method.garch is None:
        return None
    residuals = model.residuals
    if garch is None or row % GARCH_EVERY == 0:
        try:
            return fit_garch(residuals, *method.garch)
        except TstermError as failure:
            rolling.garch_failures[row] = failure
            return None
    news = residuals[origins.stops[row - 1] - origins.stops[row] :]
    return garch.continued(news)
