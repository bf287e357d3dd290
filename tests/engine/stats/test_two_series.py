import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter
from statsmodels.tsa.stattools import ccf, coint

from tests.classics import classic
from tsterm.engine.progress import Progress
from tsterm.engine.stats.cointegration import engle_granger
from tsterm.engine.stats.cross_correlation import cross_correlation, prewhiten
from tsterm.engine.stats.stationarity import stationarity
from tsterm.errors import ModelError


def related(values, other, period=1):
    white = prewhiten(values, other, period, Progress())
    return cross_correlation(white.values, white.other, 15, robust=True)


def walks(seed, n=300):
    return np.random.default_rng(seed).normal(size=(2, n)).cumsum(axis=1)


def test_the_cross_correlation_is_that_of_statsmodels():
    y, x = walks(0)
    ours = cross_correlation(y, x, 12, robust=False)
    assert ours.ccf[12:] == pytest.approx(ccf(y, x, adjusted=False)[:13])
    assert ours.ccf[12::-1] == pytest.approx(ccf(x, y, adjusted=False)[:13])
    assert ours.limit == pytest.approx(np.full(25, 1.96 / 300**0.5), rel=1e-4)


def test_box_and_jenkins_indicator_leads_their_sales_by_three():
    sales, indicator = classic("bj_sales"), classic("bj_lead")
    assert related(sales, indicator).lead == 3
    assert related(indicator, sales).lead == -3


@settings(max_examples=25)
@given(st.integers(-9, 9), st.sampled_from([0, 0.8, 1]), st.sampled_from([1e-150, -1, 1e150]))
def test_a_lead_is_found_through_memory_gaps_and_any_unit(lead, memory, unit):
    random = np.random.default_rng(lead + 9)
    cause = lfilter([1], [1, -memory], random.normal(size=420))
    other, values = cause[10:410].copy(), cause[10 - lead : 410 - lead] + random.normal(size=400)
    other[1:-1][random.random(398) < 0.05] = np.nan
    assert related(values * unit, other).lead == lead


def test_a_shared_season_or_a_wandering_level_is_no_lead():
    season = np.resize(10 * np.sin(np.arange(12) * np.pi / 6), 300)
    assert sum(related(*walks(seed)).lead is not None for seed in range(60)) <= 6
    assert sum(related(*walks(seed) + season, 12).lead is not None for seed in range(30)) <= 4


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_engle_granger_is_statsmodels_coint(tied, seed):
    noise, x = walks(seed)
    y = 3 + 2 * x + lfilter([1, -1], [1, -0.6, -0.2], noise) if tied else noise
    ours, (statistic, p_value, _) = engle_granger(y, x), coint(y, x)
    assert (ours.test.statistic, ours.test.p_value) == pytest.approx((statistic, p_value))
    assert (ours.slope, ours.intercept) == pytest.approx(tuple(np.polyfit(x, y, 1)))
    assert ours.cointegrated == tied


def test_the_half_life_is_that_of_the_spread():
    noise, x = walks(1, 20_000)
    found = engle_granger(x + lfilter([1, -1], [1, -(0.5 ** (1 / 8))], noise), x)
    assert found.half_life == pytest.approx(8, rel=0.1)


def test_stationary_series_are_not_called_cointegrated():
    found = engle_granger(*np.diff(walks(0)))
    assert found.test.p_value < 0.01 and not found.cointegrated


def test_what_one_walk_leaves_of_another_is_seldom_called_stationary():
    spreads = [engle_granger(*walks(seed, 150)).spread for seed in range(150)]
    plain = np.mean([stationarity(spread).adf.p_value < 0.05 for spread in spreads])
    strict = np.mean([stationarity(spread, regressors=1).adf.p_value < 0.05 for spread in spreads])
    assert strict < 0.09 < 0.12 < plain


def test_kpss_rejects_one_true_relation_in_twenty():
    pairs = (walks(seed, 200) for seed in range(300))
    spreads = [engle_granger(x[1:] + np.diff(noise), x[1:]).spread for noise, x in pairs]
    share = np.mean([stationarity(s, 0, regressors=1).kpss.p_value < 0.05 for s in spreads])
    assert 0.025 < share < 0.08


@pytest.mark.parametrize("statistic", [related, engle_granger])
def test_too_few_pairs_and_a_constant_are_refused(statistic):
    y, x = walks(0)
    with pytest.raises(ModelError, match="20 pairs"):
        statistic(y[:12], x[:12])
    with pytest.raises(ModelError, match="constant"):
        statistic(y, np.ones(300))


def test_a_copy_in_another_unit_has_no_spread():
    y, _ = walks(0)
    with pytest.raises(ModelError, match="multiple"):
        engle_granger(y, 1.8 * y + 32)
