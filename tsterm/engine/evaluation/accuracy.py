"""How close forecasts came, and whether one set came closer than another by more than chance.

Forecasts and outcomes are arrays with a row for each origin and a column for each step ahead.
An outcome that is NaN is not scored.
"""

import math
from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.evaluation.origins import Origins

LEAST_ORIGINS = 8
"""With fewer, there is no test."""
ORIGINS_PER_OVERLAP = 16
"""The test takes in later steps only while this many origins would share no outcome."""
ROUNDING = 1e-9
"""Errors closer than this share of the outcomes' size differ by arithmetic alone."""


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Each measure over all steps (at index 0) and at each step ahead (from index 1)."""

    mae: Floats
    rmse: Floats
    smape: Floats
    """In percent, from 0 to 200."""
    mase: Floats


@dataclass(frozen=True)
class Comparison:
    """A Diebold-Mariano test on absolute error, averaged over the first `steps` steps."""

    steps: int
    origins: int
    statistic: float | None
    """Negative when the first forecast was closer; None when the difference never varied."""
    p_value: float
    """Two-sided."""
    difference: float
    """The first forecast's mean loss less the second's."""


def average(cells: Floats, axis: int | None = None) -> Floats:
    """Return the mean of the cells that are present, or NaN if none is, without a warning."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(cells, axis) / np.sum(~np.isnan(cells), axis))


def overall_and_by_step(cells: Floats) -> Floats:
    return np.append(average(cells), average(cells, axis=0))


def accuracy(actual: Floats, forecast: Floats, scale: Floats) -> Accuracy:
    """Score forecasts (Hyndman and Koehler, 2006). `scale` is MASE's divisor at each origin."""
    miss = np.abs(actual - forecast)
    size = np.abs(actual) + np.abs(forecast)
    # Squares are taken in this unit, so that they neither overflow nor vanish.
    unit = np.nanmax(miss, initial=0.0) or 1.0
    return Accuracy(
        mae=overall_and_by_step(miss),
        rmse=unit * np.sqrt(overall_and_by_step((miss / unit) ** 2)),
        smape=overall_and_by_step(200 * miss / np.where(size == 0, 1, size)),
        mase=overall_and_by_step(miss / np.where(scale > 0, scale, np.nan)[:, None]),
    )


def mase_scale(values: Floats, origins: Origins, period: int) -> Floats:
    """Return seasonal naive's mean absolute error on the values that each origin is fitted to."""
    return origins.means(np.abs(values[period:] - values[:-period]), period)


def held(actual: Floats, lower: Floats, upper: Floats) -> Floats:
    """Return 1 where a band held the outcome, 0 where it missed, and NaN if either is absent."""
    slack = ROUNDING * np.abs(actual)
    inside = (lower - slack <= actual) & (actual <= upper + slack)
    return np.where(np.isnan(actual) | np.isnan(lower), np.nan, inside)


def compare(actual: Floats, first: Floats, second: Floats, stride: int = 1) -> Comparison | None:
    """Test for equal accuracy, or return None if there are too few origins.

    This is Diebold and Mariano's test (1995) with the small-sample correction of Harvey,
    Leybourne and Newbold (1997). Origins `stride` apart share outcomes once the horizon passes
    the stride, so only as many steps are tested as the origins can support.
    """
    scored = int(np.any(~np.isnan(actual), axis=1).sum())
    steps = min(actual.shape[1], max(1, scored // ORIGINS_PER_OVERLAP) * stride)
    gain = average((np.abs(actual - first) - np.abs(actual - second))[:, :steps], axis=1)
    gain = gain[~np.isnan(gain)]
    if len(gain) < LEAST_ORIGINS:
        return None
    noise = ROUNDING * float(average(np.abs(actual)))
    if np.abs(gain).max() <= noise:
        return Comparison(steps, len(gain), None, 1.0, 0.0)
    if np.ptp(gain) <= noise:
        return Comparison(steps, len(gain), None, 0.0, float(gain.mean()))
    statistic, p_value = _diebold_mariano(gain / np.ptp(gain), math.ceil(steps / stride))
    return Comparison(steps, len(gain), statistic, p_value, float(gain.mean()))


def _diebold_mariano(differences: Floats, overlap: int) -> tuple[float, float]:
    from statsmodels.tsa.stattools import diebold_mariano_test

    nothing = np.zeros_like(differences)
    result = diebold_mariano_test(
        nothing,
        differences,
        nothing,
        criterion=lambda _, loss: loss,
        # Bartlett weights taper, so they need twice the overlap to take most of it in.
        lags=2 * (overlap - 1),
        harvey_adj=True,
        horizon=overlap,
    )
    return float(result.statistic), float(result.pvalue)
