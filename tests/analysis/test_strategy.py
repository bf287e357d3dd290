from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from tsterm.analysis import risk, value_at_risk
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.strategy import trading
from tsterm.data.series import Series
from tsterm.spec.arguments import from_words
from tsterm.views.catalog import section


def analyse(series, words):
    return Analysis(series, from_words(["--period", "1", *words.split()]))


def market(seed, n=300, momentum=0.0):
    """A price, and an index whose moves it shares on the same day."""
    shared, own = np.random.default_rng(seed).normal(0, 0.01, (2, n))
    prices = 50 * np.exp(lfilter([1], [1, -momentum], shared + own / 3).cumsum())
    return Series(prices, is_price=True, regressors={"index": shared.cumsum()})


def changed_after(series, origin):
    other, later = market(99), np.arange(len(series)) > origin
    regressors = {k: np.where(later, other.regressors[k], x) for k, x in series.regressors.items()}
    values = np.where(later, 3 * other.values, series.values)
    return replace(series, values=values, regressors=regressors)


@pytest.mark.parametrize(
    "words",
    [
        "--order 1,1,1",
        "--no-log --order 1,1,0 --sizing volatility",
        "--window 120 --reselect 30 --sizing volatility --garch egarch --max-p 1 --max-q 1",
    ],
)
def test_nothing_after_an_origin_changes_the_signal_there(words):
    series, origin = market(0), 221
    series.values[[170, 219]] = np.nan
    before, after = (trading(analyse(s, words)) for s in (series, changed_after(series, origin)))
    known = before.moments[:-1] <= origin
    first, second = before.strategy.signal.positions, after.strategy.signal.positions
    assert first[known] == pytest.approx(second[known], rel=1e-4)
    assert np.all(first[known][-10:] != 0) and np.any(first[~known] != second[~known])


def test_tomorrows_regressor_earns_nothing():
    found = section("trading.signal", analyse(market(1, 900), "--order 0,1,0"))
    assert 0.44 < found.data["signal"]["hit_rate"] < 0.56
    assert "index from the step before" in found.data["notes"][1]


def test_the_signal_finds_momentum_and_trades_across_gaps():
    prices = np.where(np.arange(600) % 40 == 7, np.nan, market(0, 600, momentum=0.6).values)
    found = trading(analyse(Series(prices, is_price=True), "--order 1,1,0 --cost 0"))
    assert found.strategy.hit_range()[0] > 0.55
    assert (found.moments[0], found.moments[-1]) == (299, 599)
    assert found.strategy.holding.gain + 1 == pytest.approx(prices[-1] / prices[299])


def test_refitting_at_each_origin_gives_the_forecast_made_there():
    series = replace(market(2, 120), regressors={})
    found = trading(analyse(series, "--order 1,1,1 --origins 12 --horizon 1"))
    for moment, position in zip(found.moments, found.strategy.signal.positions, strict=False):
        known = analyse(series.between(0, moment + 1), "--log --order 1,1,1 --horizon 1")
        ahead = section("forecast.numbers", known).table.rows[0][1]
        assert position == np.sign(ahead - series.values[moment])


def test_the_order_is_chosen_in_each_window():
    words = "--order 0,1,0 --window 100 --reselect 1 --origins 15 --horizon 1 --max-q 0"
    found = trading(analyse(replace(market(0, momentum=0.6), regressors={}), words))
    assert len(found.labels) == 15 and not any("(0,1,0)" in label for label in found.labels)


def test_returns_and_their_prices_give_the_same_holding():
    prices = market(3).values
    days = pd.bdate_range("2020", periods=300)
    as_prices = Series(prices, times=days, is_price=True)
    as_returns = Series(np.append(0, 100 * (prices[1:] / prices[:-1] - 1)), "return", days)
    first, second = (
        section("trading.signal", analyse(*pair)).data["signal"]["holding"]
        for pair in ((as_prices, "--order 1,1,0"), (as_returns, "--order 1,0,0"))
    )
    assert first == pytest.approx(second)


def test_nothing_after_an_origin_changes_the_value_at_risk_there():
    series = replace(market(0), regressors={})
    first, second = (
        value_at_risk.limits(risk.basis(analyse(each, "--order 1,1,0")), 1)[-1].record.limits
        for each in (series, changed_after(series, 221))
    )
    known = 222 - 150 + 1
    assert first[:known] == pytest.approx(second[:known], rel=1e-4)
    assert first[known:] != pytest.approx(second[known:], rel=1e-4)
