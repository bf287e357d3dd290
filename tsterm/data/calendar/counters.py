"""Counters: totals that only rise, but for a fall to zero when their program restarts."""

from dataclasses import replace

import numpy as np

from tsterm.data.calendar.rows import Rows
from tsterm.data.calendar.steps import SECOND
from tsterm.data.series import Floats, Series
from tsterm.errors import DataError
from tsterm.wording import counted

MOST_FALLS = 0.25
"""What falls in more than this share of its steps is a gauge, and has no rate."""
FEWEST_VALUES = 20
RESET_STEPS = 5
"""Just after a reset, a counter holds no more than this many steps' increase."""


def rates(rows: Rows) -> Rows:
    """Return the increase a second up to each of the rows, whose times are all different."""
    present = np.flatnonzero(~np.isnan(rows.table[0]))
    stamps, increases = rows.stamps[present], np.diff(rows.table[0, present])
    reset = increases < 0
    resets = int(np.count_nonzero(reset))
    if not len(increases):
        raise DataError("A rate needs two values, and there is one.", "Wait for more data.")
    if resets > max(MOST_FALLS * len(increases), 1) or reset.all():
        raise DataError(
            f"--rate is for a counter, and these values fall in {resets:,} of "
            f"{counted(len(increases), 'step')}.",
            "Leave out --rate, or pick the counter with --column or --series.",
        )
    speeds = increases / np.diff(stamps) * SECOND
    # What was counted between the last reading and the restart is lost, so it is estimated.
    speeds[reset] = np.interp(stamps[1:][reset], stamps[1:][~reset], speeds[~reset])
    table = rows.table.copy()
    table[0, present] = np.append(np.nan, speeds)
    note = "Took the counter's increase per second."
    if resets:
        first = rows.spell(int(present[1 + reset.argmax()]))
        note += (
            f" It has {counted(resets, 'reset')}, {'the first ' * (resets > 1)}at {first}; "
            "the rate across a reset is taken from the steps beside it."
        )
    return replace(rows, table=table).take(slice(present[1], None)).noted(note)


def count_resets(values: Floats) -> int | None:
    """Return how often a counter restarts, or None if the values are not a counter's."""
    values = values[~np.isnan(values)]
    if len(values) < FEWEST_VALUES or values.min() < 0:
        return None
    increases = np.diff(values)
    falls, rises = increases < 0, increases[increases > 0]
    if len(rises) < max(len(values) / 2, FEWEST_VALUES * int(falls.sum())):
        return None
    restarted = values[1:][falls] <= RESET_STEPS * np.quantile(rises, 0.9)
    return int(np.count_nonzero(falls)) if restarted.all() else None


def noting_counter(series: Series) -> Series:
    """Say that the values look like a counter, if it has resets or Prometheus' name for one."""
    if series.times is None or series.is_price:
        return series
    resets = count_resets(series.values)
    if resets is None or not (resets or series.name.endswith("_total")):
        return series
    but = f", but for {counted(resets, 'reset')}" if resets else ""
    note = f"This looks like a counter: it only rises{but}. --rate gives its increase a second."
    return replace(series, notes=(*series.notes, note))
