from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.models.blend.making import SEASON, model_of, sales
from tsterm.engine.models.smoothing.bank import Bank, smooth, trend_bank
from tsterm.engine.models.smoothing.season import estimate_season
from tsterm.engine.models.theta import half_trend, running_slopes

WALK = 50 + np.cumsum(np.random.default_rng(0).normal(0.2, 1, 400))


def alone(alpha, beta, phi, slope_variance=1.0):
    return Bank(np.array([[alpha], [beta], [phi], [slope_variance]]), np.ones(1))


@pytest.mark.parametrize(("alpha", "beta", "phi"), [(0.3, 0.03, 0.9), (0.85, 0.25, 0.98)])
def test_one_model_forecasts_as_statsmodels_does(alpha, beta, phi):
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    theirs = ETSModel(pd.Series(WALK), trend="add", damped_trend=True)
    expected = theirs.smooth([alpha, beta, phi, WALK[0], 0.0]).forecast(8)
    assert smooth(WALK, alone(alpha, beta, phi), 1).forecasts(8, 1)[0] == pytest.approx(expected)


def test_theta_adds_the_drift_that_statsmodels_does():
    from statsmodels.tsa.forecasting.theta import ThetaModel

    theirs = ThetaModel(WALK[:30], deseasonalize=False).fit()
    alpha, drift = theirs.params["alpha"], theirs.forecast(5) - theirs.forecast(5, theta=1)
    ours = half_trend(running_slopes(WALK[:30])[-1:], np.array([alpha]), np.array([30]), 5)
    assert ours[0] == pytest.approx(drift.to_numpy())


def test_theta_is_near_r():
    lake = pd.read_csv(Path(__file__).parents[2] / "data/lake_huron.csv").iloc[:, -1]
    # forecast::thetaf(LakeHuron, 5)$mean, which takes the one best alpha in place of an average.
    expected = [579.9479, 579.9358, 579.9237, 579.9116, 579.8995]
    ahead = model_of(lake, "YS", forecaster="theta").forecast(5)
    assert ahead.median == pytest.approx(expected, abs=0.05)


@given(st.sets(st.integers(1, 18), max_size=8))
def test_with_no_smoothing_and_a_free_slope_the_filter_is_least_squares(gaps):
    values = WALK[:20].copy()
    values[list(gaps)] = np.nan
    seen = np.flatnonzero(~np.isnan(values))
    line = np.polyval(np.polyfit(seen, values[seen], 1), [20, 21])
    assert smooth(values, alone(0, 0, 1, 1e8), 1).forecasts(2, 1)[0] == pytest.approx(line)


def test_a_past_forecast_sees_nothing_after_its_origin():
    then = smooth(WALK[:50], trend_bank(), 1).forecasts(4, 1)[0]
    assert smooth(WALK[:60], trend_bank(), 11).forecasts(4, 11)[0] == pytest.approx(then)


def test_a_season_is_found_and_none_is_made_of_noise_or_a_trend():
    season = estimate_season(sales(0, 96)[1], 12, may_scale=True)
    assert 1 + season.ahead(12) == pytest.approx(SEASON / SEASON.mean(), abs=0.04)
    noise = np.random.default_rng(0).standard_normal(96)
    for values in noise, noise + 10 * np.arange(96):
        assert np.abs(estimate_season(values, 12, may_scale=False).ahead(12)).max() < 0.4
