"""What to try next, and why. Each rule asks for strong evidence, so that false alarms are rare."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from tsterm.analysis import diagnosis, modelling
from tsterm.analysis.advice import remedies
from tsterm.analysis.advice.remedies import Remedy
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.order import difference
from tsterm.engine.models.arima.preparation import LONGEST_SEARCHED
from tsterm.engine.models.arima.roots import factorise
from tsterm.engine.risk import estimation
from tsterm.engine.stats.correlation import correlogram, default_lags
from tsterm.engine.stats.identification import season_persists
from tsterm.engine.stats.mean import mean_intervals
from tsterm.engine.stats.residuals import spread_growth
from tsterm.engine.stats.significance import latest
from tsterm.engine.stats.stationarity import stationarity
from tsterm.errors import ModelError
from tsterm.spec import edits

LEAST_CORRELATION = 0.05
"""In a long series a smaller correlation can be significant, but it forecasts nothing."""


@dataclass(frozen=True)
class Advice:
    kind: str
    finding: str
    """What was seen, with its evidence."""
    remedy: Remedy | None = None
    alarm: bool = True
    """Whether it finds fault with the model, rather than explaining it."""

    @property
    def text(self) -> str:
        """The piece as it is printed. The dashboard names the user's own keys instead."""
        return self.finding + (f": try {self.remedy.option}." if self.remedy else ".")


def ranked(analysis: Analysis) -> Iterator[Advice]:
    """Yield the advice, the most useful first. A rule that cannot be judged is passed over."""
    modelling.arima(analysis)
    for rules in RULES:
        for rule in rules:
            with suppress(ModelError):
                if piece := rule(analysis):
                    yield piece
                    break


def _take_logs(analysis: Analysis) -> Advice | None:
    model, values = modelling.arima(analysis), analysis.series.values
    if model.transform.lam is not None or np.nanmin(values) <= 0:
        return None
    if analysis.series.is_price and np.nanmax(values) > 2 * np.nanmin(values):
        span = np.nanmax(values) / np.nanmin(values)
        finding = f"Prices move by percentages, and these vary {span:,.0f}-fold"
        return Advice("log", finding, remedies.TAKE_LOGS)
    power, score = analysis.step(spread_growth, values, values)
    # A steepening trend or a wandering season grows the steps too, but not the model's errors.
    left, left_score = analysis.step(spread_growth, values, diagnosis.errors(analysis))
    if power < 0.5 or score < 3.5 or left < 0.25 or left_score < 1.5:
        return None
    finding = f"The swings grow with the level ({2**power:.1f} times as large when it doubles)"
    return Advice("log", finding, remedies.TAKE_LOGS)


def negative_forecast(analysis: Analysis) -> Advice | None:
    lowest = np.nanmin(analysis.series.values)
    if lowest < 0:
        return None
    below = modelling.forecast(analysis).median < -1e-9 * np.nanmax(analysis.series.values)
    if not below.any():
        return None
    finding = f"The series is never negative, yet the forecast is at step {below.argmax() + 1}"
    return Advice("negative", finding, remedies.TAKE_LOGS if lowest else remedies.TAKE_ROOTS)


def negative_band(analysis: Analysis) -> Advice | None:
    lowest = np.nanmin(analysis.series.values)
    if lowest < 0:
        return None
    level = min(analysis.spec.forecast.levels)
    lower, _ = modelling.forecast(analysis).band(level)
    if lower.min() >= -1e-9 * np.nanmax(analysis.series.values):
        return None
    finding = f"The series is never negative, yet the {level:g}% band reaches {lower.min():.3g}"
    return Advice(
        "negative band", finding, remedies.TAKE_LOGS if lowest else remedies.TAKE_ROOTS, alarm=False
    )


def _allow_outliers(analysis: Analysis) -> Advice | None:
    spec, sizes = analysis.spec, np.abs(diagnosis.z_scores(analysis))
    if spec.model.finds_outliers:
        return None
    # Fat tails alone seldom reach so far beyond the ordinary errors.
    if np.nanmax(sizes) < 10 * np.nanquantile(sizes, 0.9):
        return None
    if not (
        outliers := modelling.prepared_data(analysis.varied(outliers=True)).regression.outliers
    ):
        return None
    finding = f"A gross outlier or shift stands at {analysis.series.label(outliers[0].position)}"
    return Advice("outliers", finding, remedies.ALLOW_OUTLIERS)


def _is_correlated(analysis: Analysis) -> bool:
    white = diagnosis.whiteness(analysis)
    return bool(white and white.correlated and abs(white.worst) > LEAST_CORRELATION)


def _difference(analysis: Analysis) -> Advice | None:
    fit = modelling.arima(analysis).fit
    if fit.order.d + fit.order.D >= edits.MOST_DIFFERENCES:
        return None
    # The tests alone mistake a persistent AR process for a unit root too often.
    near_one = np.abs(factorise(fit.order, fit.arma)[0].inverse_roots - 1).min(initial=1) < 0.04
    if not (near_one or _is_correlated(analysis)):
        return None
    tests = diagnosis.unit_root(analysis.varied(adf_lags=None, adf_trend=False))
    if not (tests.adf and tests.kpss and tests.adf.p_value > 0.1 and tests.kpss.p_value <= 0.01):
        return None
    finding = f"The level wanders (ADF p = {tests.adf.p_value:.2f}, KPSS p < 0.01)"
    return Advice("difference", finding, remedies.step(fit.order, "difference", "d", +1))


def _undo_difference(analysis: Analysis) -> Advice | None:
    fit, prepared = modelling.arima(analysis).fit, modelling.prepared_data(analysis)
    order = fit.order
    if not order.d or (analysis.spec.model.automatic and analysis.spec.model.diff is None):
        return None
    if order.q:
        root = factorise(order, fit.arma)[1].inverse_roots.real.max()
        sign = f"an MA root of {root:.2f} undoes it" if root > 0.98 else ""
    else:
        first = diagnosis.correlogram(analysis, diagnosis.varying(analysis)).acf[1]
        sign = f"lag 1 is {first:.2f}" if first < -0.4 else ""
    if not sign:
        return None
    less = difference(prepared.target, order.d - 1, order.D, order.period)
    if stationarity(less).verdict != "stationary":
        return None
    finding = f"One difference too many ({sign}; stationary without it)"
    return Advice("undo difference", finding, remedies.step(order, "undo it", "d", -1))


def _add_season(analysis: Analysis) -> Advice | None:
    model, errors = modelling.arima(analysis), diagnosis.errors(analysis)
    order, m = model.fit.order, model.fit.order.period
    sample = analysis.step(correlogram, errors, default_lags(len(errors), m))
    if not 1 < m < sample.lags:
        return None
    spike = sample.acf[m]
    # A sharp season stands above the lag before it, and a smooth one above the half season.
    peaks = abs(spike) > abs(sample.acf[m - 1]) or spike > sample.acf[m // 2] + 0.3
    if not (peaks and abs(sample.scores[m]) > 3 and abs(spike) > 2 * LEAST_CORRELATION):
        return None
    if m > LONGEST_SEARCHED and not order.is_seasonal:
        remedy = remedies.add_waves(model.regression.fourier, m)
    elif not order.D and season_persists(sample, m):
        remedy = remedies.step(order, "difference by season", "d", +1, seasonal=True)
    elif spike > 0 and not order.D:
        remedy = remedies.step(order, "add a seasonal AR term", "p", +1, seasonal=True)
    else:
        remedy = remedies.step(order, "add a seasonal MA term", "q", +1, seasonal=True)
    return Advice("season", f"The residuals correlate at lag {m} ({spike:.2f})", remedy)


def _add_terms(analysis: Analysis) -> Advice | None:
    white = diagnosis.whiteness(analysis)
    if white is None or not _is_correlated(analysis):
        return None
    finding = f"Correlation is left in the residuals ({white.worst:.2f} at lag {white.worst_lag})"
    if analysis.spec.model.automatic:
        return Advice("correlation", f"{finding}, so the bands may be off")
    order, remedy = modelling.arima(analysis).fit.order, remedies.SEARCH
    if white.worst_lag == 1:
        name, letter = ("AR", "p") if white.worst > 0 else ("MA", "q")
        remedy = remedies.step(order, f"add an {name} term", letter, +1)
    return Advice("correlation", finding, remedy)


def _follow_volatility(analysis: Analysis) -> Advice | None:
    errors = latest(diagnosis.errors(analysis))
    if analysis.spec.risk.garch_bands or len(errors) < estimation.FEWEST:
        return None
    test = diagnosis.arch_lm(analysis)
    if test is None or test.p_value > 0.001:
        return None
    # Two outliers near each other fool ARCH-LM, and correlated errors have correlated sizes.
    ranks = np.argsort(np.argsort(np.abs(errors))).astype(float)
    sizes, signed = correlogram(ranks, 5), correlogram(errors, 5)
    excess = (sizes.acf - signed.acf**2)[1:] * np.sqrt(len(errors))
    if max(excess[0], excess.sum() / np.sqrt(len(excess))) < 2.5:
        return None
    return Advice(
        "volatility", "Volatility clusters (ARCH-LM p < 0.001)", remedies.FOLLOW_VOLATILITY
    )


def _why_flat(analysis: Analysis) -> Advice | None:
    fit, ahead = modelling.arima(analysis).fit, modelling.arima_forecast(analysis)
    later = ahead.center[len(ahead.center) // 2 :]
    if len(later) < 2 or not np.ptp(later) < 0.02 * ahead.se[-1] or _is_correlated(analysis):
        return None
    if not fit.order.lost:
        finding = "The forecast goes flat because a stationary model returns to its mean"
    elif fit.order.lost > 1 or "drift" in fit.names:
        finding = "The forecast is flat because its slope is tiny beside the noise"
    elif (change := mean_intervals(diagnosis.varying(analysis), fit)["newey_west"]).covers(0):
        finding = (
            f"The forecast is flat because the mean change, {change.estimate:.2g} "
            f"± {change.upper - change.estimate:.2g}, could be zero"
        )
    else:
        finding = f"The forecast is flat, though the mean change is {change.estimate:.2g} a step"
        return Advice("flat", finding, remedies.ADD_DRIFT, alarm=False)
    return Advice("flat", finding, alarm=False)


RULES: tuple[tuple[Callable[[Analysis], Advice | None], ...], ...] = (
    (_allow_outliers,),
    (negative_forecast, _take_logs),
    (_difference, _undo_difference, _add_season, _add_terms),
    (_follow_volatility,),
    (negative_band,),
    (_why_flat,),
)
"""In order of rank. Within a row, the first rule that speaks explains what the others would see."""
