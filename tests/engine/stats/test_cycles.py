import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

from tests.classics import classic
from tsterm.engine.stats.cycles import detect_cycle


@pytest.mark.parametrize("noise", [0.1, 1, 2])
def test_the_sine_of_t_over_30(noise):
    time = np.arange(1000)
    values = 20 + 10 * np.sin(time / 30) + noise * np.random.default_rng(0).normal(size=1000)
    assert detect_cycle(values) == pytest.approx(60 * np.pi, abs=0.25)


@settings(max_examples=30)
@given(st.integers(3, 45), st.floats(0.25, 0.75), st.floats(-0.1, 0.1))
def test_a_fraction_is_found_through_a_trend(whole, fraction, slope):
    cycle, time = whole + fraction, np.arange(900)
    noise = np.random.default_rng(whole).normal(size=900)
    values = 5 * np.sin(2 * np.pi * time / cycle) + slope * time + noise
    assert detect_cycle(values) == pytest.approx(cycle, rel=0.002)


@pytest.mark.parametrize(
    ("name", "period"), [("air", 12), ("taylor", 48), ("co2_gaps", 12), ("lake_huron", 1)]
)
def test_whole_seasons_stay_whole(name, period):
    assert detect_cycle(classic(name)) == period


@pytest.mark.parametrize("ar", [(), (1,), (1.8, -0.9)])
def test_a_cycle_that_loses_its_phase_is_none(ar):
    shocks = np.random.default_rng(0).normal(size=(60, 500))
    draws = lfilter([1], [1, *np.negative(ar)], shocks)[:, 100:]
    assert sum(detect_cycle(values) > 1 for values in draws) <= 1
