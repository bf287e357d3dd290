import numpy as np
import pytest

from tests.engine.stats.hormone import LH
from tsterm.engine.models.arima.fit import fit_arima
from tsterm.engine.models.arima.order import Order, difference
from tsterm.engine.stats.mean import mean_intervals


def test_intervals_match_r_and_sandwich():
    found = mean_intervals(LH, fit_arima(LH, Order(p=1), {"mean": np.ones(48)}))
    assert found["naive"] == pytest.approx((2.4, 0.07961565))
    assert found["newey_west"] == pytest.approx((2.4, 0.11065226))
    assert found["model"] == pytest.approx((2.413288, 0.146613), abs=1e-3)
    assert found["naive"].upper == pytest.approx(2.4 + 1.96 * 0.07961565, abs=1e-5)


def test_a_model_without_a_constant_gives_its_long_run_error():
    centred = LH - LH.mean()
    found = mean_intervals(centred, fit_arima(centred, Order(p=1)))
    assert found["model"].se == pytest.approx(0.146613, rel=0.05)


def test_a_drift_is_scaled_to_the_seasonal_difference():
    time = np.arange(1.0, 49)
    values = LH + 0.5 * time
    fit = fit_arima(values, Order(D=1, period=4), {"drift": time})
    changes = difference(values, 0, 1, 4)
    assert mean_intervals(changes, fit)["model"].estimate == pytest.approx(changes.mean())
