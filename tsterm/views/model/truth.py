"""Estimates held against the truth: in one draw, and over many."""

import math
import time
from collections.abc import Iterator

import numpy as np

from tsterm.analysis import simulation
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.models.arima.differencing import is_constant
from tsterm.engine.simulation.experiment import Tally
from tsterm.engine.simulation.truth import truth_of
from tsterm.engine.stats.correlation import Z95
from tsterm.views.shapes import (
    Bars,
    Chart,
    Column,
    Part,
    Rule,
    Section,
    Sentence,
    Table,
    Tone,
    Value,
)

DRAFT_SECONDS = 0.25
INTERVALS = {"naive": "naive", "newey_west": "Newey-West", "model": "fitted model"}

ESTIMATES = (
    *map(Column, ("term", "true", "estimate")),
    Column("covers"),
    Column("lower", "95% from", optional=True),
    Column("upper", "to", optional=True),
    Column("se", "s.e.", optional=True),
)
SPREAD = (
    *map(Column, ("term", "true", "mean", "sd")),
    Column("coverage", "covered", "percent"),
    Column("lower", "2.5%", optional=True),
    Column("upper", "97.5%", optional=True),
)
ORDERS = (
    Column("criterion", "picked by"),
    Column("true_order", "true order", "percent"),
    Column("larger", "larger", "percent"),
    Column("other", "misses a term", "percent", optional=True),
)
MEANS = (Column("interval", "95% interval"), Column("coverage", "covers the mean", "percent"))


def estimates(analysis: Analysis) -> Section:
    process = simulation.process(analysis)
    truth, fit = truth_of(process), simulation.fit(analysis)
    found = zip(truth.coefficients.items(), fit.estimates.tolist(), fit.se.tolist(), strict=True)
    rows = []
    for (name, true), value, se in found:
        covers = None if math.isnan(se) else abs(value - true) <= Z95 * se
        rows.append((name, true, value, covers, value - Z95 * se, value + Z95 * se, se))
    tones: list[Tone] = ["plain" if row[3] else "warn" for row in rows]
    table = Table(ESTIMATES, rows, tones)
    notes = [
        *truth.notes,
        *([f"{fit.inadmissibility} Its intervals are unreliable."] if fit.inadmissibility else []),
    ]
    parts: tuple[Part, ...] = (
        *([table] if rows else []),
        *(Sentence(note, "warn") for note in notes),
        Sentence(f"σ² {truth.sigma2:.4g}, estimated {fit.sigma2:.4g}", "muted"),
    )
    variance = {"true": truth.sigma2, "estimate": fit.sigma2}
    data = {"coefficients": table, "sigma2": variance, "notes": notes}
    return Section(f"Truth · {truth.order}", parts, table, data)


def experiment(analysis: Analysis) -> Iterator[Section]:
    shown = time.monotonic()
    for done in simulation.repeating(analysis):
        if done >= 10 and time.monotonic() - shown > DRAFT_SECONDS:
            yield _experiment(analysis)
            shown = time.monotonic()
    yield _experiment(analysis)


def _experiment(analysis: Analysis) -> Section:
    design, replicates = simulation.experiment(analysis), simulation.replicates(analysis)
    outcome, true = design.outcome(replicates), design.truth.coefficients
    spread = _spread(outcome, dict(true))
    orders = Table(ORDERS, [(kind.upper(), *shares) for kind, shares in outcome.orders.items()])
    means = Table(MEANS, list(outcome.means.items()))
    tones: list[Tone] = ["good" if share > 0.9 else "bad" for share in outcome.means.values()]
    named = Table(MEANS, [(INTERVALS[k], share) for k, share in outcome.means.items()], tones)
    largest = design.rivals[-1]
    parts: list[Part] = [table for table in (spread, named, orders) if table.rows]
    parts.append(
        Sentence(f"The criteria chose among p ≤ {largest.p} and q ≤ {largest.q}.", "muted")
    )
    if true and not is_constant(first := outcome.estimates[:, 0], abs(first[0])):
        name = next(iter(true))
        parts.append(_histogram(first, name, true[name]))
    count = f"{len(replicates):,}"
    if len(replicates) < analysis.spec.identify.draws:
        count += f" of {analysis.spec.identify.draws:,}"
    data = {
        "draws": len(replicates),
        "estimates": spread,
        "orders": orders,
        "mean_intervals": means,
    }
    return Section(
        f"Experiment · {count} draws", tuple(parts), spread, {**data, "notes": design.truth.notes}
    )


def _spread(outcome: Tally, true: dict[str, float]) -> Table:
    rows: list[tuple[Value, ...]] = [
        (name, true[name], x.mean(), x.std(ddof=1), coverage, *np.quantile(x, (0.025, 0.975)))
        for name, x, coverage in zip(true, outcome.estimates.T, outcome.coverage, strict=True)
    ]
    return Table(SPREAD, rows)


def _histogram(estimates: Floats, name: str, true: float) -> Chart:
    counts, edges = np.histogram(estimates, 30)
    bars = Bars((edges[:-1] + edges[1:]) / 2, counts.astype(float))
    return Chart((bars, Rule(true, True, "model", "true")), caption=f"estimates of {name}")
