import numpy as np
import pytest
from scipy.stats import norm

from tests.engine.models.building import build
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.preparation import ArimaSpec
from tsterm.engine.models.paths import enough_paths, first_crossing
from tsterm.errors import ModelError

WALK = 100 + np.cumsum(np.random.default_rng(0).standard_normal(300))


def test_paths_fill_the_bands_and_follow_the_seed():
    model = build(WALK, ArimaSpec(0, Order(1, 1, 1)))
    forecast = model.forecast(12)
    paths = forecast.paths(10_000, 3)
    lower, upper = forecast.band(80)
    assert (paths < lower[:, None]).mean(axis=1) == pytest.approx(0.1, abs=0.012)
    assert (paths > upper[:, None]).mean(axis=1) == pytest.approx(0.1, abs=0.012)
    assert np.array_equal(paths, forecast.paths(10_000, 3))
    assert not np.array_equal(paths, forecast.paths(10_000, 4))


@pytest.mark.parametrize("distance", [8, -8])
def test_a_random_walk_crosses_as_the_reflection_principle_says(distance):
    model = build(WALK, ArimaSpec(order=Order(0, 1, 0)))
    paths = model.forecast(100).paths(10_000, 0)
    crossing = first_crossing(paths, WALK[-1] + distance, distance > 0)
    # Siegmund's correction moves the barrier by 0.5826 σ for a walk in discrete steps.
    barrier = abs(distance) / model.fit.sigma2**0.5 + 0.5826
    expected = 2 * norm.sf(barrier / np.sqrt(np.arange(1, 101)))
    assert crossing.rising == (distance > 0)
    assert crossing.by_step == pytest.approx(expected, abs=0.015)
    assert crossing.step(0.5) == pytest.approx(np.searchsorted(expected, expected[-1] / 2), abs=3)


def test_a_threshold_out_of_reach_has_no_date():
    crossing = first_crossing(np.ones((5, 9)), 2.0, True)
    assert (crossing.chance, crossing.step(0.5)) == (0, None)


def test_a_huge_horizon_is_refused():
    with pytest.raises(ModelError, match="up to 5,000 steps"):
        enough_paths(5001)
