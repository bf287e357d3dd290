import numpy as np
import pytest
from arch import arch_model

from tests.engine.risk.garch_data import garch_noise
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.errors import ModelError
from tsterm.sources.registry import load
from tsterm.spec.arguments import from_words
from tsterm.views.catalog import REPORTS, section
from tsterm.views.risk import value_at_risk, volatility
from tsterm.views.shapes import Sentence


@pytest.fixture(scope="module")
def sp500():
    spec = from_words(["sample:sp500", "--log", "--order", "0,1,0", "--constant"])
    return Analysis(load(spec.data), spec)


def noise(values, **choices):
    return Analysis(Series(values)).varied(order=(0, 0, 0), period=1, **choices)


def said(pane):
    return " ".join(part.text for part in pane.parts if isinstance(part, Sentence))


def test_sp500_coefficients_match_a_joint_fit_of_mean_and_variance(sp500):
    joint = arch_model(100 * np.diff(np.log(sp500.series.values))).fit(disp="off").params
    data = volatility.coefficients(sp500).data
    assert data["coefficients"]["alpha1"]["estimate"] == pytest.approx(joint["alpha[1]"], abs=0.003)
    assert data["coefficients"]["beta1"]["estimate"] == pytest.approx(joint["beta[1]"], abs=0.003)


def test_falls_stir_the_sp500_more_than_rises(sp500):
    assert "A fall stirs it more" in said(volatility.coefficients(sp500.varied(garch="gjr")))
    assert "A fall" not in said(volatility.coefficients(noise(garch_noise(2000)[0], garch="gjr")))


def test_sp500_breaks_its_normal_limit_too_often(sp500):
    pane = value_at_risk.value_at_risk(sp500)
    level, floor, shortfall, loss, _, breaches, expected, *_ = pane.table.rows[-1]
    assert level == 99
    assert shortfall < floor == pytest.approx(sp500.series.values[-1] * (1 - loss))
    assert len(pane.parts[0].layers[-1].x) == breaches > 1.5 * expected
    assert "broke too often: try t errors" in said(pane)


def test_returns_have_their_value_at_risk_as_a_return():
    values, sigma = garch_noise(3000)
    pane = value_at_risk.value_at_risk(noise(values[:-1]))
    _, floor, _, loss, *_ = pane.table.rows[-1]
    assert floor == pytest.approx(-2.326 * sigma[-1], rel=0.1)
    assert loss is None


def test_checks_tell_clustering_that_is_absorbed_from_none_and_from_some_left():
    clustered, even = garch_noise(3000)[0], np.random.default_rng(0).standard_normal(500)
    assert "accounts for the clustering" in said(volatility.checks(noise(clustered)))
    assert "still clusters" in said(volatility.checks(noise(clustered, garch="arch")))
    assert "did not cluster" in said(volatility.checks(noise(even)))


def test_the_levels_within_reach_are_crossed_as_often_as_they_say(sp500):
    for chance, *levels in value_at_risk.threshold(sp500).table.rows:
        for level in levels:
            data = value_at_risk.threshold(sp500.varied(threshold=level)).data["threshold"]
            assert data["probability"] == pytest.approx(chance, abs=0.001)
            assert data["early"] <= data["time"] <= data["late"]


@pytest.mark.parametrize("values", [np.ones(99), np.array([1.0, 3, 2, 5, 4])])
def test_a_threshold_works_where_a_volatility_model_is_refused(values):
    analysis = noise(values, threshold=1000.0)
    *refused, crossing = REPORTS["volatility"].views
    assert (
        said(section(crossing, analysis)) == "Under 1% chance of rising to 1,000 within 10 steps."
    )
    for view in refused:
        with pytest.raises(ModelError):
            section(view, analysis)
