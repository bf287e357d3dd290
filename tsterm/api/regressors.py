"""Regressors that a program gives as pandas objects or arrays, and not by name."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.data.series import Floats, Series
from tsterm.errors import DataError
from tsterm.sources.beside import aligned
from tsterm.sources.memory import from_data
from tsterm.spec.data import DataSpec


def set_apart(options: Mapping[str, Any]) -> tuple[pd.DataFrame | None, dict[str, Any]]:
    """Take regressors out of the keywords if they are values, and leave the names of columns."""
    given = options.get("regressors")
    is_sequence = isinstance(given, np.ndarray | list | tuple) and len(given) > 0
    if isinstance(given, pd.Series | pd.DataFrame | Mapping) or (
        is_sequence and not isinstance(options["regressors"][0], str)
    ):
        return as_frame(given), {**options, "regressors": None}
    return None, dict(options)


def as_frame(given: Any) -> pd.DataFrame | None:
    """Return a copy with a named column of numbers for each regressor."""
    if given is None:
        return None
    try:
        frame = pd.DataFrame(given).astype(float).copy()
    except (TypeError, ValueError) as error:
        raise DataError(
            f"The regressors are not a table of numbers: {error}.",
            "Turn text into columns of 0 and 1 with pandas.get_dummies.",
        ) from None
    names = [f"x{name + 1}" if isinstance(name, int) else str(name) for name in frame.columns]
    if len(set(names)) < len(names):
        raise DataError("Two regressors have the same name.", "Rename one of them.")
    return frame.set_axis(names, axis="columns")


def is_dated(index: "pd.Index[Any]") -> bool:
    return index.inferred_type in ("datetime64", "datetime", "date", "period")


def as_times(index: "pd.Index[Any]") -> pd.DatetimeIndex:
    """Return the times of a dated index. A period is dated by its start."""
    return index.to_timestamp() if isinstance(index, pd.PeriodIndex) else pd.to_datetime(index)


def by_date(frame: pd.DataFrame, series: Series) -> dict[str, Floats]:
    return {
        name: aligned(from_data(frame[name], DataSpec(fill="gap")), series)
        for name in frame.columns
    }


def by_row(
    frame: pd.DataFrame, labels: "pd.Index[Any]", places: NDArray[np.intp], series: Series
) -> dict[str, Floats]:
    """Match the rows by their labels, or else in order. Those that follow are the steps ahead.

    `places` gives the position in the series of each label's row, or -1.
    """
    rows = np.arange(len(labels))
    if frame.index.is_unique and labels.isin(frame.index).all():
        rows = frame.index.get_indexer(labels)
    elif len(frame) < len(labels) or not isinstance(frame.index, pd.RangeIndex):
        raise DataError(
            f"The regressors' {len(frame):,} rows do not cover the {len(labels):,} of the series.",
            "Give them the series' own index, and the steps ahead after it.",
        )
    ahead = frame.iloc[rows[places.argmax()] + 1 :]
    columns = {}
    for name in frame.columns:
        past = np.full(len(series), np.nan)
        past[places[places >= 0]] = frame[name].to_numpy()[rows[places >= 0]]
        columns[name] = np.append(past, ahead[name].to_numpy())
    return columns


def continued(series: Series, given: Any) -> Series:
    """Return the series with these values of its regressors for the steps ahead."""
    frame, names = as_frame(given), list(series.regressors)
    assert frame is not None
    is_unnamed = not isinstance(given, pd.DataFrame | Mapping)
    if is_unnamed and len(frame.columns) == len(names):
        frame = frame.set_axis(names, axis="columns")
    if not names or not set(names) <= set(frame.columns):
        raise DataError(
            f"The model's regressors are {', '.join(names) or 'none'}, "
            f"and the values are for {', '.join(frame.columns)}.",
            "Pass a column for each regressor of the model.",
        )
    ahead, columns = frame[names], {}
    if is_dated(ahead.index) and (times := series.future(len(ahead))) is not None:
        ahead = ahead.set_axis(as_times(ahead.index)).reindex(times)
    for name in names:
        columns[name] = np.append(series.regressors[name][: len(series)], ahead[name].to_numpy())
    return replace(series, regressors=columns)
