"""A simulated process: its draw, and what its characteristic roots say before any fit."""

import cmath
import math
from dataclasses import replace

from tsterm.analysis import simulation
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.roots import NEAR, Factor, nearest_pair
from tsterm.engine.simulation.sampler import ON_CIRCLE, factors_of, is_stationary, name_of, order_of
from tsterm.engine.simulation.truth import listed
from tsterm.spec.process import Process
from tsterm.spec.process_options import to_location
from tsterm.views.columns import table_of
from tsterm.views.diagnose.roots import unit_circle
from tsterm.views.model import series
from tsterm.views.shapes import Column, Section, Sentence, Table, Value
from tsterm.wording import spoken_list

COLUMNS = tuple(map(Column, ("factor", "real", "imaginary", "modulus")))
MOST_NAMED = 4
"""How many roots of a factor a sentence spells out."""


def draw(analysis: Analysis) -> Section:
    process, values = simulation.process(analysis), analysis.series.values
    location = to_location(process)
    parts = (*series.raw(analysis).parts, Sentence(f"Source: {location}", "muted"))
    data = {"values": values}
    return Section(f"Simulated {name_of(process)}", parts, table_of({"value": values}), data)


def roots(analysis: Analysis) -> Section:
    process = simulation.process(analysis)
    factors, said = factors_of(process), verdicts(process)
    rows: list[tuple[Value, ...]] = [
        (factor.name, root.real, root.imag, abs(root))
        for factor in factors
        for root in _roots(factor)
    ]
    data = {
        "source": to_location(process),
        "process": name_of(process),
        "roots": (table := Table(COLUMNS, rows)),
        "stationary": is_stationary(process),
        "invertible": all(factor.largest < 1 - ON_CIRCLE for factor in factors[1::2]),
    }
    charts = (replace(unit_circle(factors), caption="1 / root"),) if rows else ()
    return Section(f"Process · {name_of(process)}", (*said, *charts), table, data)


def verdicts(process: Process) -> list[Sentence]:
    """Say whether it is stationary, first, and then whatever else its roots imply."""
    ar, ma, sar, sma = factors_of(process)
    said = [_stationarity(process, ar, sar)]
    if waves := [root for root in _roots(ar) if root.imag > ON_CIRCLE]:
        steps = math.tau / cmath.phase(waves[0])
        said.append(Sentence(f"Complex roots: it cycles, about every {steps:.3g} steps."))
    if process.intercept and is_stationary(process):
        mean = process.intercept / (1 - sum(process.ar)) / (1 - sum(process.sar))
        said.append(Sentence(f"The intercept {process.intercept:g} makes a mean of {mean:g}."))
    if process.ma or process.sma:
        holds = max(ma.largest, sma.largest) < 1 - ON_CIRCLE
        text = f"{'Invertible' if holds else 'Not invertible'}: {_placed(ma, sma)}"
        said.append(Sentence(text, "good" if holds else "warn"))
    if min(nearest_pair(ar, ma), nearest_pair(sar, sma)) < NEAR:
        said.append(
            Sentence("An AR and an MA root nearly cancel: no fit can pin them down.", "warn")
        )
    return said


def _stationarity(process: Process, ar: Factor, sar: Factor) -> Sentence:
    order = order_of(process)
    if max(ar.largest, sar.largest) > 1 - ON_CIRCLE:
        return Sentence(f"Not stationary: {_placed(ar, sar)}", "bad")
    rest = f" The {_placed(ar, sar)}" if order.p or order.P else ""
    if order.lost:
        counts = (f"{name} = {count}" for name, count in (("d", order.d), ("D", order.D)) if count)
        return Sentence(f"Not stationary until differenced ({', '.join(counts)}).{rest}", "warn")
    if process.drift or process.kind == "sine":
        cause = "a trend" if process.drift else "the sine"
        return Sentence(f"Not stationary: its mean follows {cause}.{rest}", "warn")
    return Sentence(f"Stationary: {_placed(ar, sar) if rest else 'it has no AR roots.'}", "good")


def _roots(factor: Factor) -> list[complex]:
    """Return the roots, nearest to the origin first."""
    return [1 / inverse for inverse in factor.inverse_roots.tolist() if abs(inverse) > 1e-100]


def _placed(*factors: Factor) -> str:
    """Write, say, `AR roots 1 and −2; one is on the unit circle.`"""
    named = []
    for factor in factors:
        if words := [_written(root) for root in _roots(factor) if root.imag >= -ON_CIRCLE]:
            if len(words) > MOST_NAMED:
                words[MOST_NAMED:] = ["others"]
            noun = "roots" if len(factor.inverse_roots) > 1 else "root"
            named.append(f"{factor.name} {noun} {spoken_list(words)}")
    largest = max(factor.largest for factor in factors)
    side = "on" if abs(largest - 1) <= ON_CIRCLE else "inside" if largest > 1 else "outside"
    count = sum(len(factor.inverse_roots) for factor in factors)
    which = "" if count == 1 else "all " if side == "outside" else "the nearest "
    return f"{'; '.join(named)}, {which}{side} the unit circle."


def _written(root: complex) -> str:
    real = listed((round(root.real, 4),))
    return f"{real} ± {root.imag:.4g}i" if root.imag > ON_CIRCLE else real
