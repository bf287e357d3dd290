"""The regression terms of a model, as columns over any stretch of time."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.terms.fourier import Harmonics, waves
from tsterm.engine.stats.outliers import Outlier
from tsterm.errors import DataError


@dataclass(frozen=True, eq=False)
class Regression:
    constant: Literal["mean", "drift"] | None = None
    trend: bool = False
    fourier: Harmonics = ()
    outliers: tuple[Outlier, ...] = ()
    regressors: Mapping[str, Floats] = field(default_factory=dict)

    def columns(self, start: int, stop: int) -> dict[str, Floats]:
        """Return each term at positions `start` up to `stop`. Time is counted from 1, as in R."""
        time = np.arange(start + 1.0, stop + 1.0)
        columns: dict[str, Floats] = {}
        if self.constant:
            columns[self.constant] = np.ones(len(time)) if self.constant == "mean" else time
        if self.trend:
            columns["trend"] = time
        for name, frequency, wave in waves(self.fourier):
            columns[name] = wave(2 * np.pi * frequency * time)
        for outlier in self.outliers:
            if outlier.kind != "unit":
                compare = np.equal if outlier.kind == "outlier" else np.greater_equal
                columns[outlier.name] = compare(time, outlier.position + 1).astype(float)
        for name, values in self.regressors.items():
            taken = name in columns or name.rstrip("0123456789") in {"ar", "ma", "sar", "sma"}
            columns[f"column {name}" if taken else name] = values[start:stop]
        return columns

    def future(self, start: int, steps: int) -> dict[str, Floats]:
        """Return the columns for a forecast, refusing one that lacks a regressor's values."""
        for name, values in self.regressors.items():
            known = int(np.argmax(np.isnan(np.append(values[start : start + steps], np.nan))))
            if known < steps:
                shorter = f", or set the horizon to {known}" if known else ""
                raise DataError(
                    f"A forecast of {steps} steps needs {steps} future values of {name}, "
                    f"and there are {known}.",
                    hint=f"Add rows with {name} after the last observation{shorter}.",
                )
        return self.columns(start, start + steps)
