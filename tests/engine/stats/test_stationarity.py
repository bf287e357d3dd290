import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter
from statsmodels.tsa.stattools import adfuller

from tests.engine.stats.hormone import LH
from tsterm.engine.stats.stationarity import moving_moments, rolling_window, stationarity
from tsterm.errors import ModelError

NOISE = np.random.default_rng(3).standard_normal(300)


@pytest.mark.parametrize(
    ("lags", "trend", "adf", "kpss"),
    [(2, False, -3.8943395, 0.3678891), (3, True, -3.5579936, 0.0627353)],
)
def test_statistics_match_urca(lags, trend, adf, kpss):
    found = stationarity(LH * 1e12, lags, trend)
    assert (found.adf.statistic, found.kpss.statistic) == pytest.approx((adf, kpss), abs=1e-6)


@given(st.integers(0, 999), st.booleans())
def test_the_automatic_lag_is_statsmodels_own(seed, trend):
    values = lfilter([1, 0.8], [1, -0.9], np.random.default_rng(seed).standard_normal(150))
    expected = adfuller(values, regression="ct" if trend else "c", result_object=True)
    found = stationarity(values, trend=trend).adf
    assert (found.df, found.statistic) == (expected.lags, pytest.approx(expected.statistic))


@pytest.mark.parametrize(
    ("values", "trend", "verdict"),
    [
        (NOISE, False, "stationary"),
        (NOISE.cumsum() + 0.3 * np.arange(300), False, "not stationary"),
        (NOISE + 0.03 * np.arange(300), True, "stationary"),
        (NOISE + 0.6 * (np.arange(300) > 150), False, "conflicting"),
        (NOISE[:5], False, "inconclusive"),
        (np.arange(50.0), True, "inconclusive"),
    ],
)
def test_verdicts(values, trend, verdict):
    assert stationarity(values, trend=trend).verdict == verdict


def test_too_many_lags_are_refused_with_the_most_that_work():
    with pytest.raises(ModelError, match="at most 22"):
        stationarity(LH, 23)
    assert stationarity(LH, 22).adf.df == 22


def test_moving_moments_are_centred_and_survive_a_large_level():
    mean, spread = moving_moments(1e9 + NOISE, 21)
    assert mean[50] - 1e9 == pytest.approx(NOISE[40:61].mean(), abs=1e-5)
    assert spread[50] == pytest.approx(NOISE[40:61].std(ddof=1), abs=1e-5)


def test_the_window_is_whole_seasons():
    assert [rolling_window(144, 12), rolling_window(468, 12), rolling_window(20, 12)] == [12, 48, 3]
