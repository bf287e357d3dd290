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
from tsterm.tui.watchlist import work
from tsterm.views.watchlist import listing

WORST_FIRST = ["north", "east", "south"]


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
async def test_a_panel_is_listed_worst_first_and_enter_opens_the_row(wide):
    async with using(watching(f"{write_panel(wide)} --horizon 6 --order 0,1,0")) as user:
        assert user.app.workspace.on_watchlist != wide
        await user.press("6")
        # A random walk misses the season by most, and then the two trends by their noise.
        assert list(rows(user)) == WORST_FIRST and "6 months   a year ago" in user.text
        await user.press("down", "down", "up")
        assert previewed(user) == "east" and user.lines[0].startswith(" east")
        await user.press("enter")
        assert user.app.workspace.page == 1
        assert (user.spec.data.series, user.spec.forecast.horizon) == ("east", 6)


def cells(user):
    table = user.app.session.watchlist.section.table
    keys = [column.key for column in table.columns]
    return {row[0]: dict(zip(keys, row, strict=True)) for row in table.rows}


@run_async
async def test_a_row_has_its_total_beside_a_year_ago_and_rows_share_a_horizon():
    async with using(watching(f"{write_panel()} --order 0,1,0")) as user:
        sales = pd.read_csv("shops.csv").groupby("shop").sales.get_group("south").to_numpy()
        south = cells(user)["south"]
        assert south["total"] == pytest.approx(12 * sales[-1])
        assert south["year_ago"] == pytest.approx(sales[-12:].sum())
        assert south["at_stake"] == pytest.approx(south["year_ago"] * south["error"])
        await user.command("horizon steps to forecast", "4", "enter")
        assert {row["horizon"] for row in cells(user).values()} == {"4 months"}
        assert cells(user)["south"]["year_ago"] == pytest.approx(sales[-12:-8].sum())


@run_async
async def test_each_row_keeps_its_choices_which_are_exported_and_resumed():
    async with using(watching(f"{write_panel()} --order 0,1,0 --horizon 2")) as user:
        await user.press("W", "W", "p")
        await user.press("down", "enter")
        await user.press("q", "q", "6")
        models = {name: row["model"] for name, row in cells(user).items()}
        assert models == {"east": "(1,1,0)", "north": "(0,1,2)", "south": "(0,1,0)"}
        await user.press("e", "down", "down")
        await user.press(*["backspace"] * 4, *"csv", "enter")
        await until(lambda: "Saved" in user.text)
        user.app.remember()
    saved = pd.read_csv("forecasts.csv").groupby("series").first()
    assert list(saved.options.fillna("").str.lstrip("'")) == ["--order 1,1,0", "--order 0,1,2", ""]
    assert list(saved.model) == [f"ARIMA{model}" for model in models.values()]
    async with using(Dashboard(*read_first(last_analysis.recall()))) as user:
        assert {name: row["model"] for name, row in cells(user).items()} == models


@run_async
async def test_export_saves_the_selected_rows_series():
    async with using(watching(f"{write_panel()} --order 0,1,0 --horizon 2")) as user:
        await user.press("down", "down")
        await user.press("e", "enter")
        await until(lambda: "Saved" in user.text)
    last = pd.read_csv("shops.csv").groupby("shop").sales.last()["south"]
    assert list(pd.read_csv("south-sales-forecast.csv").forecast) == pytest.approx([last] * 2)


@pytest.mark.parametrize(
    ("downs", "file", "text"),
    [
        (3, "forecasts.html", "Forecast of 3 series"),
        (4, "north-sales-forecast.xlsx", "xl/charts/chart1.xml"),
        (5, "north-sales-forecast.html", "Forecast of north sales"),
    ],
)
@run_async
async def test_the_export_dialog_writes_for_a_manager(downs, file, text):
    async with using(watching(f"{write_panel()} --order 0,1,0 --horizon 6")) as user:
        await user.press("e", *["down"] * downs)
        await user.press("enter")
        await until(lambda: "Saved" in user.text)
    assert text.encode() in Path(file).read_bytes()


@run_async
async def test_sorting_goes_to_the_top_and_a_search_narrows_the_list():
    async with using(watching(f"{write_panel()} --order 0,1,0 --constant")) as user:
        for sort, order in [
            ("as opened", ["north", "south", "east"]),
            ("by name", ["east", "north", "south"]),
            ("largest rise first", ["east", "south", "north"]),
            ("largest fall first", ["north", "south", "east"]),
        ]:
            await user.press("W")
            assert (list(rows(user)), previewed(user)) == (order, order[0])
            assert sort in user.text
        await user.press("/", *"TH", "enter")
        assert list(rows(user)) == ["north", "south"]
        await user.press("/", *"west", "enter")
        assert "No series has 'west'" in user.text
        await user.press("/", "backspace", "enter")
        assert len(rows(user)) == 3


@run_async
async def test_groups_add_up_and_open_to_show_their_series():
    frame = pd.read_csv(write_panel())
    frame.assign(side=frame.shop.map({"east": "E"}).fillna("NS")).to_csv("shops.csv", index=False)
    async with using(watching("shops.csv --order 0,1,0 --horizon 3")) as user:
        alone = {name: row["total"] for name, row in cells(user).items()}
        south = user.app.session.watchlist.sources[0].entries["south"].summary
        await user.press("ctrl+g", "enter")
        assert user.app.session.watchlist.sources[0].entries["south"].summary is south
        totals = {name: row["total"] for name, row in cells(user).items()}
        assert totals == pytest.approx(
            {
                "Total (3)": sum(alone.values()),
                "▸ NS (2)": alone["north"] + alone["south"],
                "▸ E (1)": alone["east"],
            }
        )
        await user.press("down")
        assert user.lines[0].strip() == "NS" and "With a chance of 80%" in user.text
        await user.press("p")
        assert "NS has no model to change" in user.text
        await user.press("enter")
        assert list(cells(user))[1:] == ["▾ NS (2)", "north", "south", "▸ E (1)"]


@pytest.mark.parametrize("long_list", [100, 1])
@run_async
async def test_rows_fill_in_as_they_are_computed_and_keys_work_meanwhile(monkeypatch, long_list):
    gate, summarise = threading.Event(), listing.summarise
    last = "east" if long_list > 1 else "north"  # A long list starts with its largest series.

    def held(analysis, *others):
        assert not analysis.series.name.startswith(last) or gate.wait(60)
        return summarise(analysis, *others)

    monkeypatch.setattr(listing, "summarise", held)
    monkeypatch.setattr(work, "LONG_LIST", long_list)
    async with using(watching(f"{write_panel()} --order 0,1,0 --horizon 6"), settled=False) as user:
        await until(lambda: "2 of 3 series" in user.text)
        assert "…" in rows(user)[last] and "%" in rows(user)["south"]
        await user.tap("/", *"sou", "enter")
        await until(lambda: "1 with 'sou'" in user.text)
        gate.set()
        await user.press("/", "backspace", "enter")
        assert list(rows(user)) == WORST_FIRST and "· 3 series" in user.text


@run_async
async def test_a_bad_series_or_source_says_why_and_stops_nothing():
    panel = write_panel(**{"[b]old": [1, 2], "void": [""] * 72})
    async with using(watching(f"{panel} --order 0,1,0", "absent.csv", "MSFT")) as user:
        await user.press("W")
        assert previewed(user) == "north"
        failed = [name for name, line in rows(user).items() if "failed" in line]
        assert failed == ["void", "absent", "MSFT"] and "ended" in rows(user)["[b]old"]
        causes = [(3, "ended after"), (1, "has no values"), (1, "Cannot read"), (1, "no network")]
        for keys, cause in causes:
            await user.press(*["down"] * keys)
            assert cause in user.text
        assert user.lines[0].strip() == "MSFT"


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
    async with using(watching(f"{write_panel()} --order 0,1,0 --constant")) as user:
        await user.press("W", "W")
        await user.press("e", "down")
        await user.press("enter")
        await until(lambda: "Saved" in user.text)
    saved = list(csv.DictReader(Path("watchlist.csv").read_text().splitlines()))
    assert [row["series"] for row in saved] == ["east", "north", "south"]
    assert float(saved[0]["forecast"]) == pytest.approx(50 + 2 * 95, rel=0.05)


@run_async
async def test_a_followed_file_keeps_its_row_up_to_date():
    path = Path("live.csv")
    path.write_text("value\n" + "1\n5\n3\n" * 9)
    spec = from_words(["live.csv", "--order", "0,1,0"])
    async with using(Dashboard(Place(spec, (spec,), 6), None, None, Following(spec.data))) as user:
        await until(lambda: re.search(r" 3(\.0+)? .*\(0,1,0\)", user.text))
        with path.open("a") as file:
            file.write("77\n")
        await until(lambda: re.search(r" 77(\.0+)? .*\(0,1,0\)", user.text))


@pytest.mark.parametrize("size", [(80, 24), (200, 60)], ids=["small", "large"])
def test_watchlist(snap_compare, size):
    async def drive(pilot):
        user = User(pilot)
        await user.settle()
        await user.press("6")
        await user.press("down", "down")

    app = watching(AIRLINE, "sample:sp500 --log", write_panel(), "sample:nile", "absent.csv")
    assert snap_compare(app, terminal_size=size, run_before=drive)


def test_review_list(snap_compare):
    """Grouped by side, with one group open: an ended shop, a new one and one that has jumped."""
    month, noise = np.arange(72), np.random.default_rng(1).normal(size=(3, 72))
    others = {
        "harbour": np.where(month < 64, 90 + 5 * noise[0], 0),
        "market": np.where(month > 69, 60 + 5 * noise[1], 0),
        "station": 120 + 5 * noise[2] + 70 * (month > 68),
    }
    frame = pd.read_csv(write_panel(**others)).query("sales > 0").round()
    frame.loc[frame.shop.isin(others), "side"] = "town"
    frame.fillna({"side": "country"}).drop(index=20).to_csv("shops.csv", index=False)

    async def drive(pilot):
        user = User(pilot)
        await user.settle()
        await user.press("down", "enter")

    app = watching("shops.csv --order 0,1,1 --horizon 6 --by side")
    assert snap_compare(app, terminal_size=(100, 30), run_before=drive)
