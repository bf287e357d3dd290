"""The volatility of the model's residuals, and the risk that follows from it."""

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.garch import Garch, fit_garch, standard_errors
from tsterm.engine.value_at_risk import Tail, lower_tail

LEVELS = (95.0, 99.0)


def garch(analysis: Analysis) -> Garch:
    residuals = modelling.model(analysis).fit.residuals
    return analysis.step(fit_garch, residuals, analysis.spec.garch, analysis.spec.errors)


def garch_errors(analysis: Analysis) -> dict[str, float]:
    return analysis.step(standard_errors, garch(analysis))


def tails(analysis: Analysis) -> list[Tail]:
    """Return the next value's lower tail at each of `LEVELS`."""
    ahead = modelling.forecast(analysis.varied(horizon=1, model="arima"))
    inputs = garch(analysis), float(ahead.center[0]), ahead.transform
    return [analysis.step(lower_tail, *inputs, level) for level in LEVELS]
