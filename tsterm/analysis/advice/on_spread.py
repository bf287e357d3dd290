"""Advice from the sizes of the errors: outliers, swings that grow, and volatility."""

import numpy as np

from tsterm.analysis import diagnosis, modelling
from tsterm.analysis.advice import remedies
from tsterm.analysis.advice.piece import Advice, rounded
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.risk import estimation
from tsterm.engine.stats.correlation import correlogram
from tsterm.engine.stats.residuals import spread_growth
from tsterm.engine.stats.significance import LATEST

GROSS = 10
"""Times the 90th percentile of the errors' sizes. Fat tails alone seldom reach so far."""
SPOILT = 4
"""An outlier that multiplies the variance by this doubles the bands. MA terms can spread its error
over so many steps that none of them is gross."""
WIDE_PRICE_RANGE = 2
"""Within a smaller ratio of highest to lowest, a price and its log have much the same shape."""
STEP_POWER, STEP_T = 0.5, 3.5
"""Steps that grow as √level are halfway to needing logs. Up to 20 stretches give the t statistic,
and they are not independent, so it must be high."""
ERROR_POWER, ERROR_T = 0.25, 1.5
"""The errors only have to agree. A steepening trend grows the steps too, but not the errors."""
CLUSTERING_P = 0.001
"""ARCH-LM rejects too often under fat tails, so it is asked for much more than 5%."""
CLUSTERING_LAGS, CLUSTERING_Z = 5, 2.5
"""The ranks of the errors' sizes must also correlate, by so many standard errors at lag 1 or over
these lags. Two outliers near each other fool ARCH-LM, but not the ranks."""
SEASONAL_SIZES = 0.8
"""Sizes that correlate this much as well a season apart as a step apart follow the season."""


def gross_outlier(analysis: Analysis) -> Advice | None:
    if analysis.spec.model.finds_outliers:
        return None
    allowing = analysis.varied(outliers=True)
    found = modelling.prepared_data(allowing).regression.outliers
    if not found or not (found[0].kind == "unit" or _spoils_the_fit(analysis, allowing)):
        return None
    series, first = analysis.series, found[0]
    when, value = series.label(first.position), series.values[first.position]
    before = series.values[: first.position]
    after = "".join(f" after {rounded(x, 6)}" for x in before[~np.isnan(before)][-1:])
    causes = {
        "outlier": f"The value at {when} looks like a slip or a one-off",
        "shift": f"The series jumps to a new level at {when}",
        "unit": f"The unit seems to change at {when}",
    }
    return Advice(
        "outliers", causes[first.kind], rounded(value, 6) + after, remedies.ALLOW_OUTLIERS
    )


def _spoils_the_fit(analysis: Analysis, allowing: Analysis) -> bool:
    sizes = np.abs(diagnosis.z_scores(analysis))
    if np.nanmax(sizes) >= GROSS * np.nanquantile(sizes, 0.9):
        return True
    return modelling.arima(analysis).sigma2 > SPOILT * modelling.arima(allowing).sigma2


def prices_without_logs(analysis: Analysis) -> Advice | None:
    if not (analysis.series.is_price and _could_take_logs(analysis)):
        return None
    lowest, highest = np.nanmin(analysis.series.values), np.nanmax(analysis.series.values)
    if highest <= WIDE_PRICE_RANGE * lowest:
        return None
    evidence = f"these run from {rounded(lowest, 4)} to {rounded(highest, 4)}"
    return Advice("log", "Prices move by percentages", evidence, remedies.TAKE_LOGS)


def growing_swings(analysis: Analysis) -> Advice | None:
    if not _could_take_logs(analysis):
        return None
    values = analysis.series.values
    power, t = analysis.step(spread_growth, values, values)
    if power < STEP_POWER or t < STEP_T:
        return None
    error_power, error_t = analysis.step(spread_growth, values, diagnosis.errors(analysis))
    if error_power < ERROR_POWER or error_t < ERROR_T:
        return None
    evidence = f"{2**power:.1f} times as large when it doubles"
    return Advice("log", "The swings grow with the level", evidence, remedies.TAKE_LOGS)


def _could_take_logs(analysis: Analysis) -> bool:
    """Say whether the series is positive, and no model has transformed it already."""
    models = modelling.arima(analysis), modelling.fitted(analysis)
    is_plain = all(model.transform.lam is None for model in models)
    return is_plain and bool(np.nanmin(analysis.series.values) > 0)


def clustered_volatility(analysis: Analysis) -> Advice | None:
    errors = diagnosis.errors(analysis)[-LATEST:]
    n, period = int(np.count_nonzero(~np.isnan(errors))), modelling.period(analysis)
    if analysis.spec.risk.garch_bands or n < estimation.FEWEST:
        return None
    test = diagnosis.arch_lm(analysis)
    if test is None or test.p_value > CLUSTERING_P:
        return None
    lags = max(CLUSTERING_LAGS, period if 4 * period < n else 0)
    # Correlated errors have correlated sizes, by the square of their own correlation.
    excess = correlogram(_ranks(errors), lags).acf - correlogram(errors, lags).acf ** 2
    early = np.nan_to_num(excess[1 : CLUSTERING_LAGS + 1]) * np.sqrt(n)
    if max(early[0], early.sum() / np.sqrt(CLUSTERING_LAGS)) < CLUSTERING_Z:
        return None
    if CLUSTERING_LAGS < period == lags and _peaks_at_season(excess, period, n):
        cause = "The errors are larger in some parts of the season than in others"
        return Advice("volatility", cause, f"their sizes correlate at lag {period}", alarm=False)
    cause = "Calm and wild spells alternate"
    return Advice("volatility", cause, f"ARCH-LM p < {CLUSTERING_P}", remedies.FOLLOW_VOLATILITY)


def _ranks(errors: Floats) -> Floats:
    ranks = np.argsort(np.argsort(np.abs(errors))).astype(float)
    return np.where(np.isnan(errors), np.nan, ranks)


def _peaks_at_season(sizes: Floats, period: int, n: int) -> bool:
    """Volatility fades with the lag, whereas a season's echo dips halfway and comes back."""
    rise = (sizes[period] - sizes[period // 2]) * np.sqrt(n / 2)
    return bool(sizes[period] > SEASONAL_SIZES * sizes[1] and rise > CLUSTERING_Z)
