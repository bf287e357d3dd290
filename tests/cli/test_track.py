import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tsterm
from tsterm.cli.main import run

EXPORTED = Path(__file__).parents[1] / "data" / "exported"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    shutil.copytree(EXPORTED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def track(capfd):
    def call(line, code=0):
        capfd.readouterr()
        assert run(["track", *line.split(), "--json"]) == code, capfd.readouterr().err
        out, err = capfd.readouterr()
        return err if code else json.loads(out)

    return call


def last_three(*sources):
    tables = map(pd.read_csv, sources)
    return np.concatenate(
        [t.iloc[:, -1].to_numpy().reshape(-1, 39)[:, 36:].ravel() for t in tables]
    )


def check(found, actual, issued):
    miss = issued.forecast.to_numpy() - actual
    assert found["steps"] == len(actual)
    assert found["wape"] == pytest.approx(abs(miss).sum() / actual.sum())
    assert found["bias"] == pytest.approx(miss.sum() / actual.sum())
    for level in (column[2:] for column in issued if column.startswith("lo")):
        held = (issued[f"lo{level}"] <= actual) & (actual <= issued[f"hi{level}"])
        assert found[f"held{level}"] == pytest.approx(held.mean())


@pytest.mark.parametrize(
    ("sources", "file", "same_as"),
    [
        *(("single.csv", f"forecast{end}", "forecast.csv") for end in (".csv", ".json")),
        ("single.csv", "dashboard.json", "forecast.csv"),
        ("single.csv", "forecast-blend.csv", None),
        ("single.csv", "forecast-holdout.csv", None),
        ("single.csv", "batch-single.csv", None),
        ("undated.csv", "forecast-undated.csv", None),
        ("undated.csv --start 37", "batch-undated.csv", None),
        ("hourly.csv", "forecast-hourly.csv", None),
        ("hourly.csv", "batch-hourly.parquet", "forecast-hourly.csv"),
        *(("panel.csv", f"batch.{end}", "batch.csv") for end in ("csv", "json", "parquet")),
        ("panel.csv single.csv", "batch-sources.csv", None),
    ],
)
def test_every_forecast_of_the_first_release_is_scored(track, sources, file, same_as):
    actual = last_three(*(word for word in sources.split() if word.endswith(".csv")))
    check(track(f"{sources} --forecast {file}"), actual, pd.read_csv(same_as or file))


@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "parquet", "xlsx"])
def test_todays_exports_are_scored_without_their_totals(track, ending):
    options = ["--end", "2023-12", "--horizon", "3", "--order", "0,1,0", "--total", "all", "-o"]
    assert run(["batch", "panel.csv", "--by", "item", *options, f"many.{ending}"]) == 0
    assert run(["forecast", "single.csv", *options, f"one.{ending}"]) == 0
    for source, file in (("panel.csv", "many"), ("single.csv", "one")):
        values = pd.read_csv(source).sold.to_numpy().reshape(-1, 39)
        found = track(f"{source} --forecast {file}.{ending}")
        misses = abs(values[:, 36:] - values[:, 35:36])
        assert found["wape"] == pytest.approx(misses.sum() / values[:, 36:].sum())
        assert len(found["series"]) == len(values)


def test_one_new_month_is_enough_and_an_absent_series_is_named(track):
    panel, issued = pd.read_csv("panel.csv", dtype=str), pd.read_csv("batch.csv").iloc[::3]
    january = panel[panel.month == "2024-01-01"].assign(month="2024-01-31")
    january.iloc[:2].to_csv("january.csv", index=False)
    actual = january.sold.astype(float).to_numpy()
    found = track("january.csv --forecast batch.csv")
    check(found, actual[:2], issued[:2])
    assert "lacks 1 of the series, such as '007'" in found["notes"][0]
    check(track("january.csv --forecast batch.csv --fill zero"), actual * [1, 1, 0], issued)


def test_a_file_that_a_spreadsheet_saved_again_scores_the_same(track):
    issued = pd.read_csv("batch.csv", parse_dates=["time"], dtype={"series": str})
    issued.to_csv("again.csv", sep=";", decimal=",", date_format="%d.%m.%Y", index=False)
    check(track("panel.csv --forecast again.csv"), last_three("panel.csv"), issued)


def test_a_forecast_across_a_weekend_is_of_the_same_step():
    closes = pd.Series(np.arange(30.0) + 100, pd.bdate_range("2024-01-01", periods=30))
    ahead = tsterm.analyze(closes[:24], order=(0, 1, 0)).forecast(2)
    assert list(ahead.index.day_name()) == ["Friday", "Monday"]
    assert tsterm.analyze(closes).track(ahead).wape == pytest.approx(3 / 249)


def test_what_cannot_be_scored_is_refused_with_the_cause(track):
    days = pd.date_range("2023-12-01", "2024-03-31", name="day")
    pd.Series(np.arange(len(days)) % 5 + 1, days, name="sold").to_csv("daily.csv")
    Path("broken.json").write_text('{"series": [{"name": "a", "forec')
    assert "another step" in track("daily.csv --forecast forecast.csv", 1)
    pd.read_csv("forecast.csv")[:1].to_csv("january.csv", index=False)
    assert "another step" in track("single.csv --resample quarterly --forecast forecast.csv", 1)
    assert "longer step" in track("daily.csv --forecast january.csv", 1)
    assert "ends at 2023-12-01" in track("single.csv --end 2023 --forecast forecast.csv", 1)
    assert "none of the series" in track("daily.csv --forecast batch.csv", 1)
    assert "--start" in track("undated.csv --forecast batch-undated.csv", 1)
    assert "no forecast for each time" in track("single.csv --forecast single.csv", 1)
    assert "cannot be read as a forecast" in track("single.csv --forecast broken.json", 1)
    assert "the data itself" in track("single.csv --forecast forecast.json -o forecast.json", 1)


def test_python_and_the_dashboard_give_the_same_score(track):
    from tsterm.analysis.analysis import Analysis
    from tsterm.analysis.opening import open_series
    from tsterm.spec.spec import Spec
    from tsterm.views import catalog

    expected = track("panel.csv --forecast batch.parquet")["wape"]
    frame = pd.read_csv("panel.csv", dtype={"region": str}, parse_dates=["month"])
    assert tsterm.track(frame, pd.read_parquet("batch.parquet")).wape == expected
    spec = Spec.of(location="panel.csv", series="north", forecast="batch.parquet")
    shown = catalog.section("track.score", Analysis(open_series(spec.data), spec))
    assert shown.data["wape"] == expected
    ahead = tsterm.analyze("single.csv", end="2023", order=(0, 1, 0)).forecast(3)
    check(tsterm.analyze("single.csv").track(ahead), last_three("single.csv"), ahead)
