"""A log: lines of words with a time stamp near the start. Its series is the count of lines."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tsterm.data.calendar.steps import DAY, HOUR, MINUTE, SECOND, to_stamps
from tsterm.sources.files.cells import quoted, spread
from tsterm.sources.files.dates.column import read_dates
from tsterm.sources.files.formats import limits
from tsterm.sources.files.layout.table import Origin, SourceTable
from tsterm.sources.typed import typed_table
from tsterm.spec.data import DataSpec
from tsterm.wording import counted

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_CLOCK = r"\d\d?:\d\d:\d\d(?:[.,]\d+)?"
_OFFSET = r"(?: ?[-+]\d\d:?\d\d\b|Z| UTC)?"
_STAMPS = (
    rf"\d\d/{_MONTH}/\d{{4}}[: ]{_CLOCK}{_OFFSET}",  # Apache, nginx and HAProxy
    rf"\d{{4}}[-/.]\d\d[-/.]\d\d(?:[T_ ]|, ){_CLOCK}{_OFFSET}",  # ISO 8601
    rf"\d\d?[ -]{_MONTH}[ -]\d{{4}} {_CLOCK}{_OFFSET}",  # Redis and Tomcat
    rf"{_MONTH} +\d\d? {_CLOCK}(?: [12]\d{{3}}\b)?",  # syslog, journalctl and Apache's errors
    rf"\d\d?[/.]\d\d?[/.]\d\d(?:\d\d)? {_CLOCK}(?: [AP]M)?",
)
_LEAD = r"^.{0,100}?\b"
"""What may stand before the stamp: an address, a user, a level or a container's name."""
_LEVEL = re.compile(
    r"(?i:\b(?:trace|debug|info|notice|warn(?:ing)?|error|fatal|crit(?:ical)?|severe|log)\b)"
    r"|\S\[\d+\]|[A-Za-z]: +[^-\d ]|\[[A-Za-z]|\"[A-Z]{3,7} /"
)
"""Marks of a log's line: a level, a process, a tag or a request."""
_SAMPLE = 60
_STAMPED = 0.2
"""The least share of lines with a stamp. Stack traces and long messages have none."""
_STEPS = {
    **{"1s": SECOND, "10s": 10 * SECOND, "1min": MINUTE, "5min": 5 * MINUTE},
    **{"15min": 15 * MINUTE, "hourly": HOUR, "daily": DAY},
}
_MOST_STEPS, _FEWEST_STEPS, _LINES_A_STEP = 2500, 30, 5
"""A step is long enough that its count is not mostly chance, if that leaves enough steps."""
_STAMP_BLANKS = 3
"""A stamp has up to so many blanks in it, under a single name."""
_WORDS_A_NUMBER = 2
"""A row of a table has up to so many labels to each value, and one more. A message has more."""


def read_log(data: bytes, source: DataSpec) -> SourceTable | None:
    """Return a row for each line that has a time, or None if the text is not a log."""
    if source.time_column or (source.column and source.column.casefold() != "lines"):
        return None
    stamp = _stamp_of(data)
    if stamp is None:
        return None
    limits.check_shape(data.count(b"\n"), 1)
    lines = pc.split_pattern(pa.array([data], pa.binary()).cast(pa.string()), "\n").flatten()
    found = pc.struct_field(pc.extract_regex(lines, f"{_LEAD}(?P<stamp>{stamp})"), 0)
    # Whole seconds repeat, so few need parsing.
    stamps = pc.replace_substring_regex(found.drop_null(), r"(:\d\d:\d\d)[.,]\d+", r"\1")
    dates = read_dates(pc.replace_substring(stamps, ", ", " "), source.day_first)
    if dates is None or dates.absent.all():
        return None
    times = dates.times.dropna().sort_values()
    notes = ["The file is a log, so the series is the number of its lines in each step."]
    unstamped = lines.filter(pc.and_(found.is_null(), pc.match_substring_regex(lines, r"\S")))
    if len(unstamped):
        example = quoted(unstamped[0].as_py())
        notes.append(f"Left out {counted(len(unstamped), 'line')} with no time, such as {example}.")
    defaults = {"column": "lines", "aggregate": "count", "resample": _step(times)}
    frame = pd.DataFrame({"lines": np.ones(len(times))}, times)
    return typed_table(frame, Origin(defaults=defaults), [*notes, *dates.notes])


def _stamp_of(data: bytes) -> str | None:
    """Return the pattern of the stamps, if what follows them is a message and not cells."""
    starts = {data.rfind(b"\n", 0, place) + 1 for place in spread(len(data), _SAMPLE).tolist()}
    lines = [data[at : at + 400].decode(errors="ignore").split("\n")[0] for at in sorted(starts)]
    matches = {
        stamp: [found for line in lines if (found := re.match(f"({_LEAD}){stamp}(.*)", line))]
        for stamp in _STAMPS
    }
    stamp = max(matches, key=lambda stamp: len(matches[stamp]))
    stamped = matches[stamp]
    if len(stamped) < _STAMPED * len(lines) or _has_header(lines[0], stamped[-1][0]):
        return None
    messages = sum(_is_message(found[1], found[2]) for found in stamped)
    return stamp if messages > len(stamped) / 2 else None


def _has_header(first: str, row: str) -> bool:
    """Tell a first line of names, parted as the rows are."""
    if re.search(r"\d\d", first) or first.startswith("--"):
        return False
    marks = Counter(first)
    delimited = any(0 < marks[mark] <= row.count(mark) for mark in ",;\t|")
    return delimited or 0 <= len(row.split()) - len(first.split()) <= _STAMP_BLANKS


def _is_message(before: str, after: str) -> bool:
    if re.match(r'"?[,;]', after) or re.search(r'[,;]"?$', before):
        return False
    if _LEVEL.search(after) or _LEVEL.search(before):
        return True
    words = re.findall(r"(?<!\S)[A-Za-z][a-z]+\b", after)
    numbers = re.findall(r"(?<!\S)[-+]?[\d.,]+(?!\S)", after)
    return "\t" not in after and len(words) > _WORDS_A_NUMBER * len(numbers) + 1


def _step(times: pd.DatetimeIndex) -> str:
    span = int(np.ptp(to_stamps(times)))
    most = min(_MOST_STEPS, len(times) / _LINES_A_STEP)
    enough = [name for name, length in _STEPS.items() if span >= _FEWEST_STEPS * length] or ["1s"]
    return next((name for name in enough if span <= most * _STEPS[name]), enough[-1])
