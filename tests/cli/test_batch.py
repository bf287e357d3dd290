import io
import json

import numpy as np
import pandas as pd
import pytest

from tsterm.analysis import batch
from tsterm.cli.main import run
from tsterm.export import streams
from tsterm.views.watchlist import batch as entries

NAMES = ["north", "=1+1", "south", "empty", "east", "west"]
GOOD = ["north", "'=1+1", "south", "east", "west"]


@pytest.fixture(autouse=True)
def panel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values = 50 + np.random.default_rng(0).normal(size=(6, 40)).cumsum(axis=1)
    values[3] = np.nan
    dates = np.tile(pd.date_range("2020", periods=40, freq="ME"), 6)
    frame = pd.DataFrame({"id": np.repeat(NAMES, 40), "date": dates, "value": values.ravel()})
    frame.to_csv("panel.csv", index=False)


@pytest.fixture
def tsterm(capfd):
    def call(line, code=0):
        assert run(line.split()) == code
        return capfd.readouterr()

    return call


def test_each_series_gets_what_forecast_gives_it_and_a_bad_one_is_named(tsterm):
    out, err = tsterm("batch panel.csv --horizon 3")
    table = pd.read_csv(io.StringIO(out))
    assert list(table["series"]) == list(np.repeat(GOOD, 3))
    assert err.startswith("empty: ") and err.endswith("Forecast 5 series; 1 failed.\n")
    alone = tsterm("forecast panel.csv --series south --horizon 3 --csv").out
    expected = pd.read_csv(io.StringIO(alone))
    south = table[table["series"] == "south"].reset_index()
    pd.testing.assert_frame_equal(south[expected.columns], expected)
    assert list(south["time"]) == ["2023-05-31", "2023-06-30", "2023-07-31"]


def test_parquet_and_json_hold_the_same_numbers_as_csv(tsterm, monkeypatch, tmp_path):
    monkeypatch.setattr(streams, "ROW_GROUP", 5)
    (tmp_path / "plain.csv").write_text("value\n3\n1\n4\n1\n5\n9\n2\n6\n")
    for ending in ("csv", "parquet", "json"):
        tsterm(f"batch panel.csv plain.csv absent.csv --horizon 2 --levels 90 -o out.{ending}")
    table, stored = pd.read_csv("out.csv", parse_dates=["time"]), pd.read_parquet("out.parquet")
    shared = ["step", "time", "forecast", "lo90", "hi90", "model"]
    pd.testing.assert_frame_equal(stored[shared], table[shared], check_dtype=False)
    assert list(stored["series"].iloc[[0, -1]]) == ["panel.csv:north", "plain.csv"]
    series = json.loads((tmp_path / "out.json").read_text())["series"]
    assert [each["name"] for each in series if "error" in each] == ["panel.csv:empty", "absent.csv"]
    highs = [row["hi90"] for each in series for row in each.get("forecast", [])]
    assert highs == list(stored["hi90"])


def test_processes_give_the_same_bytes(tsterm, monkeypatch):
    monkeypatch.setattr(batch, "SOLO_SECONDS", 0)
    assert tsterm("batch panel.csv --workers 2") == tsterm("batch panel.csv --workers 1")


def test_a_dask_cluster_gives_the_same_bytes(tsterm, monkeypatch):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        silence_logs=50,
    ) as cluster:
        address = cluster.scheduler_address
        assert tsterm(f"batch panel.csv --scheduler {address}") == tsterm("batch panel.csv")
    monkeypatch.setattr(batch, "CONNECT_SECONDS", 0.2)
    assert "No Dask scheduler" in tsterm(f"batch panel.csv --scheduler {address}", 1).err


def test_nothing_is_overwritten_unasked_or_by_a_failed_run(tsterm, tmp_path):
    (tmp_path / "out.csv").write_text("mine")
    assert "exists already" in tsterm("batch panel.csv -o out.csv", 1).err
    assert "the data itself" in tsterm("batch panel.csv out.csv -o out.csv --overwrite", 1).err
    assert "No series" in tsterm("batch absent.csv -o out.csv --overwrite", 1).err
    assert [path.read_text() for path in tmp_path.glob("out*")] == ["mine"]
    tsterm("batch panel.csv -o out.csv --overwrite")
    assert list(pd.read_csv("out.csv")["series"].unique()) == GOOD


def test_an_interrupted_run_keeps_what_it_finished(tsterm, monkeypatch, tmp_path):
    def until_south(analysis, entry=entries.entry):
        if analysis.series.name == "south":
            raise KeyboardInterrupt
        return entry(analysis)

    monkeypatch.setattr(entries, "entry", until_south)
    err = tsterm("batch panel.csv -o out.parquet --workers 1", 130).err
    (draft,) = tmp_path.glob("out*")
    assert draft.name in err and draft.name != "out.parquet"
    assert list(pd.read_parquet(draft)["series"].unique()) == NAMES[:2]


@pytest.mark.parametrize(
    "flags", ["-o out.xlsx", "--json -o out.csv", "--workers 0", "--horizon x"]
)
def test_bad_flags_are_usage_errors(tsterm, flags):
    assert tsterm(f"batch panel.csv {flags}", 2).out == ""
