"""A run-away: a steady move at the end of a series, far beyond any that it has made before."""

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.engine.stats.episodes import GROSS

LENGTHS = (3, 4, 6, 9, 14, 21, 32, 48)
LEAST_THIRD = 0.18
"""Each third of a run covers at least this share of its way."""
MOST_BEND = 0.3
"""No value strays from the run's line by this share of its way."""
UNHEARD_OF = 1.5
"""A run goes this many times as far as the largest earlier moves of its length."""


def find_run_away(values: Floats) -> int:
    """Return for how many steps the series has been moving one way, as never before; or 0."""
    values = bridge(values)
    scales = [values, np.log(values)] if values.min() > 0 else [values]
    for length in LENGTHS:
        if len(values) < 5 * length:
            break
        thirds = np.diff(values[-1 - np.linspace(length, 0, 4).round().astype(int)])
        if not thirds.sum() or (thirds / thirds.sum()).min() <= LEAST_THIRD:
            continue
        start = _run_start(values, length)
        if _is_straight(values[start - 1 :]) and all(_is_unheard_of(x, start) for x in scales):
            return len(values) - start
    return 0


def _run_start(values: Floats, length: int) -> int:
    """Return the first value of the run that the last `length` steps are part of."""
    slope = (values[-1] - values[-1 - length]) / length
    # The run began where the series was furthest behind a line of half its slope.
    return int(np.argmin(values / slope - np.arange(len(values)) / 2)) + 1


def _is_straight(run: Floats) -> bool:
    """Say whether no one jump, and no stall, makes up much of a run."""
    line = np.linspace(run[0], run[-1], len(run))
    return bool(np.abs(run - line).max() < MOST_BEND * abs(run[-1] - run[0]))


def _is_unheard_of(x: Floats, start: int) -> bool:
    length = len(x) - start
    if length < 3 or start < 3 * length:
        return False
    earlier = x[length:start] - x[: start - length]
    usual = np.median(earlier)
    moves = np.abs(earlier - usual)
    move = abs(x[-1] - x[start - 1] - usual)
    if abs(x[-1] - np.median(x)) < move / 2 and x[:start].min() <= x[-1] <= x[:start].max():
        return False  # It has only come back.
    spread = 1.48 * np.median(moves)
    return bool(move > UNHEARD_OF * np.quantile(moves, 0.995) and move > GROSS * spread)
