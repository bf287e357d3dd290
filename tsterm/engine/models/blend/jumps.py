"""A jump in a long series that is unlike any before it, and has so far stayed.

The profiles learn from past errors how long a departure lasts. Of the first one they know nothing.
"""

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.models.blend.draft import NEGLIGIBLE, Draft
from tsterm.engine.models.blend.scenarios import Scenario
from tsterm.engine.models.profiles.filters import lagged, running_median

LATEST = 3000
"""The values that are searched for the jump, and for any like it."""
WIDTH = 3
"""A jump is the change from the median of so many values to that of the next so many."""
CLEAR = 10.0
"""A jump is at least this many times the mean change."""
ALONE = 2.0
"""And this many times any other."""
OUTAGE = 1 / 3
"""A fall below this share is more likely a fault, which someone will mend."""
LASTS = 0.4
"""The chance that any other jump is for good, when it is new. The doubt halves in a season."""
REMAINING = (1 / 9, 3 / 7, 1.0, 7 / 3, 9.0)
"""What ends does so after these multiples of its age, with equal chances (Gott's rule)."""


def allow_for_jump(draft: Draft) -> None:
    """Move the values before such a jump to the new level, and allow for a return to the old."""
    present = np.flatnonzero(~np.isnan(draft.values))
    first = max(int(present[-1]) + 1 - LATEST, int(present[0]))
    values = bridge(draft.values[first : present[-1] + 1])
    if not (start := _lone_jump(values, draft.period)):
        return
    factor, offset = _change(values, start, draft.period)
    if not factor:
        return
    age = len(values) - start
    draft.values[: first + start] = draft.values[: first + start] * factor + offset
    if not np.any(values % 1):
        draft.values = np.rint(draft.values)
    returns = (1 if factor < OUTAGE else 1 - LASTS) * draft.period / (age + draft.period)
    note = (
        f"The level jumped at {draft.series.label(first + start)} as never before, "
        "and the forecast starts from the new one."
    )
    if returns >= NEGLIGIBLE:
        chance = returns / len(REMAINING)
        back = [Scenario(chance, 1 / factor, -offset, after=int(age * k)) for k in REMAINING]
        draft.scenarios = (Scenario(1 - returns), *back)
        note += " It also allows for a return."
    draft.notes.append(note)


def _lone_jump(values: Floats, period: int) -> int:
    """Return the first value after the one jump that dwarfs all others, or 0."""
    plain = _changes(values)
    changes = plain
    if 1 < period <= len(values) // 3:
        usual = running_median(np.nan_to_num(plain), period, len(values) // period + 1)[-period:]
        changes = plain - np.resize(np.roll(usual, len(values)), len(values))
    sizes = np.nan_to_num(np.abs(changes))
    peak = int(np.argmax(sizes))
    others = np.delete(sizes, slice(max(peak - 2 * WIDTH, 0), peak + 2 * WIDTH))
    if peak < len(values) // 4 or sizes[peak] <= max(CLEAR * others.mean(), ALONE * others.max()):
        return 0
    # A holiday's missing morning rise is a jump from the usual, but none of the series itself.
    if plain[peak] / changes[peak] < 0.5:
        return 0
    near = values[peak - 2 * WIDTH + 1 : peak + 1]
    start = peak - 2 * WIDTH + 2 + int(np.argmax(np.diff(near) * np.sign(changes[peak])))
    # It must have stayed: a spike dies away, and its fall may be too slow to count as a jump.
    kept = np.median(values[start:][: 2 * WIDTH][-WIDTH:]) - np.median(
        values[start - WIDTH : start]
    )
    return start if len(values) - start >= WIDTH and kept / plain[peak] > 0.6 else 0


def _changes(values: Floats) -> Floats:
    level = running_median(values, 1, WIDTH)
    level[: WIDTH - 1] = np.nan
    return level - lagged(level, WIDTH)


def _change(values: Floats, start: int, period: int) -> tuple[float, float]:
    """Return the factor and offset from the old values to the new; zeros if it has not held."""
    season = period if 3 * period <= start else 1
    turns = min(start // season, 7 if season > 1 else 4 * WIDTH)
    usual = np.median(values[start - turns * season : start].reshape(turns, season), axis=0)
    usual = usual + np.median(values[start - season : start][-4 * WIDTH :] - usual[-4 * WIDTH :])
    new = values[start:]
    old = np.resize(usual, len(new))
    early = slice(max(period, 4 * WIDTH))
    factor, offset = 1.0, float(np.median((new - old)[early]))
    if values.min() >= 0 and old.min() > 0:
        ratio = float(np.median((new / old)[early]))
        by_ratio, by_offset = (np.abs(new - x)[early].mean() for x in (old * ratio, old + offset))
        # A fall by an amount could take the quiet hours below zero.
        if ratio > 0 and (by_ratio < by_offset / 2 or usual.min() + offset < 0):
            factor, offset = ratio, 0.0
    from_new, from_old = (np.median(np.abs(new - x)[-WIDTH:]) for x in (old * factor + offset, old))
    return (factor, offset) if from_new < from_old / 2 else (0.0, 0.0)
