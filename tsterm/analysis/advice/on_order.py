"""Advice on the ARIMA order, from what the residuals and the roots show."""

import math
from collections import deque
from dataclasses import replace

import numpy as np
import pandas as pd

from tsterm.analysis import diagnosis, modelling, orders
from tsterm.analysis.advice import remedies
from tsterm.analysis.advice.piece import Advice
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.engine.models.arima.criteria import LABELS
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.models.arima.order import difference
from tsterm.engine.models.arima.preparation import LONGEST_SEARCHED
from tsterm.engine.models.arima.roots import factorise
from tsterm.engine.stats.correlation import correlogram, default_lags
from tsterm.engine.stats.identification import season_persists
from tsterm.engine.stats.stationarity import stationarity, wanders
from tsterm.spec import edits

LEAST_CORRELATION = 0.05
"""In a long series a smaller correlation can be significant, but it forecasts nothing."""
NEAR_UNIT_ROOT = 0.04
"""An AR root this close to 1. The tests alone take a persistent AR for a unit root too often."""
ADF_ACCEPTS, KPSS_REJECTS = 0.1, 0.01
"""Both tests must be well past 5% to ask for a difference. KPSS's table ends at 1%."""
CANCELLING_ROOT = 0.95
"""An MA root above this all but undoes a difference. A slowly moving level has one too."""
SURELY_CANCELLING = 0.98
"""From here on, the root is 1 to within its error."""
AS_GOOD = 6.0
"""The loss in twice the log likelihood that the luck of three more terms explains."""
OVERDIFFERENCED = -0.4
"""Differenced white noise correlates by −0.5 at lag 1."""
CLEARLY_BETTER = 10.0
"""A model this far behind has essentially no support (Burnham and Anderson, 2002)."""
LONGEST_TABLE = 20_000
"""For a longer series, the whole order table is too much work to do for the advice alone."""
SEASON_Z, SEASON_CORRELATION = 3.0, 0.1
"""The standard errors and the size by which the bar at the season's lag must stand out."""
SMOOTH_SEASON = 0.3
"""A smooth season has no spike, but its bar stands this far above that of half a season."""
SEASONS = {"daily": 1.0, "weekly": 7.0, "monthly": 30.4, "yearly": 365.25}
"""In days. A season within a tenth of one of these is called by its name."""


def is_correlated(analysis: Analysis) -> bool:
    white = diagnosis.whiteness(analysis)
    return bool(white and white.correlated and abs(white.worst) > LEAST_CORRELATION)


def wandering_level(analysis: Analysis) -> Advice | None:
    fit = modelling.arima(analysis).fit
    if fit.order.d + fit.order.D >= edits.MOST_DIFFERENCES:
        return None
    roots = factorise(fit.order, fit.arma)[0].inverse_roots
    if not (np.abs(roots - 1).min(initial=1) < NEAR_UNIT_ROOT or is_correlated(analysis)):
        return None
    tests = diagnosis.unit_root(analysis)
    if tests.adf is None or tests.kpss is None:
        return None
    if tests.adf.p_value <= ADF_ACCEPTS or tests.kpss.p_value > KPSS_REJECTS:
        return None
    cause = "The slope keeps changing" if fit.order.d else "The level wanders and does not return"
    if tests.regressors:
        cause = "The series drifts away from its regressors, so their link may be spurious"
    evidence = f"ADF p = {tests.adf.p_value:.2f}, KPSS p < {KPSS_REJECTS}"
    return Advice("difference", cause, evidence, remedies.step(fit.order, "difference", "d", +1))


def needless_difference(analysis: Analysis) -> Advice | None:
    fit, automatic = modelling.arima(analysis).fit, analysis.spec.model.automatic
    order = fit.order
    if not order.d:
        return None
    if order.q:
        root = float(factorise(order, fit.arma)[1].inverse_roots.real.max())
        suspect = root > (CANCELLING_ROOT if automatic else SURELY_CANCELLING)
        evidence = f"an MA root of {root:.2f} undoes it"
    else:
        first = diagnosis.correlogram(analysis, diagnosis.varying(analysis)).acf[1]
        suspect, evidence = first < OVERDIFFERENCED, f"lag 1 correlates by {first:.2f}"
    if not suspect:
        return None
    less = difference(modelling.prepared_data(analysis).target, order.d - 1, order.D, order.period)
    if automatic:
        # It was KPSS that asked for the difference, so that test cannot be the judge.
        if wanders(less) or not _fits_as_well(analysis.varied(diff=order.d - 1), fit):
            return None
        remedy = remedies.search_with(order.d - 1)
    elif stationarity(less).verdict == "stationary":
        remedy = remedies.step(order, "undo it", "d", -1)
    else:
        return None
    cause = "The series is stationary without the difference"
    if order.d > 1:
        cause = "One difference is enough"
    return Advice("undo difference", cause, evidence, remedy)


def _fits_as_well(other: Analysis, fit: Fit) -> bool:
    """Criteria cannot be compared across differences, but one-step errors can."""
    return modelling.arima(other).sigma2 <= fit.sigma2 * math.exp(AS_GOOD / fit.n)


def better_cell(analysis: Analysis) -> Advice | None:
    """The stepwise search stops at a peak, which need not be the highest in the table."""
    model = analysis.spec.model
    if not model.automatic or len(analysis.series) > LONGEST_TABLE:
        return None
    fit, kind = modelling.arima(analysis).fit, model.criterion
    cells = deque(orders.filling(analysis), maxlen=1)[0].values()
    admissible = [cell.fit for cell in cells if cell.fit and not cell.trouble]
    best = min(admissible, key=lambda each: each.score(kind), default=fit)
    if not (behind := fit.score(kind) - best.score(kind)) >= CLEARLY_BETTER:
        return None
    cause = f"The search missed {best.order}, which fits clearly better"
    evidence = f"its {LABELS[kind]} is {behind:,.0f} lower"
    remedy, is_alone = remedies.adopt(best.order), _arima_forecasts(analysis)
    if not is_alone:
        remedy = replace(remedy, action="use it alone")
    return Advice("better order", cause, evidence, remedy, alarm=is_alone)


def _arima_forecasts(analysis: Analysis) -> bool:
    """If another model makes the forecast, what ARIMA leaves in its residuals does little harm."""
    return analysis.spec.model.chosen == "arima"


def season_left(analysis: Analysis) -> Advice | None:
    if not _arima_forecasts(analysis):
        return None
    model, errors = modelling.arima(analysis), diagnosis.errors(analysis)
    order, m = model.fit.order, model.fit.order.period
    sample = analysis.step(correlogram, errors, default_lags(len(errors), m))
    if not 1 < m < sample.lags:
        return None
    spike = sample.acf[m]
    peaks = abs(spike) > abs(sample.acf[m - 1]) or spike > sample.acf[m // 2] + SMOOTH_SEASON
    if not (peaks and abs(sample.scores[m]) > SEASON_Z and abs(spike) > SEASON_CORRELATION):
        return None
    if m > LONGEST_SEARCHED and not order.is_seasonal:
        remedy = remedies.add_waves(model.regression.fourier, m)
    elif not order.D and season_persists(sample, m):
        remedy = remedies.step(order, "difference by season", "d", +1, seasonal=True)
    elif spike > 0 and not order.D:
        remedy = remedies.step(order, "add a seasonal AR term", "p", +1, seasonal=True)
    else:
        remedy = remedies.step(order, "add a seasonal MA term", "q", +1, seasonal=True)
    pattern = _pattern(analysis.series, m)
    cause = f"ARIMA misses part of the {pattern}"
    if spike < 0:
        cause = f"ARIMA repeats last season's noise along with the {pattern}"
    return Advice("season", cause, f"residuals correlate by {spike:.2f} at lag {m}", remedy)


def _pattern(series: Series, period: int) -> str:
    if series.times is not None:
        days = (series.times[-1] - series.times[0]) / pd.Timedelta(days=1)
        days *= period / (len(series) - 1)
        for name, length in SEASONS.items():
            if abs(days / length - 1) < 0.1:
                return f"{name} pattern"
    return f"pattern of {period} steps"


def correlation_left(analysis: Analysis) -> Advice | None:
    white = diagnosis.whiteness(analysis)
    if white is None or not (is_correlated(analysis) and _arima_forecasts(analysis)):
        return None
    cause = "ARIMA's errors can be told from earlier ones"
    evidence = f"they correlate by {white.worst:.2f} at lag {white.worst_lag}"
    model = modelling.arima(analysis)
    if analysis.spec.model.automatic:
        return Advice("correlation", f"{cause}, so the bands may be off", evidence)
    remedy = remedies.SEARCH
    if white.worst_lag == 1 and white.worst > 0:
        cause = "ARIMA's errors run in streaks"
        remedy = remedies.step(model.fit.order, "add an AR term", "p", +1)
    elif white.worst_lag == 1:
        cause = "ARIMA overreacts, so its errors zigzag"
        remedy = remedies.step(model.fit.order, "add an MA term", "q", +1)
    return Advice("correlation", cause, evidence, remedy)
