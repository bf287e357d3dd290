import numpy as np
import pytest

import tsterm
from tests.engine.models.blend.making import dated, model_of
from tsterm.engine.models.bounds import find_bounds
from tsterm.errors import UsageError

NOISE = np.random.default_rng(0).standard_normal(60)
DECLINE = np.linspace(900, 40, 60) + 8 * NOISE
SHARE = 100 / (1 + np.exp(-np.linspace(-2, 4, 60) + 0.05 * NOISE))


def test_a_series_that_was_never_negative_is_not_forecast_to_be():
    ahead = model_of(DECLINE).forecast(24)
    assert ahead.paths(200, 0).min() == ahead.band(95)[0].min() == ahead.median[-1] == 0
    assert (ahead.mean >= 0).all()


@pytest.mark.parametrize("choices", [{"bounds": ()}, {"forecaster": "arima"}])
def test_without_bounds_or_with_arima_alone_it_is(choices):
    assert model_of(DECLINE, **choices).forecast(24).median[-1] < -100


@pytest.mark.parametrize(
    ("values", "high"),
    [
        (SHARE, 100),
        (SHARE / 100, 1),
        (np.minimum(97 + 3 * NOISE, 100), 100),
        (np.linspace(50, 98, 60) + 0.3 * NOISE, np.inf),
        (90 + NOISE, np.inf),
        (NOISE > 0, np.inf),
    ],
)
def test_only_a_series_that_presses_against_a_whole_is_a_share(values, high):
    assert find_bounds(dated(values), 12).high == high


def test_a_day_that_is_always_closed_is_zero_in_every_band():
    values = np.round(100 + 10 * NOISE)
    values[::7] = 0  # The first of January 2012 was a Sunday.
    model = model_of(values, "D")
    upper = model.forecast(7).band(95)[1]
    assert np.flatnonzero(upper == 0).tolist() == [3]
    assert "always zero on Sundays" in model.bounds_in_words(7, 95)[-1]


def test_zeros_by_chance_close_no_day():
    for seed in range(20):
        values = np.random.default_rng(seed).poisson(0.3, 42)
        assert find_bounds(dated(values, "D"), 7).closed == ()


@pytest.mark.parametrize("bounds", ["20,", (20, None), (20, 1e6)])
def test_given_bounds_hold_any_model_and_are_told(bounds):
    ahead = tsterm.analyze(DECLINE, order=(0, 1, 0), bounds=bounds).forecast(24)
    assert ahead.lo95.min() == 20


@pytest.mark.parametrize("bounds", ["5", "9,1", "a,b", "nan,1"])
def test_bounds_that_make_no_sense_are_refused(bounds):
    with pytest.raises(UsageError, match="--bounds takes"):
        tsterm.analyze(DECLINE, bounds=bounds)
