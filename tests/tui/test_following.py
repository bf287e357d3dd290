import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.tui.driving import run_async, until, using
from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.updating import updated
from tsterm.data.series import Series
from tsterm.spec.arguments import from_words
from tsterm.spec.spec import Spec
from tsterm.tui.app import Dashboard
from tsterm.tui.jobs import following
from tsterm.tui.jobs.following import Following, Pace
from tsterm.tui.state import last_analysis
from tsterm.tui.state.last_analysis import Place

WALK = 100 + np.random.default_rng(0).normal(size=400).cumsum()


@pytest.mark.parametrize(("cpu", "sent"), [(0.01, 20_000), (0.1, 500), (0.8, 50_000)])
def test_updates_use_most_of_their_allowance_and_no_more(cpu, sent):
    pace, now, count = Pace(0.0), 0.0, 0
    while now < 600:
        now, count = now + cpu + pace.wait(now, now + cpu, cpu, sent), count + 1
    assert 0.5 < max(count * cpu / 600 / 0.05, count * sent / 600 / 5_000) < 1


@pytest.mark.parametrize("model", ["arima", "blend"])
def test_an_update_sees_the_new_values_without_a_search(model):
    searched = Analysis(Series(WALK[:300]), Spec.of(model=model))
    order = modelling.arima(searched).fit.order
    newer = updated(searched, Series(WALK[:340]))
    assert modelling.arima(newer).fit.order == order
    assert modelling.forecast(newer).median[0] == pytest.approx(WALK[339], abs=1)
    assert not modelling.is_prepared(newer)


def test_the_choices_are_kept_for_that_series_and_model_alone():
    searched = Analysis(Series(WALK[:200]))
    newer = updated(searched, Series(WALK[:220]))
    assert newer.searched is newer.varied(horizon=5).searched is searched
    assert newer.varied(log=True).searched is None
    assert replace(newer, series=newer.series.between(0, 100)).searched is None
    for other in (WALK, WALK[:150], WALK[5:225]):
        assert updated(searched, Series(other)) is None


@run_async
async def test_every_column_follows_on_the_watchlist(monkeypatch):
    monkeypatch.setattr(following, "CORE_SHARE", 100.0)
    noise, path = np.random.default_rng(0).normal(size=(120, 2)), Path("live.csv")
    lines = (
        f"{1_800_000_000 + at},{40 + a:.2f},{700 + b:.2f}\n" for at, (a, b) in enumerate(noise)
    )
    path.write_text("".join(["time,cpu,memory\n", *lines]))
    spec = from_words(["live.csv", "--order", "0,0,0"])
    async with using(Dashboard(Place(spec, (spec,), 6), None, None, Following(spec.data))) as user:
        await until(lambda: re.search(r"memory .* 0 .*\(0,0,0\)", user.text))
        with path.open("a") as file:
            file.write("1800000120,41,7777\n")
        await until(lambda: re.search(r"memory .* 7,777\S* +1 ", user.text))
        assert re.search(r"cpu .* 41\S* +0 ", user.text)
    assert last_analysis.recall().follows
