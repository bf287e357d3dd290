import pytest

from tests.cli.test_monitoring import traffic
from tests.tui.driving import User, dashboard, run_async, using

LINE = "requests.csv --order 1,0,0 --seasonal 0,1,0 --threshold 1500 --horizon 2d"


@pytest.fixture
def outage():
    series = traffic()
    series.iloc[300] *= 3
    series.iloc[600:612] //= 10
    series.to_csv("requests.csv", index_label="time")
    return series.index[600], series.index[611]


@run_async
async def test_enter_shows_an_incident_and_then_leaves_it_out(outage):
    async with using(LINE, (80, 24)) as user:
        await user.press("5")
        await user.press("down", "down", "enter")
        await user.press("enter")
        low, high = user.app.workspace.focus.pane.drawing.plot.window
        assert "Incidents" in user.text and low < 600 and 611 < high < low + 200
        await user.press("enter")
        (span,) = user.spec.model.exclude
        assert (span.start, span.end) == tuple(time.isoformat() for time in outage)
        await user.press("space")
        assert "Anomalies · 1" in user.text


def test_the_risk_page_of_a_metric(snap_compare, outage):
    async def drive(pilot):
        await User(pilot).press("5")

    assert snap_compare(dashboard(LINE), terminal_size=(160, 45), run_before=drive)
