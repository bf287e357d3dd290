"""How far the series may move: value at risk, and the chance of crossing a threshold."""

import numpy as np

from tsterm.analysis import forecasting, modelling, risk
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.paths import Crossing
from tsterm.engine.risk.value_at_risk import Tail
from tsterm.views import future_steps
from tsterm.views.risk.volatility import display_unit
from tsterm.views.shapes import Axis, Chart, Column, Line, Points, Section, Sentence, Table, Value

CHANCES = (0.5, 0.2, 0.05)
TAIL_COLUMNS = (
    Column("level"),
    Column("value_at_risk", "VaR"),
    Column("expected_shortfall", "ES"),
    Column("loss", "VaR", "percent"),
    Column("shortfall_loss", "ES", "percent"),
    Column("breaches"),
    Column("expected"),
    Column("coverage_p", "Kupiec p", "p_value", optional=True),
    Column("independence_p", "cluster p", "p_value", optional=True),
)


def value_at_risk(analysis: Analysis) -> Section:
    """The next value's lower tail, and how the same limit did on the past residuals."""
    series, garch, tails = analysis.series, risk.garch(analysis), risk.tails(analysis)
    factor, unit = display_unit(analysis)
    last, worst = float(series.values[-1]), tails[-1]
    as_loss = last > 0 and (series.is_price or modelling.transform(analysis).lam == 0)
    rows = [_tail_row(tail, last if as_loss else None) for tail in tails]
    table = Table(TAIL_COLUMNS, rows)
    kept = [*((3, 4) if as_loss else (1, 2)), *range(5, len(TAIL_COLUMNS))]
    shown = Table(
        (TAIL_COLUMNS[0], *(TAIL_COLUMNS[i] for i in kept)),
        [(f"{row[0]:g}%", *(row[i] for i in kept)) for row in rows],
    )
    x = np.arange(float(len(series)))
    layers = (
        Line(x, factor * garch.residuals, "muted"),
        Line(x, factor * worst.limits, "model", f"{worst.level:g}% VaR"),
        Points(x[worst.breaches], factor * garch.residuals[worst.breaches], "bad", "breach"),
    )
    meaning = Sentence(
        f"A {100 - worst.level:g}% chance of a value under {future_steps.figure(worst.floor)}; "
        f"if so, {future_steps.figure(worst.shortfall)} on average."
    )
    caption = f"residuals, {unit}" if unit else "residuals"
    chart = Chart(
        layers, Axis("time", series.times), caption, opening=future_steps.recent(series, 250)
    )
    notes = ["Past breaches are counted on the data that the model was fitted to."]
    return Section(
        f"Value at risk · next {series.calendar.unit}",
        (chart, shown, _record(analysis, tails), meaning),
        table,
        {"value_at_risk": table, "notes": notes},
    )


def _tail_row(tail: Tail, last: float | None) -> tuple[Value, ...]:
    losses = [1 - value / last if last else None for value in (tail.floor, tail.shortfall)]
    record = len(tail.breaches), tail.expected, tail.coverage_p, tail.independence_p
    return tail.level, tail.floor, tail.shortfall, *losses, *record


def _record(analysis: Analysis, tails: list[Tail]) -> Sentence:
    """Judge the past breaches. The tests share one 5% risk of a false alarm."""
    limit = 0.05 / (2 * len(tails))
    tail = min(tails, key=lambda tail: tail.coverage_p)
    if tail.coverage_p < limit and len(tail.breaches) > tail.expected:
        remedy = ": try t errors (E)" if analysis.spec.risk.errors == "normal" else ""
        return Sentence(f"{tail.level:g}% broke too often{remedy}.", "bad", "--errors t")
    if tail.coverage_p < limit:
        return Sentence(f"The {tail.level:g}% limit was more cautious than it need be.", "warn")
    if min(tail.independence_p for tail in tails) < limit:
        return Sentence("Breaches came about as often as promised, but in clusters.", "warn")
    if tails[-1].expected < 2.5:
        return Sentence("The series is too short to test these limits well.", "muted")
    if min(min(tail.coverage_p, tail.independence_p) for tail in tails) < 0.05:
        return Sentence("In sample, the limits roughly held.")
    return Sentence("In sample, the limits held.", "good")


def threshold(analysis: Analysis) -> Section:
    """The chance of crossing the threshold by each step; without one, the levels within reach."""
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
