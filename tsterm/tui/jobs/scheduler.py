"""Work done off the UI thread, most wanted first, and dropped once nobody waits for it."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tsterm.engine.progress import Progress
from tsterm.errors import Cancelled
from tsterm.tui.jobs.background import Post, in_background


@dataclass(eq=False)
class Job:
    """One result that the screen is waiting for."""

    name: str
    drafts: Callable[[Progress], Iterable[Any]]
    """Gives ever fuller results; the last one stands."""
    rest: float = 0.0
    """Seconds to hold back, so that the screen is painted first and a held key starts nothing."""

    result: Any = None
    """The latest draft, or the exception that ended the job."""
    progress: tuple[str, int, int] | None = None
    done: bool = False


class Scheduler:
    """Works on the first unfinished job of those wanted. Its methods run on the UI thread.

    Results land on the Job itself, so a late answer for a job that has been replaced reaches
    nobody. One job runs at a time, because Python would only interleave more, and because scipy
    and statsmodels cannot be imported safely from two threads at once.
    """

    def __init__(self, post: Post, changed: Callable[[Job], None]) -> None:
        """`changed` is told of each job that has news."""
        self._post, self._changed = post, changed
        self._wanted: tuple[Job, ...] = ()
        self._running: Job | None = None
        self._displaced = threading.Event()

    @property
    def current(self) -> Job | None:
        return next((job for job in self._wanted if not job.done), None)

    def want(self, jobs: Sequence[Job]) -> None:
        """Replace the queue. A job that loses first place stops, and starts over in its turn."""
        self._wanted = tuple(jobs)
        if self._running is None:
            self._start()
        elif self._running is not self.current:
            self._displaced.set()

    def _start(self) -> None:
        self._running = job = self.current
        if job:
            self._displaced.clear()
            in_background(self._post, partial(self._work, job), partial(self._finish, job))

    def _work(self, job: Job) -> None:
        def report(task: str, done: int, total: int) -> None:
            job.progress = (task, done, total)
            self._post(partial(self._changed, job))

        self._displaced.wait(job.rest)
        progress = Progress(self._displaced.is_set, report)
        progress.check()
        for draft in job.drafts(progress):
            job.result = draft
            self._post(partial(self._changed, job))
            progress.check()

    def _finish(self, job: Job, failure: Exception | None) -> None:
        job.progress, job.done = None, not isinstance(failure, Cancelled)
        if job.done and failure:  # Even a bug in one view must not take the others down.
            job.result = failure
        self._start()
        self._changed(job)
