import numpy as np
import pytest
from scipy import stats

from tests.engine.stats.hormone import LH, LH_WITH_GAPS
from tsterm.engine.models.arima.fit import fit_arima
from tsterm.engine.models.arima.order import Order
from tsterm.engine.stats import residuals

NOISE = np.random.default_rng(0).standard_normal(20_000)


def test_the_three_tests_match_r():
    errors = fit_arima(LH, Order(p=1), {"mean": np.ones(48)}).residuals
    white, shape = residuals.whiteness(errors, 1, 1), residuals.normality(errors).jarque_bera
    assert (white.plain.statistic, white.plain.p_value) == pytest.approx((8.7579, 0.3631), abs=2e-3)
    assert (white.plain.df, white.robust.statistic) == (8, pytest.approx(white.plain.statistic))
    assert (shape.statistic, shape.p_value) == pytest.approx((6.8400, 0.0327), abs=2e-3)
    assert residuals.arch_lm(errors).statistic == pytest.approx(5.4876, abs=2e-3)


def test_ljung_box_with_gaps_matches_r():
    assert residuals.whiteness(LH_WITH_GAPS, 0, 1).plain.statistic == pytest.approx(24.31433719)


@pytest.mark.parametrize(
    ("n", "terms", "period", "lags"),
    [(500, 0, 1, 10), (500, 2, 12, 24), (60, 2, 12, 12), (60, 22, 1, 25)],
)
def test_the_ljung_box_lag(n, terms, period, lags):
    white = residuals.whiteness(NOISE[:n], terms, period)
    assert (white.lags, white.plain.df) == (lags, lags - terms)


def test_errors_of_one_size_have_no_arch_test():
    assert residuals.arch_lm(np.sign(NOISE[:100])) is None


def test_tails_are_counted_beside_the_normals():
    found = residuals.tail_counts(np.array([0.5, -1.5, 2.5, np.nan, -4.5]))
    assert [count for _, count, _ in found] == [3, 2, 1, 1]
    assert [share for *_, share in found] == pytest.approx(2 * stats.norm.sf([1, 2, 3, 4]))


def test_the_histogram_loses_no_outlier():
    centres, counts, normal = residuals.histogram(np.append(NOISE, 40))
    assert (counts.sum(), counts[-1], centres[len(centres) // 2]) == (20_001, 1, pytest.approx(0))
    assert np.abs(counts - normal).max() < 0.1 * normal.max()


def test_thinned_quantiles_keep_the_extremes():
    normal, sample = residuals.quantile_pairs(NOISE)
    assert len(sample) <= 500
    assert sample[[0, 1, -2, -1]].tolist() == np.sort(NOISE)[[0, 1, -2, -1]].tolist()
    assert normal[0] == pytest.approx(stats.norm.ppf(0.5 / 20_000))


@pytest.mark.parametrize("power", [0, 0.5, 1])
def test_spread_growth_finds_the_power(power):
    level = np.linspace(100, 1000, 20_000)
    slope, _ = residuals.spread_growth(level, level**power * NOISE)
    assert slope == pytest.approx(power, abs=0.05)
