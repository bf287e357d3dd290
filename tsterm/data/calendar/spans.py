"""Which steps of a series, past or future, lie in a range that the user typed."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from tsterm.data.calendar.ranges import instants
from tsterm.data.series import Calendar, Flags, Series
from tsterm.errors import UsageError
from tsterm.spec.knowledge import TimeSpan

_PERIODS = {1: "M", 3: "Q", 12: "Y"}
"""The pandas period of a step of so many months."""
_FRIDAY, _SATURDAY = 4, 5


def covered(series: Series, spans: Iterable[TimeSpan], option: str, ahead: int = 0) -> Flags:
    """Mark the steps that any of the spans touches, over the series and so many steps `ahead`.

    `option` is the flag that a refusal names.
    """
    inside = np.zeros(len(series) + ahead, bool)
    if not (spans := tuple(spans)):
        return inside
    times = times_through(series, ahead)
    if times is None:
        for span in spans:
            inside[_numbered(span, option)] = True
        return inside
    begins, ends = extents(times.tz_localize(None), series.calendar)
    now = times[len(series) - 1]
    for span in spans:
        # A stretch of the series ends elsewhere, so `-7d` would move from origin to origin.
        if span.start.startswith("-") or span.end.startswith("-"):
            raise UsageError(f"{option} takes dates, not {span}.", "Write them as 2020-03-15.")
        first = _on_clock(instants(span.start, option, now)[0], times) if span.start else None
        last = _on_clock(instants(span.end, option, now)[1], times) if span.end else None
        if first and last and first > last:
            raise _reversed(span, option)
        inside |= (ends >= (first or begins[0])) & (begins <= (last or ends[-1]))
    return inside


def times_through(series: Series, ahead: int) -> pd.DatetimeIndex | None:
    """Return the times of the series and of so many later steps, or None if they are unknown."""
    if series.times is None or not ahead:
        return series.times
    later = series.future(ahead)
    return None if later is None else pd.DatetimeIndex(series.times.append(later))


def span_of(series: Series, first: int, last: int) -> TimeSpan:
    """Write two positions, which may lie in the future, as a range that reads back to them."""
    times = times_through(series, max(last + 1 - len(series), 0))
    if times is None:
        return TimeSpan(str(first + 1), str(last + 1))
    if times.is_normalized:
        return TimeSpan(str(times[first].date()), str(times[last].date()))
    return TimeSpan(times[first].isoformat(), times[last].isoformat())


def extents(
    times: pd.DatetimeIndex, calendar: Calendar
) -> tuple[pd.DatetimeIndex, pd.DatetimeIndex]:
    """Return when each step begins and ends. A week that is dated Friday or Saturday ends then."""
    if calendar.months in _PERIODS:
        periods = times.to_period(_PERIODS[calendar.months])
        return periods.start_time, periods.end_time
    if calendar.is_weekly:
        rest = pd.Timedelta(days=6)
        ends_then = times[0].weekday() in (_FRIDAY, _SATURDAY)
        return (times - rest, times) if ends_then else (times, times + rest)
    return times, times


def _on_clock(time: pd.Timestamp, times: pd.DatetimeIndex) -> pd.Timestamp:
    """Return a time as the series' own clock shows it."""
    return (time.tz_convert(times.tz) if time.tz and times.tz else time).tz_localize(None)


def _numbered(span: TimeSpan, option: str) -> slice:
    if not all(end.isdecimal() and int(end) > 0 for end in (span.start, span.end) if end):
        raise UsageError(
            f"The data has no dates, so {option} cannot find {span}.",
            "Give observation numbers, such as 40..52, or name a --time-column.",
        )
    if span.start and span.end and int(span.start) > int(span.end):
        raise _reversed(span, option)
    return slice(int(span.start or 1) - 1, int(span.end) if span.end else None)


def _reversed(span: TimeSpan, option: str) -> UsageError:
    return UsageError(
        f"The range {span} of {option} ends before it starts.",
        f"Write it as {span.end}..{span.start}.",
    )
