import os
from itertools import islice

import pytest

from tsterm.analysis import batch
from tsterm.analysis.batch import Batch
from tsterm.errors import DataError
from tsterm.spec.spec import Spec
from tsterm.views.watchlist.batch import entry


@pytest.fixture
def panel(tmp_path):
    path = tmp_path / "panel.csv"
    rows = (f"s{n},2020-0{month}-01,{n + month % 3}" for n in range(500) for month in range(1, 9))
    path.write_text("id,date,value\n" + "\n".join(rows))
    return str(path)


def test_a_bug_costs_only_its_own_series(panel):
    outcomes = Batch([panel], Spec()).run(lambda each: 1 / int(each.series.values[0] - 2), 1)
    first, second, third = (outcome.result for outcome in islice(outcomes, 3))
    assert (first, third) == (-1, 1) and "ZeroDivisionError" in str(second)


def test_series_are_read_only_a_little_ahead_of_the_results(panel, monkeypatch):
    from concurrent.futures import Future
    from contextlib import nullcontext

    sent = []

    def submit(task, jobs):
        sent.extend(jobs)
        future = Future()
        future.set_result(task(jobs))
        future.done = lambda: False
        return future

    monkeypatch.setattr(batch, "_cluster", lambda _: nullcontext((submit, 2)))
    names = []
    for outcome in Batch([panel], Spec()).run(lambda _: None, scheduler="slow"):
        names.append(outcome.name)
        assert len(sent) - len(names) < 9 * 16
    assert names == [f"s{n}" for n in range(500)]


def test_a_lost_worker_is_one_clear_message(panel, monkeypatch):
    monkeypatch.setattr(batch, "SOLO_SECONDS", 0)
    monkeypatch.setattr(batch, "_bind_to_parent", batch.partial(os._exit, 1))
    with pytest.raises(DataError, match="worker was lost"):
        list(Batch([panel], Spec.of(order=(0, 0, 0))).run(entry, workers=2))
