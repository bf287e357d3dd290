"""A growing file or pipe, fed to the dashboard at a pace that spares the CPU and a slow link."""

import threading
import time
from collections.abc import Callable

from tsterm.analysis.opening import open_series
from tsterm.data.dataset import Dataset
from tsterm.data.series import Series
from tsterm.errors import TstermError
from tsterm.sources.follow import Follower
from tsterm.spec.data import DataSpec

CORE_SHARE, BYTES_A_SECOND = 0.03, 3_500
"""What reading, updating and painting may take in the long run."""
LEAST_SECONDS = 0.5
SAVED_SECONDS = 8.0
"""So much quiet time can be saved up, so that the first rows after a lull are shown at once."""
LONGEST_WAIT = 30.0
FEWEST_FOR_ALL_PANES = 12
PAINT_SECONDS = 0.2
"""From the last result until it is on the screen."""


class Pace:
    """An allowance that grows with time, and that each update draws on."""

    def __init__(self, now: float) -> None:
        self._due = now - SAVED_SECONDS

    def wait(self, began: float, now: float, cpu_seconds: float, sent: int) -> float:
        """Charge an update, and return how long to wait before the next."""
        price = max(cpu_seconds / CORE_SHARE, sent / BYTES_A_SECOND, LEAST_SECONDS)
        self._due = min(max(self._due, began - SAVED_SECONDS) + price, now + LONGEST_WAIT)
        return max(self._due - now, 0.0)


class Following:
    def __init__(self, source: DataSpec) -> None:
        self._follower = Follower(source)
        self._source = source
        self._news: tuple[DataSpec, Series | TstermError] | None = None
        self._shown, self._hurried = threading.Event(), threading.Event()
        self._sent = 0

    def count_bytes(self, count: int) -> None:
        """Take note of what is sent to the terminal."""
        self._sent += count

    def covers(self, source: DataSpec) -> bool:
        return source.location == self._source.location

    def start(self, arrived: Callable[[], object]) -> None:
        """`arrived` is called on another thread whenever there is something to `take`."""
        threading.Thread(target=self._listen, args=(arrived,), name="follower", daemon=True).start()

    def take(self, source: DataSpec) -> Series | TstermError | None:
        """Return the latest reading of `source`, once. Call it whenever all work is done."""
        if not self.covers(source):
            return None
        if source != self._source:
            self._source = source
            self._follower.choose(source)
            self._hurried.set()
        news, self._news = self._news, None
        reading = news[1] if news and news[0] == source else None
        if not isinstance(reading, Series):
            self._shown.set()
        return reading

    def read(self, source: DataSpec) -> Series:
        """Read any source, the followed one from what has arrived so far."""
        reading = self._follower.read(source) if self.covers(source) else open_series(source)
        if isinstance(reading, TstermError):
            raise reading
        return reading

    def dataset(self, source: DataSpec) -> Dataset:
        return self._follower.dataset(source)

    def stop(self) -> None:
        self._follower.stop()
        self._shown.set()
        self._hurried.set()

    def _listen(self, arrived: Callable[[], object]) -> None:
        pace, asked = Pace(time.monotonic()), self._source
        is_loaded, spent = False, time.thread_time()
        for reading in self._follower:
            # A reading made while the choice of column or range changed could be of either.
            if asked != self._source:
                asked = self._source
                reading = self._follower.read(asked)
            # The whole process is charged only from here, as keys may have kept it busy before.
            began, before = time.monotonic(), time.process_time() - (time.thread_time() - spent)
            self._sent = 0
            self._hurried.clear()
            self._news = (asked, reading)
            self._shown.clear()
            arrived()
            self._shown.wait()
            self._hurried.wait(PAINT_SECONDS)
            # The first fits pay for loading the libraries, which is no guide to the next.
            used = time.process_time() - before if is_loaded else 0.0
            self._hurried.wait(pace.wait(began, time.monotonic(), used, self._sent * is_loaded))
            is_loaded |= isinstance(reading, Series) and len(reading) >= FEWEST_FOR_ALL_PANES
            spent = time.thread_time()
