import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter
from statsmodels.tsa.arima_process import arma2ma

from tests.engine.models.building import build
from tsterm.engine.models.arima.fit import fit_arima
from tsterm.engine.models.arima.fit_cache import FitCache
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.order_table import fill_table
from tsterm.engine.models.arima.polynomials import inadmissibility
from tsterm.engine.models.arima.preparation import ArimaSpec
from tsterm.engine.models.arima.problem import PILOT, prepare
from tsterm.engine.progress import Progress
from tsterm.errors import Cancelled, ModelError

DATA = Path(__file__).parents[3] / "data"
R_FITS = json.loads((DATA / "r_fits.json").read_text())


def arma(n, ar=(), ma=(), seed=0):
    noise = np.random.default_rng(seed).normal(size=n)
    return lfilter([1, *ma], [1, *(-a for a in ar)], noise)


@pytest.mark.parametrize("case", R_FITS, ids=lambda case: case["file"])
def test_agrees_with_r(case):
    column = pd.read_csv(DATA / case["file"])["value"]
    values = column[column.first_valid_index() :].to_numpy(float)
    order = Order(*case["order"], *case["seasonal"], case["period"])
    model = build(values, ArimaSpec(0 if case["log"] else None, order, constant=case["constant"]))
    fit, se = model.fit, np.array(list(case["se"].values()))
    assert fit.names == tuple(case["estimate"])
    assert (fit.loglik, fit.aicc) == pytest.approx((case["loglik"], case["aicc"]), abs=0.005)
    assert (fit.estimates - list(case["estimate"].values())) / se == pytest.approx(0, abs=0.01)
    assert fit.se == pytest.approx(se, rel=0.015)
    forecast = model.forecast(12)
    width = case["hi95"][0] - case["lo95"][0]
    assert forecast.median == pytest.approx(case["forecast"], abs=width / 500)
    assert forecast.band(95)[0] == pytest.approx(case["lo95"], abs=width / 500)
    assert forecast.band(95)[1] == pytest.approx(case["hi95"], abs=width / 500)


@given(st.integers(0, 1000), st.sampled_from([30, 600]))
def test_no_cell_scores_below_a_model_inside_it(seed, n):
    fit_cache = FitCache(prepare(arma(n, [0.6], [0.3], seed), Order(), {"mean": np.ones(n)}))
    cells = {
        cell.order[:3:2]: cell.fit.loglik
        for cell in fill_table(fit_cache, Order(), 3, 3, Progress())
    }
    table = np.array([[cells[p, q] for q in range(4)] for p in range(4)])
    assert np.diff(table, axis=0).min() > -1e-6
    assert np.diff(table, axis=1).min() > -1e-6


def test_a_single_fit_equals_its_cell():
    values = arma(600, [0.2])
    cells = fill_table(FitCache(prepare(values, Order(), {})), Order(), 3, 3, Progress())
    assert list(cells)[-1].fit.loglik == fit_arima(values, Order(3, 0, 3)).loglik


def test_a_cell_that_is_too_large_says_so():
    cells = fill_table(FitCache(prepare(arma(8), Order(), {})), Order(), 5, 5, Progress())
    troubles = {cell.order[:3:2]: cell.trouble for cell in cells if cell.fit is None}
    assert "needs at least 13 values" in troubles[5, 5]
    assert (1, 1) not in troubles


def test_an_abandoned_table_stops():
    fit_cache = FitCache(prepare(arma(600), Order(), {}))
    with pytest.raises(Cancelled):
        list(fill_table(fit_cache, Order(), 5, 5, Progress(abandoned=lambda: True)))


def test_a_long_series_with_gaps_recovers_its_coefficients():
    values = arma(6 * PILOT, [0.7, -0.2], [0.4]).cumsum()
    values[[5, 20_000, 29_000]] = np.nan
    fit = fit_arima(values, Order(2, 1, 1))
    assert np.abs((fit.arma - [0.7, -0.2, 0.4]) / fit.se).max() < 3


def test_psi_weights_run_through_the_differencing():
    fit = fit_arima(arma(200, [0.5], [0.4]).cumsum(), Order(1, 1, 1))
    ar = np.convolve([1, -fit.arma[0]], [1, -1])
    assert fit.psi(8) == pytest.approx(arma2ma(ar, [1, fit.arma[1]], 8))


def test_a_term_that_differencing_removes_is_named():
    with pytest.raises(ModelError, match="level cannot be estimated"):
        fit_arima(arma(50), Order(d=1), {"level": np.ones(50)})


@pytest.mark.parametrize(
    ("order", "coefficients", "words"),
    [
        (Order(q=1), [-0.995], "An MA root is on the unit circle"),
        (Order(p=2), [0.5, 0.5], "An AR root is on the unit circle"),
        (Order(p=1, q=1), [-0.95, 0.93], "nearly cancel"),
        (Order(Q=1, period=12), [-0.995], "A seasonal MA root"),
    ],
)
def test_flaws_are_named(order, coefficients, words):
    assert words in inadmissibility(order, coefficients)


def test_a_seasonal_root_is_judged_on_its_own_polynomial():
    assert inadmissibility(Order(Q=1, period=48), [-0.9]) is None
