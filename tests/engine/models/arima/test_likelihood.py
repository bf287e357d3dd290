"""The kernel against a dense Gaussian likelihood, and against statsmodels' Kalman filter."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.linalg import null_space, toeplitz
from statsmodels.tsa.arima_process import arma_acovf
from statsmodels.tsa.statespace.sarimax import SARIMAX

from tsterm.engine.models.arima import polynomials
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.models.arima.order import Order, difference
from tsterm.engine.models.arima.problem import prepare
from tsterm.errors import ModelError

small = st.integers(0, 1)
orders = st.builds(
    Order, st.integers(0, 4), st.integers(0, 2), st.integers(0, 4), small, small, small, st.just(4)
)
seeds = st.integers(0, 10**6)
gap_shares = st.sampled_from([0.0, 0.01, 0.05, 0.4])


def random_fit(order, seed, gap_share, n=300, early_gaps=False, n_terms=0):
    """Return a series, and a Fit that stands at random parameters."""
    random = np.random.default_rng(seed)
    values = random.normal(size=n).cumsum()
    gaps = random.random(n) < gap_share
    gaps[: 1 if early_gaps else order.lost + 1] = False
    values[gaps] = np.nan
    terms = {f"x{j}": random.normal(size=n) for j in range(n_terms)}
    problem = prepare(values, order, terms)
    point = random.uniform(-0.9, 0.9, order.n_arma + n_terms)
    return values, Fit(problem, problem.optimise(order, point, steps=0))


def dense_loglik(values, fit):
    """Integrate the missing values out of the joint normal density of the differences."""
    order, gaps = fit.order, np.isnan(values)
    errors = values - sum(
        b * x for b, x in zip(fit.slopes, fit.problem.terms.values(), strict=True)
    )
    operator = difference(np.eye(len(values)), order.d, order.D, order.period)
    w, unknown = operator @ np.nan_to_num(errors), operator[:, gaps]
    covariance = toeplitz(arma_acovf(*polynomials.expand(order, fit.arma), nobs=len(w)))
    contrasts = null_space(unknown.T) if gaps.any() else np.eye(len(w))
    w, covariance = contrasts.T @ w, contrasts.T @ covariance @ contrasts
    log_det = np.linalg.slogdet(covariance)[1] + np.linalg.slogdet(unknown.T @ unknown)[1]
    variance = w @ np.linalg.solve(covariance, w) / len(w)
    return -0.5 * (len(w) * (np.log(2 * np.pi * variance) + 1) + log_det)


@settings(max_examples=80)
@given(orders, seeds, gap_shares, st.sampled_from([0, 1, 9]))
def test_matches_the_dense_likelihood(order, seed, gap_share, n_terms):
    values, fit = random_fit(order, seed, gap_share, n_terms=n_terms)
    assert fit.loglik == pytest.approx(dense_loglik(values, fit), abs=1e-4)


@given(orders, seeds)
def test_gaps_among_the_first_values_only_shift_the_likelihood(order, seed):
    assume(order.lost > 1)
    try:
        values, fit = random_fit(order, seed, 0.3, n=80, early_gaps=True)
    except ModelError:
        assume(False)
    plain = Fit(fit.problem, fit.problem.optimise(order, [0.0] * order.n_arma, steps=0))
    expected = dense_loglik(values, fit) - dense_loglik(values, plain)
    assert fit.loglik - plain.loglik == pytest.approx(expected, abs=1e-4)


@given(orders, seeds, gap_shares)
def test_likelihood_and_forecast_match_statsmodels(order, seed, gap_share):
    assume(_distinct_lags(order))
    values, fit = random_fit(order, seed, gap_share, n=120)
    variance = fit.sigma2 * (fit.n - order.n_arma) / fit.n
    model = SARIMAX(values, order=order[:3], seasonal_order=order[3:], use_exact_diffuse=True)
    theirs = model.filter([*fit.arma, variance])
    assert fit.loglik == pytest.approx(theirs.llf_obs[order.lost :].sum(), abs=1e-3)
    mean, se = fit.forecast(9)
    expected = theirs.get_forecast(9)
    assert mean == pytest.approx(expected.predicted_mean, abs=1e-4 * se[0])
    assert se == pytest.approx(expected.se_mean * np.sqrt(fit.sigma2 / variance), rel=1e-4)


def _distinct_lags(order):
    """Statsmodels refuses a lag that is in both the plain and the seasonal polynomial."""
    return not (order.P and order.p >= order.period) and not (order.Q and order.q >= order.period)


def test_a_season_that_is_never_seen_is_refused():
    values = np.arange(40.0) ** 1.5
    values[2::4] = np.nan
    with pytest.raises(ModelError, match="never observed"):
        prepare(values, Order(D=1, period=4), {})
