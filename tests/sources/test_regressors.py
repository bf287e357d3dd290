import numpy as np
import pandas as pd
import pytest

import tsterm
from tsterm.errors import DataError
from tsterm.sources.beside import other_source, second_series
from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec

NAN = np.nan
SHOP = """day,sales,sky,fest,state,a@1
2024-01-01,10,sun,,0,1
2024-01-02,11,rain,,0,2
2024-01-03,12,sun,fair,a,3
2024-01-04,13,,,0,4
2024-01-05,14,sun,,b,5
2024-01-06,,snow,,0,6
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.csv").write_text(SHOP)
    return lambda *names: load(DataSpec("shop.csv", column="sales", regressors=names))


def assert_regressors(series, expected):
    assert series.regressors.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_array_equal(series.regressors[name], values)


def test_text_gives_a_flag_for_each_level_but_the_commonest(read):
    assert_regressors(
        read("sky", "fest", "state"),
        {
            "sky=rain": [0, 1, 0, NAN, 0, 0],
            "sky=snow": [0, 0, 0, NAN, 0, 1],
            "fest=fair": [0, 0, 1, 0, 0, 0],
            "state=a": [0, 0, 1, 0, 0, 0],
            "state=b": [0, 0, 0, 0, 1, 0],
        },
    )


def test_a_lag_moves_a_column_later_and_a_column_may_have_an_at_sign(read):
    series = read("a@1", "a@1@2")
    assert_regressors(series, {"a@1": [1, 2, 3, 4, 5, 6], "a@1@2": [NAN, NAN, 1, 2, 3, 4, 5, 6]})
    assert [series.regressor(name).lag for name in series.regressors] == [0, 2]
    assert "sky" in series.other_columns


def test_another_file_is_matched_by_date_and_finer_steps_are_averaged(read):
    hours = pd.date_range("2024-01-02", "2024-01-07 23:00", freq="h", name="time")
    pd.DataFrame({"wind": 0.5, "rain": hours.day + hours.hour % 2}, hours).to_csv("weather.csv")
    expected = [NAN, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]
    assert_regressors(read("weather.csv:rain"), {"rain": expected})
    beside = second_series(read(), DataSpec("shop.csv"), "weather.csv:rain")
    np.testing.assert_array_equal(beside, expected[:5])


@pytest.mark.parametrize(
    ("start", "step", "words"), [("2023", "MS", "coarser"), ("2020", "D", "no time in common")]
)
def test_another_file_that_does_not_fit_is_refused(read, start, step, words):
    times = pd.date_range(start, periods=20, freq=step, name="time")
    pd.Series(np.arange(20.0) ** 2, times, name="x").to_csv("other.csv")
    with pytest.raises(DataError, match=words):
        read("other.csv")


def test_a_mistyped_column_is_never_taken_for_a_ticker(read):
    with pytest.raises(DataError, match="no column 'PROMO'"):
        read("PROMO")
    assert other_source("yahoo:SPY", DataSpec("shop.csv")).location == "yahoo:SPY"
    assert other_source("SPY:Open", DataSpec("AAPL")).column == "Open"


def test_a_category_and_a_lag_drive_the_forecast():
    rng = np.random.default_rng(0)
    sky, orders = rng.choice(["sun", "sun", "rain", "snow"], 150), rng.uniform(0, 50, 150)
    sales = 200 - 40 * (sky == "rain") - 90 * (sky == "snow") + np.roll(orders, 2)
    frame = pd.DataFrame({"sales": sales + rng.normal(size=150), "sky": sky, "orders": orders})
    study = tsterm.analyze(frame, column="sales", regressors=["sky", "orders@2"])
    found = study.forecast(3, set=["sky=snow,sun,rain", "orders=7"])["forecast"]
    assert found.tolist() == pytest.approx([110 + orders[-2], 200 + orders[-1], 167], abs=3)
