import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.models.terms.making import WEEK, effects_of, noisy, training
from tsterm.data.calendar.spans import covered, span_of
from tsterm.engine.models.chosen import fit_chosen
from tsterm.errors import TstermError
from tsterm.spec import arguments
from tsterm.spec.knowledge import TimeSpan

FORECASTERS = [{}, {"model": "arima", "max_p": 1, "max_q": 1}, {"order": "0,0,0"}]


def median(data, steps, **options):
    return fit_chosen(training(data, **options)).forecast(steps).median


def priced(ahead=0):
    """Weekly sales of 900 - 100 * price, with prices for so many weeks beyond them."""
    rng = np.random.default_rng(0)
    price = np.append(rng.choice([3.5, 4.0, 4.5], 119), [4.0, *[4.5] * ahead])
    sales = np.append(900 - 100 * price[:120] + rng.normal(0, 5, 120), [np.nan] * ahead)
    weeks = pd.date_range("2017-01-02", periods=120 + ahead, freq="W-MON")
    return pd.DataFrame({"sales": sales, "price": price}, weeks)


@pytest.mark.parametrize("options", [*FORECASTERS, {"model": "mean"}])
def test_an_excluded_end_does_not_drag_the_forecast(options):
    values = 500 + np.random.default_rng(0).normal(0, 5, 48) - 90 * (np.arange(48) > 42)
    series = pd.Series(values, pd.date_range("2016", periods=48, freq="MS"))
    assert median(series, 3, exclude="2019-08..2019-12", **options) == pytest.approx(500, abs=12)


@pytest.mark.parametrize("options", FORECASTERS)
def test_an_event_comes_again(options):
    values = 100 * np.exp(np.random.default_rng(0).normal(0, 0.02, 80))
    values[[20, 21, 50, 51]] *= 2
    events = ["sale=21..22", "sale=51..52", "sale=83..84"]
    assert median(values, 5, event=events, **options) == pytest.approx(
        [100, 100, 200, 200, 100], rel=0.06
    )


@pytest.mark.parametrize(
    ("typed", "prices"),
    [
        ([], [4.5, 4.5, 4.5, 4.5]),
        (["price=3.5"], [3.5] * 4),
        (["price=3.5,4"], [3.5, 4, 4, 4]),
        (["PRICE=-20%"], [3.6] * 4),
        (["price=4", "price=3.5@2019-04-29..2019-05-06"], [4, 3.5, 3.5, 4]),
    ],
)
@pytest.mark.parametrize("options", [{}, {"order": "0,0,0"}])
def test_a_future_is_given_held_or_typed(typed, prices, options):
    found = median(priced(2), 4, regressors="price", set=typed, **options)
    assert found == pytest.approx(900 - 100 * np.array(prices), abs=10)


@pytest.mark.parametrize("options", [{}, {"order": "0,0,0"}])
def test_a_held_future_is_said_and_widens_the_bands(options):
    held, typed = (
        fit_chosen(training(priced(), regressors="price", set=typed, **options)).forecast(3)
        for typed in ([], ["price=4"])
    )
    assert held.median == pytest.approx(typed.median)
    assert np.ptp(held.band(95), axis=0).min() > 3 * np.ptp(typed.band(95), axis=0).max()
    (note,) = effects_of(priced(), regressors="price").known.notes(3)
    assert "from 2019-04-22, so it is held at its last value of 4;" in note


def shop(ahead):
    sales = noisy("normal", 280 + ahead, end="2019-10-20", size=0.03) / 10
    is_open = (sales.index.day_of_week < 6) & (np.arange(len(sales)) % 47 != 3)
    frame = pd.DataFrame({"sales": sales * is_open, "open": 1.0 * is_open})
    frame.iloc[280:, 0] = np.nan
    return frame, (sales * is_open).to_numpy()[280:]


@pytest.mark.parametrize("options", [{}, {"order": "0,0,1", "seasonal": "0,1,1", "log": True}])
def test_closed_means_zero_and_the_week_keeps_its_shape(options):
    frame, actual = shop(14)
    model = pickle.loads(pickle.dumps(fit_chosen(training(frame, regressors="open", **options))))
    forecast, closed = model.forecast(14), actual == 0
    assert closed.sum() == 3
    for values in (forecast.median, forecast.mean, *forecast.band(95), *forecast.paths(3, 0).T):
        assert (values[closed] == 0).all()
    assert forecast.median == pytest.approx(actual, rel=0.12)


def test_a_flag_with_no_future_repeats_its_week_and_a_typed_sunday_opens():
    frame, _ = shop(0)
    assert (median(frame, 14, regressors="open") > 0).tolist() == ([True] * 6 + [False]) * 2
    assert median(frame, 7, regressors="open", set="open=1")[-1] > 100 * WEEK[6]


def test_a_price_follows_the_series_into_logs_unless_the_order_is_given():
    rng = np.random.default_rng(0)
    price = rng.uniform(1, 5, 150)
    frame = pd.DataFrame({"sales": 900 * price**-1.5 * rng.lognormal(0, 0.02, 150), "price": price})
    options = {"regressors": "price", "column": "sales", "log": True}
    (response,) = effects_of(frame, regressors="price", column="sales").responses.each
    assert (response.logged, response.slope) == (True, pytest.approx(-1.5, abs=0.02))
    automatic = fit_chosen(training(frame, model="arima", max_p=0, max_q=0, **options))
    assert automatic.slopes["log(price)"] == pytest.approx(-1.5, abs=0.02)
    assert "price" in fit_chosen(training(frame, order="0,0,0", **options)).slopes


@pytest.mark.parametrize("options", FORECASTERS)
def test_a_flag_that_never_varies_changes_nothing(options):
    frame = priced(2).assign(open=1.0)
    with_it = median(frame, 2, column="sales", regressors="price,open", **options)
    without = median(frame, 2, column="sales", regressors="price", **options)
    assert with_it == pytest.approx(without, rel=1e-3)


def test_the_same_regressor_in_two_units_keeps_its_effect_and_its_bands():
    frame = priced(2).assign(cents=lambda frame: 100 * frame.price + 3)
    model = fit_chosen(training(frame, column="sales", regressors="price,cents"))
    assert model.forecast(2).quantiles([0.025, 0.975]) == pytest.approx(450, abs=20)


def test_a_shared_trend_is_not_an_effect():
    rng = np.random.default_rng(1)
    walks = 100 + (1 + rng.normal(size=(300, 2))).cumsum(axis=0)
    frame = pd.DataFrame(walks, columns=["y", "x"])
    (response,) = effects_of(frame, column="y", regressors="x", log=False).responses.each
    assert abs(response.slope) < 0.2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"exclude": "2018-06..2018-01"}, "ends before it starts. Write it as 2018-01..2018-06"),
        ({"exclude": "2031"}, "outside the data, which covers 2017-01-02 to 2019-04-15"),
        ({"exclude": "2017..2019"}, "leaves 0 values"),
        ({"exclude": "spring"}, "is not a date"),
        ({"event": "fair=2019-06"}, "no past occurrence.*another --event fair=START..END"),
        ({"event": "fair"}, "--event takes a name and a range"),
        ({"set": "cost=3"}, "not a regressor"),
        ({"set": "price=cheap"}, "holds numbers, and 'cheap' is not one"),
        ({"set": "price=3@2018"}, "is over"),
        ({"holidays": "Atlantis"}, "no calendar of holidays for 'Atlantis'"),
    ],
)
def test_a_mistake_gets_its_cause_and_a_remedy(options, words):
    with pytest.raises(TstermError, match=words):
        median(priced(), 2, regressors="price", **options)


@given(st.sampled_from(["h", "D", "B", "W-FRI", "MS", "QE"]), st.integers(0, 30), st.integers(0, 9))
def test_a_marked_range_reads_back_from_the_command_line(step, first, more):
    times = pd.date_range("2019-03-30", periods=30, freq=step, tz="Europe/Berlin")
    series = training(pd.Series(np.arange(30.0), times)).series
    spec = arguments.from_keywords({"exclude": span_of(series, first, first + more)})
    again = arguments.from_pin(arguments.to_pin(spec)).model.exclude
    assert np.flatnonzero(covered(series, again, "--exclude", 12)).tolist() == list(
        range(first, first + more + 1)
    )


def test_a_day_marks_the_week_or_the_month_that_holds_it():
    for step, expected in (("W-MON", "2019-03-11"), ("W-FRI", "2019-03-15"), ("ME", "2019-03-31")):
        series = training(pd.Series(1.0, pd.date_range("2019", periods=20, freq=step))).series
        marked = covered(series, [TimeSpan("2019-03-13", "2019-03-13")], "--event")
        assert series.times[marked].tolist() == [pd.Timestamp(expected)]
