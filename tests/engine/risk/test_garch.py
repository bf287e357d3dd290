import numpy as np
import pytest
from arch import arch_model
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.risk.garch_data import TYPICAL, garch_noise
from tsterm.engine.risk import estimation as module
from tsterm.engine.risk.estimation import fit_garch, standard_errors
from tsterm.engine.stats.residuals import normality
from tsterm.errors import ModelError


@pytest.mark.parametrize(
    ("kind", "errors", "truth"),
    [
        ("arch", "normal", {"omega": 0.5, "alpha1": 0.4}),
        ("garch", "t", {"omega": 0.05, "alpha1": 0.1, "beta1": 0.85, "nu": 6}),
        ("gjr", "normal", {"omega": 0.05, "alpha1": 0.04, "gamma1": 0.15, "beta1": 0.83}),
    ],
)
def test_estimates_find_the_truth(kind, errors, truth):
    garch = fit_garch(garch_noise(6000, truth)[0], kind, errors)
    se = standard_errors(garch)
    assert list(garch.estimates) == list(truth)
    for name, value in truth.items():
        assert abs(garch.estimates[name] - value) < 3 * se[name] < value


def test_variance_forecasts_and_standard_errors_equal_those_of_arch():
    noise = garch_noise(2000)[0]
    theirs = arch_model(noise, mean="Zero", o=1).fit(disp="off")
    ours = fit_garch(noise, "gjr")
    assert ours.variances(30) == pytest.approx(theirs.forecast(horizon=30).variance.iloc[-1], 2e-3)
    assert list(standard_errors(ours).values()) == pytest.approx(theirs.std_err.tolist(), 0.02)


@settings(max_examples=8)
@given(st.sampled_from([1e-9, 1e-3, 1e15]), st.integers(0, 99))
def test_the_unit_does_not_matter(unit, seed):
    noise = garch_noise(600, seed=seed)[0]
    plain, scaled = fit_garch(noise), fit_garch(noise * unit)
    assert scaled.volatility / unit == pytest.approx(plain.volatility, rel=1e-3)
    assert scaled.variances(5) / unit**2 == pytest.approx(plain.variances(5), rel=1e-3)


def test_gaps_are_stepped_over_and_stay_aligned():
    noise = garch_noise(500)[0]
    holed = fit_garch(np.insert(noise, [0, 200], np.nan))
    assert np.flatnonzero(np.isnan(holed.volatility)).tolist() == [0, 201]
    assert holed.estimates == fit_garch(noise).estimates


def test_a_long_series_is_estimated_on_its_end_and_filtered_throughout(monkeypatch):
    noise, sigma = garch_noise(4000)
    monkeypatch.setattr(module, "MOST", 2000)
    garch = fit_garch(noise)
    assert garch.estimates == pytest.approx(fit_garch(noise[-2000:]).estimates)
    assert np.corrcoef(garch.volatility[:2000], sigma[:2000])[0, 1] > 0.97


def test_simulated_shocks_have_the_forecast_variance():
    garch = fit_garch(garch_noise(2000)[0], "gjr", "t")
    shocks = garch.shocks(15, 40_000, np.random.default_rng(0))
    assert shocks.var(axis=1) == pytest.approx(garch.variances(15), rel=0.05)


@pytest.mark.parametrize(
    ("kind", "process"),
    [
        ("constant", {"vol": "Constant"}),
        ("gjr", {"o": 1}),
        ("egarch", {"vol": "EGARCH", "o": 1}),
    ],
)
def test_likelihood_criteria_and_filtering_equal_those_of_arch(kind, process):
    noise = 3 * garch_noise(1500, TYPICAL | {"alpha1": 0.06, "gamma1": 0.12, "nu": 8})[0]
    model = arch_model(noise, mean="Zero", dist="t", **process)
    theirs, ours = model.fit(disp="off", last_obs=1000), fit_garch(noise[:1000], kind, "t")
    assert (ours.loglik, ours.score("aic"), ours.score("bic")) == pytest.approx(
        (theirs.loglikelihood, theirs.aic, theirs.bic), abs=0.01
    )
    assert list(ours.estimates.values()) == pytest.approx(theirs.params.tolist(), rel=0.01)
    assert list(standard_errors(ours).values()) == pytest.approx(theirs.std_err.tolist(), 0.05)
    later = theirs.forecast(start=999).variance.to_numpy()[:-1, 0]
    assert ours.continued(noise[1000:]).volatility ** 2 == pytest.approx(later, rel=0.005)


def test_egarch_forecasts_equal_the_simulations_of_arch():
    noise = garch_noise(1500, TYPICAL | {"alpha1": 0.06, "gamma1": 0.12})[0]
    theirs = arch_model(noise, mean="Zero", vol="EGARCH", o=1).fit(disp="off")
    draw = np.random.default_rng(0).standard_normal
    ahead = theirs.forecast(horizon=30, method="simulation", simulations=20_000, rng=draw)
    ours, psi = fit_garch(noise, "egarch"), np.arange(1.0, 31)
    assert ours.variances(30) == pytest.approx(ahead.variance.iloc[-1], rel=0.015)
    assert ours.accumulated(psi) == pytest.approx(np.convolve(psi**2, ours.variances(30))[:30])
    assert ours.leverage > 0


def test_t_errors_that_fit_have_normal_scores():
    noise = garch_noise(4000, {"omega": 0.05, "alpha1": 0.1, "beta1": 0.85, "nu": 5})[0]
    garch = fit_garch(noise, errors="t")
    assert normality(garch.standardized).jarque_bera.p_value < 1e-6
    assert normality(garch.normal_scores).jarque_bera.p_value > 0.05


@pytest.mark.parametrize(
    ("residuals", "cause"), [(np.arange(20.0), "at least 50"), (np.zeros(99), "fits exactly")]
)
def test_unusable_residuals_are_refused(residuals, cause):
    with pytest.raises(ModelError, match=cause):
        fit_garch(residuals)
