"""Two kinds of uneven times that mean something: a list of changes, and a change of pace."""

import re

import numpy as np

from tsterm.data.calendar.frequency import JITTER, ROUND_LENGTHS, middle
from tsterm.data.calendar.rows import Rows
from tsterm.data.calendar.steps import DAY, WEEK, Stamps, Step

_SET_BY_DECISION = re.compile(
    r"(?<![a-z])(rates?|target|tariff|fee|wage|price|limit|cap|taux|tasa)(?![a-z])|zins|satz"
)
_FEWEST_CHANGES = 5
_UNEVEN = 3
"""The longest wait between changes is at least so many usual ones. A schedule has no such wait."""
_ON_SCHEDULE = 0.5
"""With this share of the waits alike, the rows come by the calendar and some are missing."""
_PERSISTENT = 0.5
"""The least correlation of each value with the one before. Orders and sightings have none."""
_ROUND_MOVES, _MOSTLY_ROUND = 3, 0.6
"""A rate that is set moves by a few round amounts: the three commonest make most of its moves."""
_SLOWER = 5
"""A pace is another one from so many times the usual step; less may be a few lost readings."""
_FEWEST_SLOW = 4
"""Long waits in a row. Nights and outages come singly."""
_SLOW_SHARE = 0.25
"""A slow stretch that lasts less than this share of the fast one is left as gaps."""


def lists_changes(rows: Rows, name: str) -> bool:
    """Tell the dates on which a rate was changed, after each of which it stays as it is."""
    if np.ptp(rows.stamps[[0, -1]]) < len(rows) * DAY / 2:  # Too dense to be worth a closer look.
        return False
    present = ~np.isnan(rows.table[0])
    spacings, values = np.diff(rows.stamps[present]), rows.table[0, present]
    if len(spacings) < _FEWEST_CHANGES or spacings.min() < DAY / 2:
        return False
    usual = middle(spacings)
    alike = np.mean(np.abs(spacings - usual) <= 3 * DAY)  # Months differ by three days.
    if usual < 2 * WEEK or spacings.max() < _UNEVEN * usual or alike > _ON_SCHEDULE:
        return False
    if not (np.ptp(values[1:]) and np.ptp(values[:-1])):
        return False
    scaled = values / np.abs(values).max()
    if np.corrcoef(scaled[1:], scaled[:-1])[0, 1] < _PERSISTENT:
        return False
    moves = np.abs(np.diff(scaled)).round(9)
    counts = np.sort(np.unique(moves[moves > 0], return_counts=True)[1])
    is_round = counts[-_ROUND_MOVES:].sum() >= max(_MOSTLY_ROUND * len(moves), _FEWEST_CHANGES)
    return bool(is_round or _SET_BY_DECISION.search(name.casefold()))


def slower_pace(rows: Rows) -> Step | None:
    """Return the slower step of a sensor that reports at two, such as hourly and every minute."""
    spacings = np.diff(rows.stamps)
    if len(spacings) <= _FEWEST_SLOW or (usual := middle(spacings)) >= DAY:
        return None
    is_slow = spacings >= _SLOWER * usual
    running = is_slow[1:] & is_slow[:-1]
    if np.count_nonzero(running) < _FEWEST_SLOW:
        return None
    waits = np.minimum(spacings[1:], spacings[:-1])[running]
    fast, slow = spacings[~is_slow], spacings[is_slow]
    # A feed with ragged pauses all through has one pace, and gaps.
    if len(waits) < _ON_SCHEDULE * len(slow) or not (_is_steady(fast) and _is_steady(slow)):
        return None
    if waits.sum() < _SLOW_SHARE * fast.sum():
        return None
    return Step(int(ROUND_LENGTHS[np.abs(np.log(ROUND_LENGTHS / middle(waits))).argmin()]))


def _is_steady(spacings: Stamps) -> bool:
    usual = middle(spacings)
    return bool(np.mean(np.abs(spacings - usual) <= JITTER * usual) >= _ON_SCHEDULE)
