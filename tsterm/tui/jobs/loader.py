"""Reading sources behind the screen. Only the latest request is answered."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tsterm.data.series import Series
from tsterm.spec.data import DataSpec
from tsterm.tui.jobs.background import Post, in_background

Then = Callable[[Series], None]

KEPT = 4
"""How many series undo can go back to without reading them again."""


class Loader:
    def __init__(
        self, post: Post, read: Callable[[DataSpec], Series], failed: Callable[[Exception], None]
    ) -> None:
        self.request: DataSpec | None = None
        """What is being waited for. Setting it to None abandons that."""
        self._post, self._read, self._failed = post, read, failed
        self._kept: OrderedDict[DataSpec, Series] = OrderedDict()

    def keep(self, source: DataSpec, series: Series) -> None:
        self._kept[source] = series
        self._kept.move_to_end(source)
        if len(self._kept) > KEPT:
            self._kept.popitem(last=False)

    def fetch(self, source: DataSpec, then: Then) -> None:
        """Hand over a kept series at once, or else load it."""
        if source in self._kept:
            self.request = None
            then(self._kept[source])
        else:
            self.load(source, then)

    def load(self, source: DataSpec, then: Then) -> None:
        """Read afresh. A failure to read, or a refusal by `then`, goes to `failed`."""
        # A copy, so that identity tells this request from an earlier one for the same source.
        request = self.request = replace(source)

        def arrive(result: Series | Exception) -> None:
            if self.request is not request:
                return
            self.request = None
            try:
                if isinstance(result, Exception):
                    raise result
                then(result)
            except Exception as failure:
                self._failed(failure)

        in_background(self._post, partial(self._read, source), arrive)
