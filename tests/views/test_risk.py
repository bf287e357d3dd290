from dataclasses import replace

import numpy as np
import pytest
from arch import arch_model

from tests.engine.risk.garch_data import garch_noise
from tests.views.parts import layer_named, words_of
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.errors import ModelError
from tsterm.sources.registry import load
from tsterm.spec.arguments import from_words
from tsterm.views.catalog import REPORTS, section
from tsterm.views.risk import threshold, value_at_risk, variance_models, volatility
from tsterm.views.shapes import Table


@pytest.fixture(scope="module")
def sp500():
    spec = from_words(["sample:sp500", "--log", "--order", "0,1,0", "--constant"])
    return Analysis(load(spec.data), spec)


def noise(values, **choices):
    return Analysis(Series(values)).varied(order=(0, 0, 0), period=1, **choices)


def test_sp500_coefficients_match_a_joint_fit_of_mean_and_variance(sp500):
    joint = arch_model(100 * np.diff(np.log(sp500.series.values))).fit(disp="off").params
    data = volatility.coefficients(sp500).data
    assert data["coefficients"]["alpha1"]["estimate"] == pytest.approx(joint["alpha[1]"], abs=0.003)
    assert data["coefficients"]["beta1"]["estimate"] == pytest.approx(joint["beta[1]"], abs=0.003)


def test_falls_stir_the_sp500_more_than_rises(sp500):
    assert "A fall raises the volatility more" in words_of(
        volatility.coefficients(sp500.varied(garch="gjr"))
    )
    assert "A fall" not in words_of(
        volatility.coefficients(noise(garch_noise(2000)[0], garch="gjr"))
    )


def test_sp500_breaks_its_normal_limit_too_often_out_of_sample(sp500):
    pane = value_at_risk.section(sp500)
    level, floor, shortfall, loss, _, breaches, expected, *_ = pane.data["value_at_risk"].rows[-1]
    assert level == 99 and expected == pytest.approx(len(sp500.series) / 200, abs=0.01)
    assert shortfall < floor == pytest.approx(sp500.series.values[-1] * (1 - loss))
    assert len(layer_named(pane, "breach").x) == breaches > 1.5 * expected
    assert "broke too often: try t errors" in words_of(pane)


def test_a_price_is_modelled_by_its_returns_unless_told_otherwise(sp500):
    unsaid, plain = sp500.varied(log=None), sp500.varied(log=False)
    assert value_at_risk.section(unsaid).table.rows == value_at_risk.section(sp500).table.rows
    assert volatility.coefficients(unsaid).data["model"]["lambda"] == 0
    assert volatility.coefficients(plain).data["model"]["lambda"] is None


def test_a_file_of_returns_has_the_losses_of_its_prices(sp500):
    prices = sp500.series.values
    returns = Series(100 * (prices[1:] / prices[:-1] - 1), "Return")
    ours, theirs = (
        [row[3] for row in value_at_risk.section(each).table.rows]
        for each in (Analysis(returns).varied(order=(0, 0, 0), period=1), sp500)
    )
    assert ours == pytest.approx(theirs, rel=0.04)


def test_other_data_has_its_value_at_risk_as_a_value():
    values, sigma = garch_noise(3000)
    _, floor, _, loss, *_ = value_at_risk.section(noise(values[:-1])).table.rows[1]
    assert floor == pytest.approx(-2.326 * sigma[-1], rel=0.1)
    assert loss is None


def test_a_constant_variance_gives_the_square_root_of_time(sp500):
    steady = sp500.varied(garch="constant", constant=False, horizon=9)
    day, days = (np.log(1 - row[3]) for row in value_at_risk.section(steady).table.rows[1::2])
    assert days == pytest.approx(3 * day, rel=0.03)


def test_the_threshold_has_the_chance_that_the_value_at_risk_gives_it(sp500):
    crash = replace(sp500, series=sp500.series.between(0, 2470)).varied(log=None, horizon=1)
    floor = value_at_risk.section(crash).table.rows[0][1]
    crossing = threshold.threshold(crash.varied(threshold=floor)).data["threshold"]
    assert crossing["probability"] == pytest.approx(0.05, abs=0.007)


def test_the_table_of_variance_models_finds_the_truth_and_enter_takes_it():
    truth = {"omega": 0.05, "alpha1": 0.02, "gamma1": 0.25, "beta1": 0.8, "nu": 5}
    analysis = noise(garch_noise(3000, truth)[0])
    pane = variance_models.table(analysis)
    assert len(pane.table.rows) == 10 and pane.table.rows[0][:2] == ("gjr", "t")
    (action,) = pane.first(Table).actions(0)
    chosen = replace(analysis, spec=action.does(analysis.spec, None))
    assert "No model fits clearly better" in words_of(variance_models.table(chosen))


@pytest.mark.parametrize("seed", range(6))
def test_even_noise_is_never_said_to_have_lasting_shocks(seed):
    even = noise(np.random.default_rng(seed).standard_normal(300))
    assert "does not cluster" in words_of(volatility.checks(even))
    assert "Persistence" not in words_of(volatility.coefficients(even))


def test_checks_tell_clustering_that_is_absorbed_from_none_and_from_some_left():
    clustered, even = garch_noise(3000)[0], np.random.default_rng(0).standard_normal(500)
    assert "accounts for the clustering" in words_of(volatility.checks(noise(clustered)))
    assert "still clusters" in words_of(volatility.checks(noise(clustered, garch="arch")))
    assert "does not cluster" in words_of(volatility.checks(noise(even)))


def test_the_levels_within_reach_are_crossed_as_often_as_they_say(sp500):
    for chance, *levels in threshold.threshold(sp500).table.rows:
        for level in levels:
            data = threshold.threshold(sp500.varied(threshold=level)).data["threshold"]
            assert data["probability"] == pytest.approx(chance, abs=0.001)
            assert data["early"] <= data["time"] <= data["late"]


@pytest.mark.parametrize("values", [np.ones(99), np.array([1.0, 3, 2, 5, 4])])
def test_a_threshold_works_where_a_volatility_model_is_refused(values):
    analysis = noise(values, threshold=1000.0)
    *refused, crossing = REPORTS["volatility"].views
    assert section(crossing, analysis).data["threshold"]["probability"] == 0
    for view in refused:
        with pytest.raises(ModelError):
            section(view, analysis)
