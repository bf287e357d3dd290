import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import boxcox

from tsterm.engine.models.transform import Transform, choose_lambda, make_transform, suits_logs
from tsterm.errors import ModelError


@given(st.integers(-10, 20), st.lists(st.floats(0.01, 1e4), min_size=1))
def test_box_cox_matches_scipy_and_comes_back(tenths, numbers):
    values = np.array(numbers)
    transform = make_transform(values, tenths / 10, 1)
    assert transform.apply(values) == pytest.approx(boxcox(values, tenths / 10), rel=1e-9, abs=1e-9)
    assert transform.invert(transform.apply(values)) == pytest.approx(values)


def test_the_way_back_is_bounded():
    transform = make_transform(np.array([1.0, 8]), -0.5, 1)
    assert transform.invert(np.array([1e9])) == 8000
    assert Transform(0.5).invert(np.array([-1e9])) == 0


def test_logs_of_zero_are_refused_with_a_count():
    with pytest.raises(ModelError, match="2 of these are zero or negative"):
        Transform(0).apply(np.array([1.0, 0, -3, np.nan]))


@pytest.mark.parametrize("power", [0, 0.5])
def test_lambda_undoes_a_spread_that_grows_with_the_level(power):
    level = np.repeat(np.geomspace(100, 10_000, 20), 12)
    values = level + np.tile(np.sin(np.arange(12)), 20) * level ** (1 - power) / 5
    assert choose_lambda(values, 12) == power


def test_logs_suit_only_a_strong_season_that_grows_with_the_level():
    time, noise = np.arange(96), np.random.default_rng(0).standard_normal(96)
    level, wave = 100 * 1.015**time, np.sin(time * np.pi / 6)
    assert suits_logs(level * (1 + 0.2 * wave + 0.02 * noise), 12)
    assert not suits_logs(level + 30 * wave + 2 * noise, 12)
    assert not suits_logs(level * (1 + 0.02 * noise), 12)
    assert not suits_logs(level * (1 + 1.2 * wave), 12)
