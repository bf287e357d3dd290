"""What a regression term is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd

from tsterm.data.series import Floats, Series


@dataclass(frozen=True, eq=False)
class Times:
    """Positions `start` up to `stop` of a series. They may run on past its end."""

    series: Series
    start: int
    stop: int
    elapsed: int = 0
    """The steps by which a sliding window has moved on since the model's first fit."""

    @cached_property
    def count(self) -> Floats:
        """Time counted from 1, as in R."""
        return np.arange(self.elapsed + self.start + 1.0, self.elapsed + self.stop + 1.0)

    @cached_property
    def dates(self) -> pd.DatetimeIndex | None:
        known, beyond = self.series.times, self.stop - len(self.series)
        if known is None:
            return None
        ahead = self.series.future(beyond) if beyond > 0 else None
        whole = known if ahead is None else pd.DatetimeIndex(known.append(ahead))
        return whole[self.start : self.stop]


class Term(Protocol):
    """Something that a model explains by regression: a trend, a cycle, a holiday, a price."""

    def columns(self, times: Times) -> dict[str, Floats]:
        """Return its columns at these times, by the names of their coefficients."""
