"""Many series, each known by its key, and the stretch of time that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tsterm.data.series import Series

Key = tuple[str, ...]
"""A label for each key column, such as `("north", "tea")`."""

FEWEST_QUIET_STEPS = 3
LONGEST_QUIET = pd.Timedelta(weeks=8)
"""A series is late, or out of stock, until it has been quiet for that many steps and this long."""
QUIET_SHARE = 0.1
"""In a short panel, this share of its steps is long enough."""
ENDED_CHANCE = 0.001
"""A series has ended if its run of zeros is less likely than this at its old rate of sales."""
STEADY_SHARE = 0.8
"""One that sold in fewer of its steps is a slow seller. Those revive, so they get a whole year."""
LONGER_QUIET = 1.5
NEW_SHARE = 1 / 3
"""A series is new if it began within a year, and within this last share of the panel."""
YEAR = pd.Timedelta(days=365)


def name_of(key: Key) -> str:
    """Return the name that a key goes by in `--series` and in exports."""
    return "/".join(filter(None, key)) or "(blank)"


@dataclass(frozen=True)
class PanelSpan:
    """The time that a panel covers. Every one of its series is forecast from the end."""

    start: pd.Timestamp
    end: pd.Timestamp

    def steps_behind(self, series: Series) -> int:
        """Return how many steps a series stops short of the end."""
        if series.times is None or len(series) < 1 or series.times[-1] >= self.end:
            return 0
        steps = FEWEST_QUIET_STEPS
        while (ahead := series.future(steps)) is not None and ahead[-1] <= self.end:
            steps *= 4
        return 0 if ahead is None else int(np.count_nonzero(ahead <= self.end))

    def is_new(self, series: Series) -> bool:
        if series.times is None:
            return False
        return bool(self.end - series.times[0] < min(YEAR, (self.end - self.start) * NEW_SHARE))

    def last_alive(self, series: Series) -> int | None:
        """Return the position of a series' last sale or reading, if it has ended since."""
        values, behind = series.values, self.steps_behind(series)
        if series.times is None or (values[-1] and not behind):
            return None
        active = np.flatnonzero(np.nan_to_num(values))
        last = len(values) - 1 if behind else int(active[-1]) if len(active) else 0
        quiet = behind + len(values) - 1 - last
        long_enough = min(LONGEST_QUIET, (self.end - self.start) * QUIET_SHARE)
        if quiet < FEWEST_QUIET_STEPS or self.end - series.times[last] < long_enough:
            return None
        if behind:
            return last
        if len(active) < 2:
            return last if self.end - series.times[last] > 2 * YEAR else None
        steps, sales = last - active[0], len(active) - 1
        if sales < STEADY_SHARE * steps and self.end - series.times[last] <= YEAR:
            return None
        # The chance of each further zero, at a rate that is itself learned from the steps so far.
        chances = (steps - sales + 1 + np.arange(quiet)) / (steps + 2 + np.arange(quiet))
        is_unlikely = chances.prod() < ENDED_CHANCE
        # A seasonal item has been about this quiet before.
        return last if is_unlikely and quiet > LONGER_QUIET * np.diff(active).max() else None


@dataclass(frozen=True, eq=False)
class Item:
    """One series of a dataset. It is laid out only when it is asked for, and fails alone."""

    key: Key
    name: str
    """Unique in its dataset."""
    load: Callable[[], Series]
    group: Key = ()
    """Its labels in the columns that the dataset is grouped by."""
    is_subtotal: bool = False
    """Whether it is labelled as a sum of others, and so must not be added to them."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """The series of one source: those of a panel, its columns of measurements, or its only one."""

    items: tuple[Item, ...]
    key_names: tuple[str, ...] = ()
    """The columns that the keys come from. There are none if each series is a column."""
    span: PanelSpan | None = None
    """None if the series have no dates, or do not run up to a common end."""
    notes: tuple[str, ...] = ()
    """What holds for the whole source."""
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each column that could group the series, the label of every item."""
    group_names: tuple[str, ...] = ()
    """The columns that each item's `group` comes from."""
    adds_up: bool = False
    """Whether the values are amounts, such as sales, whose sum over the series means something."""
    absent_is_zero: bool = False
    """Whether a series sold nothing wherever it has no row."""

    def __len__(self) -> int:
        return len(self.items)
