import numpy as np
import pandas as pd
import pytest

import tsterm
from tests.benchmarks.false_alarms import RIGHT, WRONG, alarms, analyses, arma, summed
from tests.classics import opened
from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.spec.arguments import from_words
from tsterm.spec.edits import Shown
from tsterm.tui.commands import COMMANDS
from tsterm.views.catalog import section
from tsterm.views.diagnose.advice import advice

NOISE = np.random.default_rng(2).standard_normal(200)


def analysed(values, words):
    return Analysis(Series(values), from_words(words.split()))


def taken(analysis, remedy):
    shown = Shown(modelling.settled(analysis), modelling.period(analysis))
    return Analysis(analysis.series, remedy.edit(analysis.spec, shown))


def test_following_the_advice_leads_to_the_airline_model():
    analysis, keys = opened("sample:air --order 0,0,0"), []
    while (pieces := advice(analysis)) and len(keys) < 9:
        keys.append(pieces[0].remedy.key)
        analysis = taken(analysis, pieces[0].remedy)
    assert keys == ["l", "d", "F", "s then q", "q"]
    assert modelling.arima(analysis).label == "ARIMA(0,1,1)(0,1,1)[12]"


def test_false_alarms_are_rare():
    raised = [
        bool(alarms(analysis) - {true})
        for _, draw, options, true in RIGHT
        for analysis in analyses(draw, options, 15)
    ]
    assert np.mean(raised) < 0.04


@pytest.mark.parametrize(("draw", "options", "kind"), [row[1:] for row in WRONG])
def test_a_wrong_model_gets_advice_that_its_key_applies(draw, options, kind):
    found = [(a, p) for a in analyses(draw, options, 10) for p in advice(a) if p.kind == kind]
    assert len(found) >= 6
    analysis, piece = found[0]
    keys = [COMMANDS[name].keys for name in piece.remedy.commands]
    assert " then ".join(keys) == piece.remedy.key
    assert piece.finding not in [p.finding for p in advice(taken(analysis, piece.remedy))]


@pytest.mark.parametrize(("floor", "option"), [(1, "--log"), (0, "--box-cox 0.5")])
def test_a_negative_forecast_gets_a_transform_that_the_data_can_take(floor, option):
    values = np.linspace(60, 0, 40) + NOISE[:40]
    analysis = analysed(values - values.min() + floor, "--order 0,1,1 --constant")
    piece = advice(analysis)[0]
    assert (piece.kind, piece.remedy.option) == ("negative", option)
    assert section("advice.on_forecast", analysis).data["notes"] == [piece.text]
    assert modelling.forecast(taken(analysis, piece.remedy)).median.min() >= 0


def test_a_dropped_digit_is_named():
    values = 500 + 3 * NOISE
    values[79] /= 10
    assert "observation 80 looks like a slip" in advice(analysed(values, "--order 0,0,0"))[0].text


def test_a_slip_is_named_though_an_ma_term_spreads_its_error():
    values = 5000 + 30 * NOISE[:60]
    values[8] *= 1000
    piece = advice(analysed(values, "--order 0,1,1 --period 1"))[0]
    assert piece.cause.startswith("The value at observation 9") and "e+" not in piece.text


def test_a_negative_forecast_is_given_its_date():
    series = tsterm.analyze(
        pd.Series(np.linspace(60, 3, 40) + NOISE[:40] / 9, pd.date_range("2020", periods=40))
    )
    (piece, *_) = series.check(order=(0, 1, 0), constant=True).advice.text
    assert piece.startswith("The forecast falls below zero at 2020-02-1")


def test_a_stationary_series_that_the_search_differenced_is_pointed_out():
    draws = [arma(300, [1, -0.5, -0.1, -0.2])(np.random.default_rng(seed)) for seed in range(40)]
    searched = [analysed(values, "--period 1 --model arima") for values in draws]
    undone = [
        (a, [p for p in advice(a) if p.kind == "undo difference"])
        for a in searched
        if (fit := modelling.arima(a).fit).order.d and sum(fit.arma[fit.order.p :]) < -0.95
    ]
    assert sum(len(pieces) for _, pieces in undone) > 0.8 * len(undone) > 5
    analysis, (piece,) = undone[-1]
    assert modelling.arima(taken(analysis, piece.remedy)).fit.order.d == 0


def test_a_slowly_moving_level_keeps_its_difference():
    draws = [summed(arma(300, ma=[1, -0.85]))(np.random.default_rng(seed)) for seed in range(20)]
    kinds = [
        p.kind for values in draws for p in advice(analysed(values, "--period 1 --model arima"))
    ]
    assert kinds.count("undo difference") <= 2


def test_a_better_cell_of_the_table_is_pointed_out():
    values = arma(400, ma=[1, 0, 0, 0, 0, 0.7])(np.random.default_rng(4))
    analysis = analysed(values, "--period 1 --diff 0 --model arima")
    piece = advice(analysis)[0]
    assert (piece.kind, piece.remedy.option) == ("better order", "--order 0,0,5")
    assert (
        modelling.arima(taken(analysis, piece.remedy)).fit.aicc
        < modelling.arima(analysis).fit.aicc - 10
    )


def test_errors_that_are_larger_by_day_than_by_night_are_not_called_volatility():
    noise = np.random.default_rng(0).standard_normal(2400)
    values = noise * np.resize([1.0] * 12 + [4.0] * 12, 2400)
    (piece,) = [
        p for p in advice(analysed(values, "--order 0,0,0 --period 24")) if p.kind == "volatility"
    ]
    assert "parts of the season" in piece.cause and piece.remedy is None


def test_a_long_season_gets_fourier_terms():
    noise = np.random.default_rng(0).standard_normal(1500)
    values = noise + 0.9 * np.sin(np.arange(1500) * 2 * np.pi / 100)
    (piece,) = advice(analysed(values, "--order 0,0,0 --period 100"))
    assert piece.remedy.option == "--fourier 100:4"


@pytest.mark.parametrize(
    ("values", "words", "reason"),
    [
        (NOISE, "--order 0,0,0", "returns to its mean"),
        (NOISE.cumsum(), "--order 0,1,0", "no clear drift"),
        ((NOISE - 0.5).cumsum(), "--order 0,1,0", "try --constant"),
    ],
)
def test_a_flat_forecast_is_explained(values, words, reason):
    assert reason in advice(analysed(values, words))[-1].text


def test_a_sloping_forecast_is_not_called_flat():
    assert advice(analysed((NOISE - 0.5).cumsum(), "--order 0,1,0 --constant")) == []
