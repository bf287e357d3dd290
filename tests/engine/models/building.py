from tsterm.data.series import Series
from tsterm.engine.models.arima.model import estimate
from tsterm.engine.models.arima.preparation import prepare_data
from tsterm.engine.models.terms.effects import Effects
from tsterm.engine.models.terms.exogenous import Exogenous
from tsterm.engine.models.terms.known import KnownCauses
from tsterm.engine.progress import Progress


def build(values, arima_spec, regressors=None, progress=None):
    """Fit an ARIMA model to plain values, as the engine's own settings say."""
    series = Series(values, regressors=regressors or {})
    outside = Exogenous(Effects(KnownCauses(series, arima_spec.period))) if regressors else None
    return estimate(prepare_data(series, arima_spec, outside), arima_spec, progress or Progress())
