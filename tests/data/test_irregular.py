import numpy as np
import pandas as pd
import pytest

from tsterm.errors import DataError
from tsterm.sources.memory import from_data
from tsterm.spec.data import DataSpec

CHANGED = pd.to_datetime(
    [
        *("2016-08-04", "2017-11-02", "2018-08-02", "2020-03-11", "2020-03-19", "2021-12-16"),
        *("2022-02-03", "2022-03-17", "2022-05-05", "2022-06-16", "2022-08-04", "2022-09-22"),
    ]
)
RATES = [0.25, 0.5, 0.75, 0.25, 0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.75, 2.25]


def take(values, times, name="x", **options):
    return from_data(pd.Series(values, times, name=name), DataSpec(**options))


@pytest.mark.parametrize("name", ["Bank rate", "x"])
def test_a_list_of_changes_is_carried_forward(name):
    series = take(RATES, CHANGED, name)
    expected = pd.Series(RATES, CHANGED).asfreq("D", "ffill")
    assert list(series.values) == list(expected) and list(series.times) == list(expected.index)
    monthly = take(RATES, CHANGED, name, resample="monthly")
    assert list(monthly.values) == list(expected.resample("MS").last())


def test_irregular_readings_are_not_carried_forward():
    series = take(np.random.default_rng(0).normal(50, 5, len(CHANGED)), CHANGED)
    assert not any("changed" in note for note in series.notes)


@pytest.mark.parametrize("pause", ["1h", "11D"])
def test_a_sensor_that_speeds_up_is_read_at_its_slower_pace(pause):
    slow = pd.date_range("2024-03-01", periods=60, freq="h")
    fast = pd.date_range(slow[-1] + pd.Timedelta(pause), periods=400, freq="10s")
    given = pd.Series(np.random.default_rng(0).normal(20, 1, 460), slow.append(fast))
    series = take(given, given.index)
    np.testing.assert_allclose(series.values, given.resample("h").mean())


def test_ragged_pauses_are_gaps_and_no_second_pace():
    random = np.random.default_rng(0)
    waits = np.where(random.random(600) < 0.3, random.integers(5, 40, 600), 1)
    times = pd.Timestamp("2024-03-01") + pd.to_timedelta(10 * np.cumsum(waits), "min")
    assert not any("paces" in note for note in take(random.normal(20, 1, 600), times).notes)


def test_the_advice_on_a_leap_leads_to_the_rows_that_belong_together():
    times = pd.date_range("2024-03-01", periods=9).append(pd.DatetimeIndex(["2204-03-10"]))
    with pytest.raises(DataError, match="--end '2024-03-09'"):
        take(np.arange(10.0) ** 2, times)
