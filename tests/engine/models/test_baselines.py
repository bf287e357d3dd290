import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsterm.engine.evaluation.accuracy import mase_scale
from tsterm.engine.evaluation.origins import last_origins, spread_origins
from tsterm.engine.models import baselines
from tsterm.errors import ModelError


@given(st.integers(0, 999), st.integers(1, 13), st.integers(1, 15), st.none() | st.integers(6, 30))
def test_baselines_match_a_plain_loop_over_each_window(seed, period, horizon, window):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random(50) < 0.2, np.nan, rng.normal(size=50))
    at = last_origins(values, horizon, 100, window)
    seasonal, drift = baselines.seasonal_naive(values, at, period), baselines.drift(values, at)
    scale = mase_scale(values, at, period)
    for row, (start, stop) in enumerate(zip(at.starts, at.stops, strict=True)):
        past = values[start:stop]
        assert len(past) <= (window or 50)
        for step in range(horizon):
            alike = [v for i, v in enumerate(past) if (len(past) + step - i) % period == 0]
            known = [past[-1], *(v for v in alike if not np.isnan(v))]
            assert seasonal[row, step] == known[-1]
            slope = (past[-1] - past[0]) / max(len(past) - 1, 1)
            assert drift[row, step] == pytest.approx(past[-1] + slope * (step + 1))
        misses = [abs(b - a) for a, b in zip(past, past[period:], strict=False)]
        misses = [miss for miss in misses if not np.isnan(miss)]
        assert scale[row] == pytest.approx(np.mean(misses) if misses else np.nan, nan_ok=True)


def test_the_last_origins_each_have_a_full_horizon():
    at = last_origins(np.arange(20.0), horizon=3, count=2, window=None)
    assert at.targets.tolist() == [[16, 17, 18], [17, 18, 19]]


def test_spread_origins_visit_every_hour_of_the_day():
    at = spread_origins(np.ones(2500), horizon=48, count=100, window=None, earliest=20, period=24)
    assert (len(at), at.stride, at.stops[-1]) == (100, 23, 2452)
    assert len(set(at.stops % 24)) == 24


@pytest.mark.parametrize(("n", "horizon", "cause"), [(8, 4, "too few"), (9000, 2000, "limit")])
def test_impossible_backtests_are_refused(n, horizon, cause):
    with pytest.raises(ModelError, match=cause):
        last_origins(np.ones(n), horizon, 5000, None)
