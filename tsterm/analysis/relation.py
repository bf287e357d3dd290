"""How the series relates to a second one: which of them leads, and whether they are tied."""

from contextlib import suppress
from dataclasses import replace

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.calendar.durations import as_steps
from tsterm.data.series import Floats, Series
from tsterm.engine.models.transform import Transform
from tsterm.engine.stats import cross_correlation as ccf
from tsterm.engine.stats.cointegration import Cointegration, engle_granger
from tsterm.engine.stats.cross_correlation import CrossCorrelation, Prewhitened
from tsterm.errors import DataError, ModelError, UsageError
from tsterm.sources.beside import OTHER_STEP, aligned, other_source, second_series, usual_step
from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec


def second(analysis: Analysis) -> Series:
    """Return the other series on the steps of the first, with NaN where it has no value."""
    series, source, name = analysis.series, analysis.spec.data, analysis.spec.identify.other
    if analysis.second is not None:
        return analysis.step(_beside, analysis.second, series, source.resample is not None)
    if name is None:
        raise UsageError(
            "There is no second series.", "Name a column, a file or a ticker with --with."
        )
    return analysis.step(_opened, series, source, name)


def scales(analysis: Analysis) -> tuple[Transform, Transform]:
    """Return the transform that was asked for, and the same for the other series if it can be."""
    scale = modelling.transform(modelling.as_told(analysis))
    with suppress(ModelError):
        analysis.step(Transform.apply, scale, second(analysis).values)
        return scale, scale
    return scale, Transform()


def prewhitened(analysis: Analysis) -> Prewhitened:
    period = modelling.period(analysis)
    return analysis.step(ccf.prewhiten, *_pair(analysis), period, analysis.progress)


def cross_correlation(analysis: Analysis) -> CrossCorrelation:
    white, spec = prewhitened(analysis), analysis.spec.identify
    lags = ccf.default_lags(len(white.values), modelling.period(analysis))
    if spec.lags is not None:
        lags = as_steps(analysis.series, spec.lags, "--lags")
    robust = not spec.plain_limits
    return analysis.step(ccf.cross_correlation, white.values, white.other, lags, robust)


def cointegration(analysis: Analysis) -> Cointegration:
    return analysis.step(engle_granger, *_pair(analysis))


def _pair(analysis: Analysis) -> tuple[Floats, Floats]:
    ours, theirs = scales(analysis)
    return (
        analysis.step(Transform.apply, ours, analysis.series.values),
        analysis.step(Transform.apply, theirs, second(analysis).values),
    )


def _opened(series: Series, source: DataSpec, name: str) -> Series:
    if other := other_source(name, source):
        found = _beside(load(other), series, source.resample is not None)
        # Two price files both hold a `Close`.
        return replace(found, name=name) if found.name == series.name else found
    return Series(second_series(series, source, name), name, series.times)


def _beside(other: Series, series: Series, resampled: bool) -> Series:
    if series.times is not None and other.times is not None:
        ratio = usual_step(series.times) / usual_step(other.times)
        if ratio < 1 / OTHER_STEP or (ratio > OTHER_STEP and not resampled):
            coarser = (series if ratio > 1 else other).calendar.frequency
            step = "daily" if coarser == "trading days" else coarser
            raise DataError(
                f"The two series have different steps: {series.name} is "
                f"{series.calendar.frequency}, and the other is {other.calendar.frequency}.",
                f"Give both the coarser one with --resample {step}.",
            )
    return Series(
        aligned(other, series)[: len(series)], other.name, series.times, notes=other.notes
    )
