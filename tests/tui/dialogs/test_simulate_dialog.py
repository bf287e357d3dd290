import numpy as np
import pytest

from tests.tui.dialogs.keyboard import driven, pressing
from tests.tui.driving import AIRLINE, dashboard
from tsterm.engine.simulation import experiment

CYCLE = "S down ctrl+u =1.8,-0.9" + " down" * 8 + " =70"


@driven()
async def test_the_roots_follow_the_typing(user, keys):
    await keys("S down ctrl+u =0.5")
    assert "Stationary: AR root 2," in user.text
    await keys("=,0.5")
    assert "Not stationary: AR roots 1 and −2" in user.text


@driven()
async def test_a_draw_is_analysed_and_drawn_again_under_the_same_model(user, keys):
    await keys(f"{CYCLE} ctrl+n enter")
    assert user.spec.data.location == "sim:arima:ar=1.8,-0.9:intercept=70:n=200:seed=1"
    assert "Truth · ARIMA(2,0,0)" in user.text
    first = user.app.session.analysis.series.values
    await keys("O =2,0,0 enter r")
    assert user.spec.data.location.endswith("seed=2")
    assert user.spec.model.order == (2, 0, 0)
    assert not np.allclose(user.app.session.analysis.series.values, first)
    await keys("u")
    assert np.array_equal(user.app.session.analysis.series.values, first)


@driven("sim:sma=0.6:period=7")
async def test_it_starts_from_the_current_process_and_passes_on_its_period(user, keys):
    await keys("S enter")
    assert user.spec.data.location == "sim:arima:sma=0.6:period=7:n=200:seed=0"
    assert user.spec.model.period == 7


@driven()
async def test_another_kind_has_its_own_fields(user, keys):
    await keys("S left left down =0.6 enter")
    assert user.spec.data.location == "sim:steps:up=0.6:n=200:seed=0"


@driven()
async def test_a_mistake_keeps_the_dialog_open(user, keys):
    await keys("S down =x enter")
    assert "ar takes up to 30 numbers" in user.text
    await keys("ctrl+u =9 enter")
    assert "explodes" in user.text
    await keys("escape r")
    assert "not simulated" in user.app.session.notice.text


@pytest.mark.parametrize(
    ("keys", "size"),
    [(CYCLE, (80, 24)), (f"{CYCLE} enter", (80, 24)), (f"{CYCLE} enter space space z", (120, 36))],
    ids=["dialog", "truth", "experiment"],
)
def test_simulate_dialog(snap_compare, keys, size, monkeypatch):
    # Far too large a model has several peaks, and a processor's rounding decides among them.
    monkeypatch.setattr(experiment, "SPARE_ORDERS", 1)
    app = dashboard(AIRLINE)
    assert snap_compare(app, terminal_size=size, run_before=pressing(keys))
