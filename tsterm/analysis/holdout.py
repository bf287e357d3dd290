"""The analysis as it would have stood at an earlier time."""

from dataclasses import dataclass, replace

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats, Series
from tsterm.errors import ModelError


@dataclass(frozen=True, eq=False)
class Holdout:
    """The series split in two, so that a forecast can be drawn over what happened."""

    known: Analysis
    """The earlier part. Its horizon reaches the end of the whole series."""
    actual: Floats
    """The values held out, one for each step of that horizon."""


def between(analysis: Analysis, start: int, stop: int) -> Analysis:
    """Return the same choices on part of the series. Automatic ones are made from that part."""
    return replace(analysis, series=analysis.step(Series.between, analysis.series, start, stop))


def holdout(analysis: Analysis) -> Holdout:
    """Hold out as many of the last points as the horizon has steps."""
    values = analysis.series.values
    steps, most = modelling.horizon(analysis), len(values) // 2
    if steps > most and analysis.spec.forecast.horizon is not None:
        raise ModelError(
            f"Holding out {steps:,} of {len(values):,} points leaves too few to fit to.",
            hint=f"Shorten the horizon to {most:,} or less.",
        )
    known = between(analysis, 0, len(values) - min(steps, most))
    actual = values[len(known.series) :]
    return Holdout(known.varied(horizon=len(actual), holdout=False), actual)


def known_part(analysis: Analysis) -> Analysis:
    """Return what the forecast is made from: all of the series, unless its end is held out."""
    return holdout(analysis).known if analysis.spec.forecast.holdout else analysis
