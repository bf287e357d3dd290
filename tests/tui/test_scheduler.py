import asyncio
import threading

from tests.tui.driving import run_async, until
from tsterm.tui.jobs.scheduler import Job, Scheduler


def start(*jobs):
    scheduler = Scheduler(asyncio.get_running_loop().call_soon_threadsafe, lambda job: None)
    scheduler.want(jobs)
    return scheduler


@run_async
async def test_jobs_run_in_order_and_a_failure_stops_no_other():
    ran = []
    jobs = [
        Job("first", lambda progress: [ran.append("first"), 2]),
        Job("broken", lambda progress: [1 / 0]),
        Job("last", lambda progress: [ran.append("last")]),
    ]
    start(*jobs)
    await until(lambda: jobs[-1].done)
    assert ran == ["first", "last"] and jobs[0].result == 2
    assert isinstance(jobs[1].result, ZeroDivisionError)


@run_async
async def test_a_job_that_is_overtaken_stops_and_starts_over_in_its_turn():
    starts, quick = [], Job("quick", lambda progress: ["answer"])

    def search(progress):
        starts.append(quick.done)
        while not quick.done:
            progress.report("searching", 1, 2)
        yield "found"

    scheduler = start(slow := Job("slow", search))
    await until(lambda: slow.progress)
    scheduler.want([quick, slow])
    await until(lambda: slow.done)
    assert starts == [False, True] and (slow.result, slow.progress) == ("found", None)


@run_async
async def test_a_late_answer_never_reaches_the_job_that_replaced_it():
    started, release = threading.Event(), threading.Event()
    old = Job("model", lambda progress: [(started.set(), release.wait(), "old")[-1]])
    new = Job("model", lambda progress: ["new"])
    scheduler = start(old)
    await until(started.is_set)
    scheduler.want([new])
    release.set()
    await until(lambda: new.done)
    assert new.result == "new" and not old.done


@run_async
async def test_a_resting_job_that_is_replaced_never_starts():
    resting = Job("remark", lambda progress: ["said"], rest=60)
    other = Job("pane", lambda progress: [1])
    start(resting).want([other])
    await until(lambda: other.done)
    assert resting.result is None
