"""Whether the series as modelled keeps to one level, and what that level is."""

import numpy as np

from tsterm.analysis import diagnosis, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.stats.mean import mean_intervals, newey_west_lags
from tsterm.engine.stats.significance import HypothesisTest
from tsterm.engine.stats.stationarity import Stationarity, moving_moments, rolling_window
from tsterm.views.model.estimates import by_name
from tsterm.views.shapes import Axis, Band, Chart, Column, Line, Section, Sentence, Table, Tone
from tsterm.wording import counted

METHODS = {"naive": "naive", "newey_west": "Newey-West", "model": "model"}


def p_value(test: HypothesisTest, clipped: bool = False) -> str:
    """Write a p-value. KPSS's is clipped to the range of its table."""
    if clipped and test.p_value >= 0.1:
        return "p > 0.1"
    floor = 0.01 if clipped else 0.001
    return f"p < {floor}" if test.p_value <= floor else f"p = {test.p_value:.2g}"


def evidence(found: Stationarity) -> str:
    tests = {"Engle-Granger" if found.regressors else "ADF": found.adf, "KPSS": found.kpss}
    return ", ".join(f"{name} {p_value(t, name == 'KPSS')}" for name, t in tests.items() if t)


def in_words(found: Stationarity) -> Sentence:
    """Return one verdict from both tests, also when they disagree."""
    if found.adf is None or found.kpss is None:
        return Sentence("Stationarity cannot be tested: too few values, or too regular.", "muted")
    about = " about a trend" if found.trend else ""
    if found.regressors:
        about = " about its regressors"
    verdicts: dict[str, tuple[str, Tone]] = {
        "stationary": (f"Stationary{about}: both tests agree", "good"),
        "not stationary": (f"Not stationary{about}, by both tests: difference it", "bad"),
        "conflicting": (
            f"Not quite stationary{about}: it has no unit root, yet its level drifts or shifts",
            "warn",
        ),
        "inconclusive": (
            "The tests cannot tell a slow return to the mean from a unit root",
            "warn",
        ),
    }
    text, tone = verdicts[found.verdict]
    return Sentence(f"{text} ({evidence(found)}).", tone)


def rolling(analysis: Analysis) -> Section:
    """The verdict, over the moving mean and spread that it is about."""
    values, found = diagnosis.varying(analysis), diagnosis.unit_root(analysis)
    window = rolling_window(len(values), modelling.period(analysis))
    mean, spread = analysis.step(moving_moments, values, window)
    x = np.arange(float(len(values)))
    layers = (Band(x, mean - spread, mean + spread, "± s.d."), Line(x, mean, "model", "mean"))
    chart = Chart(layers, Axis("time", analysis.series.times), f"rolling {window:,}")
    parts = (in_words(found), chart) if np.isfinite(spread).any() else (in_words(found),)
    return Section("Stationarity", parts, data={"stationarity": found.verdict})


def mean(analysis: Analysis) -> Section:
    values, fit = diagnosis.varying(analysis), modelling.arima(analysis).fit
    intervals = analysis.step(mean_intervals, values, fit)
    columns = (
        Column("method", ""),
        Column("estimate", "mean"),
        Column("lower", "95% from"),
        Column("upper", "to"),
        Column("se", "s.e.", optional=True),
    )
    rows = {name: (x.estimate, x.lower, x.upper, x.se) for name, x in intervals.items()}
    table = Table(columns, [(name, *row) for name, row in rows.items()])
    lags = counted(newey_west_lags(fit.n), "lag")
    remark = Sentence(
        f"The naive interval ignores correlation. Newey-West allows for {lags}.", "muted"
    )
    return Section(
        "Mean change" if fit.order.lost else "Mean",
        (Table(columns, [(METHODS[name], *row) for name, row in rows.items()]), remark),
        table,
        {"mean": by_name(table)},
    )
