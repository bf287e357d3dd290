"""The chance of crossing a threshold, and the levels that are within reach."""

import numpy as np

from tsterm.analysis import forecasting, modelling, risk
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.paths import Crossing
from tsterm.views import future_steps
from tsterm.views.shapes import Chart, Column, Line, Section, Sentence, Table, Value

CHANCES = (0.5, 0.2, 0.05)


def threshold(analysis: Analysis) -> Section:
    """The chance of crossing the threshold by each step; without one, the levels within reach."""
    analysis = risk.basis(analysis)
    series, steps = analysis.series, modelling.horizon(analysis)
    title = f"Threshold · {future_steps.span(series, steps)}"
    if analysis.spec.forecast.threshold is None:
        return _reach(analysis, title)
    crossing = forecasting.crossing(analysis, analysis.spec.forecast.threshold)
    line = Line(
        future_steps.positions(series, steps), np.append(0, 100 * crossing.by_step), "model"
    )
    chart = Chart((line,), future_steps.axis(series, steps), "% chance of having crossed")
    rows = list(zip(future_steps.times(series, steps), crossing.by_step.tolist(), strict=True))
    table = Table((Column("time"), Column("chance", style="percent")), rows)
    data = {"threshold": crossing_data(analysis, crossing)}
    return Section(title, (crossing_in_words(analysis, crossing), chart), table, data)


def _reach(analysis: Analysis, title: str) -> Section:
    paths = forecasting.paths(analysis)
    dips, peaks, chances = paths.min(axis=0), paths.max(axis=0), np.linspace(0.01, 0.99, 99)
    curves = (
        Line(np.quantile(dips, chances), 100 * chances, "other", "dips to"),
        Line(np.quantile(peaks, chances), 100 * (1 - chances), "model", "peaks at"),
    )
    table = Table(
        (Column("chance", style="percent"), Column("low", "dips to"), Column("high", "peaks at")),
        [(p, float(np.quantile(dips, p)), float(np.quantile(peaks, 1 - p))) for p in CHANCES],
    )
    hint = Sentence("Set a threshold (!) for a date.", "muted", "--threshold")
    return Section(title, (hint, Chart(curves, caption="% chance"), table), table, {"reach": table})


def crossing_in_words(analysis: Analysis, crossing: Crossing) -> Sentence:
    series, chance = analysis.series, crossing.chance
    odds = "Under 1%" if chance < 0.01 else "Over 99%" if chance > 0.99 else f"{chance:.0%}"
    text = (
        f"{odds} chance of {'rising' if crossing.rising else 'falling'} to "
        f"{crossing.threshold:,.10g} within {future_steps.span(series, len(crossing.by_step))}"
    )
    if chance >= 0.01 and (step := crossing.step(0.5)) is not None:
        text += f"{'; if so' if chance <= 0.99 else ''}, around {future_steps.label(series, step)}"
    return Sentence(f"{text}.", "warn" if chance >= 0.5 else "plain")


def crossing_data(analysis: Analysis, crossing: Crossing) -> dict[str, Value]:
    """`time` is the median time of the paths that cross; four in five fall between the others."""
    times = future_steps.times(analysis.series, len(crossing.by_step))
    steps = {"time": crossing.step(0.5), "early": crossing.step(0.1), "late": crossing.step(0.9)}
    return {
        "value": crossing.threshold,
        "direction": "up" if crossing.rising else "down",
        "probability": crossing.chance,
        **{key: None if step is None else times[step] for key, step in steps.items()},
    }
