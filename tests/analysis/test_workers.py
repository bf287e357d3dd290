import os
from concurrent.futures import Future
from contextlib import nullcontext
from functools import partial
from operator import truediv

import pytest

from tsterm.analysis.panel import workers
from tsterm.analysis.panel.workers import Workers
from tsterm.errors import DataError


def jobs(count):
    return ((number, partial(truediv, 1, number - 1)) for number in range(count))


def test_a_fault_costs_only_its_own_series():
    with Workers(1) as pool:
        first, second, third = (result for _, result in pool.run(jobs(3), lambda: 3))
    assert (first, third) == (-1, 1) and "ZeroDivisionError" in str(second)


def test_series_are_read_only_a_little_ahead_of_the_results(monkeypatch):
    sent, done = [], []

    def submit(work, tasks):
        sent.extend(tasks)
        future = Future()
        future.set_result(work(tasks))
        future.done = lambda: False
        return future

    monkeypatch.setattr(workers, "_cluster", lambda _: nullcontext((submit, 2)))
    with Workers(scheduler="slow") as pool:
        for number, _ in pool.run(jobs(500), lambda: 500):
            done.append(number)
            assert len(sent) - len(done) < 9 * 16
    assert done == list(range(500))


def test_a_lost_worker_is_one_clear_message(monkeypatch):
    monkeypatch.setattr(workers, "SOLO_SECONDS", 0)
    monkeypatch.setattr(workers, "_bind_to_parent", partial(os._exit, 1))
    with pytest.raises(DataError, match="worker was lost"), Workers(2) as pool:
        list(pool.run(jobs(20), lambda: 20))
