"""The scale on which shapes are added and errors are measured."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.transform import Transform, make_transform
from tsterm.spec.model import ModelSpec

LIFT = 0.05
"""This share of the mean is added before a root or a log, so that zeros stay within reach."""
MARGIN = 0.08
"""Square roots suit most amounts. Another scale must have errors this much smaller."""
STEADY_MARGIN = 0.2
"""The same for a steady rise, which is carried far ahead, where a root would bend it."""
NARROW = 1.5
"""Where the highest value is at most this many times the lowest, all scales are alike."""
FARTHEST = 1000.0
"""A trend in logs soon overflows, so it stops at this many times the highest value."""


@dataclass(frozen=True)
class Lifted(Transform):
    """A Box-Cox transform of values that are first raised by `lift`."""

    lift: float = 0.0

    def apply(self, values: Floats) -> Floats:
        return super().apply(values / self.lift + 1)

    def invert(self, values: Floats) -> Floats:
        return self.lift * np.maximum(super().invert(values) - 1, 0)


def choose_scale(values: Floats, spec: ModelSpec, cycles: tuple[int, ...]) -> Transform:
    """Return the transform that was asked for, or else the likeliest of none, roots and logs."""
    if spec.box_cox is not None or spec.log is not None:
        return make_transform(values, 0.0 if spec.log else spec.box_cox, cycles[0])
    present = values[~np.isnan(values)]
    cycle = min(cycles, key=lambda lag: _spread(values[lag:] - values[:-lag]))
    pairs = np.flatnonzero(~np.isnan(values[cycle:] + values[:-cycle]))
    if present.min() < 0 or present.max() <= NARROW * present.min() or not len(pairs):
        return Transform()
    lift = LIFT * float(present.mean())
    if present.min() == 0 and not (present % 1).any():
        lift = max(lift, 1.0)
    before, after = values[pairs] / lift + 1, values[pairs + cycle] / lift + 1
    costs, is_steady = {}, False
    for lam in (1.0, 0.5, 0.0):
        changes = Transform(lam).apply(after) - Transform(lam).apply(before)
        drift = np.median(changes)
        spread = np.abs(changes - drift).mean()
        is_steady |= abs(drift) > spread
        # The log-likelihood of Laplace errors, in the data's own units.
        costs[lam] = np.log(spread + 1e-12) + (1 - lam) * np.log(after).mean()
    usual, margin = (1.0, STEADY_MARGIN) if is_steady else (0.5, MARGIN)
    costs[usual] -= margin
    best = min(costs, key=costs.__getitem__)
    if best == 1:
        return Transform()
    return Lifted(best, FARTHEST * present.max() / lift if best == 0 else 1e300, lift)


def _spread(changes: Floats) -> float:
    changes = changes[~np.isnan(changes)]
    return float(np.abs(changes - changes.mean()).mean()) if len(changes) else np.inf
