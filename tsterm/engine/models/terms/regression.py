"""The regression terms of a model, as columns over any stretch of its series."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.terms.exogenous import Exogenous
from tsterm.engine.models.terms.fourier import Fourier, Harmonics
from tsterm.engine.models.terms.term import Term, Times
from tsterm.engine.stats.outliers import Outlier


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


@dataclass(frozen=True, eq=False)
class Regression:
    series: Series
    """It gives the terms their dates."""
    constant: Literal["mean", "drift"] | None = None
    trend: bool = False
    fourier: Harmonics = ()
    outliers: tuple[Outlier, ...] = ()
    elapsed: int = 0
    """The steps by which a sliding window has moved on since the first fit."""
    exogenous: Exogenous | None = None

    @property
    def values(self) -> Floats:
        """The series, less what is excluded or is zero for a known cause."""
        return (self.exogenous.series if self.exogenous else self.series).values

    @property
    def terms(self) -> list[Term]:
        terms: list[Term] = []
        if self.constant or self.trend:
            terms.append(Polynomial(self.constant, self.trend))
        if self.fourier:
            terms.append(Fourier(self.fourier))
        if self.outliers:
            terms.append(Outliers(self.outliers))
        if self.exogenous:
            terms.append(self.exogenous)
        return terms

    def columns(self, start: int, stop: int) -> dict[str, Floats]:
        """Return every term's columns at positions `start` up to `stop` of the series."""
        if not (terms := self.terms):
            return {}
        times = Times(self.series, start, stop, self.elapsed)
        columns: dict[str, Floats] = {}
        for term in terms:
            for name, column in term.columns(times).items():
                taken = name in columns or name.rstrip("0123456789") in {"ar", "ma", "sar", "sma"}
                columns[f"column {name}" if taken else name] = column
        return columns

    def future(self, steps: int) -> dict[str, Floats]:
        return self.columns(len(self.series), len(self.series) + steps)

    def moved_to(self, series: Series) -> "Regression":
        """Return the same terms over a later stretch, less the outliers that it leaves behind."""
        elapsed = self.elapsed + series.offset - self.series.offset
        inside = (o for o in self.outliers if o.position >= elapsed + (o.kind != "outlier"))
        exogenous = self.exogenous and self.exogenous.on(series)
        return replace(
            self, series=series, outliers=tuple(inside), elapsed=elapsed, exogenous=exogenous
        )
