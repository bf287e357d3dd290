import subprocess
import sys
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsterm.errors import UsageError
from tsterm.spec.arguments import from_keywords, from_pin, from_words, to_pin, to_words
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import OPTIONS, Spec

names = st.text("ab -=,\"'é1", min_size=1).map(str.strip).filter(lambda name: name.strip("-"))
small = st.integers(0, 2)
triples = st.tuples(small, small, small)
switches = st.none() | st.booleans()
sources = st.builds(
    DataSpec,
    location=names | st.just("-"),
    column=st.none() | names,
    start=st.none() | st.just("2015-01-01 09:30"),
    day_first=switches,
    regressors=st.lists(names, unique=True, max_size=3).map(tuple),
)
specs = st.builds(
    Spec.of,
    sources,
    log=st.none() | st.just(False),
    box_cox=st.none() | st.just("auto") | st.floats(-2, 2),
    order=st.none() | triples,
    seasonal=st.none() | triples,
    constant=switches,
    outliers=switches,
    trend=st.booleans(),
    fourier=st.sampled_from([None, (), ((365.25, 3), (7.0, 2))]),
    levels=st.sets(st.floats(1, 99.99), min_size=1, max_size=3).map(sorted).map(tuple),
    threshold=st.none() | st.floats(allow_nan=False, allow_infinity=False),
    pins=st.lists(st.sampled_from(["", "--log", "--order 1,1,0 --log"]), max_size=3).map(tuple),
    garch=st.sampled_from(["arch", "garch", "gjr"]),
)


def test_every_field_has_an_option():
    every = {(part.name, f.name) for part in fields(Spec) for f in fields(part.type)}
    assert {(o.part, o.field) for o in OPTIONS.values()} == every - {("data", "location")}


@given(specs)
def test_a_spec_reopens_from_its_words(spec):
    assert from_words(to_words(spec)) == spec


@given(specs)
def test_a_pin_restores_the_model_and_nothing_else(spec):
    other = spec.varied(order=(9, 0, 9), trend=True, log=True, box_cox=None, horizon=7)
    assert from_pin(to_pin(spec), other) == spec.varied(horizon=7)


def test_words_are_read_as_users_type_them():
    words = ["a.csv", "--pin", "--log", "--month-first", "--threshold", "-1e3", "--levels", "95,85"]
    assert from_words([*words, "--order", "(1, 1, 0)", "--diff", "1"]) == Spec.of(
        DataSpec("a.csv", day_first=False),
        pins=("--log",),
        threshold=-1000,
        levels=(85, 95),
        order=(1, 1, 0),
        diff=1,
    )


def test_python_values_mirror_the_flags():
    keywords = {"order": np.array([0, 1, 1]), "column": 2, "levels": 90, "fourier": {7: 2}}
    spec = from_keywords(keywords | {"log": np.True_, "start": pd.Timestamp("2020-01-02")})
    words = "--order 0,1,1 --column 2 --levels 90 --fourier 7:2 --log --start"
    assert spec == from_words([*words.split(), "2020-01-02 00:00:00"])


def test_a_new_choice_displaces_the_one_it_contradicts():
    base = Spec.of(log=True, order=(1, 1, 1))
    assert from_keywords({"box_cox": "0.5", "diff": "0"}, base) == Spec.of(box_cox=0.5, diff=0)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--order 1,1", "three whole numbers"),
        ("--order -1,0,0", "three whole numbers"),
        ("--horizon 0", "from 1 to 100,000"),
        ("--levels 0.95", "percentages"),
        ("--threshold nan", "a number"),
        ("--fourier 7:4", "half the steps"),
        ("--criterion hqic", "aicc, aic or bic"),
        ("--log --no-log", "conflict"),
        ("--log --box-cox 0.5", "both transforms"),
        ("--order 1,0,0 --diff 1", "conflicts with --order 1,0,0"),
        ("--order 1,0,0 --seasonal-diff 1", "--seasonal 0,1,0"),
        ("--seasonal 0,1,1 --period 1", "period of 2"),
        ("--pin --horizon=3", "not a model's options"),
        ("--colour red", "--colour"),
    ],
)
def test_bad_words_are_refused_with_the_reason(words, message):
    with pytest.raises(UsageError, match=message):
        from_words(words.split())


@pytest.mark.parametrize(
    ("keywords", "message"),
    [({"horizn": 3}, "Try horizon"), ({"log": "no"}, "True or False"), ({"lags": 2.5}, "whole")],
)
def test_bad_keywords_are_refused_with_the_reason(keywords, message):
    with pytest.raises(UsageError, match=message):
        from_keywords(keywords)


def test_the_table_loads_without_numpy():
    code = "import sys, tsterm.cli.arguments; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
