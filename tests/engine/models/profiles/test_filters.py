"""The compiled filters, against pandas and against slow, obvious versions."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from tsterm.engine.models.profiles import filters

gappy = st.lists(st.integers(-5, 5).map(float) | st.just(np.nan), min_size=1, max_size=60).map(
    np.array
)


@given(gappy, st.integers(1, 5), st.integers(1, 6))
def test_the_running_median_is_that_of_the_latest_values_of_each_phase(values, stride, count):
    expected = []
    for i in range(len(values)):
        own = values[i % stride : i + 1 : stride]
        own = own[~np.isnan(own)][-count:]
        expected.append(np.median(own) if len(own) else np.nan)
    np.testing.assert_array_equal(filters.running_median(values, stride, count), expected)


@given(gappy, st.integers(1, 9))
def test_the_moving_average_is_pandas_own_held_across_gaps(values, width):
    expected = pd.Series(values).rolling(width, min_periods=1).mean().ffill()
    np.testing.assert_allclose(filters.moving_average(values, width), expected, atol=1e-12)


@given(gappy)
def test_a_running_mean_with_a_long_memory_and_no_limit_is_the_plain_mean(values):
    expected = pd.Series(values).expanding().mean()
    np.testing.assert_allclose(filters.running_mean(values, 1, 99.0, 0.0), expected, atol=1e-12)


def test_a_robust_mean_ignores_a_spike_and_follows_a_shift():
    values = np.random.default_rng(0).normal(size=300)
    values[100] = 1000
    values[200:] += 50
    means = filters.running_mean(values, 1, 10.0, 1.3)
    assert np.abs(means[20:200]).max() < 1.5
    assert abs(means[260] - 50) < 2


def test_days_learn_only_from_days_alike():
    weekend = np.arange(14) >= 10  # A week of two steps a day.
    later = (np.arange(14)[:, None] + 2 * np.arange(7)) % 14
    likeness = np.where(weekend[:, None] == weekend[later], 1.0, 1e-12)
    values = np.tile(np.where(weekend, 1.0, [10.0, 20.0] * 7), 3)
    means = filters.kindred_means(values, likeness, 21.0, 1.3)
    np.testing.assert_allclose(means[-1], [1, 20, 20, 20, 20, 20, 1], atol=1e-6)


def test_the_autoregression_is_its_recursion():
    coefficients, values = np.array([0.5, -0.3, 0.2]), np.random.default_rng(1).normal(size=9)
    path = list(values)
    for _ in range(4):
        path.append(coefficients @ path[:-4:-1])
    rows = filters.lag_weights(coefficients, 4)
    found = filters.autoregress(values, rows, np.full(5, 8), np.arange(1, 6))
    np.testing.assert_allclose(found, [*path[9:], 0])


def test_burg_agrees_with_statsmodels():
    from statsmodels.regression.linear_model import burg

    values = np.convolve(np.random.default_rng(2).normal(size=400), [1, 0.7, 0.4, -0.3])
    found = filters.burg(values, np.ones(len(values)), 5)[0]
    np.testing.assert_allclose(found, burg(values, 5, demean=False)[0], atol=1e-3)
