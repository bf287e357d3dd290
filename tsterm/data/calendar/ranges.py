"""The part of the data between --start and --end, both included."""

import re
import warnings

import numpy as np
import pandas as pd

from tsterm.data.calendar.durations import moved
from tsterm.data.calendar.rows import Rows
from tsterm.data.calendar.steps import to_stamps, to_times
from tsterm.errors import DataError, UsageError
from tsterm.spec.data import DataSpec
from tsterm.spec.duration import Duration

_INSTANT = pd.Timedelta(1, "us")
_LONGEST_CLOSURE = pd.Timedelta(7, "D")


def bounds(
    source: DataSpec, last: pd.Timestamp | None = None
) -> tuple[pd.Timestamp | None, pd.Timestamp | None]:
    """Return the first and last instant asked for. `2020` or `2020-03` stands for all of it.

    `-7d` counts back from the `last` value. Before a download that is not known, and is taken
    to be as old as a market's last price can be.
    """
    last = last or pd.Timestamp.now() - _LONGEST_CLOSURE
    start = instants(source.start, "--start", last)[0] if source.start else None
    end = instants(source.end, "--end", last)[1] if source.end else None
    if start and end and start.tz_localize(None) > end.tz_localize(None):
        raise UsageError(f"--start {source.start} is after --end {source.end}.", "Swap them.")
    return start, end


def dated_range(rows: Rows, source: DataSpec) -> slice:
    """Return the positions of the sorted rows that are in range."""
    latest = len(rows) - 1 - int(np.isnan(rows.table[0, ::-1]).argmin())
    start, end = bounds(source, to_times(rows.stamps[[latest]], rows.zone)[0])
    first = 0 if start is None else np.searchsorted(rows.stamps, _stamp(start, rows))
    stop = len(rows) if end is None else np.searchsorted(rows.stamps, _stamp(end, rows), "right")
    if np.isnan(rows.table[0, first:stop]).all():
        raise DataError(
            f"No values lie in that range: the data runs from {rows.spell(0)} to {rows.spell(-1)}.",
            "Change --start or --end.",
        )
    return slice(int(first), int(stop))


def undated_range(length: int, source: DataSpec) -> slice:
    """Return the positions in range, where the ends are observation numbers from 1."""
    start, end = source.start or "1", source.end or str(length)
    if not (start.isdecimal() and end.isdecimal() and 1 <= int(start) <= min(int(end), length)):
        raise DataError(
            f"The data has no dates, and no observations from {start} to {end}.",
            f"Give --start and --end as numbers from 1 to {length:,}, or name a --time-column.",
        )
    return slice(int(start) - 1, int(end))


def instants(text: str, option: str, last: pd.Timestamp) -> tuple[pd.Timestamp, pd.Timestamp]:
    """Return the first and the last instant of a typed date, such as `2020-03`."""
    text = text.strip()
    refusal = UsageError(
        f"{option} {text!r} is not a date.",
        "Write it as 2020, 2020-03, 2020Q1 or 2020-03-15, or as -7d for the last 7 days.",
    )
    if text.startswith("-"):
        try:
            back = moved(last, Duration.parse(text[1:]), -1)
        except (ValueError, OverflowError) as error:
            raise refusal from error
        return back + _INSTANT, back
    # 03/04/2020 could be either of two days.
    if not re.search(r"\d{4}", text) or re.match(r"\d\d?[-/.]\d\d?[-/.]", text):
        raise refusal
    try:
        if re.search(r":.*(Z|[-+]\d\d:?\d\d)$", text):
            return pd.Timestamp(text), pd.Timestamp(text)
        with warnings.catch_warnings(action="ignore"):
            period = pd.Period(text)
        return period.start_time, period.end_time
    except (ValueError, OverflowError) as error:
        raise refusal from error


def _stamp(time: pd.Timestamp, rows: Rows) -> int:
    """Read a time with no zone by the data's own clock."""
    times = pd.DatetimeIndex([time])
    if rows.zone is None:
        times = times.tz_localize(None)
    elif time.tz is None:
        times = times.tz_localize(rows.zone, np.array([True]), "shift_forward")
    return int(to_stamps(times)[0])
