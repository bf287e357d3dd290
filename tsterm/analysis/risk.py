"""The volatility of the model's residuals, and the choices that all risk is worked out under."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import get_args

import numpy as np

from tsterm.analysis import diagnosis, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.models.arima.order import Order
from tsterm.engine.risk.estimation import fit_garch, standard_errors
from tsterm.engine.risk.garch import Errors, Garch, Kind
from tsterm.engine.risk.returns import Returns, recognise
from tsterm.engine.stats import residuals
from tsterm.engine.stats.significance import HypothesisTest
from tsterm.errors import ModelError

Tests = dict[str, HypothesisTest | None]


def returns(analysis: Analysis) -> Returns | None:
    """Say how the series is written, if it holds an asset's returns."""
    return analysis.step(recognise, analysis.series.values, analysis.series.name)


def is_asset(analysis: Analysis) -> bool:
    return analysis.series.is_price or returns(analysis) is not None


def is_metric(analysis: Analysis) -> bool:
    """Say whether it is dated and no asset, so that limits matter more to it than volatility."""
    return analysis.series.times is not None and not is_asset(analysis)


def on_returns(analysis: Analysis) -> Analysis:
    """Model a price by its log, and so by its returns, unless a transform or --no-log is given.

    An asset's model is the ARIMA alone, whose residuals the variance model describes. A crash is
    the very risk to be measured, so it is set aside as an outlier only on request.
    """
    series, model = analysis.series, analysis.spec.model
    if not is_asset(analysis):
        return analysis
    is_open = model.log is None and model.box_cox is None
    if is_open and np.nanmin(series.values) > 0:
        analysis = analysis.varied(log=True)
    if model.automatic and model.diff is None and returns(analysis):
        # Returns are differences already, and KPSS would take another from one series in 20.
        analysis = analysis.varied(diff=0)
    return analysis.varied(model="arima", outliers=bool(model.outliers))


def basis(analysis: Analysis) -> Analysis:
    """Return the choices behind every chance on the Risk page, so that all of them agree.

    Its forecast follows the variance model, unless there are too few residuals to fit one.
    """
    analysis = on_returns(analysis).varied(holdout=False)
    try:
        garch(analysis)
    except ModelError:
        return analysis.varied(garch_bands=False)
    return analysis.varied(garch_bands=True)


def garch(analysis: Analysis) -> Garch:
    spec = analysis.spec
    return analysis.step(fit_garch, diagnosis.errors(analysis), spec.risk.garch, spec.risk.errors)


def garch_errors(analysis: Analysis) -> dict[str, float]:
    return analysis.step(standard_errors, garch(analysis))


def variance_models(analysis: Analysis) -> Iterator[Garch]:
    """Yield every variance model that converges on the residuals."""
    for errors, kind in product(get_args(Errors), get_args(Kind)):
        analysis.progress.check()
        with suppress(ModelError):
            yield garch(analysis.varied(garch=kind, errors=errors))


def volatility_varies(analysis: Analysis) -> bool:
    """Say whether the variance model earns its parameters over a constant variance, by BIC."""
    varying, constant = garch(analysis), garch(analysis.varied(garch="constant"))
    return varying.reacts and varying.score("bic") < constant.score("bic")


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
