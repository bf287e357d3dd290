"""One-step forecasts and their variances over a stretch, each from what was known before it.

A backtest stands at some origins and looks far ahead. A strategy and a value at risk need every
step, but only the next one: so the model is estimated now and then, and filters the values between.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats, Series
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.progress import Progress
from tsterm.engine.risk.estimation import fit_garch
from tsterm.engine.risk.garch import Errors, Garch, Kind
from tsterm.errors import ModelError, TstermError

VARIANCE_FITS = 8
"""How often the variance model is estimated along the way. Its estimates move slowly."""


@dataclass(frozen=True)
class Schedule:
    """When the model is estimated, in steps from `first`, the position of the first forecast."""

    first: int
    window: int | None
    """How many values it is fitted to, or None for all before it."""
    refit_every: int
    reselect_every: int
    """Steps after which the automatic choices are made again."""


@dataclass(frozen=True, eq=False)
class Walk:
    first: int
    forecasts: Floats
    """Aligned with the series and in its units. They are in sample before `first`."""
    errors: Floats
    """On the scale of `model`."""
    model: FittedArima
    """The first that was fitted."""
    labels: tuple[str, ...]
    """The model chosen at each selection."""


def walk(
    series: Series,
    schedule: Schedule,
    choose: Callable[[Series], FittedArima],
    progress: Progress,
) -> Walk:
    """Forecast each value from `schedule.first` on. Where no model fits, the forecasts are NaN."""
    n, first = len(series), schedule.first
    selections = set(range(first, n, schedule.reselect_every))
    edges = sorted({*selections, *range(first, n, schedule.refit_every), n})
    forecasts, labels = np.full(n, np.nan), []
    model = earliest = None
    failure: TstermError = ModelError("There is nothing to forecast.", "Load a longer series.")
    for done, (start, stop) in enumerate(pairwise(edges)):
        progress.report("Walking forward", done, len(edges) - 1)
        oldest = max(start - (schedule.window or n), 0)
        known, whole = series.between(oldest, start), series.between(oldest, stop)
        try:
            if model is None or start in selections:
                model = choose(known)
                labels.append(model.label)
            else:
                model = model.refit(known)
            made = _one_step(model.applied(whole))
        except TstermError as refusal:
            model, failure = None, refusal
            continue
        at = whole.offset - series.offset + np.arange(len(whole))
        wanted = at >= (start if earliest else 0)
        forecasts[at[wanted]] = made[wanted]
        if earliest is None:
            earliest, first = model, start
    if earliest is None:
        raise ModelError(f"The model fits nowhere on the way. {failure.cause}", failure.hint)
    errors = earliest.transform.apply(series.values) - earliest.transform.apply(forecasts)
    return Walk(first, forecasts, errors, earliest, tuple(labels))


def walk_variance(path: Walk, kind: Kind, errors: Errors, progress: Progress) -> tuple[Garch, ...]:
    """Return a variance model for each run of the errors from `first` on, with gaps closed up.

    Each is estimated on the errors before its run, and holds only those of the run.
    """
    known = path.errors[~np.isnan(path.errors)]
    first = int(np.count_nonzero(~np.isnan(path.errors[: path.first])))
    edges = np.unique(np.linspace(first, len(known), VARIANCE_FITS + 1).astype(int))
    runs: list[Garch] = []
    for start, stop in pairwise(edges):
        progress.check()
        try:
            garch = fit_garch(known[:start], kind, errors)
        except ModelError:
            if not runs:
                raise
            garch = runs[-1]
        runs.append(garch.continued(known[start:stop]))
    return tuple(runs)


def tested(path: Walk) -> NDArray[np.intp]:
    """Return the position of each error that `walk_variance` runs through."""
    return path.first + np.flatnonzero(~np.isnan(path.errors[path.first :]))


def _one_step(model: FittedArima) -> Floats:
    scale = model.transform
    return scale.invert(scale.apply(model.series.values) - model.fit.innovations)
