"""Numbered weeks. A column does not say by which rule it counts them, but its week 53 does."""

import pandas as pd

from tsterm.data.series import Floats
from tsterm.sources.files.dates.serials import compose

_MONDAY, _SUNDAY = 0, 6
_RULES = (
    (_MONDAY, 4, ""),  # ISO 8601
    (_SUNDAY, 4, "from Sunday, with 4 January in week 1, as in US health data"),
    (_SUNDAY, 1, "from Sunday, with 1 January in week 1"),
    (_MONDAY, 1, "from Monday, with 1 January in week 1"),
    (_SUNDAY, 7, "from the year's first Sunday"),
    (_MONDAY, 7, "from the year's first Monday"),
)
"""The day that starts a week, the day of January that week 1 holds, and the rule in words."""
_WITH_WEEK_ZERO = 4
"""The rules from here on put the days before week 1 in a week 0."""


def week_starts(years: Floats, weeks: Floats) -> tuple[pd.DatetimeIndex, tuple[str, ...]]:
    """Date weeks by the commonest rule under which they all exist and the fewest are skipped."""
    readings = []
    for weekday, held, name in _RULES[_WITH_WEEK_ZERO:] if (weeks == 0).any() else _RULES:
        starts = _week_one(years, weekday, held) + pd.to_timedelta(7 * (weeks - 1), "D")
        if not (starts >= _week_one(years + 1, weekday, held)).any():
            readings.append(((starts.max() - starts.min()).days, starts, name))
    if readings:
        # ISO keeps its place unless another rule closes a gap; to move the dates alone is no gain.
        _, starts, name = min(readings[:2], key=lambda reading: reading[0])
    else:  # Every year has a short 53rd week.
        starts = pd.DatetimeIndex(compose(years)) + pd.to_timedelta(7 * (weeks - 1), "D")
        name = "from 1 January, so each year's last week is short"
    return starts, (f"The weeks are not ISO weeks; they are counted {name}.",) if name else ()


def _week_one(years: Floats, weekday: int, held: int) -> pd.DatetimeIndex:
    day = pd.DatetimeIndex(compose(years, 1, held))
    return day - pd.to_timedelta((day.day_of_week - weekday) % 7, "D")
