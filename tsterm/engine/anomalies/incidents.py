"""Signs that lie close together, told as one incident."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Flags, Floats
from tsterm.engine.anomalies import signs
from tsterm.engine.anomalies.bursts import has_bursts
from tsterm.engine.anomalies.metric import MEMORY, Metric
from tsterm.engine.anomalies.shape import FEWEST_TURNS
from tsterm.engine.anomalies.signs import Sign

Kind = Literal["spike", "dip", "high", "low", "shift", "noisy", "calm", "flat"]

FEWEST_VALUES = 20
"""Fewer values than this do not show what is normal."""
LONGEST_SPIKE = 3
NEAR, FARTHEST = 0.01, 300
"""Signs are one incident if they are closer than this share of the series, and than these steps."""
LONGEST, LONGEST_OPEN = 1 / 3, 1 / 10
"""What lasts this share of the series is a new normal; sooner, if it has not ended."""
ECHO = 0.6
"""A departure is part of a cycle if one of this share of its size comes a turn from it."""


@dataclass(frozen=True)
class Incident:
    kind: Kind
    first: int
    last: int
    worst: int
    """Positions in the series."""
    actual: float
    expected: float
    """Both at the worst moment."""
    score: float
    """How many times larger it is than the least that would be listed."""


def find_incidents(
    values: Floats,
    cycles: Sequence[float] = (),
    weekend: Flags | None = None,
    clock: NDArray[np.intp] | None = None,
) -> tuple[Incident, ...]:
    """Return the incidents, worst first. `cycles` are in steps, shortest first.

    `clock` numbers the steps for the cycles, where the clocks change.
    """
    if np.count_nonzero(~np.isnan(values)) < FEWEST_VALUES:
        return ()
    metric = Metric.of(values, [round(cycle) for cycle in cycles if cycle >= 2], weekend, clock)
    found = _signs(metric, in_bursts=False)
    explained = np.zeros(len(metric), dtype=bool)
    for sign in found:
        explained[sign.start : _stop(sign, len(metric))] = True
    if has_bursts(metric, explained):
        found = _signs(metric, in_bursts=True)
    incidents = [_incident(metric, group) for group in _grouped(found, len(metric))]
    return tuple(sorted(incidents, key=lambda incident: -incident.score))


def _signs(metric: Metric, in_bursts: bool) -> list[Sign]:
    found = [
        *signs.departures(metric, in_bursts),
        *signs.slips(metric),
        *signs.spreads(metric, in_bursts),
        *signs.collapses(metric, in_bursts),
        *signs.flat_lines(metric),
        # In steady noise the next record is only a matter of time.
        *(signs.records(metric) if in_bursts else signs.runs(metric)),
    ]
    return [sign for sign in found if sign.score >= 1 and not _has_echo(metric, sign)]


def _has_echo(metric: Metric, sign: Sign) -> bool:
    """Say whether the same happens a turn earlier or later, in a cycle too new to have a shape."""
    if sign.measure != "level":
        return False
    span = metric.positions[[sign.start, sign.stop - 1]]
    for cycle in metric.cycles:
        if metric.positions[-1] + 1 >= FEWEST_TURNS * cycle or span[1] - span[0] >= cycle:
            continue
        own = np.mean(metric.rest[sign.start : sign.stop]) - sign.level
        for shift in (-cycle, cycle):
            start, stop = np.searchsorted(metric.positions, span + shift + np.array([0, 1]))
            if stop > start and (np.mean(metric.rest[start:stop]) - sign.level) / own > ECHO:
                return True
    return False


def _is_shift(sign: Sign, length: int) -> bool:
    longest = LONGEST_OPEN if sign.stop == length else LONGEST
    return sign.measure != "flat" and sign.stop - sign.start > max(longest * length, LONGEST_SPIKE)


def _stop(sign: Sign, length: int) -> int:
    return sign.start + 1 if _is_shift(sign, length) else sign.stop


def _grouped(found: list[Sign], length: int) -> list[list[Sign]]:
    groups: list[list[Sign]] = []
    reach = -1.0
    for sign in sorted(found, key=lambda sign: sign.start):
        if sign.start > reach:
            groups.append([])
        groups[-1].append(sign)
        reach = max(reach, _stop(sign, length) + min(NEAR * length, FARTHEST))
    return groups


def _incident(metric: Metric, group: list[Sign]) -> Incident:
    length = len(metric)
    lead = max(group, key=lambda sign: (sign.measure == "level", sign.score))
    # A flat line or a noisy stretch also leaves the expected level, here and there.
    others = [
        s for s in group if s.measure != "level" and s.stop - s.start > lead.stop - lead.start
    ]
    lead = max(others, key=lambda sign: sign.measure == "flat", default=lead)
    start, stop = group[0].start, max(_stop(sign, length) for sign in group)
    away = np.abs(metric.rest[lead.start : lead.stop] - lead.level)
    is_plateau = (
        lead.measure != "level" or np.median(away) > away.max() / 2 or _is_shift(lead, length)
    )
    worst = lead.start + int((away[:MEMORY] if is_plateau else away).argmax())
    first, last, at = metric.positions[[start, max(stop - 1, worst), worst]].tolist()
    actual, expected = float(metric.values[worst]), float(lead.level + metric.usual[worst])
    return Incident(
        _kind(lead, length), first, last, at, actual, expected, max(s.score for s in group)
    )


def _kind(sign: Sign, length: int) -> Kind:
    if sign.measure == "flat":
        return "flat"
    if sign.measure == "spread":
        return "noisy" if sign.direction > 0 else "calm"
    if _is_shift(sign, length):
        return "shift"
    if sign.stop - sign.start <= LONGEST_SPIKE:
        return "spike" if sign.direction > 0 else "dip"
    return "high" if sign.direction > 0 else "low"
