import runpy
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_series
from tsterm.data.series import Series
from tsterm.errors import ModelError
from tsterm.export.scripts import python_script, r_script
from tsterm.sources.memory import from_data
from tsterm.spec.arguments import from_keywords
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import Spec

NAME = "a \"b\" \\ {c} `d` 'é' # ); stop(1)"


def analyses():
    air = open_series(DataSpec("sample:air"))
    random = np.random.default_rng(1)
    price = random.normal(size=130)
    sales = 50 + 3 * price[:120] + np.convolve(random.normal(size=121), [1, 0.5], "valid")
    sales[40], sales[70], price[9] = np.nan, 400, np.nan
    shop = Series(sales, NAME, regressors={NAME: price})
    days = pd.date_range("2019-01-01", "2019-12-20")
    promo = 1.0 * (np.arange(354) % 14 < 4)
    takings = 900 * np.exp(0.3 * promo + 0.05 * random.normal(size=354))
    takings[days.isin(pd.to_datetime(["2019-04-19", "2019-04-22", "2019-05-01", "2019-10-03"]))] = 0
    takings[days.isin(pd.to_datetime(["2019-01-01", "2019-05-30", "2019-06-10"]))] = 0
    takings[days.day == 1] *= 2
    store = from_data(pd.Series(takings, days), DataSpec())
    store = replace(store, regressors={"promo": np.append(promo, np.ones(14))})
    known = {"exclude": "2019-08", "event": ["fair=2019-03-04..2019-03-08", "fair=2019-12-28"]}
    return [
        Analysis(store, from_keywords({"order": "1,0,0", "log": True, "holidays": "DE", **known})),
        Analysis(air, Spec.of(log=True, order=(0, 1, 1), seasonal=(0, 1, 1))),
        Analysis(air, Spec.of(box_cox=0.3, order=(1, 1, 0), constant=True, fourier=((12, 2),))),
        Analysis(air, Spec.of(order=(0, 1, 0), horizon=1)),
        Analysis(shop, Spec.of(order=(0, 0, 1), period=1, trend=True, outliers=True)),
    ]


def assert_agrees(analysis, loglik, forecast, upper):
    ours = modelling.forecast(analysis)
    widths = ours.band(95)[1] - ours.band(95)[0]
    width = widths[widths > 0].min()
    assert loglik == pytest.approx(modelling.arima(analysis).fit.loglik, abs=0.02)
    assert list(forecast) == pytest.approx(ours.median, abs=0.01 * width)
    assert list(upper) == pytest.approx(ours.band(95)[1], abs=0.01 * width)


@pytest.mark.parametrize("case", range(5))
def test_statsmodels_gives_our_numbers(case, tmp_path):
    analysis = analyses()[case]
    (path := tmp_path / "refit.py").write_text(python_script(analysis), "utf-8")
    left = runpy.run_path(str(path))
    assert left["name"] == analysis.series.name
    assert_agrees(analysis, left["fit"].llf, left["ahead"]["forecast"], left["ahead"]["hi95"])


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_gives_our_numbers(tmp_path):
    cases = analyses()
    show = 'cat("\\nRESULT", fit$loglik, ahead$mean, ahead$upper[, 2], "\\n")\n'
    check = 'if (!requireNamespace("forecast", quietly = TRUE)) quit(status = 77)\n'
    (path := tmp_path / "refit.R").write_text(
        check + "".join(r_script(a) + show for a in cases), "utf-8"
    )
    done = subprocess.run(["Rscript", "--encoding=UTF-8", path], capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("R's forecast package is not installed")
    assert done.returncode == 0, done.stderr
    results = [line.split()[1:] for line in done.stdout.splitlines() if line.startswith("RESULT")]
    for analysis, (loglik, *rest) in zip(cases, results, strict=True):
        assert_agrees(analysis, float(loglik), *np.array(rest, dtype=float).reshape(2, -1))


def test_a_constant_series_is_refused():
    with pytest.raises(ModelError, match="exactly"):
        r_script(Analysis(Series(np.ones(30)), Spec.of(period=1)))
