"""Every `tsterm` command in a shell block of the README or the docs is run, and links resolve."""

import io
import re
import shlex
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tsterm
from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.panel.batch import Batch
from tsterm.cli.main import run
from tsterm.sources.files import read
from tsterm.sources.registry import load
from tsterm.sources.samples import read_sample
from tsterm.sources.yahoo import tickers
from tsterm.spec.data import DataSpec
from tsterm.tui import launch
from tsterm.tui.state.last_analysis import Place

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
_BLOCK = re.compile(r"^```(?:sh|bash|shell|console)\n(.*?)^```", re.M | re.S)
_COMMAND = re.compile(r"(?:^|\$ |&& |(\| ))(?:[\w./]*/)?tsterm( [^|>&#\n]*|$)", re.M)
COMMANDS = sorted(
    {
        (words.strip(), bool(pipe))
        for page in PAGES
        for block in _BLOCK.findall(page.read_text("utf-8"))
        for pipe, words in _COMMAND.findall(block.replace("\\\n", ""))
    }
)


@pytest.fixture
def own_data(monkeypatch, tmp_path):
    """The files that the pages name, a sample for every ticker, and this process for a cluster."""
    monkeypatch.chdir(tmp_path)
    months = pd.date_range("2018", periods=72, freq="MS", name="month")
    values = 100 + np.random.default_rng(0).normal(size=(72, 2)).cumsum(axis=0)
    panel = pd.DataFrame(values, months, ["France", "Germany"]).rename_axis(columns="country")
    Path("data").mkdir()
    for name in ("sales.csv", "prices.csv", "load.csv", "data/north.csv"):
        panel.France.to_csv(name)
    panel.France.to_excel("sales.xlsx")
    for name in ("stores.csv", "gdp.csv"):
        panel.stack().rename("value").to_csv(name)
    random = np.random.default_rng(0)
    orders = {
        "date": np.sort(random.choice(pd.date_range("2021", "2024-12-31"), 3000)),
        "region": random.choice(["north", "south"], 3000),
        "item": random.choice(["tea", "pots"], 3000, p=[0.98, 0.02]),
        "quantity": random.integers(1, 6, 3000),
    }
    pd.DataFrame(orders).to_csv("orders.csv", index=False)
    hours = pd.date_range(end=pd.Timestamp.now().floor("h"), periods=500, freq="h", name="time")
    noise = np.random.default_rng(0).normal(size=500)
    requests = pd.Series((500 + 200 * np.sin(hours.hour * np.pi / 12) + 9 * noise).round(), hours)
    requests.to_csv("requests.csv", header=["requests"])
    requests.cumsum().to_csv("counter.csv", header=["requests_total"])
    pd.Series(50 + np.arange(500) / 48 + noise / 20, hours, name="used").to_csv("disk.csv")
    table = read_sample("sp500", DataSpec())
    defaults = {**table.origin.defaults, "start": "2018"}
    prices = replace(table, origin=replace(table.origin, defaults=defaults, is_ticker=True))
    monkeypatch.setattr(tickers, "read_ticker", lambda symbol, source: prices)
    run_batch = Batch.run
    monkeypatch.setattr(Batch, "run", lambda batch, *_: run_batch(batch, 1, None))
    read.piped.cache_clear()
    yield
    read.piped.cache_clear()


@pytest.mark.parametrize(("line", "piped"), COMMANDS)
def test_a_command_runs(line, piped, own_data, monkeypatch, capsys):
    opened = []
    monkeypatch.setattr(warnings, "showwarning", warnings.showwarning)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(launch, "run", lambda specs, **_: opened.extend(specs) or 0)
    words = [
        str(each)
        for word in shlex.split(line)
        for each in (Path().glob(word) if "*" in word else [word])
    ]
    if "last-month.xlsx" in words:
        options = {"key_columns": "region,item", "resample": "monthly", "end": "2024-11"}
        tsterm.batch("orders.csv", horizon=3, **options).save("last-month.xlsx")
    with (
        Path("disk.csv" if "alert" in words else "sales.csv").open()
        if piped
        else io.StringIO() as stdin
    ):
        monkeypatch.setattr(sys, "stdin", stdin)
        assert run(words) == 0, capsys.readouterr().err
        for spec in opened:
            place, series = launch.read_first(Place(spec))
            ahead = modelling.forecast(Analysis(series or load(spec.data), place.spec))
            assert np.isfinite(ahead.median).all()
    assert opened or capsys.readouterr().out or Path(words[words.index("-o") + 1]).stat().st_size


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
