import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.polynomials import expand
from tsterm.engine.models.arima.roots import factorise, nearest_pair


@given(st.lists(st.integers(-90, 90), min_size=6, max_size=6), st.integers(2, 7))
def test_the_roots_multiply_back_to_the_polynomials(percents, period):
    order, arma = Order(2, 0, 1, 2, 0, 1, period), np.array(percents) / 100
    found = factorise(order, arma)
    for side, polynomial in enumerate(expand(order, arma)):
        plain, seasonal = (np.poly(factor.inverse_roots) for factor in found[side::2])
        spaced = np.zeros(period * (len(seasonal) - 1) + 1, complex)
        spaced[::period] = seasonal
        assert np.convolve(plain, spaced) == pytest.approx(polynomial, abs=1e-7)


def test_opposite_signs_cancel():
    ar, ma, _, _ = factorise(Order(p=1, q=1), np.array([0.6, -0.55]))
    assert nearest_pair(ar, ma) == pytest.approx(0.05)
