"""From the name of a forecaster to its fitted model, with effects and bounds around it."""

import pkgutil

from tsterm.engine.models.base import Fitted, Forecaster, Training, told
from tsterm.engine.models.bounds import bounded
from tsterm.engine.models.terms.adjusted import fit_adjusted
from tsterm.spec.forecasters import FORECASTERS


def fit_chosen(data: Training) -> Fitted:
    """Fit the forecaster that the user chose, within the series' bounds."""
    place = FORECASTERS[data.spec.chosen]
    forecaster: Forecaster = pkgutil.resolve_name(f"tsterm.engine.models.{place}")
    if data.spec.chosen == "arima":  # It takes the same terms as regression columns.
        return bounded(data, forecaster.fit(data))
    return bounded(data, fit_adjusted(forecaster, told(data)))
