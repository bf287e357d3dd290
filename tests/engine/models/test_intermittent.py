import numpy as np
import pytest

import tsterm
from tests.engine.models.blend.making import model_of
from tsterm.errors import ModelError

RARE = np.zeros(48)
RARE[[27, 38, 42, 45]] = 2, 4, 3, 12


def test_a_part_that_seldom_sells_gets_its_mean_and_a_band_from_zero():
    ahead = tsterm.analyze(RARE, period=12).forecast(3)
    assert RARE.mean() < ahead.forecast.min() <= ahead.forecast.max() < 2 * RARE[-12:].mean()
    assert not ahead.lo95.any()
    assert (ahead.hi95 >= 4).all()
    assert not tsterm.analyze(RARE, period=12, point="median").forecast(3).forecast.any()


def test_the_distribution_is_of_whole_units_and_agrees_with_its_mean():
    ahead = model_of(RARE).forecast(4)
    paths = ahead.paths(40_000, 0)
    assert np.array_equal(paths, paths.round())
    assert paths.mean(axis=1) == pytest.approx(ahead.mean, rel=0.06)


def test_steady_poisson_demand_is_forecast_at_its_rate_and_quantile():
    demand = np.random.default_rng(0).poisson(0.6, (40, 120))
    ahead = [model_of(values).forecast(1) for values in demand]
    assert np.mean([a.mean for a in ahead]) == pytest.approx(0.6, rel=0.1)
    # A Poisson variable of mean 0.6 is at most 1 with chance 0.88, and at most 2 with 0.98.
    assert np.median([a.quantiles([0.94]) for a in ahead]) == 2


def test_demand_fades_while_nothing_sells():
    selling = [3, 0, 0, 2, 0, 4] * 6
    fresh, stale = (model_of(selling + [0] * quiet).forecast(1).mean[0] for quiet in (0, 12))
    assert 0 < stale < fresh / 2


def test_zeros_that_come_each_winter_are_a_season():
    mean = np.resize([0, 0, 0, 20, 60, 100, 120, 100, 50, 10, 0, 0], 60)
    model = model_of(np.random.default_rng(0).poisson(mean[:48]))
    assert model.forecast(12).median == pytest.approx(mean[48:], abs=15)


def test_negative_amounts_are_refused():
    with pytest.raises(ModelError, match="zero or more"):
        model_of([0, 0, -1, 0, 2], forecaster="intermittent")
