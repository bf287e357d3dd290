import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tsterm
from tsterm.errors import DataError, UsageError
from tsterm.views.catalog import REPORTS

AIRLINE = {"order": (0, 1, 1), "seasonal": (0, 1, 1), "period": 12, "log": True}


def test_a_source_a_series_and_an_array_give_rs_fit():
    series = tsterm.analyze("sample:air").series
    for data in ("sample:air", series, series.to_numpy(), series.tolist()):
        fit = tsterm.analyze(data, **AIRLINE).fit()
        # Arima(AirPassengers, c(0, 1, 1), c(0, 1, 1), lambda = 0)
        assert fit.loglik == pytest.approx(244.70, abs=0.01)
        assert fit.coefficients.ma1.estimate == pytest.approx(-0.4018, abs=1e-3)


def test_tables_are_frames_with_the_columns_of_the_json():
    study = tsterm.analyze("sample:air", **AIRLINE)
    ahead = study.forecast(5)
    assert list(ahead) == ["forecast", "lo80", "hi80", "lo95", "hi95"]
    assert list(ahead.index) == list(pd.date_range("1961", periods=5, freq="MS"))
    models = json.loads(study.run("orders", max_p=1, max_q=2).to_json())["models"]
    assert study.orders(max_p=1, max_q=2).to_dict("records") == models
    assert len(models) == 6


def test_a_methods_keywords_hold_for_that_call_alone():
    study = tsterm.analyze("sample:air")
    assert (study.describe(start="1960-01-01").n, study.describe().n) == (12, 144)


def test_later_changes_to_the_callers_array_do_not_reach_the_study():
    values = np.arange(20.0)
    study = tsterm.analyze(values, period=1)
    values[:] = 0
    assert study.describe().last == study.describe(start="2").last == 19


def test_results_print_and_pickle():
    fit = tsterm.analyze("sample:air", **AIRLINE).fit()
    assert "sma1" in str(fit)
    assert pickle.loads(pickle.dumps(fit)).aicc == fit.aicc


def test_every_command_is_a_method_and_a_wrong_keyword_is_named():
    assert all(hasattr(tsterm.analyze(), command) for command in REPORTS)
    with pytest.raises(UsageError, match="Try horizon"):
        tsterm.analyze(horizn=3)


def test_the_manual_runs_without_textual_or_a_warning():
    manual = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.S))
    code += "\nimport sys; assert 'textual' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_panels_index_is_never_run_together_as_one_series():
    index = pd.MultiIndex.from_product([["a", "b"], pd.date_range("2020", periods=6, freq="MS")])
    panel = pd.Series(np.arange(12.0), index)
    with pytest.raises(DataError, match="2 series"):
        tsterm.analyze(panel)
    second = tsterm.analyze(panel, series="b").series
    assert second.tolist() == [6, 7, 8, 9, 10, 11] and second.index[0] == pd.Timestamp("2020")


def test_an_index_tells_the_time_only_if_it_has_a_name():
    values = [3.5, 1.5, 4.5, 1.0, 5.5, 9.0]
    years = pd.DataFrame(
        {"gdp": values}, pd.Index([2000, 2001, 2003, 2004, 2005, 2006], name="year")
    )
    found = tsterm.analyze(years).describe()
    assert (found.frequency, found.missing) == ("yearly", 1)
    assert tsterm.analyze(pd.Series(values, [9, 2, 7, 4, 0, 1])).series.tolist() == values
    assert tsterm.analyze(years.gdp > 4).series.dropna().tolist() == [0, 0, 1, 0, 1, 1]


@pytest.mark.parametrize(
    ("options", "words"),
    [({"seasonal_order": (0, 1, 1)}, "Try seasonal\\."), ({"log": np.ones(2)}, "True or False")],
)
def test_a_wrong_keyword_gets_its_remedy(options, words):
    with pytest.raises(UsageError, match=words):
        tsterm.analyze("sample:air", **options)
