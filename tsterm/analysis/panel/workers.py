"""Run many tasks in order: here, on every core or on a Dask cluster, in bounded memory."""

import gc
import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from tsterm import faults
from tsterm.engine.cores import count_cores
from tsterm.errors import Cancelled, DataError, TstermError, UsageError

Result = TypeVar("Result")
Tag = TypeVar("Tag")
Task = Callable[[], Result] | TstermError
"""Work that can be pickled, or the reason that there is none to do."""
Submit = Callable[..., "Future[Any]"]

SOLO_SECONDS = 1.0
"""Work done before other processes are started, which takes them about as long."""
CONNECT_SECONDS = 10

GC_THRESHOLD = 50_000
"""A series makes many objects and few cycles, and each collection scans all of numba's."""
_LARGEST_CHUNK = 16
_CHUNKS_AHEAD = 4
"""For each worker. This bounds the series and results that are held at once."""


class Workers(ExitStack):
    """Starts processes only once the work has proved long enough, and stops them on leaving."""

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        super().__init__()
        self._count, self._scheduler = count or count_cores(), scheduler
        self._submit: Submit | None = None

    def run(
        self, jobs: Iterable[tuple[Tag, Task[Result]]], expected: Callable[[], int]
    ) -> Iterator[tuple[Tag, Result | TstermError]]:
        """Yield each task's result beside its tag, which never leaves this process."""
        jobs, until = iter(jobs), None
        if self._scheduler and self._submit is None:
            self._submit, self._count = self.enter_context(_cluster(self._scheduler))
        while self._submit is None and (job := next(jobs, None)):
            yield job[0], _aside(job[1])
            # The clock starts after the first series, which compiles the kernel once for all.
            until = until or time.monotonic() + SOLO_SECONDS
            if self._count > 1 and time.monotonic() >= until:
                self._submit = self.enter_context(_processes(self._count))
        ahead = _CHUNKS_AHEAD * self._count
        waiting: deque[tuple[tuple[Tag, ...], Future[Any]]] = deque()
        while self._submit and (
            chunk := list(islice(jobs, min(_LARGEST_CHUNK, 1 + expected() // (4 * ahead))))
        ):
            tags, tasks = zip(*chunk, strict=True)
            with _blaming_workers():
                waiting.append((tags, self._submit(_attempt_all, tasks)))
            while waiting and (len(waiting) > ahead or waiting[0][1].done()):
                yield from _collect(*waiting.popleft())
        while waiting:
            yield from _collect(*waiting.popleft())


def attempt(task: Task[Result]) -> Result | TstermError:
    """Return a result, or the reason that there is none. Even a fault costs only one series."""
    try:
        return task if isinstance(task, TstermError) else task()
    except Cancelled:
        raise
    except TstermError as error:
        return error.with_traceback(None)
    except Exception as fault:
        return TstermError(faults.report(fault))


def _attempt_all(tasks: Iterable[Task[Result]]) -> list[Result | TstermError]:
    with warnings.catch_warnings(action="ignore"):
        return list(map(attempt, tasks))


def _aside(task: Task[Result]) -> Result | TstermError:
    """Work on a thread, because a signal would wait for compiled code on this one."""
    future: Future[Result | TstermError] = Future()

    def work() -> None:
        try:
            future.set_result(_attempt_all([task])[0])
        except BaseException as stop:
            future.set_exception(stop)

    threading.Thread(target=work, daemon=True).start()
    return future.result()


def _collect(tags: Iterable[Tag], future: "Future[list[Result]]") -> Iterator[tuple[Tag, Result]]:
    with _blaming_workers():
        return zip(tags, future.result(), strict=True)


@contextmanager
def _blaming_workers() -> Iterator[None]:
    """A series' own failure comes back as a value, so whatever is raised here is a worker's."""
    try:
        yield
    except Exception as error:
        raise DataError(
            f"A worker was lost ({type(error).__name__}).",
            "It may be short of memory; on a cluster, it needs this version of tsterm.",
        ) from error


@contextmanager
def _processes(workers: int) -> Iterator[Submit]:
    # Every core already has a process, so threads inside them would only compete.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    others = set(multiprocessing.active_children())
    # Forking is unsafe once Arrow has started its threads.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _bind_to_parent)
    try:
        yield pool.submit
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _bind_to_parent() -> None:
    """Make a worker end without a word on Ctrl+C, or when its parent is killed."""

    def outlive() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(GC_THRESHOLD)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=outlive, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Submit, int]]:
    """Give a Dask scheduler's `submit`, and the number of its workers' threads."""
    try:
        from distributed import Client
    except ImportError as error:
        raise UsageError("--scheduler needs Dask.", "Install the dask extra.") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DataError(
            f"No Dask scheduler answers at {address}.", "Check the address: tcp://HOST:8786."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            raise DataError(f"The scheduler at {address} has no workers.", "Start one.") from error
        yield partial(client.submit, pure=False), sum(client.nthreads().values())
