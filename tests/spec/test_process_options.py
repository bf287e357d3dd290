import shlex

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classics import opened
from tsterm.errors import UsageError
from tsterm.spec.process import Process
from tsterm.spec.process_options import from_location, from_settings, to_location

COEFFICIENTS = st.lists(st.floats(-5, 5).filter(bool), max_size=4).map(tuple)


@given(
    st.builds(
        Process,
        ar=COEFFICIENTS,
        sma=COEFFICIENTS,
        diff=st.integers(0, 2),
        period=st.integers(2, 366),
        mean=st.floats(-1e15, 1e15),
        seed=st.integers(0, 2**32 - 1),
    )
)
def test_a_location_reopens_its_process_and_needs_no_quotes(process):
    location = to_location(process)
    assert from_location(location) == process
    assert shlex.quote(location) == location


def test_coefficients_may_be_typed_as_in_a_textbook():
    assert from_settings({"ar": "(1.8, −0.9)", "ma": 0.5}) == Process(ar=(1.8, -0.9), ma=(0.5,))
    assert from_location("sim:ar=0.5,0:seasonal-diff=1") == Process(ar=(0.5,), seasonal_diff=1)


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("sim:garch", "kind takes arima, noise"),
        ("sim:ar=high", "ar takes up to 30 numbers"),
        ("sim:ar=nan", "ar takes"),
        ("sim:walk:ar=0.5", "walk has no setting 'ar'"),
        ("sim:n=99999999999", "n takes a whole number"),
        ("sim:n=20:n=30", "twice"),
        ("sim:mean=1:intercept=2", "The intercept sets the mean"),
    ],
)
def test_a_malformed_location_names_its_fault(location, cause):
    with pytest.raises(UsageError, match=cause):
        from_location(location)


def test_an_existing_file_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sim:walk").write_text("value\n1\n2\n4\n")
    assert opened("sim:walk").series.values.tolist() == [1, 2, 4]


def test_a_range_cuts_the_same_draw():
    whole, part = opened("sim:walk").series, opened("sim:walk --start 11 --end 50").series
    assert np.array_equal(part.values, whole.values[10:50])
