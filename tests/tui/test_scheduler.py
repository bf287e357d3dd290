import threading
import time

import pytest

from tsterm.tui.jobs.scheduler import Job, Scheduler


@pytest.fixture
def scheduler():
    scheduler = Scheduler(lambda job: None)
    yield scheduler
    scheduler.close()


def wait_for(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_jobs_run_in_order_and_a_failure_stops_no_other(scheduler):
    ran = []
    jobs = [
        Job("first", lambda progress: [ran.append("first"), 2]),
        Job("broken", lambda progress: [1 / 0]),
        Job("last", lambda progress: [ran.append("last")]),
    ]
    scheduler.want(jobs)
    wait_for(lambda: jobs[-1].done)
    assert ran == ["first", "last"] and jobs[0].result == 2
    assert isinstance(jobs[1].result, ZeroDivisionError)


def test_a_job_that_is_overtaken_stops_and_starts_over_in_its_turn(scheduler):
    starts, quick = [], Job("quick", lambda progress: ["answer"])

    def search(progress):
        starts.append(quick.done)
        while not quick.done:
            progress.report("searching", 1, 2)
        yield "found"

    slow = Job("slow", search)
    scheduler.want([slow])
    wait_for(lambda: slow.progress)
    scheduler.want([quick, slow])
    wait_for(lambda: slow.done)
    assert starts == [False, True] and (slow.result, slow.progress) == ("found", None)


def test_a_late_answer_never_reaches_the_job_that_replaced_it(scheduler):
    started, release = threading.Event(), threading.Event()
    old = Job("model", lambda progress: [(started.set(), release.wait(), "old")[-1]])
    new = Job("model", lambda progress: ["new"])
    scheduler.want([old])
    started.wait()
    scheduler.want([new])
    release.set()
    wait_for(lambda: new.done)
    assert new.result == "new" and not old.done


def test_a_resting_job_that_is_replaced_never_starts(scheduler):
    resting, other = (
        Job("remark", lambda progress: ["said"], rest=60),
        Job("pane", lambda progress: [1]),
    )
    scheduler.want([resting])
    time.sleep(0.01)
    scheduler.want([other])
    wait_for(lambda: other.done)
    assert resting.result is None
