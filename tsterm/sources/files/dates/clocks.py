"""The time-of-day part of a cell, its offset from UTC, and the zone behind the offsets."""

import re
from datetime import timedelta, timezone

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tsterm.data.calendar.steps import DAY, to_stamps
from tsterm.data.series import Floats
from tsterm.sources.files.cells import Texts

START = (
    r"[ T_,]\d{1,2}(:\d\d|[- ]?[AaPp][Mm]\b)|:\d\d:\d\d:\d\d"
    r"|[ T_]\d\d(\.\d\d\.\d\d\b|(-\d\d-\d\d|\d{4}Z?|H)$)|T\d\d(\d\d)?Z?$"
)
"""Where the clock begins in a cell that starts with a date. Both `re` and Arrow read it."""

_CLOCK = re.compile(
    r"[ T_,:]?(?P<hour>\d{1,2})"
    r"(?:[:.h]?(?P<minute>\d\d)(?:[:.]?(?P<second>\d\d(?:[.,:]\d+)?))?)?"
    r"[-\s]?(?:(?P<half>[AaPp])\.?[Mm]\.?)?"
    r" ?(?P<zone>(?:GMT|UTC)? ?[-+]\d\d?(?::?\d\d)?|[A-Z]{1,5}\b)?"
    r"(?: [A-Z]{2,5}| ?\w+/\w+| ?Uhr| \(.*\)|\[.*\]"
    r"| (?:-|–|to) .*)?",  # Of a span, the start counts.
    re.ASCII,
)
_DASHED = re.compile(r"^(.\d\d)-(\d\d)-")
_HOURS_EAST = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2},
    **{"MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_ZONES = (
    *(f"America/{city}" for city in ("New_York", "Chicago", "Denver", "Los_Angeles", "Halifax")),
    *(f"America/{city}" for city in ("Anchorage", "Sao_Paulo", "Santiago", "Mexico_City")),
    *(f"Europe/{city}" for city in ("London", "Berlin", "Athens", "Moscow")),
    *("Australia/Sydney", "Australia/Adelaide", "Pacific/Auckland", "Asia/Jerusalem"),
)


def split_clocks(column: Texts) -> tuple[Texts, Texts]:
    """Cut each cell into its date and its clock. Both repeat, so few need parsing."""
    cuts = pc.find_substring_regex(column, START).to_numpy()
    _, offsets, letters = column.buffers()
    edges = np.frombuffer(offsets, np.int32, len(column) + 1, 4 * column.offset)
    halves = np.repeat(edges, 2)[:-1]
    halves[1::2] = np.where(cuts < 0, edges[1:], edges[:-1] + cuts)
    both = pa.StringArray.from_buffers(2 * len(column), pa.py_buffer(halves), letters)
    dates = np.arange(0, len(both), 2)
    return both.take(dates), both.take(dates + 1)


def read_clock(text: str) -> tuple[float, float]:
    """Return seconds since midnight (NaN if unreadable) and seconds east of UTC (NaN if none)."""
    if not text:
        return 0.0, np.nan
    found = _CLOCK.fullmatch(_DASHED.sub(r"\1:\2:", text.replace("\u202f", " ")))
    if not found:
        return np.nan, np.nan
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    second = float(re.sub("[,:]", ".", found["second"] or "0"))
    if found["half"] and hour <= 12:
        hour = hour % 12 + 12 * (found["half"] in "Pp")
    if hour > 24 or minute > 59 or second >= 61:
        return np.nan, np.nan
    return 3600 * hour + 60 * minute + second, _offset(found["zone"] or "")


def _offset(zone: str) -> float:
    found = re.search(r"([-+])(\d\d?):?(\d\d)?$", zone)
    if not found:
        return 3600 * _HOURS_EAST.get(zone, np.nan)
    seconds = 3600 * int(found[2]) + 60 * int(found[3] or 0)
    return np.nan if seconds >= 86400 else -seconds if found[1] == "-" else seconds


def in_zone(walls: pd.DatetimeIndex, offsets: Floats) -> pd.DatetimeIndex:
    """Place wall-clock times, each with its offset in seconds, in the zone that they came from.

    With one time of day, the date says it all. If the offset changes, the result is in a zone
    whose clocks change with it, or else at the first offset.
    """
    known = ~np.isnan(offsets) & ~np.isnat(walls.to_numpy())
    stated, given = offsets[known], walls[known]
    if not len(stated) or not has_times_of_day(given):
        return walls
    if stated.min() == stated.max():
        return walls.tz_localize(timezone(timedelta(seconds=stated[0])))
    filled = pd.Series(offsets).ffill().bfill().to_numpy().astype("timedelta64[s]")
    instants: pd.DatetimeIndex = (walls - filled).tz_localize("UTC")
    for zone in _ZONES:
        if all(
            instants[known][part].tz_convert(zone).tz_localize(None).equals(given[part])
            for part in (slice(1), slice(None))
        ):
            return instants.tz_convert(zone)
    return instants.tz_convert(timezone(timedelta(seconds=stated[given.argmin()])))


def has_times_of_day(times: pd.DatetimeIndex) -> bool:
    return bool(np.ptp(to_stamps(times) % DAY))
