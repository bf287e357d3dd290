"""A series from another file or ticker, laid on the steps of the first."""

import os.path
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.calendar.spans import extents, times_through
from tsterm.data.series import Floats, Series
from tsterm.errors import DataError
from tsterm.sources.registry import SOURCES, load, symbol_of
from tsterm.spec.data import DataSpec
from tsterm.spec.forecast import LONGEST_HORIZON

OTHER_STEP = 1.5
"""A step this many times as long is another step, and not a longer month or a weekend."""


def other_source(name: str, source: DataSpec) -> DataSpec | None:
    """Return what `weather.csv`, `weather.csv:rain` or `yahoo:SPY` names, or None for no source.

    A bare symbol counts only beside a ticker, so that a mistyped column is never sent to Yahoo.
    """
    place, _, column = name.rpartition(":")
    for location, wanted in ((name, None), (place, column)):
        scheme, colon, address = location.partition(":")
        has_scheme = bool(colon) and scheme in SOURCES and ":" not in address
        is_symbol = bool(symbol_of(source.location) and symbol_of(location)) and not colon
        if has_scheme or is_symbol or os.path.lexists(location):
            other = DataSpec(location, column=wanted, interval=source.interval)
            return replace(other, start=source.start) if symbol_of(location) else other
    return None


def second_series(series: Series, source: DataSpec, name: str) -> Floats:
    """Return a column of the same source, or another source, with a value or NaN for each step."""
    if other := other_source(name, source):
        return aligned(load(other), series)[: len(series)]
    # Last rows with no value are steps of the series under --fill, and a regressor's future.
    return only_regressor(load(replace(source, regressors=(name,))), name, len(series))


def only_regressor(series: Series, name: str, length: int | None = None) -> Floats:
    """Return the one column that was read beside a series, without its future."""
    if len(series.regressors) > 1:
        raise DataError(f"{name} holds text, not numbers.", "Name a column of numbers.")
    length = length or len(series)
    column = next(iter(series.regressors.values()))[:length]
    return np.pad(column, (0, length - len(column)), constant_values=np.nan)


def aligned(other: Series, series: Series) -> Floats:
    """Return `other` at each step of the series, and on into the future as far as it goes.

    Finer values are averaged over each step, but a price gives its last.
    """
    if series.times is None or other.times is None:
        if series.times is not None or other.times is not None or len(other) < len(series):
            raise DataError(
                f"The rows of {other.name} cannot be matched with those of {series.name}.",
                "Give both a column of dates, or neither, and then as many rows.",
            )
        return other.values
    step = usual_step(series.times)
    if usual_step(other.times) > OTHER_STEP * step:
        raise DataError(
            f"{other.name} is {other.calendar.frequency}, which is coarser than {series.name}.",
            f"Add --resample {other.calendar.frequency}.",
        )
    theirs = other.times
    if theirs.tz and series.times.tz and step < pd.Timedelta(days=1):
        theirs = theirs.tz_convert(series.times.tz)
    theirs = theirs.tz_localize(None)
    beyond = (theirs[-1] - series.times[-1].tz_localize(None)) / step
    ahead = int(np.clip(beyond + 2, 0, LONGEST_HORIZON))
    ours = times_through(series, ahead)
    slots = _slots(theirs, (series.times if ours is None else ours).tz_localize(None), step, series)
    by_slot = pd.Series(other.values)[slots >= 0].groupby(slots[slots >= 0])
    found = (by_slot.last() if other.is_price else by_slot.mean()).dropna()
    if not (found.index < len(series)).any():
        raise DataError(
            f"{other.name} runs from {other.label(0)} to {other.label(len(other) - 1)}, and so "
            f"has no time in common with {series.name}.",
            "Use data that covers the same time.",
        )
    return np.asarray(found.reindex(range(max(found.index[-1] + 1, len(series)))), np.float64)


def usual_step(times: pd.DatetimeIndex) -> pd.Timedelta:
    recent = times[-1000:]
    return pd.Timedelta(pd.Series(recent).diff().median() if len(times) > 1 else "1D")


def _slots(
    theirs: pd.DatetimeIndex, ours: pd.DatetimeIndex, step: pd.Timedelta, series: Series
) -> NDArray[np.intp]:
    """Return the step that holds each of their times, or -1."""
    begins, ends = extents(ours, series.calendar)
    if step >= pd.Timedelta(days=1):
        begins, ends, theirs = begins.normalize(), ends.normalize(), theirs.normalize()
    slots = np.searchsorted(begins.to_numpy(), theirs.to_numpy(), "right") - 1
    inside = (theirs <= ends[slots]) | (theirs < begins[slots] + min(step, pd.Timedelta(days=14)))
    return np.where(inside, slots, -1)
