"""What happens at the ends of a series: a launch, an end of sales and a run-away."""

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.models.blend.draft import NEGLIGIBLE, SEARCHED, Draft
from tsterm.engine.models.blend.scenarios import Scenario
from tsterm.engine.stats.episodes import median_season
from tsterm.engine.stats.run_away import find_run_away

BY_CHANCE = 0.002
"""A run of zeros less likely than this is a launch or an end, and not a quiet spell."""
FEW_ZEROS = 0.2
"""With more zeros than this a series is intermittent, and long runs of them are its nature."""
PACES = ((0.15, 1.5), (0.45, 1.0), (0.15, 0.5), (0.15, 0.0))
"""The chance that a run-away goes on at each multiple of its pace. Otherwise it is undone."""
STILL_TO_GO = 4
"""A run-away slows so as to go this many times as far again as it has come."""


def cut_before_launch(draft: Draft) -> None:
    values = draft.values
    first = int(np.argmax(np.abs(values) > 0))
    since = values[first:]
    if first < 3 or len(since) < 2 or np.nanmin(values) < 0:
        return
    zeros = np.count_nonzero(since == 0)
    has_closures = len(since) > 2 * draft.period > 2 and zeros < len(since) / 2
    is_steady = zeros <= FEW_ZEROS * len(since) or has_closures
    unlikely = ((zeros + 1) / (len(since) + 2)) ** first < BY_CHANCE
    if is_steady and unlikely and first > 2 * _longest_zero_run(since):
        values[:first] = np.nan
        draft.notes.append(
            f"The series starts in earnest at {draft.series.label(first)}, "
            f"so the {first:,} zeros before that are left out."
        )


def allow_for_stop(draft: Draft) -> bool:
    """Allow for zeros at the end of a series that has had no such run, and say if there are any."""
    values = draft.values
    nonzero = np.flatnonzero(np.abs(values) > 0)
    if len(nonzero) < 4 or np.nanmin(values) < 0:
        return False
    stop = int(nonzero[-1]) + 1
    before, run = values[nonzero[0] : stop], int(np.count_nonzero(values[stop:] == 0))
    zeros = (np.count_nonzero(before == 0) + 0.5) / (len(before) + 1)
    is_steady = zeros <= FEW_ZEROS or (draft.series.is_finer_than_weeks and zeros < 0.5)
    if run < 2 or not is_steady or zeros**run >= BY_CHANCE:
        return False
    if run <= 1.5 * _longest_zero_run(before):
        return False
    resumes = draft.chance_of_return(run)
    said = f"The series has been zero since {draft.series.label(stop)}"
    if resumes < NEGLIGIBLE:
        values[:stop] = np.nan
        draft.notes.append(f"{said}, and is taken to have ended.")
    else:
        values[stop:] = np.nan
        draft.scenarios = (Scenario(1 - resumes, factor=0.0), Scenario(resumes))
        likelier = "resume than stay there" if resumes > 0.5 else "stay there than resume"
        draft.notes.append(f"{said}. It will more likely {likelier}, but the bands cover both.")
    return True


def _longest_zero_run(values: Floats) -> int:
    return int(np.diff(np.flatnonzero(np.concatenate([[1], values, [1]]) != 0)).max()) - 1


def allow_for_run_away(draft: Draft, longest: float) -> bool:
    """Carry on a steady move that the series has never made before, and say if there is one."""
    values, series = draft.values, draft.series
    if series.is_price or np.isnan(values[-1]):
        return False
    recent = values[-max(SEARCHED, 15 * draft.period) :]
    recent = bridge(recent[np.argmax(~np.isnan(recent)) :])
    recent = recent - median_season(recent, draft.period)
    length = find_run_away(recent)
    if not 0 < length <= longest:
        return False
    start, moved = len(values) - length, float(recent[-1] - recent[-1 - length])
    values[start:] = np.nan
    damping = 1 - 1 / (STILL_TO_GO * length)
    going_on = [Scenario(p, 1.0, moved, pace * moved / length, damping) for p, pace in PACES]
    draft.scenarios = (*going_on, Scenario(1 - sum(p for p, _ in PACES)))
    pace = np.format_float_positional(abs(moved) / length, 2, fractional=False, trim="-")
    draft.notes.append(
        f"Since {series.label(start)} the series has {'risen' if moved > 0 else 'fallen'} by about "
        f"{pace} each {series.calendar.unit}, as never before. "
        "The forecast carries that on, and the bands allow for it to stop."
    )
    return True
