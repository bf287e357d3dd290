"""The regression terms of a model, as columns over any stretch of its series."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.terms.fourier import Fourier, Harmonics
from tsterm.engine.models.terms.term import Term, Times
from tsterm.engine.stats.outliers import Outlier
from tsterm.errors import DataError


@dataclass(frozen=True)
class Polynomial:
    """The mean or the drift, and a linear trend."""

    constant: Literal["mean", "drift"] | None
    trend: bool

    def columns(self, times: Times) -> dict[str, Floats]:
        columns: dict[str, Floats] = {}
        if self.constant == "mean":
            columns["mean"] = np.ones(times.stop - times.start)
        if self.constant == "drift":
            columns["drift"] = times.count
        if self.trend:
            columns["trend"] = times.count
        return columns


@dataclass(frozen=True)
class Outliers:
    """A pulse for each outlier, and a step for each level shift."""

    outliers: tuple[Outlier, ...]

    def columns(self, times: Times) -> dict[str, Floats]:
        columns: dict[str, Floats] = {}
        for outlier in self.outliers:
            if outlier.kind != "unit":
                compare = np.equal if outlier.kind == "outlier" else np.greater_equal
                columns[outlier.name] = compare(times.count, outlier.position + 1).astype(float)
        return columns


class Regressors:
    """The other columns that were read with the series."""

    def columns(self, times: Times) -> dict[str, Floats]:
        return {name: x[times.start : times.stop] for name, x in times.series.regressors.items()}


@dataclass(frozen=True, eq=False)
class Regression:
    series: Series
    """It gives the terms their dates and regressors."""
    constant: Literal["mean", "drift"] | None = None
    trend: bool = False
    fourier: Harmonics = ()
    outliers: tuple[Outlier, ...] = ()
    elapsed: int = 0
    """The steps by which a sliding window has moved on since the first fit."""

    @property
    def terms(self) -> tuple[Term, ...]:
        return (
            Polynomial(self.constant, self.trend),
            Fourier(self.fourier),
            Outliers(self.outliers),
            Regressors(),
        )

    def columns(self, start: int, stop: int) -> dict[str, Floats]:
        """Return every term's columns at positions `start` up to `stop` of the series."""
        times = Times(self.series, start, stop, self.elapsed)
        columns: dict[str, Floats] = {}
        for term in self.terms:
            for name, column in term.columns(times).items():
                taken = name in columns or name.rstrip("0123456789") in {"ar", "ma", "sar", "sma"}
                columns[f"column {name}" if taken else name] = column
        return columns

    def future(self, steps: int) -> dict[str, Floats]:
        """Return the columns for a forecast, refusing one that lacks a regressor's values."""
        start = len(self.series)
        for name, values in self.series.regressors.items():
            known = int(np.argmax(np.isnan(np.append(values[start : start + steps], np.nan))))
            if known < steps:
                shorter = f", or set the horizon to {known}" if known else ""
                raise DataError(
                    f"A forecast of {steps} steps needs {steps} future values of {name}, "
                    f"and there are {known}.",
                    hint=f"Add rows with {name} after the last observation{shorter}.",
                )
        return self.columns(start, start + steps)

    def moved_to(self, series: Series) -> "Regression":
        """Return the same terms over a later stretch, less the outliers that it leaves behind."""
        elapsed = self.elapsed + series.offset - self.series.offset
        inside = (o for o in self.outliers if o.position >= elapsed + (o.kind != "outlier"))
        return replace(self, series=series, outliers=tuple(inside), elapsed=elapsed)
