import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsterm.export.records import BLOCK, to_csv, to_json
from tsterm.views.columns import table_of
from tsterm.views.shapes import Column, Table


def read(table):
    return list(csv.reader(io.StringIO(to_csv(table))))


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_numbers_survive_exactly(value):
    table = Table((Column("x"),), [(np.float64(value),)])
    assert float(read(table)[1][0]) == json.loads(to_json(table))[0]["x"] == value


@given(st.sampled_from(["", " ", "\t", "\r"]), st.sampled_from("=+-@"), st.text(max_size=9))
def test_text_never_starts_a_formula(lead, sign, rest):
    name = lead + sign + rest
    assert [row[0][0] for row in read(Table((Column(name),), [(name,)]))] == ["'", "'"]


def test_json_is_strict():
    answer = {"a": np.array([np.nan, np.inf, 1]), "b": (np.int64(2), np.True_, pd.NaT)}
    assert json.loads(to_json(answer)) == {"a": [None, None, 1], "b": [2, True, None]}


def test_times_are_iso_and_sparklines_are_left_out():
    days, hours = (pd.date_range("2024-01-01", periods=2, freq=step) for step in "Dh")
    rows = list(zip(days, hours, np.eye(2), strict=True))
    assert read(Table(tuple(map(Column, "dhs")), rows))[:2] == [
        ["d", "h"],
        ["2024-01-01", "2024-01-01T00:00:00"],
    ]


@pytest.mark.parametrize("length", [0, 1, BLOCK + 1, 2 * BLOCK + 161])
def test_a_long_table_is_written_whole_with_one_form_of_time(length):
    # The last time is midnight, which on its own would be a bare date.
    times = pd.date_range(end="2024-01-01", periods=length, freq="h")
    table = table_of({"time": times, "n": np.arange(length)})
    form = "%Y-%m-%dT%H:%M:%S" if length > 1 else "%Y-%m-%d"
    rows = list(zip(times.strftime(form), range(length), strict=True))
    assert read(table) == [["time", "n"], *([time, str(n)] for time, n in rows)]
    records = [{"time": time, "n": n} for time, n in rows]
    assert json.loads(to_json({"a": {"b": table}, "c": {}})) == {"a": {"b": records}, "c": {}}
