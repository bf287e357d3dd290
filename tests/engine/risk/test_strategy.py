import numpy as np
import pandas as pd
import pytest

from tsterm.engine.risk.strategy import sizes_for, trade


def traded(prices, forecasts, cost, sizes=1.0):
    prices = np.array(prices, dtype=float)
    return trade(prices[1:] / prices[:-1] - 1, np.array(forecasts) / prices[:-1] - 1, cost, sizes)


def test_a_worked_example_pays_twice_to_turn_round():
    result = traded([100, 110, 99, 99, 108.9, 119.79], [101, 109, 98, 98, 110], cost=0.01)
    assert result.signal.positions.tolist() == [1, -1, -1, -1, 1]
    assert result.signal.gain + 1 == pytest.approx(0.99 * 1.1 * 0.98 * 1.1 * 0.9 * 0.98 * 1.1)
    assert result.holding.gain + 1 == pytest.approx(0.99 * 1.1979)
    assert (result.signal.trades, result.calls, result.hits, result.rises) == (3, 4, 3, 3)
    assert (result.signal.traded, result.holding.traded) == (5, 1)
    # R: prop.test(3, 4, correct = FALSE)
    assert result.hit_range() == pytest.approx((0.3006418426, 0.9544127392))


def test_the_sharpe_ratio_and_the_drawdown_are_those_of_their_definitions():
    prices = pd.Series(np.exp(np.random.default_rng(0).normal(0, 0.02, 500).cumsum()))
    holding, returns = traded(prices, prices[1:], cost=0).holding, prices.pct_change()
    assert holding.sharpe(252) == pytest.approx(returns.mean() / returns.std() * 252**0.5)
    assert holding.drawdown == pytest.approx(
        max(1 - prices[i:].min() / prices[i] for i in range(500))
    )


def test_positions_shrink_with_volatility_and_leverage_has_a_limit():
    sizes = sizes_for(np.array([0.04, 0.02, 0.001]), target=0.02)
    result = traded([100, 110, 99, 99], [101, 100, 100], 0, sizes)
    assert result.signal.positions.tolist() == [0.5, -1, 2]
    assert result.signal.gain + 1 == pytest.approx(1.05 * 1.1)


def test_rounding_and_failed_forecasts_take_no_side():
    result = traded([3, 5, 4], [3 + 1e-15, np.nan], cost=0.01)
    assert (result.signal.equity.tolist(), result.calls) == ([1, 1, 1], 0)
    assert result.signal.sharpe(252) is None


def test_a_ruined_short_stays_ruined():
    signal = traded([1, 3, 9, 1], np.zeros(3), cost=0).signal
    assert (signal.equity.tolist(), signal.drawdown) == ([1, 0, 0, 0], 1)
