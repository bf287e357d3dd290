from pathlib import Path

import pytest

from tests.tui.dialogs.keyboard import driven, pressing
from tests.tui.driving import AIRLINE, dashboard
from tsterm.tui.dialogs import open as opening

pytestmark = pytest.mark.usefixtures("folder")


@driven()
async def test_a_sample_opens_with_a_fresh_model(user, keys):
    await keys("o =nile")
    assert "Cobb (1978)" in user.text
    await keys("enter")
    assert user.app.session.analysis.series.name == "Nile flow"
    assert user.spec.model.automatic and not user.spec.model.log


@driven()
async def test_a_path_completes_and_its_column_is_picked_and_remembered(user, keys):
    await keys("o =sh tab =p tab")
    assert "30 rows. Takes units, dated by date." in user.text
    await keys("tab right enter")
    assert user.app.session.analysis.series.values[:2].tolist() == [50, 67.5]
    await keys("o =nile enter o down enter")
    source = user.spec.data
    assert (Path(source.location).name, source.column) == ("plain.csv", "revenue")


@driven()
async def test_a_panel_on_another_sheet_asks_for_its_series(user, keys):
    await keys("o =shop/sa tab tab right")
    assert "It holds 2 series" in user.text
    await keys("enter =south enter")
    assert "[b]south" in user.text
    await keys("enter")
    assert user.app.session.analysis.series.values[:2].tolist() == [90, 83]


@driven()
async def test_what_cannot_be_read_leaves_the_analysis(user, keys):
    Path("empty.csv").touch()
    await keys("o =nothing.csv enter")
    assert "Nothing here has that name" in user.text
    await keys("ctrl+u =empty")
    assert "The file is empty" in user.text
    await keys("enter")
    assert user.app.session.notice.tone == "bad"
    assert user.app.session.analysis.series.name == "air passengers"


@driven()
async def test_a_ticker_is_not_fetched_for_a_preview(user, keys):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(opening, "open_series", lambda source: 1 / 0)
        await keys("o =MSFT")
    assert "Enter fetches MSFT" in user.text


@driven()
async def test_a_large_file_is_previewed_only_on_request(user, keys):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(opening, "LARGE", 100)
        await keys("o =shop/p")
        assert "Tab previews it" in user.text
        await keys("tab")
        assert "30 rows" in user.text


@pytest.mark.parametrize(
    "keys", ["o =sample down", "o =shop/ down tab tab right"], ids=["samples", "workbook"]
)
def test_open_dialog(snap_compare, keys):
    assert snap_compare(dashboard(AIRLINE), run_before=pressing(keys))
