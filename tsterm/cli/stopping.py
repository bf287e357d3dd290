"""Turn a request to stop into an exception, at a moment when the output can be left whole."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


class Stopped(BaseException):
    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number


class Stopping(ExitStack):
    """The first signal stops the work. Later ones are ignored, so that the file is finished."""

    def __enter__(self) -> Self:
        self._caught: int | None = None
        self._is_deferred = False
        for number in _SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:  # As `nohup` leaves it.
                self.callback(signal.signal, number, signal.signal(number, self._catch))
        return self

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """Hold a signal back until the block is over."""
        before, self._is_deferred = self._caught, True
        try:
            yield
        finally:
            self._is_deferred = False
        if self._caught and not before:
            raise Stopped(self._caught)

    def _catch(self, number: int, frame: object) -> None:
        if self._caught is None:
            self._caught = number
            if not self._is_deferred:
                raise Stopped(number)
