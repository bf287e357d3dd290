"""Features that are each right alone, used together or on awkward values."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import tsterm
from tests.views.parts import words_of
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_series
from tsterm.cli.main import run
from tsterm.errors import ModelError
from tsterm.spec.arguments import from_keywords
from tsterm.views.catalog import section

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

RANDOM = np.random.default_rng(0)
DAYS = pd.date_range("2020", periods=120)
SALES = pd.Series(100 + RANDOM.normal(size=120).cumsum(), DAYS, name="sales")
BANDS = ["forecast", "lo95", "hi95"]


@pytest.mark.parametrize("unit", [1e155, 1e-200])
@pytest.mark.parametrize("model", ["naive", "mean", "arima"])
def test_bands_and_totals_scale_with_the_unit(unit, model):
    usual, scaled = (
        tsterm.analyze(values, model=model, total="all").run("forecast")
        for values in (SALES, SALES * unit)
    )
    for key in ("forecast", "totals"):
        np.testing.assert_allclose(scaled[key][BANDS] / unit, usual[key][BANDS], rtol=1e-6)


@pytest.mark.parametrize(("unit", "written"), [(1e155, "e+310"), (1e-200, "e-400")])
def test_a_variance_beyond_floats_is_still_printed(unit, written):
    study = tsterm.analyze(np.resize([0.0, 2.0], 60) * unit, order=(0, 1, 0), period=1)
    assert f"σ² 4.000{written}" in str(study.fit())
    with pytest.raises(ModelError, match="another unit"):
        study.volatility().coefficients  # noqa: B018
    with pytest.raises(ModelError, match="another unit"):
        study.export("r")


@pytest.mark.parametrize(
    ("options", "said"),
    [({"holdout": True}, "nothing held out"), ({"bounds": "0,110"}, "does not keep to --bounds")],
)
def test_a_script_says_why_it_will_disagree(options, said):
    assert said in tsterm.analyze(SALES, order=(0, 1, 1)).export("r", **options)


@pytest.mark.parametrize(
    ("python", "typed"),
    [
        ({"exclude": [(DAYS[3], None)]}, {"exclude": "2020-01-04 00:00:00.."}),
        ({"event": {"sale": ("2020-02", "2020-03")}}, {"event": "sale=2020-02..2020-03"}),
        ({"set": {"price": 3.5, "promo": [1, 0]}}, {"set": ["price=3.5", "promo=1,0"]}),
        ({"horizon": pd.Timedelta("36h")}, {"horizon": "36h"}),
        ({"holidays": False}, {"holidays": "none"}),
    ],
)
def test_python_values_mean_what_the_typed_option_does(python, typed):
    assert from_keywords(python) == from_keywords(typed)


def test_a_volatility_model_saves_as_a_workbook(tmp_path):
    assert run(["volatility", "sample:air", "--log", "-o", str(tmp_path / "risk.xlsx")]) == 0
    first = pd.read_excel(tmp_path / "risk.xlsx")
    assert list(first.iloc[:, 0]) == ["omega", "alpha1", "beta1"]


def test_a_plan_with_a_far_cell_is_tracked(tmp_path):
    path = tmp_path / "plan.xlsx"
    assert run(["forecast", "sample:air", "--end", "1959", "--model=naive", "-o", str(path)]) == 0
    clean = tsterm.analyze("sample:air").track(path).wape
    book = openpyxl.load_workbook(path)
    book["Forecast"]["XFD1048576"] = "checked"
    book.save(path)
    assert tsterm.analyze("sample:air").track(path).wape == clean


def test_an_open_range_is_told_in_words():
    notes = tsterm.analyze(SALES, model="naive", exclude="2020-04..").forecast().attrs["notes"]
    assert "Left out 29 values as abnormal: from 2020-04 on." in notes


def test_a_series_of_zeros_in_a_panel_is_not_said_to_have_sold():
    months = pd.date_range("2010", periods=120, freq="MS", name="date")
    panel = pd.DataFrame({"old": SALES.round(), "new": 0 * SALES}).set_axis(months)
    long = panel.melt(var_name="item", value_name="sales", ignore_index=False).reset_index()
    notes = tsterm.batch(long, model="naive", workers=1).notes
    assert "new: It has always been zero, and is forecast at zero." in notes


def test_a_model_applied_to_too_little_asks_for_the_earlier_values():
    fit = tsterm.analyze(SALES, order=(2, 1, 2)).fit()
    with pytest.raises(ModelError, match=r"ARIMA\(2,1,2\) needs at least 8 .* new data has 5") as e:
        fit.apply(SALES[-5:])
    assert "earlier values" in e.value.hint


def test_a_model_applies_to_a_stretch_in_which_its_regressor_is_constant():
    promotion = pd.Series((np.arange(120) % 9 == 0) & (np.arange(120) < 80), DAYS, float, "promo")
    sales = SALES + 20 * promotion
    fit = tsterm.analyze(sales, order=(0, 1, 0), regressors=promotion).fit()
    later = fit.apply(sales[90:], regressors=promotion[90:])
    pd.testing.assert_series_equal(later.params, fit.params)
    ahead = later.forecast(2, regressors={"promo": [0, 1]})["forecast"]
    assert list(ahead) == pytest.approx([sales.iloc[-1], sales.iloc[-1] + fit.params["promo"]])


def test_the_value_at_risk_is_tested_across_an_events_first_occurrence():
    study = tsterm.analyze(SALES, order=(0, 1, 0), event=["sale=2020-04-10..2020-04-12"])
    assert list(study.volatility().value_at_risk["expected"]) == pytest.approx([3.0, 0.6])


def test_a_refusal_names_the_order_that_was_given():
    with pytest.raises(ModelError, match=r"ARIMA\(0,1,1\) with 1 regression term needs at least 6"):
        tsterm.analyze([1, 3, 2], order=(0, 1, 1), trend=True).fit()


def test_waves_that_would_take_gigabytes_are_refused():
    long = RANDOM.normal(size=400_000)
    with pytest.raises(ModelError, match=r"300 Fourier terms .* room for 160"):
        tsterm.analyze(long, order=(1, 0, 0), period=1, fourier="8766:50,1000:50,169:50").fit()


def test_two_series_relate_when_the_last_rows_are_filled():
    frame = pd.DataFrame({"sales": SALES.diff(), "orders": SALES.diff().shift(-2)})[1:-2]
    frame.iloc[-4:, 0] = np.nan
    assert tsterm.analyze(frame, column="sales", fill="zero").relate("orders").lead == 2


@pytest.mark.parametrize("agree", [False, True])
def test_the_risk_page_says_when_its_chances_rest_on_two_variance_models(agree):
    spec = from_keywords({"location": "sample:air", "order": (0, 1, 1), "garch_bands": agree})
    shown = section("risk.value_at_risk", Analysis(open_series(spec.data), spec))
    assert ("forecast's own bands" in words_of(shown)) != agree
