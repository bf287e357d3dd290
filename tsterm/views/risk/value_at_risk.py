"""How far the series may fall, and how the same limits did when they were made in advance."""

from dataclasses import replace

from tsterm.analysis import modelling, risk, value_at_risk
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.value_at_risk import Limit
from tsterm.data.series import Series
from tsterm.engine.risk.value_at_risk import BreachRecord
from tsterm.engine.risk.walk_forward import tested
from tsterm.errors import DataError, ModelError
from tsterm.views import future_steps
from tsterm.views.risk.volatility import display_unit
from tsterm.views.shapes import Axis, Chart, Column, Line, Points, Section, Sentence, Table, Value
from tsterm.wording import figure

FALSE_ALARMS = 0.05
"""The chance, shared by all the tests, that sound limits are said to have failed."""
LEAST_EXPECTED = 2.5
"""With fewer breaches expected, a limit that is twice too loose would often pass."""
RECENT = 250
"""The steps on show at first: a year of trading days."""
COLUMNS = (
    Column("level"),
    Column("value_at_risk", "VaR"),
    Column("expected_shortfall", "ES"),
    Column("loss", "VaR", "percent"),
    Column("shortfall_loss", "ES", "percent"),
    Column("breaches", "broke"),
    Column("expected", "due"),
    Column("coverage_p", "Kupiec p", "p_value", optional=True),
    Column("independence_p", "cluster p", "p_value", optional=True),
    Column("steps"),
)


def section(analysis: Analysis) -> Section:
    """The lower tail one step and one horizon ahead, with its record."""
    analysis = risk.basis(analysis)
    series, garch = analysis.series, risk.garch(analysis)
    near, far, notes = value_at_risk.limits(analysis, 1), [], []
    if (steps := modelling.horizon(analysis)) > 1:
        try:
            far = value_at_risk.limits(analysis, steps)
        except (DataError, ModelError) as refusal:
            notes.append(str(refusal))
    limits = [*near, *far]
    parts: list[Chart | Table | Sentence] = [_shown(limits), _verdict(analysis, limits)]
    parts += [_meaning(series, limit) for limit in (near[-1], *far[-1:])]
    if record := near[-1].record:
        path = value_at_risk.past(analysis)
        parts.append(_chart(analysis, near[-1].level, record))
        notes.append(
            f"Breaches are counted from {series.label(path.first)} on, against limits from "
            f"{path.model.label} and {garch.name} as estimated on earlier values alone."
        )
    data = {"value_at_risk": _table(near), "value_at_risk_ahead": _table(far), "notes": notes}
    return Section(f"Value at risk · {garch.name}", tuple(parts), _table(limits), data)


def on_the_page(analysis: Analysis) -> Section:
    """Say so where the threshold and the peak beside it do not follow the variance model."""
    found = section(analysis)
    if analysis.spec.risk.garch_bands or not risk.is_metric(analysis):
        return found
    said = (
        f"These limits follow {risk.garch(risk.basis(analysis)).name}. The threshold and the peak "
        "follow the forecast's own bands, unless those are set to follow volatility too (g)."
    )
    return replace(found, parts=(Sentence(said, "muted", "--garch-bands"), *found.parts))


def _table(limits: list[Limit]) -> Table:
    return Table(COLUMNS, [_row(limit) for limit in limits])


def _row(limit: Limit) -> tuple[Value, ...]:
    tail, loss, record = limit.tail, limit.loss, limit.record
    losses = (loss.floor, loss.shortfall) if loss else (None, None)
    past: tuple[Value, ...] = (0, 0.0, None, None)
    if record:
        past = record.breaches, record.expected, record.coverage_p, record.independence_p
    return limit.level, tail.floor, tail.shortfall, *losses, *past, limit.steps


def _shown(limits: list[Limit]) -> Table:
    """Give losses in percent where there are any, and else the values themselves."""
    kept = [*((3, 4) if limits[0].loss else (1, 2)), 5, 6, 7, 8]
    rows = []
    for limit in limits:
        cells = [cell if at < 5 or limit.record else None for at, cell in enumerate(_row(limit))]
        rows.append((limit.steps, f"{limit.level:g}%", *(cells[at] for at in kept)))
    return Table((COLUMNS[-1], COLUMNS[0], *(COLUMNS[at] for at in kept)), rows)


def _meaning(series: Series, limit: Limit) -> Sentence:
    when = f"by {future_steps.label(series, limit.steps - 1)}"
    if loss := limit.loss:
        worse, mean = f"losing over {loss.floor:.1%} {when}", f"{loss.shortfall:.1%}"
    else:
        worse = f"a value under {figure(limit.tail.floor)} {when.replace('by', 'at')}"
        mean = figure(limit.tail.shortfall)
    chance = f"{100 - limit.level:g}%"
    return Sentence(f"There is a {chance} chance of {worse}; if so, {mean} on average.")


def _chart(analysis: Analysis, level: float, record: BreachRecord) -> Chart:
    series, path = analysis.series, value_at_risk.past(analysis)
    factor, unit = display_unit(analysis)
    at = tested(path)
    x, errors = at.astype(float), factor * path.errors[at]
    layers = (
        Line(x, errors, "muted"),
        Line(x, factor * record.limits, "model", f"{level:g}% VaR"),
        Points(x[record.breached], errors[record.breached], "bad", "breach"),
    )
    opening = float(max(x[0], x[-1] - RECENT)), float(x[-1])
    return Chart(
        layers, Axis("time", series.times), f"errors{f', {unit}' * bool(unit)}", opening=opening
    )


def _verdict(analysis: Analysis, limits: list[Limit]) -> Sentence:
    records = {limit: limit.record for limit in limits if limit.record}
    if not records:
        return Sentence("The series is too short to test these limits out of sample.", "muted")
    alarm = FALSE_ALARMS / (2 * len(records))
    limit, record = min(records.items(), key=lambda pair: pair[1].coverage_p)
    which = f"the {limit.level:g}% limit for {future_steps.span(analysis.series, limit.steps)}"
    if record.coverage_p < alarm and record.breaches > record.expected:
        remedy = ": try t errors (E)" if analysis.spec.risk.errors == "normal" else ""
        return Sentence(f"Out of sample, {which} broke too often{remedy}.", "bad", "--errors t")
    if record.coverage_p < alarm:
        return Sentence(f"Out of sample, {which} was more cautious than it need be.", "warn")
    if min(each.independence_p for each in records.values()) < alarm:
        return Sentence(
            "Out of sample, breaches were as rare as due, but came in clusters.", "warn"
        )
    if min(each.expected for at, each in records.items() if at.steps == 1) < LEAST_EXPECTED:
        return Sentence("The series is too short to test these limits well.", "muted")
    if min(min(each.coverage_p, each.independence_p) for each in records.values()) < FALSE_ALARMS:
        return Sentence("Out of sample, the limits roughly held.")
    return Sentence("Out of sample, the limits held.", "good")
