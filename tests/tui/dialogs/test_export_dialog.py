import json
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from textual.widgets import Input

from tests.tui.dialogs.keyboard import driven, press, pressing
from tests.tui.driving import AIRLINE, dashboard, run_async, using

pytestmark = pytest.mark.usefixtures("folder")


@driven()
async def test_the_forecast_is_saved_as_csv_or_json(user, keys):
    await keys("e enter")
    assert "air-passengers-forecast.csv" in user.app.session.notice.text
    table = pd.read_csv("air-passengers-forecast.csv")
    # R's forecast(Arima(AirPassengers, c(0, 1, 1), c(0, 1, 1), lambda = 0))
    assert table["forecast"][0] == pytest.approx(450.42, abs=0.01)
    await keys("e tab enter")
    rows = json.loads(Path("air-passengers-forecast.json").read_text())
    pd.testing.assert_frame_equal(pd.DataFrame(rows), table)


@driven()
async def test_a_pane_is_saved_as_a_figure(user, keys):
    await keys("z e up up up up up up enter")
    assert Path("air-passengers-orders.png").read_bytes().startswith(b"\x89PNG")
    await keys("e up up up up up up tab enter")
    assert "-483.2" in "".join(ElementTree.parse("air-passengers-orders.svg").getroot().itertext())


@driven()
async def test_a_file_is_overwritten_only_on_request(user, keys):
    (kept := Path("kept.csv")).write_text("mine")
    await keys("e ctrl+u =kept.csv ctrl+o enter enter")
    assert "exists already" in user.text
    assert kept.read_text() == "mine"
    await keys("ctrl+o")
    assert kept.read_text().startswith("time,forecast")


@driven("shop/plain.csv --order 1,0,0")
async def test_the_data_itself_and_a_missing_folder_are_refused(user, keys):
    before = Path("shop/plain.csv").read_bytes()
    await keys("e ctrl+u =shop/plain.csv enter ctrl+o")
    assert "is the data itself" in user.text
    assert Path("shop/plain.csv").read_bytes() == before
    await keys("ctrl+u =no/such.csv enter")
    assert "There is no folder no" in user.text


@driven()
async def test_the_command_line_is_shown_and_copied(user, keys):
    await keys("e up up up")
    assert f"tsterm {AIRLINE}" in user.text
    await keys("ctrl+y")
    assert user.app.clipboard == f"tsterm {AIRLINE}\n"


@driven()
async def test_the_picture_is_of_the_screen_under_the_dialog(user, keys):
    await keys("e up up up up up enter")
    words = "".join(ElementTree.parse("air-passengers-screen.svg").getroot().itertext())
    assert "ARIMA(0,1,1)(0,1,1)[12]" in words
    assert "Export" not in words


@driven()
async def test_the_tables_are_those_of_the_page_and_the_report_is_whole(user, keys):
    await keys("3 e down enter e up up up up enter")
    assert "season_12" in pd.read_csv("air-passengers-components.csv")
    assert "Coefficients" in Path("air-passengers-report.txt").read_text()


def test_export_dialog(snap_compare):
    assert snap_compare(dashboard(AIRLINE), run_before=pressing("e down"))


@run_async
async def test_the_picture_is_valid_xml_and_links_to_nothing():
    Path("odd.csv").write_text("a\ufffe<b @font-face {\n" + "1\n5\n3\n" * 4, encoding="utf-8")
    async with using("odd.csv --order 0,0,0", (80, 24)) as user:
        await press(user, "e")
        while not user.app.screen.query_one(Input).value.endswith(".svg"):
            await press(user, "down")
        await press(user, "enter")
    picture = ElementTree.parse(next(Path().glob("*.svg"))).getroot()
    assert "<b" in "".join(picture.itertext()) and "http" not in "".join(picture.itertext())


@driven()
async def test_a_save_that_ends_after_esc_closes_nothing_else(user, keys):
    await keys("e")
    dialog = user.app.screen
    await keys("escape")
    await dialog.dismiss("Saved.")
    assert len(user.app.screen_stack) == 1
