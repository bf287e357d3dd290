"""Episodes inside a history: left out if they are over, and levelled if they last."""

import math
from dataclasses import dataclass

import numpy as np

from tsterm.engine.models.blend.draft import NEGLIGIBLE, SEARCHED, Draft
from tsterm.engine.models.blend.scenarios import Scenario
from tsterm.engine.stats.episodes import (
    FEWEST_VALUES,
    GROSS,
    LONGEST_ONSET,
    STARTLING,
    Course,
    Episode,
    find_episodes,
    usual_course,
)
from tsterm.engine.stats.outliers import find_gross, in_last_unit

DAYS_A_WEEK, WEEKS_A_YEAR = 7, 52
SLIP = 6
"""A value that is out by this factor has most likely gained or lost a digit."""
PARTLY_COUNTED = 0.8
"""The chance that a last value far below the rest is a period not yet fully counted."""
SHORTFALL, WANDERING_SHORTFALL = 0.85, 0.6
"""Below this share of what was expected, it counts as far. Series that wander do fall and stay."""
AFTERMATH = 0.2
"""Just after an upheaval, the level is in doubt by this share of its mean depth."""
DEEP = 0.25
"""In logs. A shallower episode that turns may be no more than a new level and its noise."""
TURNED = 0.15
"""An episode is on its way back once it has made up this share of its greatest depth."""
SETTLING = 0.8
"""The share of the way to that level which is still to go after each step."""
BELL = ((0.06, -2), (0.24, -1), (0.4, 0), (0.24, 1), (0.06, 2))
"""A normal distribution, as five chances and their scores."""
MOST_NAMED = 3


def even_units(draft: Draft) -> None:
    """Undo changes of unit, and drop slips of a digit that have too little before them to judge."""
    values, label = draft.values, draft.series.label
    if not np.nanmax(values) > SLIP * np.nanmin(values) > 0:
        return
    found = find_gross(values, draft.period)
    if draft.series.is_finer_than_weeks and draft.period > DAYS_A_WEEK:
        # A metric that fell to a tenth some hours ago is more likely in an outage.
        found = tuple(change for change in found if change.position < len(values) - draft.period)
    draft.values = in_last_unit(values, found)
    for change in found:
        if change.kind == "unit":
            draft.notes.append(
                f"The unit seems to change at {label(change.position)}, "
                f"so earlier values are multiplied by {change.factor:g}."
            )
        elif change.kind == "outlier" and change.position < FEWEST_VALUES:
            usual = np.nanmedian(draft.values[: 2 * FEWEST_VALUES])
            if not 1 / SLIP < draft.values[change.position] / usual < SLIP:
                draft.values[change.position] = np.nan
                draft.notes.append(f"Left out as abnormal: {label(change.position)}.")


def mend_long_dips(draft: Draft) -> None:
    """Leave out of daily or weekly data a long dip that has ended, so that no year repeats it."""
    days = 1 if draft.period == WEEKS_A_YEAR else draft.period
    present = np.flatnonzero(~np.isnan(draft.values))
    weeks = min((present[-1] + 1 - present[0]) // days, SEARCHED)
    first = int(present[-1] + 1 - weeks * days)
    if weeks < WEEKS_A_YEAR:
        return
    grid = np.ma.masked_invalid(draft.values[first : present[-1] + 1].reshape(weeks, days))
    course = usual_course(grid.mean(axis=1).filled(np.nan), WEEKS_A_YEAR)
    spans = [
        (first + (e.start - 1) * days, first + min(e.stop + 1, weeks - 1) * days)
        for e in find_episodes(course, WEEKS_A_YEAR)
        if e.kind == "ended" and e.size < 0 and len(e.expected) > LONGEST_ONSET and not e.recurs
    ]
    _leave_out(draft, spans)


def mend_episodes(draft: Draft, shortest: int = 1) -> None:
    """Mend lasting shifts, a drop in the last value, and other episodes of `shortest` steps up."""
    present = np.flatnonzero(~np.isnan(draft.values))
    first = int(present[np.searchsorted(present, present[-1] - SEARCHED)])
    recent = draft.values[first : present[-1] + 1].copy()
    if np.count_nonzero(recent == 0) > len(recent) / 3:
        return
    course = usual_course(recent, draft.period)
    episodes, over = find_episodes(course, draft.period), []
    for number, episode in enumerate(episodes):
        found = _Found(episode, course, first)
        is_brief = episode.kind != "shift" and len(episode.expected) < shortest
        is_last_drop = episode.start == len(recent) - 1 and episode.size < 0
        if (is_brief and not is_last_drop) or np.isnan(recent[episode.start : episode.stop]).all():
            continue
        if episode.kind == "ended":
            if not (episode.recurs or found.may_be_seasonal(draft.period)):
                over.append((found.start, found.stop))
                draft.scenarios = found.aftermath(draft.period)
        elif draft.series.is_price:
            continue
        elif episode.kind == "open":
            if not found.may_be_seasonal(draft.period):
                _leave_open(draft, found, episodes[:number])
        elif not episode.recurs and found.is_a_step():
            _move_to_level(draft, found)
            draft.notes.append(
                f"The level shifted at {draft.series.label(found.start)} and stayed, "
                "so earlier values are moved to the new level."
            )
    _leave_out(draft, over)


@dataclass(frozen=True)
class _Found:
    """An episode of a course that begins at position `first` of the series."""

    episode: Episode
    course: Course
    first: int

    @property
    def start(self) -> int:
        return self.first + self.episode.start

    @property
    def stop(self) -> int:
        return self.first + self.episode.stop

    def may_be_seasonal(self, period: int) -> bool:
        """Say whether the history is too short to show that this does not come each season."""
        episode, values = self.episode, self.course.values
        ratio = values[episode.start] / (episode.expected[0] or 1.0)
        if period == 1 or len(values) >= 3 * period:
            return False
        if episode.recurs:
            return True
        is_slip = len(episode.expected) == 1 and ratio > SLIP
        has_peer = episode.start >= period or episode.stop + period <= len(values)
        return episode.size > 0 and not has_peer and not is_slip

    def is_a_step(self) -> bool:
        """Say whether the change came at once, and not as the start of a slide."""
        x, start = self.course.adjusted, self.episode.start
        moved = x[start : start + 2 * LONGEST_ONSET] - x[start - 1]
        return bool(np.abs(moved - np.median(moved)).max() < 0.4 * abs(np.median(moved)))

    def new_level(self) -> tuple[float, float]:
        """Return the factor and the offset that take the expected values to the latest ones."""
        episode = self.episode
        actual = self.course.values[episode.start : episode.stop][-LONGEST_ONSET:]
        expected = episode.expected[-LONGEST_ONSET:]
        if np.ptp(actual - expected) > STARTLING * episode.noise[-1]:
            actual, expected = actual[-1:], expected[-1:]
        if self.course.lift is not None and expected.min() > 0:
            return float(actual.sum() / expected.sum()), 0.0
        return 1.0, float(np.mean(actual - expected))

    def aftermath(self, period: int) -> tuple[Scenario, ...]:
        """Return futures around the forecast, for the doubt that a long upheaval leaves behind.

        The calm years before it understate that doubt, which halves as its own length passes.
        Ground that has not yet been made up may be, or may be lost for good.
        """
        episode, course = self.episode, self.course
        length, since = len(episode.expected), len(course.values) - episode.stop
        if length < LONGEST_ONSET or since > max(2 * length, period):
            return ()
        depth = np.mean(np.abs(course.values[episode.start : episode.stop] - episode.expected))
        before = course.adjusted[: episode.start][-2 * LONGEST_ONSET :]
        after = course.adjusted[episode.stop :][-2 * LONGEST_ONSET :]
        was, now = (
            course.restore(np.mean(x, keepdims=True), episode.start) for x in (before, after)
        )
        left = float(was[0] - now[0]) if (was - now) * episode.size < 0 else 0.0
        return _making_up(left, AFTERMATH * float(depth) * 0.5 ** (since / length))

    def ground_left(self) -> float:
        """Return how far the series still is from its old course, if it is on its way back."""
        episode, x = self.episode, self.course.adjusted
        away = np.sign(episode.size) * (x[episode.start : episode.stop] - x[episode.start - 1])
        is_deep = self.course.lift is None or away.max() > DEEP
        if not is_deep or away.max() - away[-1] <= max(TURNED * away.max(), GROSS * episode.spread):
            return 0.0
        return float(episode.expected[-1] - self.course.values[episode.stop - 1])


def _making_up(left: float, doubt: float) -> tuple[Scenario, ...]:
    """Return futures in which anything from none to all of the ground left is made up."""
    doubt = math.hypot(doubt, left / 2)
    return tuple(
        Scenario(p, pace=(left / 2 + score * doubt) * (1 / SETTLING - 1), damping=SETTLING)
        for p, score in BELL
    )


def _leave_out(draft: Draft, spans: list[tuple[int, int]]) -> None:
    named, label = [], draft.series.label
    for start, stop in spans:
        draft.values[start:stop] = np.nan
        named.append(label(start) if stop == start + 1 else f"{label(start)} to {label(stop - 1)}")
    if named:
        more = f"; and {len(named) - MOST_NAMED} earlier" if len(named) > MOST_NAMED else ""
        latest = "; ".join(named[-MOST_NAMED:])
        draft.notes.append(f"Left out, as abnormal and now over: {latest}{more}.")


def _move_to_level(draft: Draft, found: _Found) -> None:
    """Move the values before the episode to its level, and drop those on the way there."""
    factor, offset = found.new_level()
    draft.values[: found.start] = draft.values[: found.start] * factor + offset
    inside = draft.values[found.start : found.stop - 1]
    misses = np.abs(inside - (found.episode.expected[:-1] * factor + offset))
    inside[misses > STARTLING * found.episode.noise[:-1] * factor] = np.nan


def _leave_open(draft: Draft, found: _Found, earlier: list[Episode]) -> None:
    """Set out both futures of a last episode that may or may not last."""
    lasted, wanders = len(found.episode.expected), found.course.wanders
    factor, offset = found.new_level()
    is_partial = lasted == 1 and factor < (WANDERING_SHORTFALL if wanders else SHORTFALL)
    if is_partial:
        returns = PARTLY_COUNTED
    else:
        prior = min(draft.chance_of_return(lasted), 0.7) / (2 if wanders else 1)
        # Each earlier episode that had lasted as long counts as much as that prior.
        like = [e for e in earlier if e.kind == "shift" or len(e.expected) >= lasted]
        soon_over = sum(e.kind == "ended" and len(e.expected) <= 1.5 * lasted + 1 for e in like)
        returns = (prior + soon_over) / (1 + len(like))
    if lasted == 1 and factor > SLIP:
        returns = max(returns, PARTLY_COUNTED)

    when, way = draft.series.label(found.start), "above" if found.episode.size > 0 else "below"
    if (left := found.ground_left()) and factor > 0:
        _move_to_level(draft, found)
        draft.scenarios = _making_up(left, 0.0)
        draft.notes.append(
            f"The series has been far {way} its usual course since {when}, and is on its way back. "
            "The forecast makes up half of what is left, and the bands cover none and all."
        )
        return
    if returns > 0.5 or factor <= 0:
        draft.values[found.start :] = np.nan
        draft.scenarios = (Scenario(returns), Scenario(1 - returns, factor, offset))
        why = "may be only partly counted" if is_partial else "may not last"
        subject = f"The value for {when}" if lasted == 1 else f"The stretch since {when}"
        draft.notes.append(
            f"{subject} is far {way} the usual and {why}, so it is left out. "
            "The bands also cover its being the new level."
        )
        return
    _move_to_level(draft, found)
    note = f"The level seems to have shifted at {when}, and the forecast starts from the new one."
    draft.scenarios = ()
    if returns >= NEGLIGIBLE:
        draft.scenarios = (Scenario(1 - returns), Scenario(returns, 1 / factor, -offset))
        note += " The bands also cover a return."
    draft.notes.append(note)
