"""An alert, as one line and as data."""

import math
from datetime import datetime

import pandas as pd

from tsterm.analysis.alert import Findings, State, check
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.limits import LIKELY
from tsterm.data.series import Series
from tsterm.errors import DataError
from tsterm.spec.alert import AlertSpec
from tsterm.views import future_steps
from tsterm.views.risk import anomalies, threshold
from tsterm.views.shapes import Section, Sentence, Value
from tsterm.wording import figure_or_count


def alert_section(analysis: Analysis, alert: AlertSpec) -> Section:
    try:
        found = check(analysis, alert, pd.Timestamp(datetime.now().astimezone()))
    except DataError as refusal:
        return unknown(str(refusal))
    return _report(analysis.series, alert, found)


def _report(series: Series, alert: AlertSpec, found: Findings) -> Section:
    last = float(series.values[-1])
    text = f"{series.name} is {figure_or_count(last)}"
    probability, time = None, None
    if breach := found.breach:
        text += (
            f", {threshold.passed(breach.limit, breach.rising)} since {series.label(breach.since)}."
        )
        probability, time = 1.0, anomalies.time_at(series, breach.since)
    elif found.incident:
        text = f"{series.name} is abnormal: {anomalies.in_words(series, found.incident)}."
        time = anomalies.time_at(series, found.incident.first)
    else:
        is_normal = alert.anomaly and not found.refusal
        text += f" at {series.label(len(series) - 1)}{', which is normal' if is_normal else ''}."
    if outlook := found.outlook:
        step = outlook.crossing.by(LIKELY)
        probability, time = outlook.crossing.chance, threshold.time_of(outlook, step)
        around = (
            "" if step is None else f", likely around {future_steps.label(outlook.series, step)}"
        )
        text += f" {threshold.chance_of_crossing(outlook)}{around}."
    if found.refusal:
        text += f" {found.refusal}"
    return _section(found.state, text, probability, time, last)


def unknown(cause: str) -> Section:
    return _section(State.UNKNOWN, cause, None, None, math.nan)


def _section(
    state: State, text: str, probability: float | None, time: Value, last: float
) -> Section:
    line = f"{state.name}: {text}"
    data = {
        "state": state.name.lower(),
        "probability": probability,
        "time": time,
        "value": last,
        "message": line,
        "exit_code": int(state),
    }
    return Section("Alert", (Sentence(line),), data=data)
