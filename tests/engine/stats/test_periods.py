import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from tests.classics import classic
from tsterm.engine.stats.cycles import detect_cycle


@pytest.mark.parametrize(
    ("name", "period"),
    [
        ("air", 12),
        ("taylor", 48),
        ("accidental_deaths", 12),
        ("co2_gaps", 12),
        ("lake_huron", 1),
        ("www_usage", 1),
        ("bj_sales", 1),
    ],
)
@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_classic_series_in_any_unit(name, period, unit):
    assert detect_cycle(classic(name) * unit) == period


@pytest.mark.parametrize("ar", [(), (1,), (2, -1), (0.9,), (-0.9,), (0.7, -0.4), (1.8, -0.9)])
@pytest.mark.parametrize("n", [30, 100, 1000])
def test_noise_walks_and_ar_cycles_rarely_get_a_period(ar, n):
    shocks = np.random.default_rng(n).normal(size=(60, n + 100))
    draws = lfilter([1], [1, *np.negative(ar)], shocks)[:, 100:]
    assert sum(detect_cycle(values) > 1 for values in draws) <= 1


def test_jumps_that_happen_to_line_up_are_no_season():
    walks = np.random.default_rng(0).standard_t(2, (60, 1000)).cumsum(axis=1)
    assert sum(detect_cycle(values) > 1 for values in walks) <= 1


@given(st.integers(2, 40), st.floats(-1, 1), st.integers(0, 1000))
def test_a_pattern_is_found_through_a_trend_noise_and_gaps(period, slope, seed):
    random = np.random.default_rng(seed)
    n = 100 + 10 * period
    values = np.resize(np.arange(period) * 8 / period, n) + slope * np.arange(n)
    values += random.normal(size=n)
    values[1:-1][random.random(n - 2) < 0.1] = np.nan
    assert detect_cycle(values) == period


def test_an_exact_pattern_needs_no_noise():
    assert detect_cycle(np.tile([1.0, 5, 2, 9, 3], 4) + np.arange(20)) == 5


@pytest.mark.parametrize("values", [[], [1, 2, 3], [0] * 50, [7] * 50, range(50)])
def test_flat_or_short_series_have_none(values):
    assert detect_cycle(np.array(values, dtype=float)) == 1
