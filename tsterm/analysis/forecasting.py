"""The forecast as the user gets it: with the chosen bands, and paths that agree with them."""

from tsterm.analysis import modelling, risk
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.models.forecast import Forecast, MeanForecast
from tsterm.engine.models.paths import enough_paths
from tsterm.engine.risk.garch import Garch
from tsterm.engine.risk.garch_bands import GarchForecast, variance_behind
from tsterm.errors import ModelError


def volatility(analysis: Analysis) -> Garch | None:
    """Return the variance model behind the bands, or None if their variance is constant."""
    if not analysis.spec.risk.garch_bands:
        return None
    modelling.arima(analysis)  # Its refusal has a remedy of its own.
    try:
        return risk.garch(analysis)
    except ModelError as refusal:
        raise ModelError(refusal.cause, "Leave out --garch-bands (g in the dashboard).") from None


def forecast(analysis: Analysis) -> Forecast:
    """Return the forecast with the bands and the `point` that the Spec asks for."""
    ahead = modelling.forecast(analysis)
    if garch := volatility(analysis):
        usual = variance_behind(ahead, modelling.arima(analysis))
        ahead = analysis.step(GarchForecast, ahead, garch, usual)
    return analysis.step(MeanForecast, ahead) if gives_mean(analysis) else ahead


def gives_mean(analysis: Analysis) -> bool:
    return (analysis.spec.forecast.point or modelling.fitted(analysis).point) == "mean"


def paths(analysis: Analysis, count: int | None = None) -> Floats:
    """Return seeded futures, a row a step. Without a count, enough of them to measure chances."""
    ahead = forecast(analysis)
    count = count or enough_paths(len(ahead.median))
    return analysis.step(type(ahead).paths, ahead, count, analysis.spec.forecast.seed)
