import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classics import classic
from tsterm.engine.stats.spectrum import periodogram
from tsterm.errors import ModelError


def test_the_power_is_that_of_r():
    """spec.pgram(as.numeric(log(AirPassengers)), fast = FALSE)$spec[c(1, 12, 24, 50, 72)]"""
    found = periodogram(np.log(classic("air")))
    expected = [0.0693107948388, 0.7672633766872, 0.2165426770046, 0.0024824435035, 0.00082468233]
    assert found.power[[0, 11, 23, 49, 71]] == pytest.approx(expected)
    assert found.frequency[11] == 1 / 12


def test_electricity_demand_is_led_by_the_day_and_the_week():
    day, week, *_ = periodogram(classic("taylor")).peaks
    assert (round(day.period), round(week.period)) == (48, 336)
    assert day.sharp and week.sharp


@given(st.floats(2.5, 40))
def test_a_period_between_two_frequencies_is_found(period):
    noise = np.random.default_rng(0).normal(size=600)
    peak = periodogram(3 * np.sin(2 * np.pi * np.arange(600) / period) + noise).peaks[0]
    assert peak.sharp
    assert peak.period == pytest.approx(period, rel=0.01)
    assert 0.65 < peak.share < 0.9


@pytest.mark.parametrize("walk", [False, True])
def test_chance_peaks_are_rarely_called_sharp(walk):
    shocks = np.random.default_rng(1).normal(size=(300, 250))
    draws = shocks.cumsum(axis=1) if walk else shocks
    assert sum(any(peak.sharp for peak in periodogram(x).peaks) for x in draws) <= 9


@pytest.mark.parametrize(("values", "cause"), [([1, 3, 2], "at least 8"), (range(30), "line")])
def test_refusals(values, cause):
    with pytest.raises(ModelError, match=cause):
        periodogram(np.array(values, dtype=float))
