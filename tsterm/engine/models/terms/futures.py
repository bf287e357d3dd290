"""A regressor's future: as the user typed it, as the file has it, or else held."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tsterm.data.calendar.spans import covered
from tsterm.data.series import Flags, Floats, Regressor, Series
from tsterm.engine.stats.turns import median_of_rows
from tsterm.errors import UsageError
from tsterm.spec.knowledge import Setting

Way = Literal["last", "season", "usual"]

TURNS = 5
"""The usual value at a point of the season is the median of so many turns."""
CLEARLY_BETTER = 0.7
"""The season must leave at most this share of the error of the last value to be used instead."""
_TRUTHS = {"yes": 1.0, "true": 1.0, "on": 1.0, "no": 0.0, "false": 0.0, "off": 0.0}


@dataclass(frozen=True, eq=False)
class Future:
    values: Floats
    held: Flags
    """The steps for which nobody gave a value."""
    way: Way
    """How those were filled: the last value, the usual one for the phase, or the usual one."""
    doubt: Floats
    """The standard deviation of the value at each step."""

    def doubt_on_scale(self, logged: bool) -> Floats:
        """Return that standard deviation, or about that of the value's log."""
        return self.doubt / self.values if logged else self.doubt


def is_flag(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


def future_of(
    series: Series, name: str, settings: tuple[Setting, ...], period: int, steps: int
) -> Future:
    n, column, regressor = len(series), series.regressors[name], series.regressor(name)
    known = np.append(column, np.full(max(n + steps - len(column), 0), np.nan))[: n + steps]
    held = np.isnan(known[n:])
    way, guesses, doubt = _hold(known, n, period)
    values = np.where(held, guesses, known[n:])
    for setting in settings:
        if names(setting, name, regressor):
            at = np.arange(steps)
            if setting.span:
                at = np.flatnonzero(covered(series, [setting.span], "--set", steps)[n:])
            # What is typed for a lagged regressor arrives that many steps later.
            at = at[at + regressor.lag < steps] + regressor.lag
            turn = np.minimum(np.arange(len(at)), len(setting.values) - 1)
            for number, typed in enumerate(setting.values):
                values[at[turn == number]] = _typed(typed, regressor, values[at[turn == number]])
            held[at] = False
    return Future(values, held, way, np.where(held, doubt, 0.0))


def names(setting: Setting, name: str, regressor: Regressor) -> bool:
    """Say whether a setting is for this regressor."""
    return setting.column.casefold() in (name.casefold(), regressor.column.casefold())


def _typed(typed: str, regressor: Regressor, otherwise: Floats) -> Floats | float:
    if regressor.levels:
        if typed.casefold() not in map(str.casefold, regressor.levels):
            raise UsageError(
                f"{regressor.column} has never been {typed!r}.",
                f"Set it to one of {', '.join(regressor.levels)}.",
            )
        return float(typed.casefold() == regressor.level.casefold())
    is_change = typed.endswith("%") and typed.startswith(("+", "-"))
    try:
        number = _TRUTHS.get(typed.lower())
        number = float(typed.removesuffix("%")) if number is None else number
    except ValueError:
        number = np.nan
    if not np.isfinite(number):
        raise UsageError(
            f"{regressor.column} holds numbers, and {typed!r} is not one.",
            "Give a value such as 3.5, or a change such as +10%.",
        )
    return otherwise * (1 + number / 100) if is_change else number


def _hold(known: Floats, n: int, period: int) -> tuple[Way, Floats, Floats]:
    """Guess each step from `n` on in the way that would have done best, and say how well."""
    ahead, present = np.arange(n, len(known)), np.flatnonzero(~np.isnan(known))
    if len(present) < 2 or not np.isnan(known[n:]).any():
        return "last", np.full(len(ahead), np.nansum(known)), np.zeros(len(ahead))
    latest = present[np.maximum(np.searchsorted(present, ahead) - 1, 0)]
    recent = known[: present[-1] + 1][-max(4 * TURNS * period, 200) :]
    spread = float(np.nanstd(recent))
    if period > 1 and len(recent) >= 3 * period:
        seasonal = _changes(recent, period)
        lags = (max(period // 4, 1), max(period // 2, 1))
        if seasonal < CLEARLY_BETTER * np.mean([_changes(recent, lag) for lag in lags]):
            turns = min(len(recent) // period, TURNS)
            turns -= 1 - turns % 2  # The median of an odd number of flags is a flag.
            usual = median_of_rows(recent[-turns * period :].reshape(turns, period).T)
            usual = np.where(np.isnan(usual), known[present[-1]], usual)
            usual = usual.round() if is_flag(recent) else usual
            return (
                "season",
                usual[(ahead - present[-1] - 1) % period],
                np.full(len(ahead), seasonal),
            )
    if is_flag(known) and np.count_nonzero(np.diff(known[present])) > 1:
        usual = np.full(len(ahead), float(np.nanmean(recent) > 0.5))
        return "usual", usual, np.full(len(ahead), spread)
    wander = _changes(recent, 1) * np.sqrt(np.abs(ahead - latest))
    return "last", known[latest], np.minimum(wander, np.sqrt(2) * spread)


def _changes(values: Floats, lag: int) -> float:
    """Return the root mean square of the changes over `lag` steps."""
    changes = values[lag:] - values[:-lag]
    changes = changes[~np.isnan(changes)]
    return float(np.sqrt(np.mean(changes**2))) if len(changes) else float(np.nanstd(values))
