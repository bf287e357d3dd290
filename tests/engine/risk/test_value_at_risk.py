import numpy as np
import pytest
from scipy import stats

from tests.engine.risk.garch_data import TYPICAL, garch_noise
from tsterm.engine.models.forecast import NormalForecast
from tsterm.engine.models.transform import Transform
from tsterm.engine.risk.estimation import fit_garch
from tsterm.engine.risk.garch_bands import GarchForecast
from tsterm.engine.risk.value_at_risk import coverage_test, independence_test, next_tail, records


def next_value(garch, center, transform):
    plain = NormalForecast(np.array([center]), np.ones(1), transform, np.ones)
    return GarchForecast(plain, garch, 1.0)


@pytest.mark.parametrize("nu", [None, 3.5])
def test_floor_and_shortfall_match_the_distribution(nu):
    garch = fit_garch(garch_noise(2000, TYPICAL | {"nu": nu})[0], errors="t" if nu else "normal")
    sigma, dof = garch.variances(1)[0] ** 0.5, garch.dof
    law = stats.t(dof, 10, sigma * np.sqrt(1 - 2 / dof)) if nu else stats.norm(10, sigma)
    tail = next_tail(next_value(garch, 10.0, Transform()), 0.01)
    assert tail.floor == pytest.approx(law.ppf(0.01))
    assert tail.shortfall == pytest.approx(law.expect(ub=tail.floor, conditional=True), rel=1e-4)


def test_the_shortfall_of_logs_is_the_mean_in_original_units():
    garch = fit_garch(garch_noise(500)[0] / 5)
    law = stats.lognorm(garch.variances(1)[0] ** 0.5, scale=100)
    tail = next_tail(next_value(garch, np.log(100), Transform(0)), 0.05)
    assert tail.shortfall == pytest.approx(law.expect(ub=law.ppf(0.05), conditional=True), rel=1e-5)


@pytest.mark.parametrize("steps", [1, 5])
def test_the_limits_of_the_true_model_hold_on_later_values(steps):
    noise = garch_noise(24_000)[0]
    run = fit_garch(noise[:6000]).continued(noise[6000:])
    for record in records([run], np.ones(steps), [0.05, 0.01]):
        assert record.expected == pytest.approx(record.share * 18_000 / steps)
        assert record.coverage_p > 0.01


def test_normal_errors_on_heavy_tails_fail_the_coverage_test():
    noise = garch_noise(12_000, TYPICAL | {"nu": 4})[0]
    (record,) = records([fit_garch(noise[:4000]).continued(noise[4000:])], np.ones(1), [0.01])
    assert record.breaches > record.expected and record.coverage_p < 0.01


@pytest.mark.parametrize("breaches", [0, 3, 10])
def test_kupiec_is_the_binomial_likelihood_ratio(breaches):
    ratio = stats.binom.logpmf(breaches, 250, breaches / 250) - stats.binom.logpmf(
        breaches, 250, 0.01
    )
    assert coverage_test(breaches, 250, 0.01) == pytest.approx(stats.chi2.sf(2 * ratio, 1))


def test_christoffersen_is_the_g_test_of_consecutive_pairs():
    hits = np.random.default_rng(0).random(500) < 0.1
    hits[100:108] = True
    pairs = stats.contingency.crosstab(hits[:-1], hits[1:]).count
    expected = stats.chi2_contingency(pairs, correction=False, lambda_="log-likelihood").pvalue
    assert independence_test(hits) == pytest.approx(expected)
    assert independence_test(np.zeros(99, bool)) == 1
