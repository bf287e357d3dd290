from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tsterm.data.series import Series
from tsterm.engine.models.base import Training, fit
from tsterm.spec.model import ModelSpec

pytestmark = pytest.mark.filterwarnings("error")
DATA = Path(__file__).parents[2] / "data"


def read(name):
    return pd.read_csv(DATA / f"{name}.csv").iloc[:, -1].to_numpy(float)


def blend(values, period, regressors=None, **choices):
    series = Series(np.asarray(values), regressors=regressors or {})
    return fit(Training(series, ModelSpec(period=period, **{"forecaster": "blend", **choices})))


def test_theta_matches_r():
    # forecast::thetaf(LakeHuron, 5)$mean
    expected = [579.9479, 579.9358, 579.9237, 579.9116, 579.8995]
    theta = blend(read("lake_huron"), 1, forecaster="theta").forecast(5).median
    assert theta == pytest.approx(expected, abs=0.05)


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


@st.composite
def awkward(draw):
    rng = np.random.default_rng(draw(st.integers(0, 9999)))
    n = draw(st.sampled_from([6, 7, 10, 13, 26, 60]))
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


@given(awkward(), st.sampled_from([1, 2, 4, 12, 365]), st.sampled_from([1e-9, 1e15]))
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
