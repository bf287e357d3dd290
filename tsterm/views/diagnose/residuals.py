"""Pictures of what the model leaves unexplained."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsterm.analysis import diagnosis
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.stats import residuals
from tsterm.views.model.correlation import bar_chart
from tsterm.views.shapes import Axis, Bars, Chart, Column, Line, Points, Rule, Section, Table, Tone


def over_time(analysis: Analysis) -> Section:
    errors = diagnosis.errors(analysis)
    line = Line(np.arange(float(len(errors))), errors)
    return Section("Residuals", (Chart((Rule(0.0), line), Axis("time", analysis.series.times)),))


def acf(analysis: Analysis) -> Section:
    return _correlogram(analysis, diagnosis.errors(analysis), "Residual ACF")


def squares_acf(analysis: Analysis) -> Section:
    return _correlogram(
        analysis, diagnosis.squared_errors(analysis), "ACF of squares", robust=False
    )


def histogram(analysis: Analysis) -> Section:
    centres, counts, normal = analysis.step(residuals.histogram, diagnosis.z_scores(analysis))
    chart = Chart((Bars(centres, counts), Line(centres, normal, "model", "normal")))
    return Section("Histogram · σ", (chart,), _table(sigma=centres, count=counts, normal=normal))


def quantiles(analysis: Analysis) -> Section:
    normal, sample = analysis.step(residuals.quantile_pairs, diagnosis.z_scores(analysis))
    chart = Chart((Line(normal, normal, "muted"), Points(normal, sample)))
    return Section("Normal Q-Q", (chart,), _table(normal=normal, sample=sample))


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
    return Section("Tails", (shown,), table, {"tails": table})


def _percent(share: float) -> str:
    """Write a share with enough digits for the normal's 0.0063% beyond 4σ."""
    return f"{share:.1%}" if share >= 0.01 else f"{100 * share:.2g}%"


def _table(**columns: NDArray[Any]) -> Table:
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return Table(tuple(map(Column, columns)), list(rows))


def _correlogram(analysis: Analysis, values: Floats, title: str, robust: bool = True) -> Section:
    sample = diagnosis.correlogram(analysis, values, robust)
    table = _table(lag=np.arange(1, sample.lags + 1), acf=sample.acf[1:], limit=sample.limit[1:])
    return Section(title, (bar_chart(analysis, sample),), table)
