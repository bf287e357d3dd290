"""The correlograms and tests of an Analysis: of the series as modelled, and of the residuals."""

import numpy as np

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.calendar.durations import as_steps
from tsterm.data.series import Floats
from tsterm.engine.models.arima.differencing import is_constant
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.models.arima.order import difference
from tsterm.engine.models.arima.preparation import PreparedData
from tsterm.engine.stats import correlation, residuals
from tsterm.engine.stats.correlation import Correlogram, default_lags
from tsterm.engine.stats.identification import Identification, read
from tsterm.engine.stats.significance import HypothesisTest
from tsterm.engine.stats.stationarity import Stationarity, stationarity, wanders
from tsterm.errors import ModelError
from tsterm.spec.identify import MOST_LAGS


def varying(analysis: Analysis) -> Floats:
    """Return the series as modelled, refusing one that leaves nothing to measure."""
    target = modelling.prepared_data(analysis).target
    return analysis.step(_varying, modelling.modelled(analysis), target)


def chosen_lags(analysis: Analysis) -> int | None:
    chosen = analysis.spec.identify.lags
    return None if chosen is None else as_steps(analysis.series, chosen, "--lags", MOST_LAGS)


def lags(analysis: Analysis) -> int:
    """Return how many lags the correlograms show."""
    length = len(analysis.series) - modelling.prepared_data(analysis).order.lost
    wanted = chosen_lags(analysis) or default_lags(length, modelling.period(analysis))
    return max(min(wanted, length - 1), 1)


def correlogram(analysis: Analysis, values: Floats, robust: bool = True) -> Correlogram:
    robust = robust and not analysis.spec.identify.plain_limits
    return analysis.step(correlation.correlogram, values, lags(analysis), robust)


def reading(analysis: Analysis) -> Identification:
    """Read the default lags, so that showing more or fewer does not change the reading."""
    sample = correlogram(analysis.varied(lags=None), varying(analysis))
    return read(sample, modelling.prepared_data(analysis).order)


def unit_root(analysis: Analysis) -> Stationarity:
    """Test the series as modelled, allowing for a trend or for regressors that were taken out."""
    prepared, spec = modelling.prepared_data(analysis), analysis.spec.identify
    trend = spec.adf_trend or prepared.regression.trend
    regressors = analysis.step(_wandering_regressors, prepared)
    return analysis.step(stationarity, varying(analysis), spec.adf_lags, trend, regressors)


def errors(analysis: Analysis) -> Floats:
    """Return the residuals, refusing a fit that has none to examine."""
    return analysis.step(_errors, modelling.arima(analysis).fit)


def z_scores(analysis: Analysis) -> Floats:
    """Return the residuals at mean 0 and variance 1."""
    return analysis.step(correlation.standardised, errors(analysis))


def squared_errors(analysis: Analysis) -> Floats:
    return analysis.step(_squares, errors(analysis))


def whiteness(analysis: Analysis) -> residuals.Whiteness | None:
    order = modelling.arima(analysis).fit.order
    return analysis.step(
        residuals.whiteness,
        errors(analysis),
        order.n_arma,
        order.period,
        analysis.spec.identify.test_lags,
    )


def normality(analysis: Analysis) -> residuals.Normality | None:
    return analysis.step(residuals.normality, errors(analysis))


def arch_lm(analysis: Analysis) -> HypothesisTest | None:
    return analysis.step(residuals.arch_lm, errors(analysis))


def _wandering_regressors(prepared: PreparedData) -> int:
    order, series = prepared.order, prepared.regression.series
    return sum(
        wanders(difference(x[: len(series)], order.d, order.D, order.period))
        for x in series.regressors.values()
    )


def _varying(values: Floats, target: Floats) -> Floats:
    if (present := np.count_nonzero(~np.isnan(values))) < 3:
        raise ModelError(
            f"This needs at least 3 values, and the differencing leaves {present}.",
            hint="Difference less, or load a longer series.",
        )
    if is_constant(values, float(np.nanmax(np.abs(target)))):
        raise ModelError(
            "As modelled the series is constant, so it has no correlations to measure.",
            hint="Difference less, or pick another column.",
        )
    return values


def _errors(fit: Fit) -> Floats:
    if fit.problem.exact or is_constant(fit.residuals, fit.problem.scale * 1e3):
        raise ModelError(
            f"The residuals of {fit.order} do not vary, so there is nothing to diagnose.",
            hint="The series follows an exact pattern.",
        )
    return fit.residuals


def _squares(errors: Floats) -> Floats:
    squares = np.asarray((errors / np.nanmax(np.abs(errors))) ** 2)
    if is_constant(squares, 1e3):
        raise ModelError("Every residual is the same size, so their squares do not vary.")
    return squares
