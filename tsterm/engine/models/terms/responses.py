"""How a series responds to each regressor and event."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tsterm.data.series import Flags, Floats, Ints
from tsterm.engine.models.terms.futures import is_flag
from tsterm.engine.models.terms.known import KnownCauses
from tsterm.engine.models.terms.piece import Piece
from tsterm.engine.models.terms.scale import scaled_for_effects
from tsterm.engine.models.terms.slopes import RECENT, Slopes, deviations
from tsterm.errors import UsageError

BY_PHASE = 0.3
"""How far a flag's effect is expected to differ between weekdays, as a share of its size."""
FACTORS_FAVOURED = 0.97
"""The errors of a fit by factors count for this much, so that it wins a near tie with amounts."""
CLEAR_FLAG, FEWEST_WEEKS = 4, 20
"""A flag is split by weekday if its effect is so many standard errors, over so many weeks."""
MOSTLY_ZERO = 0.6
"""A series with a larger share of unexplained zeros has no scale of factors."""


@dataclass(frozen=True, eq=False)
class Response:
    name: str
    slope: float
    se: float
    logged: bool
    """Whether the slope is for the regressor's log."""
    usual: float
    """The value at which the effect counts as none: 0 for a flag, and otherwise the mean."""
    by_phase: Floats | None = None
    """What is added to a flag's slope at each phase of the season."""


@dataclass(frozen=True, eq=False)
class Responses:
    relative: bool = False
    each: tuple[Response, ...] = ()

    def pieces(self, known: KnownCauses, steps: int) -> Iterator[Piece]:
        """Yield each effect over the series and the steps ahead. A gap counts as usual."""
        columns = known.columns(steps) if self.each else {}
        # A sliding window may have left every occurrence of an event behind.
        for response in (each for each in self.each if each.name in columns):
            name, column = response.name, columns[response.name]
            distance = (in_logs(name, column) if response.logged else column) - response.usual
            distance = np.nan_to_num(distance)
            slope: Floats | float = response.slope
            if response.by_phase is not None:
                slope += response.by_phase[_phases(known, len(column))]
            yield Piece(
                "event" if name in known.event_names else "regressor",
                self.relative,
                slope * distance,
                response.se * np.abs(distance),
                np.where(distance != 0, 0, -1),
                [name].__getitem__,
            )

    def doubt_of_held(self, known: KnownCauses, steps: int) -> Floats:
        """Return the standard deviation that unknown futures add at each step ahead."""
        futures, variance = known.futures(steps), np.zeros(steps)
        for response in self.each:
            if future := futures.get(response.name):
                doubt = future.doubt_on_scale(response.logged)
                variance += (response.slope * doubt) ** 2
        return np.sqrt(variance)


def can_be_logged(column: Floats) -> bool:
    """Say whether a column is an amount, such as a price, and not a flag or a code."""
    present = column[~np.isnan(column)]
    return bool(len(present) and present.min() > 0 and len(np.unique(present[-RECENT:])) > 2)


def usual_value(column: Floats) -> float:
    return 0.0 if is_flag(column) else float(np.nanmean(column))


def in_logs(name: str, column: Floats) -> Floats:
    if (column <= 0).any():
        raise UsageError(
            f"{name} follows the series into logs, so it cannot be {np.nanmin(column):g}.",
            "Give it a positive value, or add --no-log-regressors.",
        )
    return np.log(column)


def estimate(
    known: KnownCauses, values: Floats, log: bool | None, follow: bool | None
) -> Responses:
    """Measure the responses as amounts, as factors or as elasticities, whichever fits best.

    `log` and `follow` are the user's word, if any, on logs of the series and of the regressors.
    """
    columns = {name: x for name, x in known.past.items() if name not in known.closing}
    present = ~np.isnan(values)
    columns = {name: x for name, x in columns.items() if (present & ~np.isnan(x)).any()}
    if not columns or not (present & ~np.isnan(sum(columns.values()))).sum() > 2:
        return Responses()
    whole = known.series.regressors
    amounts = {name for name in columns if name in whole and can_be_logged(whole[name])}
    amounts = set() if follow is False else amounts
    logs, _, has_logs = scaled_for_effects(values, log)
    if has_logs and np.mean(values[present] == 0) > MOSTLY_ZERO:
        logs, has_logs = values, False
    forms: list[tuple[bool, set[str]]] = []
    if has_logs and amounts:
        forms.append((True, amounts))
    if has_logs and not (amounts and follow):
        forms.append((True, set()))
    if not (forms and (log or follow)):
        forms.append((False, set()))

    same_steps = np.where(np.isnan(logs), np.nan, values)
    fits, period = [], 1 if _has_seasonal_event(known, present) else known.period
    for relative, logged in forms:
        design = [np.log(x) if name in logged else x for name, x in columns.items()]
        slopes = deviations(
            logs if relative else same_steps, np.column_stack(design), period
        ).believed()
        # Errors in logs are put in the series' units by its geometric mean.
        unit = FACTORS_FAVOURED * np.exp(np.nanmean(logs[-RECENT:])) if relative else 1
        scatter = slopes.scatter * unit
        fits.append((scatter, relative, logged, design, slopes))
    _, relative, logged, design, slopes = min(fits, key=lambda fit: fit[0])
    each = tuple(_responses(dict(zip(columns, design, strict=True)), slopes, logged))
    responses = Responses(relative, each)
    return _by_weekday(responses, known, logs if relative else same_steps)


def _has_seasonal_event(known: KnownCauses, present: Flags) -> bool:
    """Say whether an event has always had its part of the season to itself.

    It cannot then be told from the season, and is given the credit because the user named it.
    """
    phases = _phases(known, len(present))
    for name in known.event_names:
        during = known.past[name] == 1
        if np.isin(phases[during], phases[present & ~during]).mean() < 0.5:
            return True
    return False


def _responses(design: dict[str, Floats], slopes: Slopes, logged: set[str]) -> Iterator[Response]:
    for (name, column), slope, se in zip(design.items(), slopes.estimates, slopes.se, strict=True):
        yield Response(name, float(slope), float(se), name in logged, usual_value(column))


def _by_weekday(responses: Responses, known: KnownCauses, values: Floats) -> Responses:
    """Let a clear flag, such as a promotion, do more on some days of the week than on others."""
    if not 1 < known.period <= 7 or len(values) < FEWEST_WEEKS * known.period:
        return responses
    is_phase = _phases(known, len(values))[:, None] == np.arange(known.period)
    left = values - sum(piece.effect for piece in responses.pieces(known, 0))
    each = []
    for response in responses.each:
        column = known.past[response.name]
        is_clear = abs(response.slope) > CLEAR_FLAG * response.se > 0
        if is_clear and response.name not in known.event_names and is_flag(column):
            split = deviations(left, column[:, None] * is_phase, known.period)
            by_phase = split.slopes(doubt=BY_PHASE * abs(response.slope)).estimates
            response = replace(response, by_phase=by_phase)
        each.append(response)
    return replace(responses, each=tuple(each))


def _phases(known: KnownCauses, length: int) -> Ints:
    return (known.series.offset + np.arange(length)) % known.period
