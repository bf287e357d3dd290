"""The effects that the chosen forecaster really uses."""

from dataclasses import replace

import numpy as np

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.models.base import told
from tsterm.engine.models.terms.effects import Effects, find_effects, find_known
from tsterm.engine.models.terms.exogenous import CALENDAR
from tsterm.engine.models.terms.responses import Response, Responses, usual_value


def effects(analysis: Analysis) -> Effects:
    """ARIMA alone measures them by its own coefficients. The others share one measurement."""
    if analysis.spec.model.chosen != "arima":
        return find_effects(told(analysis.training))
    model = modelling.arima(analysis)
    if model.regression.exogenous is None:
        return analysis.step(Effects, find_known(analysis.training))
    return analysis.step(_by_arima, model)


def _coefficients(model: FittedArima) -> dict[str, tuple[float, float]]:
    """Return each estimate and its standard error, as the log of a factor under a transform.

    Under a Box-Cox transform that holds at the latest level.
    """
    fit, lam = model.fit, model.transform.lam
    recent = model.regression.values[model.regression.values > 0][-50:]
    scale = float(np.mean(recent)) ** -lam if lam and len(recent) else 1.0
    listed = zip(fit.names, fit.estimates.tolist(), fit.se.tolist(), strict=True)
    return {name: (scale * estimate, scale * se) for name, estimate, se in listed}


def _by_arima(model: FittedArima) -> Effects:
    exogenous = model.regression.exogenous
    assert exogenous is not None
    measured, each = _coefficients(model), []
    for name, column in exogenous.names.items():
        if column in exogenous.unused:
            continue
        slope, se = measured.get(f"column {column}") or measured.get(column, (0.0, 0.0))
        each.append(
            Response(
                name, slope, se, exogenous.is_logged(name), usual_value(exogenous.past[column])
            )
        )
    return replace(
        exogenous.effects,
        responses=Responses(model.transform.lam is not None, tuple(each)),
        strength=model.slopes.get(CALENDAR, 1.0),
    )
