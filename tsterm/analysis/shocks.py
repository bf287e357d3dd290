"""The outliers and level shifts of an Analysis: those allowed for, and those only noticed."""

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.shocks import Shock
from tsterm.engine.suspects import find_suspects


def allowed_for(analysis: Analysis) -> tuple[Shock, ...]:
    """Return the gross ones that the model has terms for. It needs no fit."""
    return modelling.groundwork(analysis).regression.shocks


def noticed(analysis: Analysis) -> tuple[Shock, ...]:
    """Return those that still stand out against the fitted model."""
    return analysis.step(find_suspects, modelling.model(analysis).fit)
