import numpy as np
import pytest
from scipy.signal import lfilter

from tsterm.engine.models.arima.order import Order
from tsterm.engine.stats.correlation import correlogram
from tsterm.engine.stats.identification import read

YEAR = [1, *[0] * 11]


@pytest.mark.parametrize(
    ("ar", "ma", "order", "words"),
    [
        ([1], [1], Order(), "white noise"),
        ([1, -0.7], [1], Order(p=1), "PACF cuts off after lag 1"),
        ([1, -0.7, 0.4], [1], Order(p=2), "PACF cuts off after lag 2"),
        ([1], [1, 0.6, 0.5], Order(q=2), "The ACF cuts off after lag 2"),
        ([1, -0.8], [1, 0.8], Order(p=1, q=1), "both tail off"),
        ([1, -1], [1], Order(d=1), "decays slowly"),
        ([*YEAR, -1], [1], Order(D=1, period=12), "season persists"),
        ([*YEAR, -0.6], [1], Order(P=1, period=12), "seasonal AR"),
        ([1], [*YEAR, -0.6], Order(Q=1, period=12), "seasonal MA"),
    ],
)
def test_a_process_is_mostly_read_as_itself(ar, ma, order, words):
    draws = [lfilter(ma, ar, np.random.default_rng(s).standard_normal(800)) for s in range(20)]
    readings = [read(correlogram(draw, 28), Order(period=order.period)) for draw in draws]
    right = [r.order == order and words in " ".join(r.sentences) for r in readings]
    assert sum(right) >= 14


def test_differenced_noise_is_called_over_differenced():
    sample = correlogram(np.diff(np.random.default_rng(0).standard_normal(2000)), 20)
    assert "over-differenced" in read(sample, Order(d=1)).sentences[-1]
    assert "over-differenced" not in read(sample, Order()).sentences[-1]
