from tsterm.data.series import Series
from tsterm.engine.models.arima.model import estimate
from tsterm.engine.models.arima.preparation import prepare_data
from tsterm.engine.progress import Progress


def build(values, arima_spec, regressors=None, progress=None):
    """Fit an ARIMA model to plain values, as the engine's own settings say."""
    series = Series(values, regressors=regressors or {})
    return estimate(prepare_data(series, arima_spec), arima_spec, progress or Progress())
