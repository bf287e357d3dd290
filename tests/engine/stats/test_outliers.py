from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.engine.models.building import build
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.preparation import ArimaSpec
from tsterm.engine.stats.outliers import Outlier, find_gross
from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec
from tsterm.spec.model import ModelSpec

AIR = pd.read_csv(Path(__file__).parents[2] / "data/air.csv")["value"].to_numpy(float)


def noise(n, seed=0):
    return np.random.default_rng(seed).normal(size=n)


@pytest.mark.parametrize("factor", [0.1, 10])
@pytest.mark.parametrize("position", [0, 30, 130, 142, 143])
def test_a_wrong_digit_hardly_moves_the_forecast(position, factor):
    values = AIR.copy()
    values[position] *= factor
    before = values.copy()
    model, clean = (
        build(values, ArimaSpec(period=12, outliers=True)),
        build(AIR, ArimaSpec(period=12, outliers=True)),
    )
    assert model.regression.outliers == (Outlier("outlier", position),)
    assert model.forecast(12).median == pytest.approx(clean.forecast(12).median, rel=0.05)
    assert (values == before).all()


@pytest.mark.parametrize("lam", [None, 0])
def test_pence_turning_into_pounds_leaves_intervals_in_pounds(lam):
    pounds = 6 * np.exp(noise(200).cumsum() / 100)
    mixed = np.r_[pounds[:180] * 100, pounds[180:]]
    model, clean = (
        build(mixed, ArimaSpec(lam, outliers=True)),
        build(pounds, ArimaSpec(lam, outliers=True)),
    )
    assert model.regression.outliers == (Outlier("unit", 180, 0.01),)
    assert model.forecast(5).band(95)[0] == pytest.approx(clean.forecast(5).band(95)[0])


def test_a_gross_level_shift_is_allowed_for_unless_turned_off():
    values = 100 + noise(120) + 40 * (np.arange(120) >= 70)
    assert build(values, ArimaSpec(outliers=True)).regression.outliers == (Outlier("shift", 70),)
    assert build(values, ArimaSpec(outliers=False)).regression.outliers == ()
    assert not ModelSpec(order=(1, 0, 0)).finds_outliers and ModelSpec().finds_outliers
    assert build(values, ArimaSpec(order=Order(p=1), outliers=True)).fit.slopes[1] == pytest.approx(
        40, abs=1
    )


def test_what_belongs_to_a_series_is_no_shock():
    december = 100 + noise(48) + 300 * (np.arange(48) % 12 == 11)
    assert find_gross(december, 12) == ()
    assert find_gross(AIR, 12) == ()
    assert find_gross(load(DataSpec("sample:sp500")).values, 1) == ()
    assert not any(find_gross(50 + noise(60, seed), 1) for seed in range(200))
