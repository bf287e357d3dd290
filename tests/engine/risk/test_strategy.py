import numpy as np
import pytest

from tsterm.engine.risk.strategy import trade


def test_a_worked_example_pays_twice_to_turn_round():
    prices = np.array([100, 110, 99, 99, 108.9, 119.79])
    result = trade(prices, np.array([101, 109, 98, 98, 110.0]), cost=0.01)
    assert result.positions.tolist() == [1, -1, -1, -1, 1]
    assert result.equity[-1] == pytest.approx(0.99 * 1.1 * 0.98 * 1.1 * 0.9 * 0.98 * 1.1)
    assert result.holding[-1] == pytest.approx(0.99 * 1.1979)
    assert (result.trades, result.calls, result.hits, result.rises) == (3, 4, 3, 3)
    # R: prop.test(3, 4, correct = FALSE)
    assert result.hit_range() == pytest.approx((0.3006418426, 0.9544127392))


def test_rounding_and_failed_forecasts_take_no_side():
    result = trade(np.array([3.0, 5, 4]), np.array([3 + 1e-15, np.nan]), cost=0.01)
    assert (result.equity.tolist(), result.calls, result.trades) == ([1, 1, 1], 0, 0)


def test_a_ruined_short_stays_ruined():
    result = trade(np.array([1.0, 3, 9, 1]), np.zeros(3), cost=0)
    assert result.equity.tolist() == [1, 0, 0, 0]
