import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsterm.engine.evaluation.accuracy import accuracy, compare, held

FIRST = np.array([[1.2, -0.4, 2.1, 0.3, -1.7, 0.9, -0.2, 1.1, -2.4, 0.6, 0.8, -1.3]]).T
SECOND = np.array([[1.9, -1.5, 1.8, 1.4, -2.9, 0.7, -1.6, 2.3, -2.2, 1.5, 1.7, -1.1]]).T
ZERO = np.zeros_like(FIRST)


def test_measures_overall_and_by_step_skip_gaps():
    actual = np.array([[10.0, 0.0], [30.0, np.nan]])
    forecast = np.array([[6.0, 0.0], [32.0, 99.0]])
    scored = accuracy(actual, forecast, scale=np.array([2.0, 4.0]))
    assert scored.mae == pytest.approx([2, 3, 0])
    assert scored.rmse == pytest.approx([(20 / 3) ** 0.5, 10**0.5, 0])
    assert scored.smape[1:] == pytest.approx([(50 + 400 / 62) / 2, 0])
    assert scored.mase == pytest.approx([2.5 / 3, 1.25, 0])


def test_mase_is_undefined_for_a_constant_past():
    assert np.isnan(accuracy(FIRST, SECOND, np.zeros(12)).mase).all()


def test_a_band_holds_its_edges_and_no_gap():
    actual = np.array([1.0, 2.0, 3.0, np.nan])
    np.testing.assert_array_equal(held(actual, np.ones(4), np.full(4, 2.0)), [1, 1, 0, np.nan])


@given(st.sampled_from([1e-9, 1.0, 1e15]))
def test_one_step_test_matches_r_in_any_unit(unit):
    # forecast::dm.test(e1, e2, h = 1, power = 1)
    test = compare(ZERO, FIRST * unit, SECOND * unit)
    assert (test.statistic, test.p_value) == pytest.approx((-3.33282047337, 0.00667778709))


def test_forecasts_that_differ_by_rounding_are_identical():
    actual, forecast = 100 + FIRST, 100 + SECOND
    test = compare(actual, forecast, forecast * (1 + 1e-15))
    assert (test.p_value, test.difference) == (1, 0)


def test_a_lead_that_never_varies_is_certain():
    test = compare(ZERO + 5, ZERO + 5, ZERO + 7)
    assert (test.statistic, test.p_value, test.difference) == (None, 0, -2)


def test_too_few_origins_give_no_test():
    assert compare(ZERO[:7], FIRST[:7], SECOND[:7]) is None


@pytest.mark.parametrize(("stride", "steps"), [(1, 2), (3, 6), (20, 24)])
def test_only_as_many_steps_are_tested_as_the_origins_support(stride, steps):
    actual, first, second = np.random.default_rng(0).normal(size=(3, 40, 24))
    assert compare(actual, first, second, stride).steps == steps


def test_overlapping_errors_of_equally_good_forecasts_seldom_differ():
    rng, rejections = np.random.default_rng(0), 0
    for _ in range(400):
        shocks = np.lib.stride_tricks.sliding_window_view(rng.normal(size=(2, 67)), 4, axis=1)
        first, second = shocks.cumsum(axis=2)
        rejections += compare(np.zeros_like(first), first, second).p_value < 0.05
    assert 0.02 < rejections / 400 < 0.11
