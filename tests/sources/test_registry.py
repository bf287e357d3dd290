import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tsterm.errors import DataError
from tsterm.sources.memory import from_data
from tsterm.sources.registry import load, symbol_of
from tsterm.sources.samples import SAMPLES
from tsterm.spec.data import DataSpec


@pytest.mark.parametrize("symbol", ["AAPL", "^GSPC", "BRK-B", "VOD.L", "EURUSD=X", "7203.T"])
def test_an_upper_case_symbol_is_a_ticker(symbol):
    assert symbol_of(symbol) == symbol_of(f"yahoo:{symbol.lower()}") == symbol


@pytest.mark.parametrize(
    "location",
    ["aapl", "Sales", "SALES.CSV", "SALES.XLSX", "DATA/Q1", "./AAPL", "2024", "-", "A B"],
)
def test_anything_else_is_never_a_ticker(location):
    assert symbol_of(location) is None


def test_an_existing_file_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "AAPL").write_text("value\n1\n5\n3\n")
    assert symbol_of("AAPL") is None
    assert list(load(DataSpec("AAPL")).values) == [1, 5, 3]


def test_air_is_rs_air_passengers():
    air = load(DataSpec("sample:air"))
    assert (len(air), air.values.sum(), air.calendar.period) == (144, 40363, 12)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_spans_the_years_that_it_claims(name):
    times = load(DataSpec(f"sample:{name}")).times
    assert SAMPLES[name].about.endswith(f"{times[0].year}-{times[-1].year}")


def test_an_unknown_sample_lists_the_others():
    with pytest.raises(DataError, match="air, sp500"):
        load(DataSpec("sample:nope"))


def test_samples_load_without_the_slow_libraries():
    script = (
        "import sys; from tsterm.sources.registry import load, DataSpec;"
        "load(DataSpec('sample:sp500')); load(DataSpec('sample:co2'));"
        "print({'arch', 'statsmodels', 'yfinance', 'exchange_calendars'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_an_array_is_copied_and_trimmed():
    data = np.array([np.nan, 1.0, 2.0])
    series = from_data(data, DataSpec())
    data[1] = 9
    assert list(series.values) == [1, 2] and series.times is None


MONTHS = pd.date_range("2020", periods=3, freq="MS")


@pytest.mark.parametrize("index", [MONTHS, MONTHS.to_period(), MONTHS.date, MONTHS.astype(str)])
def test_a_pandas_index_gives_the_dates(index):
    series = from_data(pd.Series([1, None, 3], index, "Int64", "sales"), DataSpec())
    assert list(series.times) == list(MONTHS) and series.name == "sales"
    np.testing.assert_array_equal(series.values, [1, np.nan, 3])


def test_a_frame_gives_a_column_and_regressors():
    frame = pd.DataFrame({"sales": [4.5, 1, 3], "price": [7, 9, 8]}, MONTHS)
    series = from_data(frame, DataSpec(column="sales", regressors=("price",)))
    assert list(series.values) == [4.5, 1, 3] and list(series.regressors["price"]) == [7, 9, 8]


@pytest.mark.parametrize("data", [["a"], np.ones((3, 2)), 5, [], np.array([1j]), MONTHS.values])
def test_other_data_is_refused(data):
    with pytest.raises(DataError):
        from_data(data, DataSpec())
