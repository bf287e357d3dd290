"""The volatility of the model's residuals, and the risk that follows from it."""

from tsterm.analysis import diagnosis, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.models.arima.order import Order
from tsterm.engine.risk.garch import Garch, fit_garch, standard_errors
from tsterm.engine.risk.value_at_risk import Tail, lower_tail
from tsterm.engine.stats import residuals
from tsterm.engine.stats.significance import HypothesisTest

LEVELS = (95.0, 99.0)

Tests = dict[str, HypothesisTest | None]


def garch(analysis: Analysis) -> Garch:
    spec = analysis.spec
    return analysis.step(fit_garch, diagnosis.errors(analysis), spec.risk.garch, spec.risk.errors)


def garch_errors(analysis: Analysis) -> dict[str, float]:
    return analysis.step(standard_errors, garch(analysis))


def tails(analysis: Analysis) -> list[Tail]:
    """Return the next value's lower tail at each of `LEVELS`."""
    ahead = modelling.arima_forecast(analysis.varied(horizon=1))
    inputs = garch(analysis), float(ahead.center[0]), ahead.transform
    return [analysis.step(lower_tail, *inputs, level) for level in LEVELS]


def tests(analysis: Analysis) -> tuple[Tests, Tests]:
    """Test the residuals, and then the standardised residuals."""
    order = modelling.arima(analysis).fit.order
    return analysis.step(_before, diagnosis.errors(analysis), order), analysis.step(
        _after, garch(analysis), order
    )


def _before(errors: Floats, order: Order) -> Tests:
    return _tests(errors, errors, order)


def _after(garch: Garch, order: Order) -> Tests:
    return _tests(garch.standardized, garch.normal_scores, order)


def _tests(errors: Floats, scores: Floats, order: Order) -> Tests:
    white, normal = (
        residuals.whiteness(errors, order.n_arma, order.period),
        residuals.normality(scores),
    )
    return {
        "ljung_box": white.plain if white else None,
        "arch_lm": residuals.arch_lm(errors),
        "jarque_bera": normal.jarque_bera if normal else None,
    }
