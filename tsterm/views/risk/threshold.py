"""When the series will cross a threshold, and how high and low it may reach."""

from dataclasses import dataclass

import numpy as np

from tsterm.analysis import limits, modelling, risk
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.limits import EARLY, LATE, LIKELY, CrossingForecast
from tsterm.views import future_steps
from tsterm.views.risk.anomalies import time_at
from tsterm.views.shapes import Chart, Column, Line, Section, Sentence, Table, Tone, Value
from tsterm.wording import figure_or_count

CHANCES = (0.5, 0.2, 0.05)
REMOTE, ALL_BUT_SURE = 0.01, 0.99
"""Simulated paths cannot tell chances beyond these apart."""
_DATES = {"time": LIKELY, "early": EARLY, "late": LATE}


@dataclass(frozen=True)
class Threshold:
    """The answer about a threshold, for any view that gives it."""

    outlook: CrossingForecast
    sentence: Sentence
    data: dict[str, Value]


def answer(analysis: Analysis, limit: float) -> Threshold:
    series = analysis.series
    rising = limits.rises_to(series, limit)
    since = limits.passed_since(series, limit, rising)
    data: dict[str, Value] = {"value": limit, "direction": "up" if rising else "down"}
    if since is not None:
        outlook = limits.within_horizon(analysis, limit, not rising)
        chance = outlook.crossing.chance
        text = (
            f"Already {passed(limit, rising)} since {series.label(since)}. {odds(chance)} chance "
            f"of {'falling' if rising else 'rising'} back to it within {reach(outlook)}."
        )
        time = time_at(series, since)
        data |= {"probability": 1.0, **dict.fromkeys(_DATES, time), "return_probability": chance}
    elif limits.is_open_ended(analysis):
        outlook = limits.until_crossed(analysis, limit, rising)
        text = _dates_in_words(outlook)
        data |= _crossing_data(outlook, {k: outlook.crossing.by(p) for k, p in _DATES.items()})
    else:
        outlook = limits.within_horizon(analysis, limit, rising)
        text = _chance_in_words(outlook)
        data |= _crossing_data(outlook, {k: outlook.crossing.step(p) for k, p in _DATES.items()})
    data |= {"passed": since is not None, "until": time_of(outlook, outlook.steps - 1)}
    is_likely = outlook.crossing.chance >= LIKELY
    tone: Tone = "bad" if since is not None else "warn" if is_likely else "plain"
    return Threshold(outlook, Sentence(text, tone), data)


def threshold(analysis: Analysis) -> Section:
    return _threshold(_as_on_the_page(analysis))


def under_variance_model(analysis: Analysis) -> Section:
    return _threshold(risk.basis(analysis))


def peak(analysis: Analysis) -> Section:
    return _peak(_as_on_the_page(analysis))


def _as_on_the_page(analysis: Analysis) -> Analysis:
    """A metric's chances are those of its forecast and alerts, and others' those of the VaR."""
    return analysis if risk.is_metric(analysis) else risk.basis(analysis)


def _threshold(analysis: Analysis) -> Section:
    """The chance of having crossed the threshold by each step; without one, the peak."""
    if (limit := analysis.spec.forecast.threshold) is None:
        hint = Sentence("Set a threshold (!) to learn when it is crossed.", "muted", "--threshold")
        reached = _peak(analysis)
        return Section(reached.title, (*reached.parts, hint), reached.table, reached.data)
    found = answer(analysis, limit)
    series, steps, crossing = found.outlook.series, found.outlook.steps, found.outlook.crossing
    line = Line(
        future_steps.positions(series, steps), np.append(0, 100 * crossing.by_step), "model"
    )
    caption = f"% chance of having {'risen' if crossing.rising else 'fallen'} to {limit:,.10g}"
    chart = Chart(
        (line,),
        future_steps.axis(series, steps),
        caption,
        opening=_until_settled(found.outlook),
        ceiling=100,
    )
    rows = list(zip(future_steps.times(series, steps), crossing.by_step.tolist(), strict=True))
    table = Table((Column("time"), Column("chance", style="percent")), rows)
    data: dict[str, object] = {"threshold": found.data}
    if series is not analysis.series:
        data["notes"] = [
            f"So far ahead, the chances come from the series' {series.calendar.frequency} "
            f"{'highs' if crossing.rising else 'lows'}, with an automatic model."
        ]
    parts = (
        (found.sentence, chart)
        if crossing.chance >= REMOTE
        else (found.sentence, *peak(analysis).parts)
    )
    return Section(f"Threshold · {reach(found.outlook)}", parts, table, data)


def _peak(analysis: Analysis) -> Section:
    """The highest and the lowest value of the horizon, as distributions."""
    lows, highs = (limits.extremes(analysis, rising) for rising in (False, True))
    chances = np.linspace(0.01, 0.99, 99)
    curves = (
        Line(np.quantile(lows, chances), 100 * chances, "other", "dips to"),
        Line(np.quantile(highs, chances), 100 * (1 - chances), "model", "peaks at"),
    )
    table = Table(
        (Column("chance", style="percent"), Column("low", "dips to"), Column("high", "peaks at")),
        [(p, float(np.quantile(lows, p)), float(np.quantile(highs, 1 - p))) for p in CHANCES],
    )
    low, likely, high = np.quantile(highs, (EARLY, LIKELY, LATE)).tolist()
    within = f", with an 80% chance of {figure_or_count(low)} to {figure_or_count(high)}" * (
        low < high
    )
    dip = figure_or_count(float(np.median(lows)))
    said = Sentence(f"Likely to peak near {figure_or_count(likely)}{within}, and to dip to {dip}.")
    title = f"Peak · {future_steps.span(analysis.series, modelling.horizon(analysis))}"
    data = {"reach": table, "peak": {"median": likely, "lo80": low, "hi80": high}}
    return Section(title, (said, Chart(curves, caption="% chance", ceiling=100)), table, data)


def peak_and_date(analysis: Analysis) -> Section:
    """The peak, led by the threshold's date if there is one."""
    if analysis.spec.forecast.threshold is None:
        return peak(analysis)
    date, reached = threshold(analysis), peak(analysis)
    data = {**reached.data, **date.data}
    return Section(reached.title, (date.parts[0], *reached.parts), reached.table, data)


def odds(chance: float) -> str:
    return (
        "Under 1%" if chance < REMOTE else "Over 99%" if chance > ALL_BUT_SURE else f"{chance:.0%}"
    )


def passed(limit: float, rising: bool) -> str:
    return f"{'over' if rising else 'under'} {limit:,.10g}"


def reach(outlook: CrossingForecast) -> str:
    within = outlook.within
    return within.words if within else future_steps.span(outlook.series, outlook.steps)


def time_of(outlook: CrossingForecast, step: int | None) -> Value:
    return None if step is None else future_steps.times(outlook.series, step + 1)[-1]


def chance_of_crossing(outlook: CrossingForecast) -> str:
    crossing = outlook.crossing
    return (
        f"{odds(crossing.chance)} chance of {'rising' if crossing.rising else 'falling'} to "
        f"{crossing.threshold:,.10g} within {reach(outlook)}"
    )


def _until_settled(outlook: CrossingForecast) -> tuple[float, float] | None:
    """Return the stretch to show: a little beyond where nearly every path has crossed."""
    if (step := outlook.crossing.by(ALL_BUT_SURE)) is None:
        return None
    last = len(outlook.series) - 1
    return last, last + min(1.25 * (step + 2), outlook.steps)


def _chance_in_words(outlook: CrossingForecast) -> str:
    text, chance = chance_of_crossing(outlook), outlook.crossing.chance
    if chance >= REMOTE and (step := outlook.crossing.step(LIKELY)) is not None:
        label = future_steps.label(outlook.series, step)
        text += f"{'; if so' if chance <= ALL_BUT_SURE else ''}, around {label}"
    return f"{text}."


def _dates_in_words(outlook: CrossingForecast) -> str:
    crossing, series = outlook.crossing, outlook.series
    early, likely, late = (
        None if (step := crossing.by(share)) is None else future_steps.label(series, step)
        for share in (EARLY, LIKELY, LATE)
    )
    move = f"{'rise' if crossing.rising else 'fall'} to {crossing.threshold:,.10g}"
    if not likely:
        soonest = f"; at the earliest, {early}" if early else ""
        chance = odds(crossing.chance).lower()
        return f"Not likely to {move} within {reach(outlook)} ({chance} chance){soonest}."
    wait = future_steps.wait(series, crossing.by(LIKELY) or 0)
    if early == late:
        return f"Likely to {move} in {wait}, around {likely}."
    latest = f"as late as {late}" if late else f"not within {reach(outlook)}"
    return (
        f"Likely to {move} in {wait}, around {likely}. It may be as early as {early}, or {latest}."
    )


def _crossing_data(outlook: CrossingForecast, steps: dict[str, int | None]) -> dict[str, Value]:
    times = {key: time_of(outlook, step) for key, step in steps.items()}
    return {"probability": outlook.crossing.chance, **times}
