"""Work done off the UI thread, most wanted first, and dropped once nobody waits for it."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tsterm.engine.progress import Progress
from tsterm.errors import Cancelled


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
    """One thread that always works on the first unfinished job of those wanted.

    Results land on the Job itself, so a late answer for a job that has been replaced reaches
    nobody. There is one thread because Python would only interleave more, and because scipy and
    statsmodels cannot be imported safely from two at once.
    """

    def __init__(self, changed: Callable[[Job], None]) -> None:
        """`changed` is called on the working thread whenever a job has news."""
        self._changed = changed
        self._wanted: tuple[Job, ...] = ()
        self._closed = False
        self._wake = threading.Condition()
        # A daemon, so that quitting never waits for a search.
        threading.Thread(target=self._serve, name="scheduler", daemon=True).start()

    @property
    def current(self) -> Job | None:
        return next((job for job in self._wanted if not job.done), None)

    def want(self, jobs: Sequence[Job]) -> None:
        """Replace the queue. A job that loses first place stops, and starts over in its turn."""
        with self._wake:
            self._wanted = tuple(jobs)
            self._wake.notify()

    def close(self) -> None:
        self._closed = True
        self.want(())

    def _serve(self) -> None:
        while not self._closed:
            if job := self._next():
                self._work(job)

    def _next(self) -> Job | None:
        with self._wake:
            self._wake.wait_for(lambda: self._closed or self.current)
            job = self.current
            if job and self._wake.wait_for(lambda: self.current is not job, job.rest):
                return None
            return job

    def _work(self, job: Job) -> None:
        def report(task: str, done: int, total: int) -> None:
            job.progress = (task, done, total)
            self._changed(job)

        progress = Progress(lambda: self.current is not job, report)
        try:
            for draft in job.drafts(progress):
                job.result = draft
                self._changed(job)
                progress.check()
        except Cancelled:
            job.progress = None
            return
        except Exception as failure:  # Even a bug in one view must not take the others down.
            job.result = failure
        job.progress, job.done = None, True
        self._changed(job)
