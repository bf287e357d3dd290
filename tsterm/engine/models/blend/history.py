"""The history that the members learn from, and the futures that its latest values leave open."""

from dataclasses import dataclass, replace

import numpy as np

from tsterm.data.series import Series
from tsterm.engine.models.blend import ends, jumps, mending
from tsterm.engine.models.blend.draft import Draft
from tsterm.engine.models.blend.scenarios import Scenario
from tsterm.engine.stats.episodes import LONGEST_ONSET

LONGEST_RUN_AWAY = 40
"""The profiles take a move that has lasted more steps for a steady trend, and follow it."""


@dataclass(frozen=True, eq=False)
class History:
    series: Series
    """At today's level and in today's unit, without the values that would mislead."""
    scenarios: tuple[Scenario, ...]
    """Empty when the members' forecast is the only future."""
    notes: tuple[str, ...]


@dataclass(frozen=True)
class HistoryReader:
    """Tells what in a series says nothing about its future."""

    period: int
    mends: bool
    is_robust: bool
    """Whether the members cope with spikes, and need them for their bands."""

    def read(self, series: Series) -> History:
        draft = Draft(series, self.period, series.values.copy())
        if self.mends:
            self._mend(draft)
        if draft.notes:
            series = replace(series, values=draft.values)
        if np.isnan(series.values[[0, -1]]).any():
            series = series.between(0, len(series))
        return History(series, draft.scenarios, tuple(draft.notes))

    def _mend(self, draft: Draft) -> None:
        mending.even_units(draft)
        ends.cut_before_launch(draft)
        longest = LONGEST_RUN_AWAY if self.is_robust else np.inf
        if ends.allow_for_stop(draft) or ends.allow_for_run_away(draft, longest):
            return
        if not self.is_robust:
            mending.mend_episodes(draft)
        elif 1 < self.period <= mending.DAYS_A_WEEK:
            mending.mend_long_dips(draft)
            mending.mend_episodes(draft, shortest=self.period + 1)
        elif self.period == mending.WEEKS_A_YEAR:
            mending.mend_long_dips(draft)
            mending.mend_episodes(draft, shortest=LONGEST_ONSET + 1)
        if self.is_robust and not draft.notes:
            jumps.allow_for_jump(draft)
