import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from tests.sources.files.reader import check, read
from tsterm.sources.files.layout.table import SourceColumn
from tsterm.sources.memory import from_data
from tsterm.spec.data import DataSpec

DAYS = pd.date_range("2020-01-01", periods=5)
PROFIT = [4.0, 6.0, -999.0, 5.0, -99.0]


def through_parquet(frame, **options):
    stream = io.BytesIO()
    frame.to_parquet(stream)
    return read(stream.getvalue(), **options)


def in_memory(frame, **options):
    return from_data(frame, DataSpec(**options))


both_ways = pytest.mark.parametrize("take", [in_memory, through_parquet])


@both_ways
@pytest.mark.parametrize("dates", [DAYS, DAYS.to_period(), DAYS.date, DAYS.strftime("%d %b %Y")])
def test_every_number_is_meant_and_times_are_times(take, dates):
    check(take(pd.DataFrame({"profit": PROFIT}, dates)), PROFIT, "2020-01-01", "2020-01-05")
    check(take(pd.DataFrame({"when": dates, "profit": PROFIT})), PROFIT, "2020-01-01", "2020-01-05")


@both_ways
@pytest.mark.parametrize(
    "values",
    [
        pd.array([1, None, 3, 1, 2], "Int64"),
        [Decimal(1), None, Decimal(3), Decimal(1), Decimal(2)],
        pd.Categorical([1, None, 3, 1, 2]),
        ["$1", None, "$3", "$1", "$2"],
        pd.to_timedelta([1, None, 3, 1, 2], "s"),
    ],
)
def test_each_type_of_number(take, values):
    check(take(pd.DataFrame({"x": values}, DAYS)), [1, np.nan, 3, 1, 2], "2020-01-01", "2020-01-05")


@both_ways
def test_a_zone_is_kept(take):
    hours = pd.date_range("2024-11-03", periods=5, freq="h", tz="America/New_York")
    series = take(pd.DataFrame({"load": PROFIT}, hours))
    assert list(series.times) == list(hours) and str(series.times.tz) == "America/New_York"


@both_ways
def test_a_panel_in_the_index_and_a_wide_one(take):
    index = pd.MultiIndex.from_product([["north", "south"], DAYS], names=["store", "day"])
    long = pd.DataFrame({"profit": [1, 2, 4, 3, 5, *PROFIT]}, index)
    check(take(long, series="south"), PROFIT, "2020-01-01", "2020-01-05")
    wide = pd.DataFrame(
        [PROFIT, [1, 2, 4, 3, 5]], ["north", "south"], list(map(str, range(2001, 2006)))
    )
    check(take(wide, series="north"), PROFIT, "2001", "2005")


def test_two_rows_of_names():
    names = pd.MultiIndex.from_product([["Open", "Close"], ["AAA", "BBB"]])
    frame = pd.DataFrame(np.arange(20.0).reshape(5, 4) ** 2, DAYS, names)
    assert list(in_memory(frame, column="BBB").values) == list(frame["Close", "BBB"])


def test_numbers_and_times_are_never_written_out(monkeypatch):
    monkeypatch.setattr(SourceColumn, "cells", property(lambda _: pytest.fail("made text")))
    values = np.random.default_rng(0).normal(size=500)
    frame = pd.DataFrame({"t": pd.date_range("2020", periods=500, freq="h"), "a": values, "b": 1})
    np.testing.assert_array_equal(in_memory(frame).values, values)
