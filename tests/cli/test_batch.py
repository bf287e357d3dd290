import io
import json
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tsterm.analysis.panel import workers
from tsterm.cli import batch as cli
from tsterm.cli.main import run
from tsterm.export import streams
from tsterm.views.watchlist import batch as view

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
    expected = pd.read_csv(io.StringIO(alone)).iloc[:, :6]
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
    monkeypatch.setattr(workers, "SOLO_SECONDS", 0)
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
        address, line = cluster.scheduler_address, "batch panel.csv --by all --total yearly --json"
        assert tsterm(f"{line} --scheduler {address}") == tsterm(f"{line} --workers 1")
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.2)
    assert "No Dask scheduler" in tsterm(f"batch panel.csv --scheduler {address}", 1).err


def test_nothing_is_overwritten_unasked_or_by_a_failed_run(tsterm, tmp_path):
    (tmp_path / "out.csv").write_text("mine")
    assert "exists already" in tsterm("batch panel.csv -o out.csv", 1).err
    assert "the data itself" in tsterm("batch panel.csv out.csv -o out.csv --overwrite", 1).err
    assert "No series" in tsterm("batch absent.csv -o out.csv --overwrite", 1).err
    assert [path.read_text() for path in tmp_path.glob("out*")] == ["mine"]
    tsterm("batch panel.csv -o out.csv --overwrite")
    assert list(pd.read_csv("out.csv")["series"].unique()) == GOOD


@pytest.mark.parametrize(
    ("name", "ending"),
    [("SIGINT", "csv"), ("SIGTERM", "parquet"), ("SIGHUP", "json"), ("SIGTERM", "xlsx")],
)
@pytest.mark.parametrize("while_writing", [False, True])
def test_a_stopped_run_leaves_a_whole_file(tsterm, monkeypatch, name, ending, while_writing):
    number, say, add = getattr(signal, name), cli._say, view.BatchSummary.add

    def stop_at_the_failure(text):
        if text.startswith("empty: "):
            signal.raise_signal(number)
        say(text)

    def stop_within_south(summary, result):
        if result.name == "south":
            signal.raise_signal(number)
        add(summary, result)

    if while_writing:
        monkeypatch.setattr(view.BatchSummary, "add", stop_within_south)
    else:
        monkeypatch.setattr(cli, "_say", stop_at_the_failure)
    Path(f"out.{ending}").write_text("mine")
    line = f"batch panel.csv -o out.{ending} --overwrite --workers 1 --order 0,1,0"
    err = tsterm(line, 128 + number).err
    (draft,) = Path().glob("out.partial-*")
    assert draft.name in err and Path(f"out.{ending}").read_text() == "mine"
    if ending == "json":
        names = [
            each["name"] for each in json.loads(draft.read_text())["series"] if "model" in each
        ]
    else:
        read = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": pd.read_excel}[ending]
        names = list(read(draft)["series"].unique())
    assert [name.lstrip("'") for name in names] == NAMES[:3]
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


@pytest.mark.parametrize(
    "flags",
    [
        "-o out.png",
        "-o out.txt",
        "--total daily",
        "--json -o out.csv",
        "--workers 0",
        "--horizon x",
    ],
)
def test_bad_flags_are_usage_errors(tsterm, flags):
    assert tsterm(f"batch panel.csv {flags}", 2).out == ""
