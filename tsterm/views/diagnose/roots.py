"""The model's inverse roots on the unit circle, and what they imply."""

import cmath
import math
from typing import Literal

import numpy as np

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.polynomials import NEAREST_ROOT
from tsterm.engine.models.arima.roots import NEAR, Factor, factorise, nearest_pair
from tsterm.views.shapes import Chart, Column, Line, Points, Section, Sentence, Table, Tone, Value

COLUMNS = tuple(map(Column, ("factor", "real", "imaginary", "modulus", "cycle")))
MARKS: tuple[tuple[Tone, Literal["cross", "ring"]], ...] = (
    ("data", "cross"),
    ("model", "ring"),
    ("other", "cross"),
    ("third", "ring"),
)


def circle(analysis: Analysis) -> Section:
    fit = modelling.arima(analysis).fit
    ar, ma, seasonal_ar, seasonal_ma = found = factorise(fit.order, fit.arma)
    quality = "stationary once differenced" if fit.order.lost else "stationary"
    gap = min(nearest_pair(ar, ma), nearest_pair(seasonal_ar, seasonal_ma))
    sentences = [
        _verdict("AR", quality, ar, seasonal_ar),
        _verdict("MA", "invertible", ma, seasonal_ma),
    ]
    if gap < NEAR:
        text = f"An AR and an MA root nearly cancel ({gap:.2f} apart): try one term fewer of each."
        sentences.append(Sentence(text, "warn"))
    elif math.isfinite(gap):
        sentences.append(Sentence("No roots cancel.", "good"))
    table = Table(COLUMNS, [_row(f, root) for f in found for root in f.inverse_roots.tolist()])
    data = {
        "inverse": table,
        "stationary": _are_inside(ar, seasonal_ar),
        "invertible": _are_inside(ma, seasonal_ma),
        "cancel": gap < NEAR,
    }
    return Section("Inverse roots", (*sentences, unit_circle(found)), table, {"roots": data})


def _are_inside(*parts: Factor) -> bool:
    return all(part.largest * NEAREST_ROOT <= 1 for part in parts)


def _verdict(name: str, quality: str, *parts: Factor) -> Sentence:
    if not any(len(part.inverse_roots) for part in parts):
        return Sentence(f"{quality.capitalize()}: no {name} roots.", "good")
    largest = max(part.largest for part in parts)
    if not _are_inside(*parts):
        return Sentence(f"Not {quality}: an {name} root is on the circle ({largest:.3f}).", "bad")
    return Sentence(
        f"{quality.capitalize()}: the {name} roots reach {largest:.2f}, inside the circle.", "good"
    )


def _row(factor: Factor, root: complex) -> tuple[Value, ...]:
    """A root off the positive axis makes a cycle, whose length is given in steps."""
    angle = abs(cmath.phase(root))
    cycle = factor.lag * math.tau / angle if angle else None
    return factor.name, root.real, root.imag, abs(root), cycle


def unit_circle(found: list[Factor]) -> Chart:
    """Draw each factor's own inverse roots. In B, any seasonal root would hug the circle."""
    turn = np.linspace(0, math.tau, 121)
    marks = [
        Points(factor.inverse_roots.real, factor.inverse_roots.imag, tone, factor.name, symbol)
        for factor, (tone, symbol) in zip(found, MARKS, strict=True)
        if len(factor.inverse_roots)
    ]
    return Chart((Line(np.cos(turn), np.sin(turn), "muted"), *marks), square=True)
