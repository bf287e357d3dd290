"""The automatic model, on ordinary series and on those that break other tools."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter
from statsmodels.tsa.arima.model import ARIMA

from tests.engine.models.building import build
from tsterm.data.series import Series
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.order_table import fill_table
from tsterm.engine.models.arima.preparation import ArimaSpec
from tsterm.engine.progress import Progress
from tsterm.errors import Cancelled, ModelError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def classic(name):
    return pd.read_csv(Path(__file__).parents[3] / f"data/{name}.csv")["value"].to_numpy(float)


def noise(n, seed=0):
    return np.random.default_rng(seed).normal(size=n)


@pytest.mark.parametrize(
    ("name", "arima_spec", "as_in_r"),
    [
        ("air", ArimaSpec(0, period=12), "ARIMA(0,1,1)(0,1,1)[12]"),
        ("accidental_deaths", ArimaSpec(period=12), "ARIMA(0,1,1)(0,1,1)[12]"),
        ("www_usage", ArimaSpec(), "ARIMA(1,1,1)"),
        ("bj_sales", ArimaSpec(), "ARIMA(1,1,1)"),
    ],
)
def test_chooses_as_r_does(name, arima_spec, as_in_r):
    assert build(classic(name), arima_spec).label == as_in_r


def test_a_second_difference_needs_a_wandering_slope():
    twice = [build(noise(200, s).cumsum().cumsum(), ArimaSpec()).fit.order.d for s in range(20)]
    once = [build(lfilter([1], [1, -0.6], noise(200, s)).cumsum(), ArimaSpec()) for s in range(20)]
    assert twice.count(2) >= 16
    assert all(model.fit.order.d < 2 for model in once)


def test_a_flawed_model_is_never_chosen():
    for seed in range(20):
        assert build(noise(400, seed), ArimaSpec()).fit.inadmissibility is None


def test_the_search_can_be_abandoned():
    with pytest.raises(Cancelled):
        build(noise(50), ArimaSpec(), progress=Progress(abandoned=lambda: True))


@pytest.mark.parametrize(
    ("values", "period", "expected"),
    [
        ([7.0] * 9, 1, [7, 7, 7]),
        ([0.0] * 30, 12, [0, 0, 0]),
        ([1.0, 2, 3, 4], 1, [5, 6, 7]),
        (np.arange(1, 101) * 0.1, 7, [10.1, 10.2, 10.3]),
        (np.arange(40) * 1e15, 4, [40e15, 41e15, 42e15]),
        ([3.0, 1, 4, 9] * 3, 4, [3, 1, 4]),
        ([3.0, 1, 4, 9] * 60, 4, [3, 1, 4]),
        (np.tile(noise(24), 5), 24, noise(24)[:3]),
    ],
)
def test_an_exact_pattern_is_continued(values, period, expected):
    model = build(np.array(values), ArimaSpec(period=period))
    assert model.forecast(3).median == pytest.approx(expected, rel=1e-9)
    assert "exactly" in model.notes[-1]
    assert model.regression.outliers == ()


def test_small_moves_on_a_huge_level_are_not_taken_for_rounding():
    walk = 100 * noise(200).cumsum()
    assert build(1e15 + walk, ArimaSpec()).fit.order.d == 1


def test_three_values_are_enough_and_two_are_not():
    assert build(np.array([1.0, 5, 3]), ArimaSpec()).forecast(1).median == pytest.approx(3)
    with pytest.raises(ModelError, match="at least 3 values"):
        build(np.array([1.0, 5]), ArimaSpec())


@st.composite
def awkward(draw):
    n = draw(st.sampled_from([3, 4, 5, 7, 12, 25, 26, 60, 200]))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    time, outliers = np.arange(n), random.normal(size=n)
    shapes = [
        outliers,
        outliers.cumsum(),
        np.exp(outliers.cumsum()),
        np.where(random.random(n) < 0.1, random.integers(1, 50, n), 0.0),
        np.sin(time * np.pi / 6) + 2,
        (time > n / 2) + 1.0,
        random.standard_cauchy(n),
        time**2.0,
        1e6 + time + outliers / 1000,
    ]
    values = draw(st.sampled_from(shapes)).copy()
    values[1:-1][random.random(n - 2) < draw(st.sampled_from([0, 0, 0.1, 0.8]))] = np.nan
    return values


@settings(max_examples=300)
@given(
    awkward(),
    st.sampled_from([1, 4, 12]),
    st.sampled_from([None, "auto"]),
    st.sampled_from([1e-9, 1e12]),
)
def test_awkward_series_get_ordered_intervals_in_any_unit(values, period, lam, unit):
    arima_spec = ArimaSpec(lam, period=period)
    if np.count_nonzero(~np.isnan(values)) < 3:
        with pytest.raises(ModelError, match="at least 3"):
            build(values, arima_spec)
        return
    model, scaled = build(values, arima_spec), build(values * unit, arima_spec)
    forecast = model.forecast(6)
    (lo80, hi80), (lo95, hi95) = forecast.band(80), forecast.band(95)
    ladder = np.array([lo95, lo80, forecast.median, hi80, hi95])
    assert np.isfinite(ladder).all()
    assert (np.diff(ladder, axis=0) >= 0).all()
    assert (scaled.label, scaled.fit.names) == (model.label, model.fit.names)
    spread = np.nanmax(values) - np.nanmin(values)
    assert scaled.forecast(6).median / unit == pytest.approx(
        forecast.median, rel=1e-3, abs=1e-3 * spread + 1e-9
    )


def test_regressors_agree_with_statsmodels():
    x = noise(130, 1)
    values = 5 + 2 * x[:120] + lfilter([1], [1, -0.6], noise(120))
    model = build(values, ArimaSpec(order=Order(p=1)), {"price": x})
    theirs = ARIMA(values, x[:120], (1, 0, 0)).fit()
    assert model.fit.loglik == pytest.approx(theirs.llf, abs=1e-3)
    assert model.forecast(10).median == pytest.approx(theirs.forecast(10, exog=x[120:]), abs=1e-3)
    held = theirs.forecast(11, exog=np.append(x[120:], x[-1]))
    assert model.forecast(11).median == pytest.approx(held, abs=1e-3)


def test_a_missing_regressor_is_a_gap_in_the_series():
    x, arima_spec = noise(60, 1), ArimaSpec(order=Order(p=1))
    values = 2 * x[:50] + noise(50)
    holed = np.where(np.arange(60) == 7, np.nan, 1)
    model, gapped = (
        build(values, arima_spec, {"x": x * holed}),
        build(values * holed[:50], arima_spec, {"x": x}),
    )
    assert model.forecast(3).median == pytest.approx(gapped.forecast(3).median)


def test_a_refit_on_a_later_window_equals_a_fresh_fit():
    values, arima_spec = classic("bj_sales"), ArimaSpec(order=Order(1, 1, 1), constant=True)
    refit, fresh = (
        build(values[:100], arima_spec).refit(Series(values).between(20, len(values))),
        build(values[20:], arima_spec),
    )
    assert refit.forecast(5).median == pytest.approx(fresh.forecast(5).median, abs=0.01)


@pytest.mark.parametrize("day", [24, 288])
def test_a_day_and_a_week_get_fourier_terms(day):
    time = np.arange(day * 7 * 4 + day)
    truth = 50 + 10 * np.sin(2 * np.pi * time / day) + 4 * np.cos(2 * np.pi * time / (7 * day))
    values = (truth + lfilter([1], [1, -0.5], noise(len(time))))[:-day]
    model = build(values, ArimaSpec(period=day, cycles=(day, 7 * day)))
    assert [cycle for cycle, _ in model.regression.fourier] == [day, 7 * day]
    assert model.forecast(day).median[10:] == pytest.approx(truth[10 - day :], abs=1)


def test_random_walks_seldom_get_a_yearly_cycle():
    arima_spec = ArimaSpec(period=7, cycles=(7, 365.25))
    assert (
        sum(bool(build(noise(1500, s).cumsum(), arima_spec).regression.fourier) for s in range(30))
        <= 1
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_long_series_gets_no_order_that_a_sound_one_inside_it_beats(seed):
    model = build(lfilter([1], [1, -0.8], noise(9000, seed)), ArimaSpec())
    order = model.fit.order
    cells = fill_table(model.choice.fit_cache, order, order.p, order.q, Progress())
    assert model.fit.aicc == min(cell.fit.aicc for cell in cells if not cell.trouble)


def test_a_long_series_with_no_sound_fit_gets_the_plainest_order(monkeypatch):
    monkeypatch.setattr(Fit, "inadmissibility", "The optimiser did not converge.")
    assert build(lfilter([1], [1, -0.8], noise(6000)), ArimaSpec()).fit.order.n_arma == 0
