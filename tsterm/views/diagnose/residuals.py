"""Pictures of what the model leaves unexplained."""

import numpy as np

from tsterm.analysis import diagnosis, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.models.base import Fitted
from tsterm.engine.stats import residuals
from tsterm.views.columns import table_of
from tsterm.views.model.correlation import bar_chart, limits_drawn
from tsterm.views.model.fit import model_data, model_notes
from tsterm.views.shapes import (
    Axis,
    Bars,
    Chart,
    Column,
    Line,
    Points,
    Rule,
    Section,
    Sentence,
    Table,
    Tone,
)

TAIL = 3
"""Standard deviations, beyond which a normal sample has 3 values in 1,000."""


def over_time(analysis: Analysis) -> Section:
    errors = diagnosis.errors(analysis)
    line = Line(np.arange(float(len(errors))), errors)
    chart = Chart((Rule(0.0), line), Axis("time", analysis.series.times))
    return Section("ARIMA residuals", (chart,), by_time(modelling.arima(analysis)))


def numbers(analysis: Analysis) -> Section:
    """Each value beside its one-step forecast and its residual, by ARIMA or the model named."""
    arima = modelling.arima(analysis)
    model = modelling.fitted(analysis) if analysis.spec.model.forecaster else arima
    table, notes = by_time(model), model_notes(analysis) if model is arima else list(model.notes)
    if scale := model.transform.label:
        notes.append(f"Fitted values are in the data's units, and residuals on the {scale} scale.")
    data = {"model": model_data(arima), "of": model.label, "residuals": table, "notes": notes}
    return Section(f"Residuals · {model.label}", (table,), table, data)


def by_time(model: Fitted) -> Table:
    series = model.series
    times = np.arange(1, len(series) + 1) if series.times is None else series.times
    columns = {"actual": series.values, "fitted": model.fitted_values, "residual": model.residuals}
    return table_of({"time": times, **columns})


def acf(analysis: Analysis) -> Section:
    return _correlogram(analysis, diagnosis.errors(analysis), "ARIMA residual ACF")


def squares_acf(analysis: Analysis) -> Section:
    return _correlogram(
        analysis, diagnosis.squared_errors(analysis), "ARIMA residuals² ACF", robust=False
    )


def histogram(analysis: Analysis) -> Section:
    centres, counts, normal = analysis.step(residuals.histogram, diagnosis.z_scores(analysis))
    # The curve stops where the tails begin, since its dots would hide their low bars.
    curve = np.where(np.abs(centres) > TAIL, np.nan, normal)
    layers = (Bars(centres, counts, least=0.4), Line(centres, curve, "model", "normal"))
    z = diagnosis.z_scores(analysis)
    beyond, furthest = np.count_nonzero(np.abs(z) > TAIL), z[np.nanargmax(np.abs(z))]
    said = (
        f"{beyond:,} beyond {TAIL}σ, out to {furthest:+.1f}σ" if beyond else f"none beyond {TAIL}σ"
    )
    return Section(
        "ARIMA residual histogram · σ",
        (Chart(layers), Sentence(said, "muted")),
        table_of({"sigma": centres, "count": counts, "normal": normal}),
    )


def quantiles(analysis: Analysis) -> Section:
    normal, sample = analysis.step(residuals.quantile_pairs, diagnosis.z_scores(analysis))
    chart = Chart((Line(normal, normal, "muted"), Points(normal, sample)))
    return Section("ARIMA residual Q-Q", (chart,), table_of({"normal": normal, "sample": sample}))


def tails(analysis: Analysis) -> Section:
    z = diagnosis.z_scores(analysis)
    n, counts = int(np.count_nonzero(~np.isnan(z))), analysis.step(residuals.tail_counts, z)
    rows = [(sigma, count, count / n, normal) for sigma, count, normal in counts]
    table = Table(tuple(map(Column, ("sigma", "count", "share", "normal"))), rows)
    # Over three standard errors of a Poisson count, and one to spare for the rarest.
    tones: list[Tone] = [
        "warn" if count > n * normal + 3 * (n * normal) ** 0.5 + 1 else "plain"
        for _, count, normal in counts
    ]
    shown = Table(
        (Column("beyond"), Column("share"), Column("normal"), Column("count", optional=True)),
        [(f"{k}σ", _percent(share), _percent(normal), count) for k, count, share, normal in rows],
        tones,
    )
    return Section("ARIMA residual tails", (shown,), table, {"tails": table})


def _percent(share: float) -> str:
    """Write a share with enough digits for the normal's 0.0063% beyond 4σ."""
    return f"{share:.1%}" if share >= 0.01 else f"{100 * share:.2g}%"


def _correlogram(analysis: Analysis, values: Floats, title: str, robust: bool = True) -> Section:
    sample = diagnosis.correlogram(analysis, values, robust)
    table = table_of(
        {"lag": np.arange(1, sample.lags + 1), "acf": sample.acf[1:], "limit": sample.limit[1:]}
    )
    return Section(f"{title} · {limits_drawn(sample)}", (bar_chart(analysis, sample),), table)
