import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.statespace.sarimax import SARIMAX

import tsterm
from tsterm.errors import DataError, UsageError
from tsterm.spec.spec import OPTIONS

RANDOM = np.random.default_rng(0)
MONTHS = pd.date_range("2010", periods=150, freq="MS")
PRICE = pd.Series(RANDOM.normal(10, 1, 150), MONTHS, name="price")
SALES = (200 - 5 * PRICE + RANDOM.normal(size=150).cumsum() + RANDOM.normal(size=150)).rename("y")
INDEXES = {
    "dates": MONTHS,
    "month ends": pd.date_range("2010", periods=150, freq="ME"),
    "zoned days": pd.date_range("2010", periods=150, tz="Europe/Berlin"),
    "periods": MONTHS.to_period(),
    "years": pd.Index(range(1850, 2000), name="year"),
    "rows": pd.RangeIndex(150),
    "later rows": pd.RangeIndex(40, 190),
}


@pytest.fixture(scope="module")
def theirs():
    return SARIMAX(SALES[:100], PRICE[:100], (0, 1, 1)).fit(disp=False, cov_type="none")


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_a_fit_with_pandas_regressors_is_that_of_statsmodels(index, theirs):
    y, x = SALES.set_axis(index).iloc[:100], PRICE.set_axis(index)
    fit = tsterm.analyze(y, order=(0, 1, 1), regressors=x).fit()
    assert fit.params[["price", "ma1"]].tolist() == pytest.approx(theirs.params[:2].tolist(), 5e-3)
    assert fit.residuals.index.equals(y.index) and fit.fitted.index.equals(y.index)
    assert fit.residuals.to_numpy()[20:] == pytest.approx(theirs.resid[20:].to_numpy(), abs=0.02)
    assert (fit.fitted + fit.residuals).to_numpy()[1:] == pytest.approx(y.to_numpy()[1:])
    ahead = theirs.forecast(6, exog=PRICE[100:106])
    assert fit.forecast(6).forecast.tolist() == pytest.approx(ahead.tolist(), abs=0.02)


def test_future_regressors_may_come_with_the_forecast():
    whole = tsterm.analyze(SALES[:100], order=(0, 1, 1), regressors=PRICE).forecast(3)
    fit = tsterm.analyze(
        SALES[:100].to_numpy(), order=(0, 1, 1), regressors=PRICE.values[:100]
    ).fit()
    dated = tsterm.analyze(SALES[:100], order=(0, 1, 1), regressors=PRICE[:100].to_frame()).fit()
    for ahead in (fit.forecast(3, PRICE.values[100:103]), dated.forecast(3, PRICE)):
        assert ahead.to_numpy() == pytest.approx(whole.to_numpy())


def test_applied_coefficients_filter_new_data_as_statsmodels_does(theirs):
    fit = tsterm.analyze(SALES[:100], order=(0, 1, 1), regressors=PRICE).fit()
    later = pickle.loads(pickle.dumps(fit)).apply(SALES[:130], regressors=PRICE)
    assert later.params.tolist() == pytest.approx(fit.params.tolist())
    assert later.sigma2 == pytest.approx(fit.sigma2)
    ahead = theirs.apply(SALES[:130], PRICE[:130]).forecast(6, exog=PRICE[130:136])
    assert later.forecast(6).forecast.tolist() == pytest.approx(ahead.tolist(), abs=0.02)
    assert later.forecast(6).index.equals(MONTHS[130:136])


@pytest.mark.parametrize("stretch", [slice(0, 140), slice(50, 140), slice(110, 140), slice(0, 60)])
def test_a_trend_and_a_cycle_keep_their_place_in_new_data(stretch):
    time = np.arange(150)
    y = pd.Series(time + 9 * np.sin(time / 12 * 2 * np.pi), MONTHS) + (PRICE - 10) / 100
    fit = tsterm.analyze(y[20:100], order=(0, 0, 0), trend=True, fourier="12:1").fit()
    ahead = fit.apply(y[stretch]).forecast(5).forecast
    assert ahead.tolist() == pytest.approx(y[ahead.index].tolist(), abs=0.1)


def test_an_automatic_fit_with_an_outlier_forecasts_the_same_after_pickling():
    y = SALES.copy()
    y.iloc[40] *= 10
    fit = tsterm.analyze(y).fit()
    kept = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(fit))))
    pd.testing.assert_frame_equal(kept.forecast(12), fit.forecast(12))
    pd.testing.assert_frame_equal(kept.apply(y).forecast(12), fit.forecast(12))
    assert "2013-05-01" in " ".join(kept.apply(y[20:]).notes)
    assert kept.residuals.equals(fit.residuals) and str(kept) == str(fit)


def test_residuals_lie_on_an_index_with_holes_blanks_and_any_order():
    y = SALES.drop(MONTHS[[30, 31]]).mask(lambda s: s.index.isin(MONTHS[[0, 70]]))[::-1]
    fitted = tsterm.analyze(y, order=(0, 1, 0)).fit().fitted
    assert fitted.index.equals(y.index)
    assert fitted[MONTHS[100]] == pytest.approx(SALES[MONTHS[99]])
    assert fitted[MONTHS[[0, 1, 70]]].isna().all()


@pytest.mark.parametrize(
    ("regressors", "words"),
    [
        (PRICE.to_numpy()[:50], "50 rows do not cover"),
        (PRICE.shift(400, "MS"), "no time in common"),
        (pd.Series(["a", "b"] * 75, MONTHS), "get_dummies"),
    ],
)
def test_regressors_that_do_not_fit_the_series_are_refused(regressors, words):
    with pytest.raises(DataError, match=words):
        tsterm.analyze(SALES, regressors=regressors)


def test_a_model_refuses_other_data_and_other_orders():
    fit = tsterm.analyze(SALES, order=(0, 1, 1), regressors=PRICE).fit()
    with pytest.raises(DataError, match="regressors are price, and the new data has none"):
        fit.apply(SALES)
    with pytest.raises(DataError, match="monthly, and the new data"):
        fit.apply(SALES.set_axis(INDEXES["zoned days"]), PRICE.set_axis(INDEXES["zoned days"]))
    with pytest.raises(UsageError, match="cannot change its order"):
        fit.forecast(3, order=(1, 1, 1))


def test_keywords_show_in_signatures_and_help():
    study = tsterm.analyze()
    assert set(inspect.signature(tsterm.analyze).parameters) == {"data", *OPTIONS}
    assert {"horizon", "levels", "order"} <= set(inspect.signature(study.forecast).parameters)
    assert OPTIONS["box_cox"].help in " ".join(study.fit.__doc__.split())
    assert "ar" in inspect.signature(tsterm.simulate).parameters and "analyze" in dir(tsterm)


def test_plots_are_matplotlib_figures_of_the_views():
    study = tsterm.analyze(SALES, order=(0, 1, 1))
    fit = study.fit()
    assert len(fit.plot_diagnostics().subfigs) == 4
    for figure in (fit.plot(7), study.plot(horizon=7)):
        ends = [line.get_ydata()[-1] for line in figure.axes[0].lines]
        assert fit.forecast(7).forecast.iloc[-1] in ends


@pytest.mark.parametrize("model", ["arima", None])
def test_the_sine_of_t_over_30_is_found_and_forecast(model):
    study = tsterm.simulate("sine", period=60 * np.pi, amplitude=10, mean=20, n=1000)
    assert study.describe().period == pytest.approx(188.5, abs=0.25)
    truth = 20 + 10 * np.sin(np.arange(1001, 1201) / 30)
    assert study.forecast(200, model=model).forecast.to_numpy() == pytest.approx(truth, abs=0.5)
    assert "sin1[188.5]" in study.fit(period=188.5).params


def test_a_short_cycle_that_is_not_whole_is_forecast():
    wave = 20 + 5 * np.sin(np.arange(340) * 2 * np.pi / 7.3)
    ahead = tsterm.analyze(wave[:300] + np.random.default_rng(0).normal(size=300)).forecast(40)
    assert ahead.forecast.to_numpy() == pytest.approx(wave[300:], abs=0.8)
