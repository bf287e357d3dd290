"""The volatility model: its coefficients, its path, and what it leaves unexplained."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import numpy as np

from tsterm.analysis import modelling, risk
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.engine.models.arima.criteria import LABELS
from tsterm.engine.risk.estimation import MOST
from tsterm.engine.risk.garch import Garch
from tsterm.engine.stats.correlation import Z95
from tsterm.engine.stats.residuals import CLEAR, DOUBTFUL
from tsterm.views import future_steps
from tsterm.views.model.estimates import by_name, estimates_table
from tsterm.views.model.fit import model_data, model_notes
from tsterm.views.shapes import Chart, Column, Layer, Line, Part, Rule, Section, Sentence, Table
from tsterm.wording import figure

TERMS = {"omega": "ω", "alpha1": "α ε²", "gamma1": "γ ε² (if ε < 0)", "beta1": "β σ²"}
LOG_TERMS = "next ln σ² = ω + α (|z| − E|z|) + γ z + β ln σ²"
HEAVY_TAILS = 10
"""Below so many degrees of freedom, the kurtosis of Student's t is above 4."""
TESTS = {"ljung_box": "Ljung-Box", "arch_lm": "ARCH-LM", "jarque_bera": "Jarque-Bera"}


def display_unit(analysis: Analysis) -> tuple[float, str]:
    """Return what to multiply residuals by, and their unit. Those of logs read as percentages."""
    if returns := risk.returns(analysis):
        return 100 * returns.unit, "%"
    return (100.0, "%") if modelling.transform(analysis).lam == 0 else (1.0, "")


def coefficients(analysis: Analysis) -> Section:
    asked, analysis = analysis, risk.on_returns(analysis)
    garch, se = risk.garch(analysis), risk.garch_errors(analysis)
    table = estimates_table((name, value, se[name]) for name, value in garch.estimates.items())
    # ω is in squared units of the data, so no one format suits a whole column.
    shown = [
        (name, *(figure(x, 3) if isinstance(x, float) else x for x in numbers), p)
        for name, *numbers, p in table.rows
    ]
    notes = [*model_notes(analysis), *_scale_notes(asked, analysis)]
    if np.count_nonzero(~np.isnan(garch.residuals)) > MOST:
        notes.append(f"The volatility model is estimated on the last {MOST:,} residuals.")
    data: dict[str, object] = {
        "garch": garch.kind,
        "errors": analysis.spec.risk.errors,
        "coefficients": by_name(table),
        "persistence": garch.persistence,
        "half_life": garch.half_life,
        "long_run_volatility": garch.long_run,
        "loglik": garch.loglik,
        **{str(kind): garch.score(kind) for kind in LABELS},
        "model": model_data(modelling.arima(analysis)),
        "notes": notes,
    }
    said = [_persistence(analysis, garch), *_shape(garch, se)]
    parts: tuple[Part, ...] = (replace(table, rows=shown), *said)
    return Section(f"{garch.name} · {analysis.spec.risk.errors} errors", parts, table, data)


def _scale_notes(asked: Analysis, analysis: Analysis) -> Iterator[str]:
    if analysis.spec.model.log != asked.spec.model.log:
        yield "These are prices, so risk is measured on their log returns, unless --no-log is set."
    if returns := risk.returns(analysis):
        kind = "log returns" if returns.logs else "returns"
        unit = "as fractions" if returns.unit == 1 else "in percent"
        yield f"The values are taken for an asset's {kind}, {unit}."


def _persistence(analysis: Analysis, garch: Garch) -> Sentence:
    if garch.kind == "constant":
        return Sentence("The volatility is taken to be the same at every step.", "muted")
    if not risk.volatility_varies(analysis):
        return Sentence("A constant variance fits as well, so these terms mean little.", "muted")
    lead = f"Persistence {garch.persistence:.3f}"
    if garch.half_life is None:
        return Sentence(f"{lead}: a shock to volatility does not fade.", "warn")
    steps = future_steps.span(analysis.series, max(round(garch.half_life), 1))
    return Sentence(f"{lead}: half of a shock is gone in {steps}.", "model")


def _shape(garch: Garch, se: dict[str, float]) -> Iterator[Sentence]:
    if garch.leverage and abs(garch.leverage) > Z95 * se["gamma1"]:
        more = "more" if garch.leverage > 0 else "less"
        yield Sentence(f"A fall raises the volatility {more} than a rise does.")
    if garch.dof < HEAVY_TAILS:
        yield Sentence("The shocks have heavy tails.")
    terms = " + ".join(term for name, term in TERMS.items() if name in garch.estimates)
    yield Sentence(LOG_TERMS if garch.kind == "egarch" else f"next σ² = {terms}", "muted")


def plot(analysis: Analysis) -> Section:
    """The standard deviation of each residual given its past, and of the next ones."""
    analysis = risk.on_returns(analysis)
    series, garch, steps = analysis.series, risk.garch(analysis), modelling.horizon(analysis)
    factor, unit = display_unit(analysis)
    ahead = np.sqrt(garch.variances(steps))
    joined = np.append(garch.volatility[-1], ahead)
    layers: list[Layer] = [
        Line(np.arange(float(len(series))), factor * garch.volatility, "data", "conditional"),
        Line(future_steps.positions(series, steps), factor * joined, "model", "forecast"),
    ]
    levels = {"Next": ahead[0], f"in {future_steps.span(series, steps)}": ahead[-1]}
    if garch.long_run is not None:
        layers.insert(0, Rule(factor * garch.long_run, label="long run"))
        levels["long run"] = garch.long_run
    said = [f"{when} {figure(factor * level, 3)}{unit}" for when, level in levels.items()]
    if risk.is_asset(analysis) and unit and (per_year := steps_a_year(series)) > 1:
        said[0] += f" ({factor * ahead[0] * per_year**0.5:.0f}% a year)"
    caption = f"{unit} a {series.calendar.unit}" if unit else "standard deviation"
    opening = future_steps.recent(series, max(30 * steps, 250), steps)
    chart = Chart(tuple(layers), future_steps.axis(series, steps), caption, opening=opening)
    rows = list(zip(future_steps.times(series, steps), ahead.tolist(), strict=True))
    table = Table((Column("time"), Column("volatility")), rows)
    return Section(
        f"Volatility · {garch.name}",
        (chart, Sentence(" · ".join(said))),
        table,
        {"forecast": table},
    )


def steps_a_year(series: Series) -> float:
    """Return 0 for undated data."""
    if series.times is None:
        return 0.0
    years = (series.times[-1] - series.times[0]).total_seconds() / (365.25 * 86_400)
    return (len(series) - 1) / years


def checks(analysis: Analysis) -> Section:
    """The residual tests before and after dividing by the volatility."""
    analysis = risk.on_returns(analysis)
    before, after = risk.tests(analysis)
    p_before, p_after = (
        {name: test.p_value if test else None for name, test in tests.items()}
        for tests in (before, after)
    )
    failed = {name: p for name, p in p_after.items() if p is not None and p < DOUBTFUL}
    columns = (
        Column("test"),
        Column("before", "p before", "p_value"),
        Column("after", "p after", "p_value"),
    )
    rows = [(label, p_before[name], p_after[name]) for name, label in TESTS.items()]
    table = Table(columns, rows, ["bad" if name in failed else "plain" for name in TESTS])
    data = {"tests": {name: test and asdict(test) for name, test in after.items()}}
    return Section("Standardised residuals", (table, *_findings(analysis, failed)), table, data)


def _findings(analysis: Analysis, failed: dict[str, float]) -> Iterator[Sentence]:
    if "arch_lm" in failed:
        yield Sentence("Volatility still clusters: try another model (G).", "warn", "--garch")
    elif risk.volatility_varies(analysis):
        yield Sentence("The model accounts for the clustering.", "good")
    else:
        yield Sentence("Volatility does not cluster, so constant bands will do.", "muted")
    if "jarque_bera" not in failed:
        yield Sentence("The errors have the assumed shape.", "good")
    elif analysis.spec.risk.errors == "normal":
        yield Sentence("The errors are not normal: try Student-t (E).", "warn", "--errors t")
    else:
        yield Sentence("The errors are not quite Student-t, even so.", "warn")
    if failed.get("ljung_box", 1) < CLEAR:
        yield Sentence("Some autocorrelation is left: change the order.", "warn")
    elif "ljung_box" in failed:
        yield Sentence("A little autocorrelation may be left; the evidence is weak.", "muted")
