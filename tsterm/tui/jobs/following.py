"""A growing file or pipe, fed to the dashboard no faster than it can refit."""

import threading
from collections.abc import Callable

from tsterm.analysis.opening import open_series
from tsterm.data.series import Series
from tsterm.errors import TstermError
from tsterm.sources.follow import Follower
from tsterm.spec.data import DataSpec


class Following:
    def __init__(self, source: DataSpec) -> None:
        self._follower = Follower(source)
        self._source = source
        self._news: tuple[DataSpec, Series | TstermError] | None = None

    def covers(self, source: DataSpec) -> bool:
        return source.location == self._source.location

    def start(self, arrived: Callable[[], object]) -> None:
        """`arrived` is called on another thread whenever there is something to `take`."""

        def listen() -> None:
            asked = self._source
            for reading in self._follower:
                # A reading made while the choice of column or range changed could be of either.
                if asked != self._source:
                    asked = self._source
                    reading = self._follower.read(asked)
                self._news = (asked, reading)
                arrived()

        threading.Thread(target=listen, name="follower", daemon=True).start()

    def take(self, source: DataSpec) -> Series | TstermError | None:
        """Return the latest reading of `source` that has not been taken yet."""
        if not self.covers(source):
            return None
        if source != self._source:
            self._source = source
            self._follower.choose(source)
        news, self._news = self._news, None
        return news[1] if news and news[0] == source else None

    def read(self, source: DataSpec) -> Series:
        """Read any source, the followed one from what has arrived so far."""
        reading = self._follower.read(source) if self.covers(source) else open_series(source)
        if isinstance(reading, TstermError):
            raise reading
        return reading

    def stop(self) -> None:
        self._follower.stop()
