import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.stattools import coint

import tsterm
from tests.classics import classic, opened
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_series
from tsterm.errors import DataError, UsageError
from tsterm.views.catalog import section
from tsterm.views.shapes import Sentence

DAYS = pd.date_range("2020", periods=400, name="date")
WALK, NOISE = np.random.default_rng(0).normal(size=(2, 400))
X = pd.Series(100 + WALK.cumsum(), DAYS, name="x")
Y = (2 * X.shift(2) + NOISE).dropna().rename("y")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"sales": classic("bj_sales"), "lead": classic("bj_lead")}).to_csv(
        "bj.csv", index=False
    )
    Y.to_csv("y.csv")
    X[30:].drop(DAYS[[50, 90]])[::-1].to_csv("x.csv")
    X.shift(3000, "D").to_csv("later.csv")
    X.resample("W").last().to_csv("weekly.csv")


def said(pane):
    return " ".join(part.text for part in pane.every(Sentence))


def test_enter_adopts_the_lead_of_box_and_jenkins_and_the_fit_improves():
    analysis = opened("bj.csv --column sales --with lead --order 0,1,1")
    pane = section("relation.lead", analysis)
    assert pane.data["lead"] == 3 and said(pane).startswith("lead leads sales by 3 steps")
    (adopt,) = pane.actions
    spec = adopt.does(analysis.spec, None)
    adopted = Analysis(open_series(spec.data), spec)
    before, after = (section("fit.coefficients", each).data for each in (analysis, adopted))
    assert (
        after["coefficients"]["lead@3"]["p_value"] < 1e-9 and after["sigma2"] < before["sigma2"] / 2
    )


def test_a_second_file_is_matched_by_date():
    analysis = opened("y.csv --with x.csv")
    assert section("relation.lead", analysis).data["lead"] == 2
    both = pd.concat([Y, X[30:].drop(DAYS[[50, 90]])], axis=1, join="inner")
    spread = section("relation.spread", analysis)
    assert spread.data["cointegration"]["statistic"] == pytest.approx(coint(both.y, both.x)[0])
    assert "They are cointegrated" in said(spread) and "At 2021-02-03" in said(spread)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("y.csv --with later.csv", "no time in common"),
        ("y.csv --with weekly.csv", "different steps.*--resample weekly"),
        ("weekly.csv --with y.csv", "different steps.*--resample weekly"),
        ("y.csv --with bj.csv:lead", "cannot be matched"),
    ],
)
def test_series_that_cannot_be_paired_get_the_cause_and_a_remedy(words, message):
    with pytest.raises(DataError, match=message):
        section("relation.lead", opened(words))


@pytest.mark.parametrize("words", ["y.csv --with weekly.csv", "weekly.csv --with y.csv"])
def test_resampling_gives_them_one_step(words):
    assert section("relation.lead", opened(f"{words} --resample weekly")).data["n"] > 45


def test_with_no_second_series_the_pane_offers_one_and_the_command_asks_for_it():
    analysis = opened("bj.csv --column sales")
    first, *_ = section("relation.lead", analysis).actions
    assert first.does(analysis.spec, None).identify.other == "lead"
    with pytest.raises(UsageError, match="--with"):
        section("relation.lead_as_asked", analysis)


def test_python_takes_a_series_an_array_a_column_or_a_file():
    frame = pd.concat([Y, X], axis=1, join="inner")
    results = [
        tsterm.analyze(Y).relate(X),
        tsterm.analyze(Y.to_numpy()).relate(frame.x.to_numpy()),
        tsterm.analyze(frame, column="y").relate("x"),
    ]
    assert [each.lead for each in results] == [2, 2, 2]
    assert [each.cointegration.statistic for each in results] == pytest.approx(
        [coint(frame.y, frame.x)[0]] * 3
    )
    assert tsterm.analyze(Y).relate("x.csv").lead == 2
    assert tsterm.analyze(X).relate(Y).lead == -2
    with pytest.raises(DataError, match="no column or file z"):
        tsterm.analyze(Y).relate("z")
