"""Expected values are from R 4.2's ar(), with na.action = na.pass where there are gaps."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classics import classic
from tsterm.engine.progress import Progress
from tsterm.engine.stats.autoregression import select_ar
from tsterm.errors import ModelError

# Coefficients, the first one's s.e., var.pred, x.mean, order.max, and the AIC of order 1.
R = {
    ("lh", "yule-walker"): (
        [0.65340167869, -0.06362083609, -0.22694020165], 0.14682226, 0.1958670941, 2.4, 16,
        0.9956542099,
    ),
    ("lake_huron", "yule-walker"): (
        [1.0538248798, -0.2667516276], 0.09888023426, 0.5075296406, 579.0040816, 19, 5.2338641801,
    ),
    ("presidents_gaps", "yule-walker"): (
        [0.6665119271, 0.2800927454, -0.1716641195], 0.09393089481, 96.69082135, 56.30701754, 20,
        2.781337816,
    ),
    ("lh", "mle"): (
        [0.64480170836, -0.06338264777, -0.21979755896], 0.1402249212, 0.1786603087, 2.3931068, 12,
        0.5735377142,
    ),
    ("lake_huron", "mle"): (
        [1.0436609446, -0.2495738487], 0.09604292104, 0.4788209654, 579.0443031, 12, 3.929430026,
    ),
}  # fmt: skip


@pytest.mark.parametrize(("name", "method"), R)
def test_as_in_r(name, method):
    coefficients, se, variance, mean, most, aic = R[name, method]
    # R's own optimiser stops a little short of the peak.
    close = {"abs": 5e-3} if method == "mle" else {"rel": 1e-7}
    found = select_ar(classic(name), method, Progress())
    assert found.coefficients == pytest.approx(coefficients, **close)
    numbers = found.se[0], found.sigma2, found.mean, found.aic[1]
    assert numbers == pytest.approx((se, variance, mean, aic), **close)
    assert len(found.aic) == most + 1


@given(st.sampled_from(["yule-walker", "mle"]), st.integers(-100, 100))
def test_the_unit_does_not_matter(method, power):
    plain, scaled = (select_ar(classic("lh") * k, method, Progress()) for k in (1, 10.0**power))
    assert scaled.coefficients == pytest.approx(plain.coefficients, abs=1e-5)
    assert scaled.se == pytest.approx(plain.se, abs=1e-5)


@given(st.sampled_from(["yule-walker", "mle"]), st.integers(7, 30), st.integers(0, 999))
def test_short_series_with_gaps_give_finite_answers(method, n, seed):
    values = np.random.default_rng(seed).normal(size=n).cumsum()
    values[[2, n // 2]] = np.nan
    found = select_ar(values, method, Progress())
    assert found.aic[found.order] == 0
    assert np.isfinite([*found.coefficients, *found.se, found.sigma2]).all()


@pytest.mark.parametrize(("values", "cause"), [([1, 3, 2], "at least 5"), ([4] * 30, "constant")])
def test_refusals(values, cause):
    with pytest.raises(ModelError, match=cause):
        select_ar(np.array(values, dtype=float), "mle", Progress())
