"""The history that the members learn from, and the futures that its latest values leave open."""

from dataclasses import dataclass, field, replace

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.blend.scenarios import Scenario
from tsterm.engine.stats.episodes import (
    LONGEST_ONSET,
    STARTLING,
    Course,
    Episode,
    find_episodes,
    find_run_away,
    usual_course,
)
from tsterm.engine.stats.outliers import find_gross, in_last_unit

SEARCHED = 600
"""Episodes are looked for among so many values, the latest. Older ones no longer matter."""
SLIP = 6
"""A value that is out by this factor has most likely gained or lost a digit."""
BY_CHANCE = 0.002
"""A run of zeros less likely than this is a launch or an end, and not a quiet spell."""
PARTLY_COUNTED = 0.8
"""The chance that a last value far below the rest is a period not yet fully counted."""
NEGLIGIBLE = 0.02
"""A future less likely than this would not reach a 95% band."""
AFTERMATH = 0.2
"""Just after an upheaval, the level is in doubt by this share of its mean depth."""
BELL = ((0.06, -2), (0.24, -1), (0.4, 0), (0.24, 1), (0.06, 2))
"""A normal distribution, as five chances and their scores."""
PACES = ((0.15, 1.5), (0.45, 1.0), (0.15, 0.5), (0.15, 0.0))
"""The chance that a run-away goes on at each multiple of its pace. Otherwise it is undone."""


@dataclass(frozen=True, eq=False)
class History:
    series: Series
    """At today's level and in today's unit, without the values that would mislead."""
    scenarios: tuple[Scenario, ...]
    """Empty when the members' forecast is the only future."""
    notes: tuple[str, ...]


@dataclass(eq=False)
class _Draft:
    values: Floats
    scenarios: tuple[Scenario, ...] = ()
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reader:
    """Tells what in a series says nothing about its future."""

    period: int
    mends: bool
    is_robust: bool
    """Whether the members cope with spikes, shifts and cycles of their own accord."""

    def read(self, series: Series) -> History:
        draft, period = _Draft(series.values.copy()), self.period
        patience = period if series.is_finer_than_weeks else 1
        if self.mends:
            _even_units(draft, series, period)
            _cut_before_launch(draft, series, period)
            explained = _has_stopped(draft, series, period, patience) or (
                not series.is_price and _runs_away(draft, series, period)
            )
            if not explained and not self.is_robust:
                _mend_episodes(draft, series, period, patience)
        if draft.notes:
            series = replace(series, values=draft.values)
        if np.isnan(series.values[[0, -1]]).any():
            series = series.between(0, len(series))
        return History(series, draft.scenarios, tuple(draft.notes))


def _even_units(draft: _Draft, series: Series, period: int) -> None:
    """Undo changes of unit, and drop slips of a digit."""
    values = draft.values
    found = find_gross(values, period) if np.nanmax(values) > SLIP * np.nanmin(values) > 0 else ()
    draft.values = in_last_unit(values, found)
    middle = np.nanmedian(draft.values) if found else 0.0
    for change in found:
        is_slip = not 1 / SLIP < draft.values[change.position] / middle < SLIP
        # An episode needs values on both sides to be told apart, which a first value lacks.
        if change.kind == "outlier" and is_slip and (change.position < 3 or len(values) < 12):
            draft.values[change.position] = np.nan
            draft.notes.append(f"Left out as abnormal: {series.label(change.position)}.")
        if change.kind == "unit":
            draft.notes.append(
                f"The unit seems to change on {series.label(change.position)}, "
                f"so earlier values are multiplied by {change.factor:g}."
            )


def _cut_before_launch(draft: _Draft, series: Series, period: int) -> None:
    values = draft.values
    first = int(np.argmax(np.abs(values) > 0))
    since = values[first:]
    if first < 3 or len(since) < 2 or np.nanmin(values) < 0:
        return
    zeros = np.count_nonzero(since == 0)
    is_dense = zeros < len(since) / 4 or (len(since) > 2 * period > 2 and zeros < len(since) / 2)
    unlikely = ((zeros + 1) / (len(since) + 2)) ** first < BY_CHANCE
    if is_dense and unlikely and first > 2 * _longest_zero_run(since):
        values[:first] = np.nan
        draft.notes.append(
            f"The series starts in earnest on {series.label(first)}, "
            f"so the {first:,} zeros before that are left out."
        )


def _has_stopped(draft: _Draft, series: Series, period: int, patience: int) -> bool:
    """Allow for zeros at the end of a series that has had no such run before."""
    values = draft.values
    nonzero = np.flatnonzero(np.abs(values) > 0)
    if len(nonzero) < 4 or np.nanmin(values) < 0:
        return False
    stop = int(nonzero[-1]) + 1
    before, run = values[nonzero[0] : stop], np.count_nonzero(values[stop:] == 0)
    zeros = np.count_nonzero(before == 0)
    unlikely = ((zeros + 0.5) / (len(before) + 1)) ** run < BY_CHANCE
    if run < 2 or zeros > len(before) / 5 or not unlikely or run <= 1.5 * _longest_zero_run(before):
        return False
    resumes = _chance_of_return(run / patience)
    said = f"The series has been zero since {series.label(stop)}"
    if resumes < NEGLIGIBLE:
        values[:stop] = np.nan
        draft.notes.append(f"{said}, and is taken to have ended.")
    else:
        values[stop:] = np.nan
        draft.scenarios = (Scenario(1 - resumes, factor=0.0), Scenario(resumes))
        likelier = "resume" if resumes > 0.5 else "stay there"
        draft.notes.append(f"{said}. It will more likely {likelier}, but the bands cover both.")
    return True


def _longest_zero_run(values: Floats) -> int:
    return int(np.diff(np.flatnonzero(np.concatenate([[1], values, [1]]) != 0)).max()) - 1


def _chance_of_return(lasted: float) -> float:
    """Nearly even after two steps, and one in thirty after twelve."""
    return float(min(0.45 * (2 / lasted) ** 1.5, 0.9))


def _runs_away(draft: _Draft, series: Series, period: int) -> bool:
    values = draft.values
    recent = values[-max(SEARCHED, 15 * period) :]
    recent = recent[np.argmax(~np.isnan(recent)) :]
    if np.isnan(values[-1]) or not (length := find_run_away(recent)):
        return False
    start = len(values) - length
    moved = float(values[-1] - values[:start][~np.isnan(values[:start])][-1])
    values[start:] = np.nan
    # A run is expected to have about four times as far to go as it has come.
    damping = 1 - 1 / (4 * length)
    going_on = [Scenario(p, 1.0, moved, pace * moved / length, damping) for p, pace in PACES]
    draft.scenarios = (*going_on, Scenario(1 - sum(p for p, _ in PACES)))
    draft.notes.append(
        f"Since {series.label(start)} the series has {'risen' if moved > 0 else 'fallen'} by about "
        f"{abs(moved) / length:,.3g} each {series.calendar.unit}, as never before. "
        "The forecast carries that on, and the bands allow for it to stop."
    )
    return True


def _mend_episodes(draft: _Draft, series: Series, period: int, patience: int) -> None:
    values = draft.values
    present = np.flatnonzero(~np.isnan(values))
    first = int(present[np.searchsorted(present, present[-1] - SEARCHED)])
    recent = values[first : present[-1] + 1].copy()
    if np.count_nonzero(recent == 0) > len(recent) / 3:
        return
    course = usual_course(recent, period)
    episodes = find_episodes(course, period)
    left_out = []
    for episode in episodes:
        start, stop = first + episode.start, first + episode.stop
        if np.isnan(values[start:stop]).all() or _may_be_seasonal(episode, course, period):
            continue
        if episode.kind == "open":
            if not series.is_price:
                _leave_open(draft, series, course, episodes, first, patience)
        elif episode.recurs:
            continue
        elif episode.kind == "ended":
            values[start:stop] = np.nan
            ends = dict.fromkeys([series.label(start), series.label(stop - 1)])
            left_out.append(" to ".join(ends))
            draft.scenarios = _aftermath(episode, course)
        elif not series.is_price and _is_a_step(episode, course):
            _move_to_level(draft, episode, course, first)
            draft.notes.append(
                f"The level shifted on {series.label(start)} and stayed, "
                "so earlier values are moved to the new level."
            )
    if left_out:
        named = "; ".join(left_out[-3:])
        more = f", and {len(left_out) - 3} earlier" if len(left_out) > 3 else ""
        draft.notes.append(f"Left out as abnormal and over: {named}{more}.")


def _aftermath(episode: Episode, course: Course) -> tuple[Scenario, ...]:
    """Return futures around the forecast, for the doubt that a long upheaval leaves behind.

    The calm years before it understate that doubt, which halves as the upheaval's length passes.
    """
    length, since = len(episode.expected), len(course.values) - episode.stop
    if length <= LONGEST_ONSET or since > 2 * length:
        return ()
    depth = np.mean(np.abs(course.values[episode.start : episode.stop] - episode.expected))
    doubt, damping = AFTERMATH * float(depth) * 0.5 ** (since / length), 0.8
    pace = doubt * (1 - damping) / damping
    return tuple(Scenario(p, pace=score * pace, damping=damping) for p, score in BELL)


def _may_be_seasonal(episode: Episode, course: Course, period: int) -> bool:
    """Say whether this is a peak in a history too short to show that it does not come each year."""
    actual = course.values[episode.start : episode.stop]
    is_slip = len(actual) == 1 and actual[0] > SLIP * abs(episode.expected[0])
    is_young = period > 1 and len(course.values) < 3 * period
    if not is_young or is_slip or episode.kind == "shift":
        return False
    has_peer = episode.start >= period or episode.stop + period <= len(course.values)
    return episode.recurs or (episode.size > 0 and not has_peer)


def _is_a_step(episode: Episode, course: Course) -> bool:
    """Say whether the change came at once, and not as the start of a slide."""
    x, start = course.adjusted, episode.start
    moved = x[start : start + 2 * LONGEST_ONSET] - x[start - 1]
    return bool(np.abs(moved / np.median(moved) - 1).max() < 0.4) if np.median(moved) else False


def _new_level(episode: Episode, course: Course) -> tuple[float, float]:
    """Return the factor and the offset that take the expected values to the latest actual ones."""
    actual = course.values[episode.start : episode.stop][-LONGEST_ONSET:]
    expected, noise = episode.expected[-LONGEST_ONSET:], episode.noise[-LONGEST_ONSET:]
    if np.ptp(actual - expected) > STARTLING * noise[-1]:
        actual, expected = actual[-1:], expected[-1:]
    if course.lift is not None and expected.min() > 0:
        return float(actual.sum() / expected.sum()), 0.0
    return 1.0, float(np.mean(actual - expected))


def _move_to_level(draft: _Draft, episode: Episode, course: Course, first: int) -> None:
    """Move the values before the episode to its level, and drop those on the way there."""
    factor, offset = _new_level(episode, course)
    start = first + episode.start
    draft.values[:start] = draft.values[:start] * factor + offset
    inside = draft.values[start : first + episode.stop]
    astray = (
        np.abs(inside - (episode.expected * factor + offset)) > STARTLING * episode.noise * factor
    )
    inside[:-1][astray[:-1]] = np.nan


def _leave_open(
    draft: _Draft,
    series: Series,
    course: Course,
    episodes: list[Episode],
    first: int,
    patience: int,
) -> None:
    """Set out both futures of a last episode that may or may not last."""
    *earlier, episode = episodes
    start, lasted = first + episode.start, len(episode.expected)
    factor, offset = _new_level(episode, course)
    is_partial = lasted == 1 and factor < (0.6 if course.wanders else 0.85)
    returns = _chance_of_return(max(lasted / patience, 1.5))
    if is_partial:
        returns = PARTLY_COUNTED
    elif course.wanders:
        returns /= 2
    # What became of earlier episodes that had lasted as long counts as much as that prior each.
    like = [e for e in earlier if e.kind == "shift" or len(e.expected) >= lasted]
    soon_over = sum(e.kind == "ended" and len(e.expected) <= 1.5 * lasted + 1 for e in like)
    if not is_partial:
        returns = (returns + soon_over) / (1 + len(like))

    when, way = series.label(start), "above" if episode.size > 0 else "below"
    if returns > 0.5 or factor <= 0:
        draft.values[start:] = np.nan
        draft.scenarios = (Scenario(returns), Scenario(1 - returns, factor, offset))
        why = "may be only partly counted" if is_partial else "is probably passing"
        subject = f"The value for {when}" if lasted == 1 else f"The stretch since {when}"
        draft.notes.append(
            f"{subject} is far {way} the usual and {why}, so it is left out. "
            "The bands also cover its being the new level."
        )
        return
    _move_to_level(draft, episode, course, first)
    note = f"The level seems to have shifted on {when}, and the forecast starts from the new one."
    if returns >= NEGLIGIBLE:
        draft.scenarios = (Scenario(1 - returns), Scenario(returns, 1 / factor, -offset))
        note += " The bands also cover a return."
    draft.notes.append(note)
