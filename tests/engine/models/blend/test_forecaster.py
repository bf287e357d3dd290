import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.engine.models.blend.making import dated, model_of, sales
from tsterm.data.series import Series
from tsterm.engine.models.base import Training
from tsterm.engine.models.chosen import fit_chosen
from tsterm.spec.model import ModelSpec

pytestmark = pytest.mark.filterwarnings("error")
DATA = Path(__file__).parents[3] / "data"


def read(name):
    return pd.read_csv(DATA / f"{name}.csv").iloc[:, -1].to_numpy(float)


def blend(values, period, regressors=None, **choices):
    series = Series(np.asarray(values), regressors=regressors or {})
    return fit_chosen(
        Training(series, ModelSpec(period=period, **{"forecaster": "blend", **choices}))
    )


@pytest.mark.parametrize("lam", [None, 0])
def test_every_member_follows_the_air_passengers_season(lam):
    air = read("air")
    forecast = blend(air[:-12], 12, box_cox=lam).forecast(12)
    assert list(forecast.members) == ["ARIMA", "ETS", "Theta"]
    for path in (forecast.median, *forecast.members.values()):
        assert np.mean(np.abs(path / air[-12:] - 1)) < 0.06


def test_the_season_survives_gaps_and_a_long_history():
    rng, wave = np.random.default_rng(0), 5 * np.sin(np.arange(200_007) * 2 * np.pi / 24)
    values = wave[:-24] + rng.normal(0, 0.3, 199_983)
    values[-40:-1] = np.nan
    for name in "ets", "theta":
        path = blend(values, 24, forecaster=name).forecast(24).median
        assert np.abs(path - wave[-24:]).max() < 1


def test_the_blend_is_the_default_only_with_no_order():
    assert [ModelSpec(order=order).chosen for order in (None, (1, 0, 0))] == ["blend", "arima"]


def test_a_member_that_has_erred_far_more_gets_little_weight():
    line = 100 + 5 * np.arange(60) + np.random.default_rng(0).standard_normal(60)
    weights = {member.name: member.weight for member in model_of(line).members}
    assert sum(weights.values()) == pytest.approx(1)
    assert weights["Theta"] < 0.02


def test_a_shorter_forecast_is_the_start_of_a_longer_one_and_survives_pickling():
    model = model_of(sales(0, 60)[1])
    longer = pickle.loads(pickle.dumps(model)).forecast(40).quantiles([0.1, 0.5, 0.9])
    assert model.forecast(3).quantiles([0.1, 0.5, 0.9]) == pytest.approx(longer[:3])


def test_a_refit_takes_in_the_new_values_and_has_its_own_residuals():
    mean, values = sales(0, 84)
    model = model_of(values[:60]).refit(dated(values[:72]))
    assert model.forecast(12).median == pytest.approx(mean[72:], rel=0.06)
    assert np.std(model.fitted_values[36:] / values[36:72]) == pytest.approx(0.035, abs=0.012)


def test_bands_hold_their_share_of_a_walk_whose_steps_follow_its_level():
    walks = np.exp(np.cumsum(np.random.default_rng(0).normal(0, 0.05, (80, 46)), axis=1))
    held = []
    for walk in walks:
        ahead = model_of(walk[:40], "YS").forecast(6)
        bands = map(ahead.band, (80, 95))
        held.append([np.mean((low <= walk[40:]) & (walk[40:] <= high)) for low, high in bands])
    assert np.mean(held, axis=0) == pytest.approx([0.8, 0.95], abs=0.07)


def test_bands_follow_the_season_and_lean_upward():
    rng, season = np.random.default_rng(0), np.resize([1.0, 1, 1, 5], 120)
    ahead = model_of(100 * season * rng.lognormal(0, 0.25, 120), "QS").forecast(4)
    lower, upper = ahead.band(95)
    assert (upper - lower)[3] > 3 * (upper - lower)[0]
    assert (upper - ahead.median > 1.1 * (ahead.median - lower)).all()


@st.composite
def awkward(draw):
    rng = np.random.default_rng(draw(st.integers(0, 9999)))
    n = draw(st.sampled_from([3, 4, 6, 10, 13, 26, 60]))
    noise, time = rng.standard_normal(n), np.arange(n, dtype=float)
    values = draw(
        st.sampled_from(
            [
                noise,
                1e9 + noise,
                np.exp(3 * noise),
                1 + time,
                1 + time % 4,
                np.maximum(noise - 1, 0),
                np.where(time == 3, 1e6, 10 + noise),
                50 + np.cumsum(noise),
            ]
        )
    ).copy()
    values[1:-1][rng.random(n - 2) < draw(st.sampled_from([0, 0, 0.2, 0.8]))] = np.nan
    return values


@given(awkward(), st.sampled_from([1, 2, 4, 12, 365]), st.sampled_from([1e-120, 1e120]))
def test_awkward_series_get_finite_ordered_bands_in_any_unit(values, period, unit):
    assume(np.count_nonzero(~np.isnan(values)) >= 3)
    plain, scaled = (blend(v, period).forecast(5) for v in (values, values * unit))
    (lo80, hi80), (lo95, hi95) = plain.band(80), plain.band(95)
    ladder = np.array([lo95, lo80, plain.median, hi80, hi95])
    assert np.isfinite(ladder).all()
    assert (np.diff(ladder, axis=0) >= 0).all()
    reach = np.nanmax(values) - np.nanmin(values)
    assert np.abs(plain.median - values[-1]).max() <= 3 * reach
    assert np.abs(scaled.median / unit - plain.median).max() <= 1e-3 * reach + 1e-9
