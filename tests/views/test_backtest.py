from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from tests.analysis.test_backtest import AIR, AIRLINE, EXPLAINED, analyse, walk
from tests.views.parts import layer_named, words_of
from tsterm.analysis.advice.track_record import track_record
from tsterm.data.series import Series
from tsterm.errors import TstermError
from tsterm.views import catalog
from tsterm.views.backtest import coverage, scores, strategy
from tsterm.views.backtest.verdict import Standing, standing
from tsterm.views.shapes import Sentence, Table

PRICES = Series(walk(3, 400), is_price=True)


def notes(series, words):
    return " ".join(scores.scores(analyse(series, words)).data["notes"])


def test_the_status_line_names_the_baseline_and_the_coverage():
    said = standing(analyse(AIR, f"{AIRLINE} --origins 24 --horizon 3"))
    assert said == Standing(Sentence("beats seasonal naive ✓", "good"), "95% band held 94%")


@pytest.mark.parametrize(
    ("values", "words", "start"),
    [
        (walk(0, 200), "--order 0,0,0", "worse than "),
        (walk(0, 200), "--order 0,1,0 --levels 50", "no better than naive"),
        (walk(0, 12), "", "too few origins"),
        (walk(0, 4), "", "cannot be backtested"),
    ],
)
def test_the_status_line_claims_no_win_without_one(values, words, start):
    assert standing(analyse(values, words)).brief.text.startswith(start)


def test_white_noise_beats_no_fair_baseline():
    noise = np.random.default_rng(0).normal(10, 1, 300)
    data = scores.scores(analyse(noise, "--order 1,0,0")).data
    assert data["scores"]["model"]["mae"] < 0.8 * data["scores"]["naive"]["mae"]
    assert (data["best_baseline"], data["verdict"] == "better") == ("mean", False)


def test_hourly_data_is_held_to_last_week_across_a_clock_change():
    times = pd.date_range("2024-03-01", periods=900, freq="h", tz="Europe/Berlin")
    values = walk(0, 900)
    words = "--order 0,1,0 --horizon 1 --origins 50"
    scored = scores.scores(analyse(Series(values, times=times), words)).data["scores"]
    expected = np.abs(values[-50:] - values[-50 - 168 : -168]).mean()
    assert scored["weekly_naive"]["mae"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("spread", "kind"),
    [
        (np.where(np.arange(400) < 385, 1, 12), "latest misses"),
        (np.where(np.arange(400) < 200, 1, 3), "bands fail"),
    ],
)
def test_no_tick_while_the_bands_fail_or_the_latest_forecasts_miss(spread, kind):
    shocks = np.random.default_rng(1).normal(size=400)
    calm, wild = (
        analyse(lfilter([1], [1, 0.8], each), "--order 1,0,0 --horizon 1")
        for each in (shocks, shocks * spread)
    )
    assert (standing(calm).brief.tone, track_record(calm)) == ("good", [])
    assert "✓" not in standing(wild).brief.text
    assert track_record(wild)[0].kind == kind


def test_a_verdict_that_knew_future_regressors_says_so():
    rng = np.random.default_rng(0)
    price = rng.normal(size=200)
    series = Series(5 * price + rng.normal(size=200), regressors={"price": price})
    said = standing(analyse(series, "--order 0,0,0 --horizon 1"))
    assert said.brief.text.endswith("given future price")


def test_the_answer_states_its_test():
    data = scores.scores(analyse(AIR, f"{AIRLINE} --origins 48 --horizon 6")).data
    assert list(data["scores"]) == ["model", "naive", "seasonal_naive", "drift", "mean"]
    assert (data["verdict"], data["best_baseline"]) == ("better", "seasonal_naive")
    test = data["diebold_mariano"]
    assert (test["loss"], test["steps"], test["origins"]) == ("absolute error", 3, 48)


def test_hindsight_and_real_regressors_are_owned_up_to():
    assert "order was given" in notes(AIR, AIRLINE)
    assert "order was given" not in notes(AIR, "")
    assert "pinned order" in notes(AIR, "--pin '--order 0,1,0'")
    assert "real future values of x" in notes(EXPLAINED, "--order 1,1,0")
    assert "real future" not in notes(AIR, AIRLINE)
    assert "room for 139 of the 500" in notes(AIR, "--order 0,1,0 --origins 500 --horizon 1")


def test_pins_are_named_in_the_scores_the_horizons_and_the_bands():
    analysis = analyse(AIR, f"--order 0,1,0 --horizon 2 --pin '{AIRLINE}' --pin ''")
    names = ["this model", "ARIMA(0,1,1)(0,1,1) log", "automatic"]
    assert [row[0] for row in scores.scores(analysis).first(Table).rows][:3] == names
    assert [row[0] for row in coverage.bands(analysis).first(Table).rows][::2] == names
    by_step = [row[:2] for row in scores.horizons(analysis).table.rows]
    assert by_step[2:4] == [(f"pin {AIRLINE}", 1), (f"pin {AIRLINE}", 2)]


def test_the_plot_lays_each_forecast_on_the_dates_that_it_is_of():
    section = scores.plot(analyse(AIR, "--order 0,1,0 --origins 7 --horizon 3"))
    assert [row[2] for row in section.table.rows] == AIR.values[-9:].tolist()
    assert [row[0] for row in section.table.rows] == AIR.times[-9:].tolist()
    line = layer_named(section, "forecast")
    assert line.x[-5:-1].tolist() == [140, 141, 142, 143]
    assert line.y[-5:-1] == pytest.approx(AIR.values[140])


def test_garch_bands_are_scored_beside_the_constant_ones():
    table = coverage.bands(analyse(PRICES, "--order 0,1,0 --garch-bands --horizon 1")).table
    assert [column.key for column in table.columns] == ["bands", "level", "held", "calm", "wild"]
    assert [row[:2] for row in table.rows][1:3] == [("model", 95), ("garch", 80)]
    short = coverage.bands(analyse(walk(0, 40), "--order 0,1,0 --garch-bands"))
    assert "at least 50 residuals" in short.data["notes"][0]


def test_the_signal_is_for_prices_and_pays_its_costs():
    assert strategy.signal(analyse(AIR)).data == {"signal": None}
    free, dear = (
        strategy.signal(analyse(PRICES, f"--order 1,1,0 --cost {cost}")).data["signal"]
        for cost in (0, 50)
    )
    assert free["lower"] < free["hit_rate"] < free["upper"]
    kept = 0.995 * 0.99 ** (free["trades"] - 1)
    assert 1 + dear["return"] == pytest.approx((1 + free["return"]) * kept)
    assert "takes no side" in words_of(strategy.signal(analyse(PRICES, "--order 0,1,0")))
    below = replace(PRICES, values=PRICES.values - PRICES.values[-9])
    assert "above zero" in words_of(strategy.signal(analyse(below)))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(
    st.lists(st.sampled_from([0.0, 0.0, 1.0, 7.5, -3.0, 1e15, np.nan]), max_size=70),
    st.sampled_from(["", "--order 1,1,1", "--period 4", "--window 3", "--garch-bands"]),
    st.sampled_from(["", "--horizon 1", "--origins 99", "--origins 1 --horizon 2"]),
)
def test_awkward_series_get_a_backtest_or_a_refusal(middle, model, plan):
    analysis = analyse(Series(np.array([1.0, *middle, 2.0]), is_price=True), f"{model} {plan}")
    try:
        sections = [catalog.section(view, analysis) for view in catalog.REPORTS["backtest"].views]
    except TstermError as refusal:
        assert refusal.hint
        assert standing(analysis).brief.text == "cannot be backtested"
    else:
        assert np.isfinite(sections[0].data["scores"]["naive"]["mae"])
        assert "nan" not in standing(analysis).brief.text + words_of(sections[0])
