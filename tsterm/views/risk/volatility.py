"""The volatility model: its coefficients, its path, and what it leaves unexplained."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import numpy as np

from tsterm.analysis import modelling, risk
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.engine.risk.garch import MOST, Garch
from tsterm.engine.stats.residuals import CLEAR, DOUBTFUL
from tsterm.views import future_steps
from tsterm.views.model.estimates import by_name, estimates_table
from tsterm.views.model.fit import model_data, model_notes
from tsterm.views.shapes import Chart, Column, Layer, Line, Part, Rule, Section, Sentence, Table

TERMS = {"omega": "ω", "alpha1": "α ε²", "gamma1": "γ ε² (if ε < 0)", "beta1": "β σ²"}
TESTS = {"ljung_box": "Ljung-Box", "arch_lm": "ARCH-LM", "jarque_bera": "Jarque-Bera"}


def display_unit(analysis: Analysis) -> tuple[float, str]:
    """Return what to multiply residuals by, and their unit. Those of logs read as percentages."""
    return (100.0, "%") if modelling.transform(analysis).lam == 0 else (1.0, "")


def coefficients(analysis: Analysis) -> Section:
    garch, se = risk.garch(analysis), risk.garch_errors(analysis)
    table = estimates_table((name, value, se[name]) for name, value in garch.estimates.items())
    # ω is in squared units of the data, so no one format suits a whole column.
    shown = [
        tuple(future_steps.figure(x, 3) if isinstance(x, float) else x for x in row)
        for row in table.rows
    ]
    notes = model_notes(analysis)
    if np.count_nonzero(~np.isnan(garch.residuals)) > MOST:
        notes.append(f"The volatility model is estimated on the last {MOST:,} residuals.")
    data = {
        "garch": garch.kind,
        "errors": analysis.spec.risk.errors,
        "coefficients": by_name(table),
        "persistence": garch.persistence,
        "half_life": garch.half_life,
        "long_run_volatility": garch.long_run,
        "model": model_data(modelling.arima(analysis)),
        "notes": notes,
    }
    said = [_persistence(garch, analysis.series), *_shape(garch, se)]
    parts: tuple[Part, ...] = (replace(table, rows=shown), *said)
    return Section(f"{garch.name} · {analysis.spec.risk.errors} errors", parts, table, data)


def _persistence(garch: Garch, series: Series) -> Sentence:
    lead = f"Persistence {garch.persistence:.3f}"
    if not garch.reacts:
        return Sentence(f"{lead}, but shocks do not move the volatility.", "muted")
    if garch.half_life is None:
        return Sentence(f"{lead}: a shock to volatility does not fade.", "warn")
    steps = future_steps.span(series, max(round(garch.half_life), 1))
    return Sentence(f"{lead}: half of a shock is gone in {steps}.", "model")


def _shape(garch: Garch, se: dict[str, float]) -> Iterator[Sentence]:
    gamma = garch.estimates.get("gamma1", 0.0)
    if gamma and abs(gamma) > 2 * se["gamma1"]:
        yield Sentence(f"A fall stirs it {'more' if gamma > 0 else 'less'} than a rise does.")
    if garch.dof < 10:
        yield Sentence("The shocks have heavy tails.")
    terms = [term for name, term in TERMS.items() if name in garch.estimates]
    yield Sentence(f"next σ² = {' + '.join(terms)}", "muted")


def plot(analysis: Analysis) -> Section:
    """The standard deviation of each residual given its past, and of the next ones."""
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
    said = [
        f"{when} {future_steps.figure(factor * level, 3)}{unit}" for when, level in levels.items()
    ]
    if series.is_price and unit and (per_year := _steps_a_year(series)) > 1:
        said[0] += f" ({ahead[0] * per_year**0.5:.0%} a year)"
    caption = f"{unit} a {series.calendar.unit}" if unit else "standard deviation"
    opening = future_steps.recent(series, max(30 * steps, 250), steps)
    chart = Chart(tuple(layers), future_steps.axis(series, steps), caption, opening=opening)
    rows = list(zip(future_steps.times(series, steps), ahead.tolist(), strict=True))
    table = Table((Column("time"), Column("volatility")), rows)
    return Section("Volatility", (chart, Sentence(" · ".join(said))), table, {"forecast": table})


def _steps_a_year(series: Series) -> float:
    if series.times is None:
        return 0.0
    years = (series.times[-1] - series.times[0]).total_seconds() / (365.25 * 86_400)
    return (len(series) - 1) / years


def checks(analysis: Analysis) -> Section:
    """The residual tests before and after dividing by the volatility."""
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
    clustered = p_before["arch_lm"] is not None and p_before["arch_lm"] < DOUBTFUL
    data = {"tests": {name: test and asdict(test) for name, test in after.items()}}
    return Section(
        "Standardised residuals", (table, *_findings(analysis, clustered, failed)), table, data
    )


def _findings(analysis: Analysis, clustered: bool, failed: dict[str, float]) -> Iterator[Sentence]:
    if "arch_lm" in failed:
        yield Sentence("Volatility still clusters: try another model (G).", "warn", "--garch")
    elif clustered:
        yield Sentence("The model accounts for the clustering.", "good")
    else:
        yield Sentence("Volatility did not cluster, so constant bands will do.", "muted")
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
