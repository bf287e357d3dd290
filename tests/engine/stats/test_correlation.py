import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from statsmodels.tsa import stattools

from tests.benchmarks.false_alarms import clustered
from tests.engine.stats.hormone import LH, LH_WITH_GAPS
from tsterm.engine.models.arima.order import Order
from tsterm.engine.stats.correlation import correlogram, theoretical


@pytest.mark.parametrize(
    ("values", "acf", "pacf"),
    [
        (LH, [0.57552448, 0.18181818, -0.14475524], [0.57552448, -0.22340997, -0.22694020]),
        (
            LH_WITH_GAPS,
            [0.60843724, 0.15905515, -0.13568936],
            [0.60843724, -0.33524823, -0.10899548],
        ),
    ],
)
def test_correlations_match_r(values, acf, pacf):
    sample = correlogram(values, 3)
    assert_allclose(sample.acf[1:], acf, atol=1e-8)
    assert_allclose(sample.pacf[1:], pacf, atol=1e-8)


@given(st.integers(0, 99), st.sampled_from([1e-200, 1e-9, 1, 1e200]), st.sampled_from([20, 320]))
def test_correlations_match_statsmodels_in_any_unit(seed, unit, lags):
    values = np.random.default_rng(seed).standard_normal(700).cumsum()
    sample = correlogram(values * unit, lags)
    assert_allclose(sample.acf, stattools.acf(values, nlags=lags), atol=1e-9)
    assert_allclose(sample.pacf[:21], stattools.pacf(values, 20, method="ldb"), atol=1e-8)


def test_a_lag_without_pairs_is_undefined():
    values = np.random.default_rng(0).standard_normal(101)
    values[1::2] = np.nan
    sample = correlogram(values, 4)
    assert np.isnan(sample.acf).tolist() == [False, True, False, True, False]
    assert np.isnan(sample.pacf[1:]).all()


@pytest.mark.parametrize("phi", [0, 0.9, 1])
def test_correlation_alone_keeps_the_plain_limits(phi):
    values = lfilter([1], [1, -phi], np.random.default_rng(1).standard_normal(400))
    assert_allclose(correlogram(values, 20).limit[1:], 1.96 / 20, rtol=1e-4)


def test_limits_hold_under_volatility_clustering():
    samples = [correlogram(clustered(np.random.default_rng(s), 2500), 30) for s in range(40)]
    assert np.mean([abs(s.acf[1:]) > 1.96 / 50 for s in samples]) > 0.15
    assert 0.03 < np.mean([abs(s.acf[1:]) > s.limit[1:] for s in samples]) < 0.07


def test_a_models_correlations_match_r():
    acf, pacf = theoretical(Order(p=2, q=1), np.array([0.5, -0.3, 0.4]), 3)
    assert_allclose(acf, [1, 0.54716981, -0.02641509, -0.17735849], atol=1e-8)
    assert_allclose(pacf, [1, 0.54716981, -0.46504065, 0.17897372], atol=1e-8)


def test_a_unit_root_has_no_correlations():
    assert np.isnan(theoretical(Order(p=1), np.array([1.0]), 3)[0]).all()
