from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.tsa.arima_process import arma_acovf

from tsterm.engine.models.arima.order import Order
from tsterm.engine.simulation.experiment import estimate
from tsterm.engine.simulation.truth import truth_of
from tsterm.errors import ModelError
from tsterm.spec.process import Process


def test_an_intercept_becomes_a_mean():
    assert truth_of(Process(ar=(1.8, -0.9), intercept=70)).mean == pytest.approx(700)


def test_a_root_at_one_becomes_a_difference():
    truth = truth_of(Process(ar=(0.5, 0.5), intercept=3))
    assert truth.order == Order(1, 1, 0)
    assert truth.coefficients == pytest.approx({"ar1": -0.5, "drift": 2})


@given(st.lists(st.integers(-30, 30).filter(bool), min_size=1, max_size=4))
def test_the_invertible_equivalent_has_the_same_autocovariances(tenths):
    ma = tuple(k / 10 for k in tenths)
    truth = truth_of(Process(ma=ma, sigma=2))
    mirrored = [1, *list(truth.coefficients.values())[: len(ma)]]
    assert np.abs(np.roots(mirrored)).max() < 1.001
    expected = arma_acovf([1], [1, *ma], 6, 4)
    assert arma_acovf([1], mirrored, 6, truth.sigma2) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "process",
    [
        Process(ar=(1.8, -0.9), intercept=70),
        Process(ar=(0.5, 0.5), intercept=1),
        Process(ma=(1, -1), mean=5),
        Process(ar=(0.5,), sma=(-2,), seasonal_diff=1, period=4, intercept=2),
        Process(sar=(1,), period=7, intercept=1.4),
        Process(ma=(-0.4,), sma=(-0.6,), diff=1, seasonal_diff=1),
        Process(ar=(0.6,), drift=0.01, mean=3),
        Process("steps", up=0.7),
        Process("sine", amplitude=2, period=20, mean=-1),
    ],
)
def test_a_long_draw_gives_back_the_truth(process):
    truth, fit = truth_of(process), estimate(replace(process, n=8000))
    assert fit.names == tuple(truth.coefficients)
    assert (np.abs(fit.estimates - list(truth.coefficients.values())) < 3.5 * fit.se).all()
    assert fit.sigma2 == pytest.approx(truth.sigma2, rel=0.06)


@pytest.mark.parametrize("ar", [(1.1,), (-1.0,), (3, -3, 1)])
def test_no_truth_where_differencing_does_not_help(ar):
    with pytest.raises(ModelError, match="No differencing"):
        truth_of(Process(ar=ar))
