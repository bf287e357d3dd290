"""A newer reading of a series, whose model is updated and not searched for again."""

from dataclasses import replace

import numpy as np

from tsterm.analysis.analysis import Analysis, Update
from tsterm.data.series import Series
from tsterm.engine.cache import Cache

OUTGROWN = 1.5
"""A series that has grown by this factor gets a new search."""


def updated(searched: Analysis, series: Series) -> Analysis | None:
    """Return an Analysis that keeps the earlier one's choices, or None if they no longer suit.

    It has a cache of its own, so that memory stays level however many updates there are.
    """
    earlier = searched.series
    if (start := _start_within(earlier, series)) is None or series.name != earlier.name:
        return None
    if not len(earlier) <= start + len(series) < OUTGROWN * len(earlier):
        return None
    series = replace(series, offset=earlier.offset + start)
    return Analysis(series, searched.spec, Cache(), update=Update(searched, series))


def _start_within(earlier: Series, series: Series) -> int | None:
    """Return the earlier position at which a series starts, if it carries the same steps on."""
    if series.calendar.frequency != earlier.calendar.frequency:
        return None
    if earlier.times is None or series.times is None:
        shared = min(len(earlier), len(series)) - 1  # The last step may have been incomplete.
        return 0 if np.array_equal(earlier.values[:shared], series.values[:shared], True) else None
    matches = np.flatnonzero(earlier.times == series.times[0])
    return int(matches[0]) if len(matches) else None
