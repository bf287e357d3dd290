"""Do the same work on many series: on every core or on a Dask cluster, in bounded memory."""

import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeVar

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_dataset
from tsterm.data.series import Series
from tsterm.errors import DataError, TstermError, UsageError
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import Spec

Result = TypeVar("Result")
Job = tuple[str, Series | TstermError]
Loader = Callable[[], Series]

SOLO_SECONDS = 1.0
"""Work done before other processes are started, which takes them about as long."""
CONNECT_SECONDS = 10

_LARGEST_CHUNK = 16
_CHUNKS_AHEAD = 4
"""For each worker. This bounds the series and results that are held at once."""


@dataclass(frozen=True)
class SeriesResult(Generic[Result]):
    name: str
    result: Result | TstermError


class Batch:
    """The series of some sources. A panel gives all of its own, and a file is read in its turn."""

    def __init__(self, locations: Sequence[str], spec: Spec) -> None:
        self._locations = list(dict.fromkeys(locations))
        self._spec = spec
        self.total = len(self._locations)
        """How many series there are, counting one for each source that is not yet opened."""

    def run(
        self,
        work: Callable[[Analysis], Result],
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> Generator[SeriesResult[Result], None, None]:
        """Yield the outcome of each series in order. `work` must be importable by its name."""
        jobs, task = self._jobs(), partial(_attempt_all, work, self._spec)
        if scheduler:
            with _cluster(scheduler) as (submit, size):
                yield from self._shared(partial(submit, task), size, jobs)
            return
        workers, until = workers or _cores(), None
        for job in jobs:
            yield from task([job])
            # The clock starts after the first series, which compiles the kernel once for all.
            until = until or time.monotonic() + SOLO_SECONDS
            if workers > 1 and time.monotonic() >= until:
                with _processes(workers) as submit:
                    yield from self._shared(partial(submit, task), workers, jobs)

    def _shared(
        self,
        submit: Callable[[list[Job]], "Future[list[SeriesResult[Result]]]"],
        workers: int,
        jobs: Iterator[Job],
    ) -> Iterator[SeriesResult[Result]]:
        ahead = _CHUNKS_AHEAD * workers
        waiting: deque[Future[list[SeriesResult[Result]]]] = deque()
        while chunk := list(islice(jobs, min(_LARGEST_CHUNK, 1 + self.total // (4 * ahead)))):
            with _blaming_workers():
                waiting.append(submit(chunk))
            while waiting and (len(waiting) > ahead or waiting[0].done()):
                yield from _collect(waiting.popleft())
        while waiting:
            yield from _collect(waiting.popleft())

    def _jobs(self) -> Iterator[Job]:
        for location in self._locations:
            members = _guarded(_members, replace(self._spec.data, location=location))
            if isinstance(members, TstermError):
                yield location, members
                continue
            self.total += len(members) - 1
            for member, loader in members:
                if len(self._locations) > 1:
                    member = f"{location}:{member}" if len(members) > 1 else location
                yield member, _guarded(loader)


def _members(source: DataSpec) -> list[tuple[str, Loader]]:
    return [(item.name, item.load) for item in open_dataset(source).items]


def _guarded(compute: Callable[..., Result], *inputs: Any) -> Result | TstermError:
    """Return a result, or the reason that there is none. Even a bug costs only one series."""
    try:
        return compute(*inputs)
    except TstermError as error:
        return error.with_traceback(None)
    except Exception as error:
        return TstermError(f"tsterm failed with {error!r}.", "Please report this.")


def _attempt_all(
    work: Callable[[Analysis], Result], spec: Spec, jobs: list[Job]
) -> list[SeriesResult[Result]]:
    with warnings.catch_warnings(action="ignore"):
        return [
            SeriesResult(
                name, _guarded(work, Analysis(data, spec)) if isinstance(data, Series) else data
            )
            for name, data in jobs
        ]


def _collect(future: "Future[list[SeriesResult[Result]]]") -> list[SeriesResult[Result]]:
    with _blaming_workers():
        return future.result()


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


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _processes(workers: int) -> Iterator[Callable[..., Any]]:
    # Every core already has a process, so threads inside them would only compete.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    # Forking is unsafe once Arrow has started its threads.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _bind_to_parent)
    try:
        yield pool.submit
    finally:
        pool.shutdown(cancel_futures=True)


def _bind_to_parent() -> None:
    """Make a worker end without a word on Ctrl+C, or when its parent is killed."""

    def outlive() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=outlive, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Callable[..., Any], int]]:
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
