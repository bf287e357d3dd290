"""Two series: their cross-correlation, and the spread between them."""

import numpy as np

from tsterm.analysis import relation
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Regressor
from tsterm.engine.stats.cointegration import Cointegration
from tsterm.engine.stats.cross_correlation import CrossCorrelation
from tsterm.spec import edits
from tsterm.spec.edits import Edit, Shown
from tsterm.spec.spec import Spec
from tsterm.views import future_steps
from tsterm.views.actions import Action, Actions, Question
from tsterm.views.columns import table_of
from tsterm.views.model.stationarity import p_value
from tsterm.views.shapes import Axis, Bars, Chart, Line, Part, Rule, Section, Sentence
from tsterm.wording import figure

MOST_OFFERED = 8
"""Columns in the list that enter shows. Any other can be typed."""


def lead(analysis: Analysis) -> Section:
    if analysis.spec.identify.other is None and analysis.second is None:
        return _invitation(analysis, "Lead and lag", "which of the two leads")
    return lead_as_asked(analysis)


def lead_as_asked(analysis: Analysis) -> Section:
    """The cross-correlation, and the lag that stands out in it."""
    other, found = relation.second(analysis), relation.cross_correlation(analysis)
    table = table_of({"lag": found.lags, "ccf": found.ccf, "limit": found.limit})
    is_plain = analysis.spec.identify.plain_limits
    limits = "±1.96/√n" if is_plain else "robust limits"
    bars = Bars(found.lags.astype(float), found.ccf, found.limit)
    chart = Chart((bars,), caption=f"right of 0, {other.name} leads")
    order = relation.prewhitened(analysis).order
    notes = [
        *other.notes,
        f"Both series were filtered by {order}, a model of {other.name}.",
        *_scale_notes(analysis),
    ]
    data = {"with": other.name, "n": found.n, "lead": found.lead, "ccf": table, "notes": notes}
    adopt = _adoption(analysis, found.lead)
    parts: tuple[Part, ...] = (
        _lead_in_words(analysis, found),
        *_how_to_adopt(analysis, found, adopt),
        chart,
    )
    actions = adopt or _choices(analysis)
    return Section(f"Cross-correlation · {limits}", parts, table, data, actions)


def spread(analysis: Analysis) -> Section:
    """The Engle-Granger test, over the spread that it is about."""
    if analysis.spec.identify.other is None and analysis.second is None:
        return _invitation(analysis, "Spread", "whether the two are tied together")
    series, other = analysis.series, relation.second(analysis)
    found = relation.cointegration(analysis)
    ours, theirs = (
        f"{scale.label} {each.name}".strip()
        for scale, each in zip(relation.scales(analysis), (series, other), strict=True)
    )
    slope, intercept = (
        f"{'−' if term > 0 else '+'} {figure(abs(term))}" for term in (found.slope, found.intercept)
    )
    x = np.arange(float(len(series)))
    bounds = [Rule(side * 2 * found.sd, tone="warn") for side in (-1, 1) if found.cointegrated]
    chart = Chart((Rule(0.0), *bounds, Line(x, found.spread)), Axis("time", series.times))
    times = np.arange(1, len(series) + 1) if series.times is None else series.times
    table = table_of({"time": times, "spread": found.spread})
    last = int(np.flatnonzero(~np.isnan(found.spread))[-1])
    data = {
        "statistic": found.test.statistic,
        "p_value": found.test.p_value,
        "lags": found.test.df,
        "cointegrated": found.cointegrated,
        "intercept": found.intercept,
        "slope": found.slope,
        "half_life": found.half_life,
        "last_z": float(found.spread[last] / found.sd),
    }
    parts: tuple[Part, ...] = (
        *_tie_in_words(analysis, found, last),
        chart,
        Sentence(f"spread = {ours} {slope} × {theirs} {intercept}", "muted"),
    )
    whole = {"cointegration": data, "spread": table}
    return Section("Spread · Engle-Granger", parts, table, whole, _choices(analysis))


def _lead_in_words(analysis: Analysis, found: CrossCorrelation) -> Sentence:
    series, other = analysis.series, relation.second(analysis)
    if (lag := found.lead) is None:
        reach = future_steps.span(series, int(found.lags[-1]))
        return Sentence(f"Neither series leads the other by up to {reach}.", "muted")
    evidence = f"correlation {found.at(lag):.2f}"
    if also := sorted(found.clear_lags[1:4]):
        evidence += f"; also at lag{'s' * (len(also) > 1)} {', '.join(map(str, also))}"
    if lag == 0:
        way = "together" if found.at(0) > 0 else "in opposite directions"
        return Sentence(f"The two move {way} within the same {series.calendar.unit} ({evidence}).")
    first, second = (other, series) if lag > 0 else (series, other)
    steps = future_steps.span(series, abs(lag))
    return Sentence(f"{first.name} leads {second.name} by {steps} ({evidence}).", "good")


def _how_to_adopt(analysis: Analysis, found: CrossCorrelation, adopt: Actions) -> list[Sentence]:
    if not adopt:
        return []
    option = f"--regressors {_regressor(analysis, found.lead or 0)}"
    return [Sentence("Forecast with it as a regressor (enter).", "muted", option)]


def _regressor(analysis: Analysis, lag: int) -> str:
    return Regressor(analysis.spec.identify.other or "", lag).name


def _adoption(analysis: Analysis, lag: int | None) -> Actions:
    """Only a series that leads is known in time to help a forecast."""
    if lag is None or lag <= 0 or analysis.spec.identify.other is None:
        return ()
    if (name := _regressor(analysis, lag)) in analysis.spec.data.regressors:
        return ()

    def edit(spec: Spec, shown: Shown) -> Spec:
        return spec.varied(regressors=(*spec.data.regressors, name))

    return (Action(f"use {name} as a regressor", edit),)


def _tie_in_words(analysis: Analysis, found: Cointegration, last: int) -> list[Sentence]:
    series, test = analysis.series, p_value(found.test)
    if not found.both_wander:
        text = "One of the two keeps to its own level, so cointegration does not apply."
        return [Sentence(text, "muted")]
    if not found.cointegrated:
        return [Sentence(f"There is no sign that they are tied: the spread may wander ({test}).")]
    closes = ""
    if found.half_life is not None:
        steps = future_steps.span(series, max(round(found.half_life), 1))
        closes = f": half of a spread closes in {steps}"
    z = found.spread[last] / found.sd
    now = f"{abs(z):.1f} s.d. {'above' if z > 0 else 'below'} its mean"
    return [
        Sentence(f"They are cointegrated ({test}){closes}.", "good"),
        Sentence(f"At {series.label(last)} the spread is {now}."),
    ]


def _scale_notes(analysis: Analysis) -> list[str]:
    ours, theirs = relation.scales(analysis)
    if ours.lam is None:
        return []
    which = "Both series are" if theirs == ours else f"Only {analysis.series.name} is"
    return [f"{which} on the {ours.label} scale."]


def _invitation(analysis: Analysis, title: str, purpose: str) -> Section:
    text = f"Pick a second series (enter) to see {purpose}."
    return Section(title, (Sentence(text, "muted", "--with"),), actions=_choices(analysis))


def _choices(analysis: Analysis) -> Actions:
    def compare(name: str) -> Edit:
        return edits.assign(other=name.strip() or None)

    question = Question(
        "Second series", "A column, a file or a ticker, such as yahoo:SPY.", compare
    )
    columns = analysis.series.other_columns[:MOST_OFFERED]
    offered = (Action(f"compare with {name}", compare(name)) for name in columns)
    return (*offered, Action("compare with a file or a ticker", question))
