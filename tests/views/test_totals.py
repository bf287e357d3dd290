import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from statsmodels.tsa.arima_process import arma2ma

import tsterm
from tsterm.engine.models.forecast import NormalForecast
from tsterm.engine.models.totals import total_quantiles
from tsterm.engine.models.transform import Transform
from tsterm.errors import UsageError

PSI = arma2ma(np.convolve([1, -0.5], [1, -1]), [1, -0.3], 12)
WEIGHTS = np.array([np.r_[PSI[h::-1], np.zeros(11 - h)] for h in range(12)])
"""A row a step: how much each innovation adds to its error."""
SIDES = [0.025, 0.1, 0.9, 0.975]


def forecast(centre, sigma, lam=None):
    se = sigma * np.sqrt(np.cumsum(PSI**2))
    return NormalForecast(np.full(12, centre), se, Transform(lam), lambda steps: PSI[:steps])


def test_a_total_with_normal_errors_has_the_band_of_their_covariance():
    found = total_quantiles(forecast(10, 2), [0, 5, 6], SIDES)
    for quantiles, rows in zip(found, np.split(WEIGHTS, [5, 6]), strict=True):
        exact = norm(10 * len(rows), 2 * np.sqrt((rows @ rows.T).sum())).ppf(SIDES)
        np.testing.assert_allclose(quantiles, exact, atol=2e-4 * np.ptp(exact))


@pytest.mark.parametrize("sigma", [0.03, 0.15])
def test_a_total_in_logs_agrees_with_a_far_longer_simulation(sigma):
    errors = WEIGHTS @ np.random.default_rng(1).normal(0, sigma, (12, 600_000))
    expected = np.quantile(np.exp(5 + errors).sum(axis=0), SIDES)
    (found,) = total_quantiles(forecast(5, sigma, 0), [0], SIDES)
    np.testing.assert_allclose(found, expected, atol=0.004 * np.ptp(expected))


def test_totals_follow_the_calendar_and_are_built_from_means():
    study = tsterm.analyze("sample:air", end="1960-08", log=True, order=(0, 1, 1), horizon=18)
    steps, totals = study.forecast(), study.run("forecast", total="yearly").totals
    assert list(totals.period) == ["Sep 1960 to Dec 1960", "1961", "Jan 1962 to Feb 1962"]
    assert (totals.start[1], totals.end[1]) == (pd.Timestamp("1961-01"), pd.Timestamp("1961-12"))
    means = steps.forecast * np.exp((np.log(steps.hi95 / steps.forecast) / 1.959964) ** 2 / 2)
    np.testing.assert_allclose(totals.forecast, means.groupby(means.index.year).sum(), 1e-6)
    history = study.series
    assert totals.so_far[0] == history["1960"].sum()
    assert totals.year_ago[0] == history["1959-09":"1959-12"].sum()
    assert totals.year_ago[1:].isna().all()
    assert "totals" not in study.run("forecast")


@pytest.mark.parametrize("rule", ["W", "D", "ME"])
def test_a_year_ago_is_as_many_steps(rule):
    ones = pd.Series(1.0, pd.date_range(end="2023-02-26", periods=400, freq=rule))
    found = tsterm.analyze(ones, order=(0, 0, 0), horizon=9).run("forecast", total="all")
    assert list(found.totals.year_ago) == [9]


def test_a_period_shorter_than_the_step_is_refused():
    with pytest.raises(UsageError, match="monthly, so it has no weekly totals"):
        tsterm.analyze("sample:air", order=(0, 1, 1)).run("forecast", total="weekly")
