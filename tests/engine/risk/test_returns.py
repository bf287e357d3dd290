import numpy as np
import pytest
from scipy.signal import lfilter

from tsterm.engine.risk.returns import Returns, recognise

NOISE = np.random.default_rng(0).standard_t(5, 500)


@pytest.mark.parametrize(
    ("values", "name", "expected"),
    [
        (NOISE / 100, "SPY", Returns(1, logs=False)),
        (NOISE / 100, "LogReturn", Returns(1, logs=True)),
        (NOISE, "daily_ret", Returns(0.01, logs=False)),
        (NOISE / 10, "Return (%)", Returns(0.01, logs=False)),
        (NOISE, "anomaly", None),
        (NOISE, "retail", None),
        (np.abs(NOISE), "returns", None),
        (NOISE * 1000, "net returns", None),
        (lfilter([1], [1, -0.7], NOISE) / 100, "drift", None),
    ],
)
def test_returns_are_known_by_their_name_or_their_looks(values, name, expected):
    assert recognise(values, name) == expected
