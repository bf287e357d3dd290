import shlex
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsterm.analysis import cross_validation, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import backtest, pinned
from tsterm.analysis.holdout import between, holdout
from tsterm.analysis.opening import open_series
from tsterm.data.series import Series
from tsterm.engine.evaluation.accuracy import average, held
from tsterm.engine.progress import Progress
from tsterm.errors import Cancelled, ModelError
from tsterm.spec import arguments
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import PARTS

AIR = open_series(DataSpec("sample:air"))
AIRLINE = "--log --order 0,1,1 --seasonal 0,1,1"


def analyse(series, words=""):
    series = series if isinstance(series, Series) else Series(np.asarray(series, float))
    return Analysis(series, arguments.from_words(shlex.split(words)))


def walk(seed, n):
    return 100 + np.random.default_rng(seed).normal(size=n).cumsum()


def test_air_passengers_score_as_in_r():
    # Loops over forecast::Arima, naive, snaive and rwf: MAE, RMSE, sMAPE, MASE, then MAE by step.
    expected = {
        "model": [11.57371, 15.47941, 2.60756, 0.385808, 11.66592, 11.69698, 11.35823],
        "naive": [66.09722, 83.26706, 14.28060, 2.192086, 42.66667, 70.33333, 85.29167],
        "seasonal naive": [46.54167, 49.67799, 10.91481, 1.550687, 45.54167, 46.5, 47.58333],
        "drift": [65.61570, 83.69295, 14.04615, 2.174158, 42.41892, 69.87458, 84.55359],
    }
    result = backtest(analyse(AIR, f"{AIRLINE} --origins 24 --horizon 3"))
    scored = {"model": result.accuracy} | {r.name: r.accuracy for r in result.baselines}
    for name in expected:
        each = scored[name]
        got = [each.mae[0], each.rmse[0], each.smape[0], each.mase[0], *each.mae[1:]]
        assert got == pytest.approx(expected[name], rel=1e-3 if name == "model" else 1e-6)
    assert average(held(result.actual, *result.rolling.bands[80])) == pytest.approx(67 / 72)
    assert result.coverage == pytest.approx(68 / 72)


def test_a_sliding_window_scores_as_in_r():
    words = "--order 1,1,0 --seasonal 0,1,0 --origins 24 --horizon 3 --window 60"
    assert backtest(analyse(AIR, words)).accuracy.mae[0] == pytest.approx(15.398985, rel=1e-4)


@pytest.mark.parametrize("words", ["--trend --order 1,0,0", "--order 1,1,0 --fourier 12:2"])
def test_a_slid_refit_forecasts_as_a_fresh_fit_of_that_window(words):
    analysis = analyse(AIR, f"{words} --origins 20 --horizon 4 --window 70")
    fresh = modelling.forecast(between(analysis, 70, 140)).median
    assert backtest(analysis).rolling.median[-1] == pytest.approx(fresh, rel=1e-4)


UNDATED = Series(AIR.values)
SPIKED = replace(AIR, values=np.where(np.arange(144) == 50, 2000, AIR.values))
GAPPY = replace(AIR, values=np.where(np.arange(144) % 50 == 29, np.nan, AIR.values))
EXPLAINED = replace(AIR, regressors={"x": np.random.default_rng(0).normal(size=150)})
LEAK_CASES = [
    (AIR, ""),
    (UNDATED, ""),
    (GAPPY, AIRLINE),
    (SPIKED, "--log"),
    (SPIKED, "--bounds 0,500"),
    (SPIKED, "--order 0,1,1 --outliers"),
    (EXPLAINED, "--order 1,1,0 --regressors x"),
    (EXPLAINED, "--regressors x --set x=1 --no-log-regressors"),
    (AIR, "--holidays US --exclude 1951-02..1951-05 --event fair=1953-03 --event fair=1960-06"),
    (replace(AIR, is_ticker=True), "--order 1,1,0"),
    (AIR, "--box-cox auto --order 0,1,1 --seasonal 0,1,1"),
    (AIR, "--diff 1 --seasonal-diff 1 --criterion bic --max-p 2 --max-q 1"),
    (AIR, "--order 1,0,0 --trend --no-constant --fourier 12:3"),
    (AIR, "--period 6 --window 60 --levels 50"),
    (AIR, "--order 0,1,1 --model blend --origins 3"),
    (AIR, "--order 1,1,0 --garch-bands --garch gjr --errors t"),
    (AIR, "--order 0,1,0 --cost 20 --reselect 9 --sizing volatility --pin '--box-cox auto'"),
]


def test_the_leak_cases_use_every_option_of_the_model_and_the_backtest():
    used = {word for _, words in LEAK_CASES for word in words.split()}
    for option in (o for group in ("model", "backtest", "risk") for o in PARTS[group]):
        # --forecast names a file to score, and shapes no forecast.
        assert {option.flag, option.opposite} & {*used, "--forecast"}, option.name


def everything_forecast(analysis):
    """Return all that was said at each origin, as one row an origin."""
    result = backtest(analysis)
    simple = {rival.name: rival.median for rival in result.baselines}
    grids = [result.scale[:, None], simple["naive"], simple["drift"], simple["mean"]]
    grids.append(simple.get("seasonal naive", simple["naive"]))
    for rolling in (result.rolling, *(pin.rolling for pin in pinned(analysis)[0])):
        limits = [*rolling.bands.values(), *rolling.garch_bands.values()]
        grids += [rolling.median, *(side for band in limits for side in band)]
    return np.hstack(grids)


@pytest.mark.parametrize(("series", "words"), LEAK_CASES)
def test_nothing_after_an_origin_reaches_its_forecast(series, words):
    words = f"--origins 14 --horizon 2 {words}"
    honest = analyse(series, words)
    before = everything_forecast(honest)
    assert np.isfinite(before).all()
    for row in (0, len(before) * 2 // 3 - 1):
        stop, values = cross_validation.origins(honest).stops[row], series.values.copy()
        values[stop:] *= 30 * np.random.default_rng(row).lognormal(size=144 - stop)
        if series.is_ticker:
            values[-1] = -5
        after = everything_forecast(analyse(replace(series, values=values), words))
        np.testing.assert_array_equal(after[: row + 1], before[: row + 1])
        assert not np.array_equal(after[row + 1], before[row + 1])


def test_a_season_that_begins_later_is_not_known_earlier():
    noise = np.random.default_rng(0).normal(size=400)
    seasonal = noise + 2 * np.sin(np.arange(400) * np.pi / 5) * (np.arange(400) >= 60)
    assert [modelling.period(analyse(x)) for x in (seasonal, seasonal[:60])] == [10, 1]
    words = "--origins 340 --horizon 1 --max-p 1 --max-q 1"
    plain, changed = (everything_forecast(analyse(x, words))[0] for x in (noise, seasonal))
    np.testing.assert_array_equal(changed, plain)


@pytest.mark.parametrize(
    ("words", "walks"), [("", 30), ("--model arima", 100), ("--order 1,1,1", 200)]
)
def test_random_walks_are_seldom_beaten(words, walks):
    verdicts = [backtest(analyse(walk(seed, 150), words)).verdict for seed in range(walks)]
    assert "unknown" not in verdicts
    assert verdicts.count("better") <= 0.07 * walks


@pytest.mark.parametrize("words", ["", "--log", AIRLINE, f"{AIRLINE} --origins 24 --horizon 12"])
def test_air_passengers_beat_seasonal_naive(words):
    result = backtest(analyse(AIR, words))
    assert (result.verdict, result.best.name) == ("better", "seasonal naive")


@pytest.mark.parametrize(
    ("values", "words", "verdict"),
    [
        (walk(1, 300), "--order 0,0,0", "worse"),
        (walk(1, 300), "--order 0,1,1 --origins 7", "unknown"),
        (100 + np.arange(99) // 3, "--order 0,1,0 --log --period 1 --horizon 1", "same"),
        (np.full(60, 7), "", "same"),
        (np.arange(60), "", "same"),
        (np.arange(60) ** 2, "--order 0,2,0", "better"),
    ],
)
def test_verdicts(values, words, verdict):
    assert backtest(analyse(values, words)).verdict == verdict


def test_garch_bands_hold_in_calm_and_wild_periods_where_constant_ones_do_not():
    rng, n = np.random.default_rng(1), 2500
    variance, shocks = np.ones(n + 1), np.zeros(n)
    for t in range(n):
        shocks[t] = rng.normal() * variance[t] ** 0.5
        variance[t + 1] = 0.03 + 0.15 * shocks[t] ** 2 + 0.82 * variance[t]
    words = "--order 0,1,0 --period 1 --garch-bands --origins 1500 --horizon 1"
    result = backtest(analyse(shocks.cumsum(), words))
    true = variance[result.origins.stops]
    calm, wild = true < np.quantile(true, 0.25), true > np.quantile(true, 0.75)
    constant, varying = (
        held(result.actual, *bands[95])
        for bands in (result.rolling.bands, result.rolling.garch_bands)
    )
    assert constant[calm].mean() > 0.985
    assert constant[wild].mean() < 0.88
    assert [varying[calm].mean(), varying[wild].mean()] == pytest.approx([0.95, 0.95], abs=0.03)


def test_a_dropped_digit_among_the_origins_does_not_spoil_the_later_ones():
    values = np.where(np.arange(144) == 100, AIR.values * 10, AIR.values)
    result = backtest(analyse(replace(AIR, values=values), "--origins 48 --horizon 1"))
    later = result.origins.stops > 103
    assert np.abs(result.actual - result.rolling.median)[later].max() < 60


def test_a_pin_scores_as_that_model_does_alone_and_a_bad_one_stops_nothing():
    values, shared = walk(2, 120) - 100, "--origins 20 --horizon 2"
    words = f"{shared} --order 0,1,0 --pin '--order 1,1,1' --pin '--order 1,1,0 --log'"
    (rival,), left_out = pinned(analyse(values, words))
    alone = backtest(analyse(values, f"{shared} --order 1,1,1"))
    np.testing.assert_array_equal(rival.accuracy.mae, alone.accuracy.mae)
    assert list(left_out) == ["--order 1,1,0 --log"]


def test_origins_where_the_model_fails_count_for_nobody():
    result = backtest(analyse(AIR, f"{AIRLINE} --origins 1000 --horizon 1"))
    failed = len(result.rolling.failures)
    assert failed == 21  # The airline model needs 26 values, and the first origin has 5.
    assert result.baselines[0].accuracy.mae[0] == pytest.approx(
        np.abs(np.diff(AIR.values))[4 + failed :].mean()
    )


@pytest.mark.parametrize("slow", [0.0, 9.0])
def test_progress_and_cancelling_with_and_without_threads(slow, monkeypatch):
    plain, reports = backtest(analyse(AIR, AIRLINE)), []
    monkeypatch.setattr("tsterm.engine.evaluation.cross_validation.SLOW_REFIT", slow)
    progress = Progress(
        lambda: len(reports) > 10, lambda _, done, total: reports.append((done, total))
    )
    analysis = replace(analyse(AIR, AIRLINE), progress=progress)
    with pytest.raises(Cancelled):
        backtest(analysis)
    assert reports == [(done, 49) for done in range(11)]
    again = backtest(replace(analysis, progress=Progress()))
    np.testing.assert_array_equal(again.rolling.median, plain.rolling.median)


def test_choices_that_shape_no_forecast_cost_no_new_backtest():
    analysis = analyse(AIR, AIRLINE)
    assert backtest(analysis.varied(lags=5, cost=9, garch="gjr")) is backtest(analysis)


def test_the_default_work_is_bounded_on_a_long_series():
    at = cross_validation.origins(analyse(walk(0, 1_000_000), "--period 1"))
    assert (at.stops - at.starts).sum() <= cross_validation.POINTS_FITTED


@given(st.integers(0, 999), st.integers(12, 60), st.sampled_from([1e-9, 1e12]))
def test_the_backtest_is_the_same_in_any_unit(seed, n, unit):
    one, other = (backtest(analyse(walk(seed, n) * u, "--order 1,1,0")) for u in (1, unit))
    assert other.verdict == one.verdict
    assert other.accuracy.mase == pytest.approx(one.accuracy.mase, rel=1e-4)


def test_holdout_forecasts_without_the_points_that_it_holds_out():
    split = holdout(analyse(AIR, "--box-cox auto --horizon 12 --holdout"))
    unseen = analyse(AIR.between(0, 132), "--box-cox auto --horizon 12")
    np.testing.assert_array_equal(split.actual, AIR.values[132:])
    forecasts = (modelling.forecast(each).median for each in (split.known, unseen))
    np.testing.assert_array_equal(*forecasts)


def test_holdout_reaches_the_end_over_a_gap_and_refuses_most_of_the_series():
    split = holdout(analyse(GAPPY, "--horizon 14"))
    assert (len(split.known.series), split.known.spec.forecast.horizon) == (129, 15)
    with pytest.raises(ModelError, match="72 or less"):
        holdout(analyse(AIR, "--horizon 100"))
