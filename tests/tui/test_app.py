"""The dashboard as a user meets it: keys in, text on screen out."""

import threading
from dataclasses import replace

import pytest

from tests.tui.driving import AIRLINE, dashboard, run_async, until, using
from tsterm.engine.models.arima import forecaster
from tsterm.render.appearance import Appearance
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import Spec
from tsterm.tui.app import Dashboard
from tsterm.tui.jobs.following import Following
from tsterm.tui.screen import pages
from tsterm.tui.state import last_analysis
from tsterm.tui.state.last_analysis import Place
from tsterm.tui.state.preferences import Preferences
from tsterm.views import catalog

NILE = "sample:nile --order 1,0,0"


def write_series(path, values, header="value"):
    path.write_text("\n".join([header, *map(str, values)]) + "\n")
    return str(path)


@run_async
async def test_keys_lead_to_the_airline_model_with_the_figures_of_r():
    async with using("sample:air --order 0,0,0") as user:
        await user.press(*"ldqsdq")
        assert "ARIMA(0,1,1)(0,1,1)[12]  AICc -483.2  keys: seasonal" in user.lines[0]
        assert "-0.4018" in user.text and "-0.5569" in user.text
        await user.press("i", "i")
        assert "BIC -474.8" in user.lines[0]


@run_async
async def test_a_key_edits_the_automatic_model_on_screen_and_undo_goes_back():
    async with using("sample:air --log") as user:
        before = user.text
        await user.press("p")
        assert "ARIMA(1,1,1)(0,1,1)[12]" in user.lines[0]
        await user.press("u")
        assert user.text == before
        await user.press("U")
        assert user.spec.model.order == (1, 1, 1)
        await user.press("U")
        assert "nothing to redo" in user.text


@run_async
async def test_arrows_and_enter_adopt_an_order():
    async with using(AIRLINE, (80, 24)) as user:
        await user.press("down", "down", "left")
        assert "p=2 q=0" in user.text and user.spec.model.order == (0, 1, 1)
        await user.press("enter")
        assert (user.spec.model.order, user.spec.model.seasonal) == ((2, 1, 0), (0, 1, 1))


@run_async
async def test_enter_adopts_the_ar_model_of_r_and_the_reading():
    async with using("sample:sunspots --order 0,0,0") as user:
        await user.command("show model ar order")
        await user.press("enter")
        assert user.spec.model.order == (9, 0, 0)
    async with using("sample:air --log --order 0,1,0 --seasonal 0,1,0") as user:
        await user.command("show reading")
        await user.press("enter")
        assert (user.spec.model.order, user.spec.model.seasonal) == ((0, 1, 1), (0, 1, 1))


@pytest.mark.parametrize(
    ("keys", "reason"), [("l", "positive"), ("p", "needs at least"), ("s", "no season")]
)
@run_async
async def test_a_refusal_gives_its_reason_and_changes_nothing(tmp_path, keys, reason):
    path = write_series(tmp_path / "few.csv", [3, -1, 4, 1, 5])
    async with using(f"{path} --order 1,0,0", (160, 40)) as user:
        before, spec = user.lines, user.spec
        await user.press(*keys)
        assert reason in user.lines[-2]
        assert (user.lines[:-2], user.spec) == (before[:-2], spec)


@run_async
async def test_keys_typed_ahead_of_a_prompt_land_where_they_were_meant():
    async with using(NILE) as user:
        await user.press(
            "m", "1", "0", "enter", "q", "ctrl+p", *"horizon", "enter", *"7", "enter", "d"
        )
        assert (user.spec.model.period, user.spec.forecast.horizon, user.spec.model.order) == (
            10,
            7,
            (1, 1, 1),
        )


@run_async
async def test_a_period_of_one_drops_the_seasonal_part():
    async with using(AIRLINE) as user:
        await user.press("m", "1", "enter")
        assert "ARIMA(0,1,1)  AICc" in user.lines[0]


@run_async
async def test_the_advice_names_a_key_and_can_be_taken():
    async with using("sample:air --order 0,1,1 --seasonal 0,1,0", (80, 24)) as user:
        assert "press l to take logs" in user.lines[-2]
        await user.press("A")
        assert "when it doubles" in user.text
        await user.press("escape", "y")
        assert user.spec.model.log


@run_async
async def test_a_failed_load_leaves_the_analysis_on_screen():
    async with using(NILE) as user:
        before = user.lines
        await user.press("t", *"msft", "enter")
        assert "no network for MSFT" in user.lines[-2]
        assert user.lines[:-2] == before[:-2]


@run_async
async def test_a_first_ticker_that_fails_leaves_a_way_on():
    async with using(Dashboard(Place(Spec.of(DataSpec("MSFT"))))) as user:
        assert "no network for MSFT" in user.text and "Press o to open one" in user.text
        await user.press(*"pdlsVey23", "enter", "1")
        user.app.handlers.open_source(DataSpec("sample:nile"))
        await user.settle()
        assert "100 obs" in user.lines[0]


@run_async
async def test_the_visible_range_becomes_the_sample():
    async with using(AIRLINE) as user:
        await user.press("+", "V")
        assert (user.spec.data.start, user.spec.data.end) == ("1955-01-01", "1960-12-01")
        assert "72 obs" in user.lines[0] and user.spec.model.order == (0, 1, 1)
        await user.press("u")
        assert "144 obs" in user.lines[0]


@run_async
async def test_undated_data_is_cropped_by_observation_number_twice(tmp_path):
    path = write_series(tmp_path / "plain.csv", [n * n % 101 for n in range(81)])
    async with using(f"{path} --order 0,0,0") as user:
        await user.press("+", "V")
        await user.press("+", "V")
        assert (user.spec.data.start, user.spec.data.end) == ("61", "81")


@run_async
async def test_resampling_starts_on_a_fresh_model():
    async with using(AIRLINE) as user:
        await user.press("R", *"yearly", "enter")
        assert "12 obs" in user.lines[0] and user.spec.model.automatic and user.spec.model.log


@run_async
async def test_the_cursor_reads_out_a_date_and_a_value():
    async with using(AIRLINE) as user:
        await user.command("show series")
        await user.press("left")
        assert "1960" in user.lines[3] and "432" in user.lines[3]


@run_async
async def test_the_mouse_picks_pages_keys_cells_and_views():
    async with using(AIRLINE) as user:

        async def click(text, times=1):
            y = next(y for y, line in enumerate(user.lines) if text in line)
            await user.pilot.click(offset=(user.lines[y].index(text), y), times=times)
            await user.settle()

        await click("P AR")
        assert "p is already 0" in user.text
        await click("Stationarity")
        assert "╭ Stationarity" in user.text
        grid = next(p for p in user.app.workspace.placed if p.pane.view == "orders.table").region
        await user.pilot.click(offset=(grid.x + 6, grid.y + 3), times=2)
        await user.settle()
        assert user.spec.model.order == (1, 1, 0)
        await click("Diagnose")
        assert "Ljung-Box" in user.text


@pytest.mark.parametrize("size", [(80, 24), (120, 30), (200, 60)])
@run_async
async def test_tab_and_space_reach_every_view(size):
    async with using("sim:arima:ar=0.7:n=60 --order 1,0,0 --period 4 --draws 10", size) as user:
        seen = set()
        for page in pages.PAGES:
            await user.tap(str(page))
            for _ in user.app.workspace.placed:
                for _ in range(len(user.app.workspace.focus.others) + 1):
                    await user.tap("space")
                    seen.add(user.app.workspace.focus.pane.view)
                await user.tap("tab")
        applying = (None, "seasons", "simulations")
        assert seen == {name for name, view in pages.VIEWS.items() if view.only in applying}


@run_async
async def test_a_small_terminal_gets_a_polite_line_and_recovers():
    async with using(NILE, (80, 24)) as user:
        before = user.text
        for size in ((60, 20), (1, 1), (200, 3)):
            await user.pilot.resize_terminal(*size)
            await user.press("tab", "+", "0")
            assert size == (1, 1) or "enlarge the terminal to 80×24" in user.text
        await user.pilot.resize_terminal(80, 24)
        await user.settle()
        assert user.text == before


@run_async
async def test_ascii_holds_in_every_page_and_dialog():
    app = dashboard(AIRLINE, preferences=Preferences(replace(Appearance(), ascii=True)))
    async with using(app, (80, 24)) as user:
        for key in [*"123456", "1", "?", "ctrl+p", "m", "o", "e", "S"]:
            await user.press(key)
            assert user.text.isascii(), key
            await user.press("escape")


@run_async
async def test_names_stay_text(tmp_path):
    path = write_series(tmp_path / "odd.csv", [5, 3, 8, 1, 9, 4], "[bold]a\x1b[31m界")
    async with using(f"{path} --order 0,0,0") as user:
        assert "[bold]a" in user.lines[0] and "\x1b" not in user.text


@pytest.fixture
def held_search(monkeypatch):
    """Make every automatic search report progress, and last until the event is set."""
    release, finish = threading.Event(), forecaster.estimate

    def held(prepared, arima_spec, progress, *rest):
        while arima_spec.order is None and not release.wait(0.005):
            progress.report("searching", 3, 12)
        return finish(prepared, arima_spec, progress, *rest)

    monkeypatch.setattr(forecaster, "estimate", held)
    return release


@run_async
async def test_a_slow_search_shows_progress_dims_the_panes_and_can_be_cancelled(held_search):
    async with using(NILE) as user:
        await user.tap("a")
        await until(lambda: "3 of 12" in user.lines[-2])
        assert "choosing…" in user.lines[0]
        old = [s for row in user.app.dashboard.rows for s in row if "ar1" in s.text]
        assert old and all(segment.style.dim for segment in old)
        await user.press("escape")
        assert "Cancelled" in user.lines[-2] and "not fitted" in user.lines[0]
        held_search.set()
        await user.press("ctrl+r")
        assert "AICc" in user.lines[0]


@run_async
async def test_a_key_overtakes_a_search(held_search):
    async with using(NILE) as user:
        await user.tap("a")
        await until(lambda: "3 of 12" in user.lines[-2])
        await user.press("p")
        assert "ARIMA(2,0,0)  AICc" in user.lines[0]


@run_async
async def test_the_series_is_drawn_and_keys_work_while_the_kernel_compiles(monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr("tsterm.engine.warmup.is_compiled", compiled.is_set)
    monkeypatch.setattr("tsterm.engine.warmup.compile_engine", compiled.wait)
    async with using("sample:air --no-log", settled=False) as user:
        await user.tap("l", "d")
        await until(lambda: "as modelled: log, d=1" in user.text)
        assert "Compiling" in user.lines[-2] and "AICc" not in user.lines[0]
        compiled.set()
        await user.settle()
        assert "ARIMA(0,1,0)  AICc" in user.lines[0]


@run_async
async def test_a_fault_in_one_view_stays_in_its_pane(monkeypatch):
    drafts = catalog.drafts
    monkeypatch.setattr(
        catalog, "drafts", lambda view, a: 1 / 0 if view == "forecast.plot" else drafts(view, a)
    )
    async with using(AIRLINE) as user:
        assert "ZeroDivisionError" in user.text and "-0.4018" in user.text


@run_async
async def test_following_keeps_the_choices_and_the_cursor(tmp_path):
    path = write_series(tmp_path / "live.csv", [n * n % 37 for n in range(30)])
    spec = Spec.of(DataSpec(path), order=(0, 0, 0))
    async with using(Dashboard(Place(spec), following=Following(spec.data))) as user:
        await until(lambda: "30 obs" in user.lines[0])
        await user.command("show series", "p", "right", "right")
        cursor = user.app.workspace.focus.pane.viewport.cursor
        with (tmp_path / "live.csv").open("a") as file:
            file.write("5\n6\n7")
        await until(lambda: "32 obs" in user.lines[0])
        assert cursor is not None and user.app.workspace.focus.pane.viewport.cursor == cursor
        assert user.spec.model.order == (1, 0, 0)


@run_async
async def test_the_place_is_remembered_with_a_full_path(tmp_path):
    write_series(tmp_path / "near.csv", [n * n % 37 + 1 for n in range(30)])
    async with using("near.csv --order 0,0,0") as user:
        await user.press("l", "q", "2")
    place = last_analysis.recall()
    assert place.spec == Spec.of(DataSpec(str(tmp_path / "near.csv")), log=True, order=(0, 0, 1))
    assert place.page == 2


@run_async
async def test_escape_steps_back_from_the_notes_to_the_series():
    async with using(NILE, (80, 24)) as user:
        await user.press("N", "z", "escape")
        assert "╭ Notes" in user.text and "╭ ACF" in user.text
        await user.press("escape", "n", "escape")
        assert "╭ Series" in user.text and not user.app.workspace.focus.pane.numbers


@run_async
async def test_gaps_are_not_counted_as_observations(tmp_path):
    write_series(tmp_path / "gappy.csv", [3, 1, "NA", 4, 1, 5, "NA", 9, 2, 6])
    async with using("gappy.csv --order 0,0,0") as user:
        assert " 8 obs" in user.lines[0]


@run_async
async def test_the_forecast_shows_its_next_values_and_opens_out_in_full():
    async with using(AIRLINE, (80, 24)) as user:
        # R's predict() on the logs gives 450.42 and 425.72.
        assert "Jan 450.4  Feb 425.7" in user.text
        await user.command("forecast", "z")
        assert "╭ Totals" in user.text and "1961-02-01" in user.text and "ACF" not in user.text
        await user.press("tab", "down", "escape")
        assert "Jan 450.4" in user.text and "╭ ACF" in user.text


@run_async
async def test_at_80_columns_every_page_is_named_and_the_verdict_is_in_sight():
    async with using(AIRLINE, (80, 24)) as user:
        assert all(f"{number} {name}" in user.lines[1] for number, name in pages.NAMES.items())
        assert "Backtest ✓" in user.lines[1] and "beats seasonal naive" in user.text


@run_async
async def test_the_model_and_forecast_repaint_before_the_order_table(monkeypatch):
    drafts, release = catalog.drafts, threading.Event()

    def held(view, analysis):
        assert view != "orders.table" or release.wait(30)
        return drafts(view, analysis)

    async with using("sample:air --log --order 0,0,1 --seasonal 0,1,1") as user:
        monkeypatch.setattr(catalog, "drafts", held)
        await user.tap("d")
        await until(lambda: "AICc -483.2" in user.lines[0] and "450.4" in user.text)
        assert user.app.session.busy
        release.set()


@run_async
async def test_the_palette_says_when_nothing_matches():
    async with using(NILE, (80, 24)) as user:
        await user.press("ctrl+p", *"zzz", "enter")
        await until(lambda: "No matches" in user.text)


@run_async
async def test_at_80_columns_the_forecast_keeps_its_height_whatever_else_it_says():
    async with using(f"{AIRLINE} --threshold 600 --holdout --garch-bands", (80, 24)) as user:
        drawn = user.app.workspace.panes[pages.FORECAST].drawing.lines
        assert sum(any(s.text in "│┤" for s in line if s.text) for line in drawn) >= 4
