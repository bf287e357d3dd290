from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.classics import opened
from tests.views.parts import layer_named, layers_of, words_of
from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.errors import ModelError
from tsterm.spec.arguments import from_words
from tsterm.views.catalog import REPORTS, drafts, section
from tsterm.views.diagnose.advice import residual_verdict
from tsterm.views.shapes import Bars

pytestmark = pytest.mark.filterwarnings("error")
AIRLINE = "sample:air --log --order 0,1,1 --seasonal 0,1,1"


def said(view, analysis):
    return words_of(section(view, analysis))


@pytest.fixture
def no_fits(monkeypatch):
    monkeypatch.setattr(modelling, "arima", lambda _: pytest.fail("A model was fitted."))


def test_the_acf_command_matches_r_and_fits_nothing(no_fits):
    analysis = opened("sample:air --log --diff 1")
    first, *_ = [section(view, analysis) for view in REPORTS["acf"].views]
    rows = first.data["lags"].rows
    assert len(rows) == 24
    assert rows[11][:3] == pytest.approx((12, 0.84142998, 0.58604135))


def test_the_acf_command_does_not_difference_unasked(no_fits):
    rows = section("correlation.acf_as_told", opened("sample:air")).table.rows
    assert rows[0][1] == pytest.approx(0.948, abs=1e-3)


def test_the_bars_come_before_the_fit(no_fits):
    (bars,) = layers_of(next(drafts("correlation.pacf", opened(AIRLINE))), Bars)
    assert bars.y[0] == pytest.approx(-0.341, abs=1e-3)


def test_the_models_curve_lags_and_lag_zero():
    pane = section("correlation.acf", opened(f"{AIRLINE} --lags 13 --lag-zero"))
    (bars,), model = layers_of(pane, Bars), layer_named(pane, "model")
    assert (bars.x.tolist(), bars.y[0], pane.table.rows[0][0]) == (list(range(14)), 1, 1)
    # θ / (1 + θ²) at R's estimates.
    assert model.x.tolist() == [0, 1, 11, 12, 13]
    assert model.y[[1, 3]] == pytest.approx([-0.346, -0.425], abs=1e-3)


def test_check_matches_r_on_the_airline_model():
    analysis = opened(AIRLINE)
    tests = section("checks.tests", analysis).data["tests"]
    assert tests["ljung_box"] == pytest.approx(
        {"statistic": 23.919, "p_value": 0.3515, "df": 22}, abs=0.01
    )
    assert tests["jarque_bera"]["statistic"] == pytest.approx(1.898, abs=0.02)
    assert residual_verdict(analysis).brief.text == "residuals pass"
    assert "ARIMA(0,1,1)(0,1,1)[12]" in said("correlation.reading", analysis)


def test_a_missing_season_fails_the_verdict():
    analysis = opened("sample:air --log --order 0,1,1")
    assert residual_verdict(analysis).brief.tone == "bad"
    assert "correlated, by 0.81 at lag 12" in said("checks.tests", analysis)


def test_returns_have_fat_tails_and_clusters():
    analysis = opened("sample:sp500 --log --order 0,1,0")
    text = said("checks.tests", analysis)
    assert all(words in text for words in ("robust Ljung-Box", "fat tails", "follow large"))
    _, _, share, normal = section("residuals.tails", analysis).table.rows[3]
    assert share > 20 * normal


def test_a_detrended_series_is_tested_about_a_trend():
    values = np.arange(200) + 5 * np.random.default_rng(1).standard_normal(200)
    analysis = Analysis(Series(values)).varied(order=(0, 0, 0), trend=True)
    assert said("stationarity.rolling", analysis).startswith("Stationary about a trend")


def test_roots_name_a_unit_root_and_a_cycle():
    noise = Analysis(Series(np.random.default_rng(1).standard_normal(200)))
    assert "Not invertible" in said("roots.circle", noise.varied(order=(0, 2, 1)))
    wave = Analysis(Series(np.sin(np.arange(200) * np.pi / 5) + 0.01 * noise.series.values))
    cycle = section("roots.circle", wave.varied(order=(2, 0, 0))).table.rows[0][-1]
    assert cycle == pytest.approx(10, rel=0.01)


SHAPES = {
    "noise": lambda z: z,
    "walk": lambda z: 50 + z.cumsum(),
    "constant": lambda z: np.full(len(z), 0.1),
    "line": lambda z: 0.1 * np.arange(len(z)),
    "periodic": lambda z: np.resize([1.0, 5, 2, 3], len(z)),
    "alternating": lambda z: np.resize([1.0, -1], len(z)),
    "mostly zeros": lambda z: np.floor(np.maximum(z - 0.5, 0)),
    "last jumps": lambda z: np.eye(1, len(z), len(z) - 1)[0],
    "first jumps": lambda z: np.eye(1, len(z))[0],
    "coin": lambda z: np.sign(z).cumsum(),
}


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(SHAPES)),
    st.integers(3, 14) | st.sampled_from([30, 61, 120]),
    st.sampled_from([0, 0, 0.1, 0.7]),
    st.sampled_from([1e-9, 1, 1e15]),
    st.sampled_from(["", "--order 0,0,0", "--order 0,1,0", "--order 2,0,1 --trend --adf-lags 1"]),
    st.sampled_from([1, 2, 4, 12]),
)
def test_awkward_series_get_a_pane_or_a_refusal(shape, n, missing, unit, words, period):
    rng = np.random.default_rng(n)
    values = SHAPES[shape](rng.standard_normal(n)) * unit
    values[1:-1][rng.random(n - 2) < missing] = np.nan
    analysis = Analysis(Series(values), from_words(words.split())).varied(period=period)
    for view in ("correlation.acf", *REPORTS["acf"].views, *REPORTS["check"].views):
        with suppress(ModelError):
            assert "nan" not in said(view, analysis)
    with suppress(ModelError):
        for test in section("checks.tests", analysis).data["tests"].values():
            assert test["p_value"] is None or 0 <= test["p_value"] <= 1


def test_plain_limits_are_the_textbook_ones_and_the_title_says_which_are_drawn():
    returns = opened("sample:sp500 --log --order 0,1,0")
    robust, plain = (section("correlation.acf", returns.varied(plain_limits=x)) for x in (0, 1))
    assert "widened" in robust.title and "1.96/√n" in plain.title
    textbook = 1.96 / (len(returns.series) - 1) ** 0.5
    assert [row[3] for row in plain.table.rows] == pytest.approx(
        [textbook] * len(plain.table.rows), 1e-4
    )
    assert min(row[3] for row in robust.table.rows[:10]) > 1.2 * textbook


def test_ljung_box_at_a_chosen_lag_is_that_of_statsmodels():
    from statsmodels.stats.diagnostic import acorr_ljungbox

    airline = opened("sample:air --log --order 0,1,1 --seasonal 0,1,1 --test-lags 36")
    errors = [row[3] for row in section("residuals.numbers", airline).table.rows[13:]]
    theirs = acorr_ljungbox(errors, [36], model_df=2).iloc[0]
    ours = section("checks.tests", airline).data["tests"]["ljung_box"]
    assert list(ours.values()) == pytest.approx([theirs.lb_stat, theirs.lb_pvalue, 34])
    with pytest.raises(ModelError, match="--test-lags from 3 to 130"):
        section("checks.tests", airline.varied(test_lags=2))


def test_a_regression_on_a_random_walk_is_tested_as_engle_and_granger_do():
    from statsmodels.tsa.stattools import coint

    y, x = np.random.default_rng(3).normal(size=(2, 300)).cumsum(axis=1)
    analysis = Analysis(Series(y, regressors={"x": x})).varied(order=(0, 0, 0), period=1)
    ours = section("checks.tests", analysis).data["tests"]["adf"]
    assert (ours["statistic"], ours["p_value"]) == pytest.approx(coint(y, x)[:2], rel=0.01)


def test_coefficients_have_the_p_values_of_their_z_scores():
    from scipy.stats import norm

    for term in (
        section("fit.coefficients", opened("sample:air --order 2,1,0"))
        .data["coefficients"]
        .values()
    ):
        assert term["p_value"] == pytest.approx(2 * norm.sf(abs(term["estimate"]) / term["se"]))
