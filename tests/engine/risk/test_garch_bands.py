from dataclasses import replace

import numpy as np
import pytest

import tsterm
from tests.engine.models.building import build
from tests.engine.risk.garch_data import TYPICAL, garch_noise
from tsterm.data.series import Series
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.preparation import ArimaSpec
from tsterm.engine.risk.estimation import fit_garch
from tsterm.engine.risk.garch_bands import GarchForecast


def test_one_step_bands_hold_in_calm_and_wild_periods_where_constant_ones_do_not():
    noise, sigma = garch_noise(4000)
    walk, first = np.cumsum(noise), 1500
    model = build(walk[:first], ArimaSpec(order=Order(0, 1, 0)))
    garch = fit_garch(model.fit.residuals)
    held = {"constant": [], "garch": []}
    for t in range(first, len(walk)):
        model = model.refit(Series(walk[:t]))
        plain = model.forecast(1)
        for name, forecast in (
            ("constant", plain),
            ("garch", GarchForecast(plain, garch, model.sigma2)),
        ):
            lower, upper = forecast.band(95)
            held[name].append(lower[0] <= walk[t] <= upper[0])
        garch = replace(garch, residuals=noise[t : t + 1], volatility=np.sqrt(garch.variances(1)))
    low, high = np.quantile(sigma[first:], [0.25, 0.75])
    calm, wild = sigma[first:] < low, sigma[first:] > high
    constant, varying = np.array(held["constant"]), np.array(held["garch"])
    assert varying[calm].mean() == pytest.approx(0.95, abs=0.025)
    assert varying[wild].mean() == pytest.approx(0.95, abs=0.025)
    assert constant[calm].mean() > 0.985
    assert constant[wild].mean() < 0.88


@pytest.mark.parametrize(("errors", "nu"), [("normal", None), ("t", 4.5), ("t", 8)])
def test_variance_accumulates_through_the_differencing(errors, nu):
    noise = garch_noise(3000, TYPICAL | {"alpha1": 0.08, "beta1": 0.9, "nu": nu})[0]
    values = np.cumsum(noise[1:] + 0.5 * noise[:-1])
    model = build(values, ArimaSpec(order=Order(0, 1, 1)))
    garch = fit_garch(model.fit.residuals, errors=errors)
    forecast = GarchForecast(model.forecast(20), garch, model.sigma2)

    shocks = garch.shocks(20, 40_000, np.random.default_rng(1))
    changes = shocks + model.fit.arma[0] * np.vstack([np.zeros(40_000), shocks[:-1]])
    futures = forecast.median[:, None] + np.cumsum(changes, axis=0)
    assert forecast.paths(40_000, 2).std(axis=1) == pytest.approx(futures.std(axis=1), rel=0.04)
    for level in (80, 95):
        lower, upper = forecast.band(level)
        inside = (lower[:, None] <= futures) & (futures <= upper[:, None])
        assert inside.mean(axis=1) == pytest.approx(level / 100, abs=0.025)


@pytest.mark.parametrize("last_spread", [0.3, 3])
def test_garch_does_not_count_twice_the_volatility_that_a_blend_follows(last_spread):
    spread = np.where(np.arange(900) < 700, 1, last_spread)
    walk = 500 + np.cumsum(spread * np.random.default_rng(0).standard_normal(900))
    study = tsterm.analyze(walk, garch_bands=True)
    blend, arima = (study.forecast(1, model=name).iloc[0] for name in ("blend", "arima"))
    assert blend.hi95 - blend.lo95 == pytest.approx(arima.hi95 - arima.lo95, rel=0.1)
