"""Page 6, by keys."""

import csv
import re
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.tui.driving import AIRLINE, User, run_async, until, using
from tsterm.errors import DataError
from tsterm.sources.files.layout.table import Origin
from tsterm.sources.typed import typed_table
from tsterm.sources.yahoo import tickers
from tsterm.spec.arguments import from_words
from tsterm.tui.app import Dashboard
from tsterm.tui.jobs.following import Following
from tsterm.tui.launch import read_first
from tsterm.tui.screen import pages
from tsterm.tui.state import last_analysis
from tsterm.tui.state.last_analysis import Place
from tsterm.views.watchlist import listing


def watching(*lines):
    specs = [from_words(line.split()) for line in lines]
    return Dashboard(*read_first(Place(specs[0], tuple(specs))))


def write_panel(wide=False, **extra):
    """Three shops: a seasonal one that stands still, one that falls and one that grows."""
    noise, month = np.random.default_rng(0).normal(size=(3, 72)), np.arange(72)
    shops = {
        "north": 100 + 20 * np.sin(month * np.pi / 6) + noise[0],
        "south": 400 + (noise[1] - 2).cumsum(),
        "east": 50 + 2 * month + 4 * noise[2],
    } | extra
    dates = [f"{np.datetime64('2015-01') + at}-01" for at in month]
    if wide:
        rows = [["date", *shops], *zip(dates, *shops.values(), strict=True)]
    else:
        rows = [["shop", "date", "sales"]]
        rows += [[shop, *row] for shop in shops for row in zip(dates, shops[shop], strict=False)]
    with Path("shops.csv").open("w") as file:
        csv.writer(file).writerows(rows)
    return "shops.csv"


def rows(user):
    """Return the list's lines as they are on screen, by the name that each starts with."""
    x, y, width, height = user.app.workspace.placed[0].region
    lines = (line[x + 1 : x + width - 1].strip() for line in user.lines[y + 2 : y + height - 1])
    return {line.split()[0]: line for line in lines if line}


def previewed(user):
    return user.app.workspace.panes[pages.PREVIEW].section.title.split()[0]


@run_async
async def test_a_row_has_a_sparkline_the_model_the_forecast_and_the_verdict():
    async with using(watching(f"{AIRLINE} --horizon 12", "sample:nile --order 0,1,0")) as user:
        await user.press("6")
        air, nile = rows(user).values()
        # R forecasts 477.2 for December 1961, and the last value is 432.
        assert re.match(
            r"air +▁\S+ +\(0,1,1\)\(0,1,1\)\[12\] log +477.2 +10.5% +better +seasonal", air
        )
        assert re.search(r"\(0,1,0\) +740.0 +0.0% +same +naive", nile)
        assert "Better than seasonal naive" in user.text


@pytest.mark.parametrize("wide", [False, True], ids=["long", "wide"])
@run_async
async def test_a_panel_lists_every_series_and_enter_opens_one(wide):
    async with using(watching(f"{write_panel(wide)} --horizon 6")) as user:
        assert user.app.workspace.on_watchlist != wide
        await user.press("6")
        assert list(rows(user)) == ["north", "south", "east"]
        await user.press("down")
        assert previewed(user) == "south"
        await user.press("enter")
        assert (user.app.workspace.page, user.spec.data.series, user.spec.forecast.horizon) == (
            1,
            "south",
            6,
        )
        assert user.lines[0].startswith(" south")


@run_async
async def test_each_row_keeps_the_model_that_it_was_left_with():
    async with using(watching(f"{write_panel()} --order 0,1,0")) as user:
        await user.press("p", "6")
        await user.press("down", "enter")
        await user.press("q", "q", "6")
        orders = [re.search(r"\(.,.,.\)", line)[0] for line in rows(user).values()]
        assert orders == ["(1,1,0)", "(0,1,2)", "(0,1,0)"]
        await user.press("up", "enter")
        assert (user.spec.model.order, user.app.session.analysis.series.name[:5]) == (
            (1, 1, 0),
            "north",
        )


@run_async
async def test_sorting_goes_to_the_top():
    async with using(watching(write_panel())) as user:
        await user.press("6")
        await user.press("down")
        for sort, order in [
            ("by name", ["east", "north", "south"]),
            ("largest rise first", ["east", "north", "south"]),
            ("largest fall first", ["south", "north", "east"]),
        ]:
            await user.press("W")
            assert (list(rows(user)), previewed(user)) == (order, order[0])
            assert sort in user.text
        await user.press("W")
        assert "better" in next(iter(rows(user).values()))
        last = list(rows(user))[-1]
        await user.press("pagedown", "enter")
        assert user.spec.data.series == last


@run_async
async def test_rows_fill_in_as_they_are_computed_and_keys_work_meanwhile(monkeypatch):
    gate, summarise = threading.Event(), listing.summarise

    def held(analysis):
        assert not analysis.series.name.startswith("east") or gate.wait(60)
        return summarise(analysis)

    monkeypatch.setattr(listing, "summarise", held)
    async with using(watching(write_panel()), settled=False) as user:
        await until(lambda: "2 of 3 series" in user.text)
        assert "…" in rows(user)["east"] and "%" in rows(user)["south"]
        await user.tap("W", "W")
        await until(lambda: "largest rise first" in user.text)
        assert list(rows(user)) == ["north", "south", "east"]
        gate.set()
        await user.settle()
        assert (list(rows(user)), previewed(user)) == (["east", "north", "south"], "north")
        assert "%" in rows(user)["east"] and "· 3 series" in user.text


@run_async
async def test_a_bad_series_or_source_says_why_and_stops_nothing():
    async with using(watching(write_panel(**{"[b]new": [1, 2]}), "absent.csv", "MSFT")) as user:
        await user.press("6")
        assert [name for name, line in rows(user).items() if "failed" in line] == [
            *("[b]new", "absent", "MSFT")
        ]
        for keys, cause in [(3, "at least 3 values"), (1, "Cannot read"), (1, "no network")]:
            await user.press(*["down"] * keys)
            assert cause in user.text


@run_async
async def test_tickers_load_only_once_the_list_is_opened_and_refresh_on_request(monkeypatch):
    asked = []

    def quote(symbol, source):
        symbol = symbol.upper()
        asked.append(symbol)
        if symbol == "GONE":
            raise DataError("There is no such symbol.")
        closes = pd.DataFrame({"Close": np.append(np.arange(50.0, 90), 100 * len(asked))})
        return typed_table(closes, Origin(names={"Close": symbol}))

    monkeypatch.setattr(tickers, "read_ticker", quote)
    async with using(watching("sample:nile", "AAA --order 0,1,0", "yahoo:AAA")) as user:
        assert not asked
        await user.press("6")
        assert asked == ["AAA"] and " 100." in rows(user)["AAA"]
        await user.press("ctrl+r")
        assert " 200." in rows(user)["AAA"]
        await user.press("t", *"gone", "enter")
        await user.press("t", *"bbb", "enter")
        assert (list(rows(user)), previewed(user)) == (["nile", "AAA", "BBB"], "BBB")


@run_async
async def test_rows_can_be_dropped_and_the_rest_are_resumed():
    async with using(watching("sample:nile", "sample:air --log")) as user:
        await user.press("delete")
        assert "page 6" in user.text
        await user.press("6", "delete")
        assert (list(rows(user)), previewed(user)) == (["air"], "air")
        user.app.remember()
        assert last_analysis.recall().watched == (from_words(["sample:air", "--log"]),)
        await user.press("delete", "delete", "enter")
        assert "The watchlist is empty" in user.text


@run_async
async def test_the_list_is_exported_as_it_is_sorted():
    async with using(watching(write_panel())) as user:
        await user.press("6", "W")
        await user.press("e", "down")
        await user.press("enter")
        await until(lambda: "Saved" in user.text)
    saved = list(csv.DictReader(next(Path().glob("*-listing.csv")).read_text().splitlines()))
    assert [row["series"] for row in saved] == ["east", "north", "south"]
    assert float(saved[0]["forecast"]) == pytest.approx(50 + 2 * 95, rel=0.05)


@run_async
async def test_a_followed_file_keeps_its_row_up_to_date():
    path = Path("live.csv")
    path.write_text("value\n" + "1\n5\n3\n" * 9)
    spec = from_words(["live.csv", "--order", "0,1,0"])
    async with using(Dashboard(Place(spec, (spec,), 6), None, None, Following(spec.data))) as user:
        await until(lambda: re.search(r"\(0,1,0\) +3\b", user.text))
        with path.open("a") as file:
            file.write("77\n")
        await until(lambda: re.search(r"\(0,1,0\) +77\b", user.text))


@pytest.mark.parametrize("size", [(80, 24), (200, 60)], ids=["small", "large"])
def test_watchlist(snap_compare, size):
    async def drive(pilot):
        user = User(pilot)
        await user.settle()
        await user.press("6")
        await user.press("down", "down")

    app = watching(AIRLINE, "sample:sp500 --log", write_panel(), "sample:nile", "absent.csv")
    assert snap_compare(app, terminal_size=size, run_before=drive)
