"""The outliers and level shifts of an Analysis: those allowed for, and those only noticed."""

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.residual_outliers import find_residual_outliers
from tsterm.engine.stats.outliers import Outlier


def allowed_for(analysis: Analysis) -> tuple[Outlier, ...]:
    """Return the gross ones that the model has terms for. It needs no fit."""
    return modelling.prepared_data(analysis).regression.outliers


def noticed(analysis: Analysis) -> tuple[Outlier, ...]:
    """Return those that still stand out against the fitted model."""
    return analysis.step(find_residual_outliers, modelling.arima(analysis).fit)
