"""Logs and Box-Cox transforms, and the way back."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge
from tsterm.errors import ModelError
from tsterm.spec.model import ModelSpec

LEAST_GROWTH = 1.5
"""The level must have ranged over this factor, for the season to show whether it follows."""
PROPORTIONAL = 0.7
"""The season's size must follow the level to at least this power, less a standard error."""
STRONG_SEASON = 0.5
"""Most of the variance of the changes must be seasonal."""


@dataclass(frozen=True)
class Transform:
    """(y^λ - 1) / λ, which is log y at λ = 0. Without a λ it changes nothing."""

    lam: float | None = None
    ceiling: float = 1e300
    """The most that `invert` returns. Below λ = 0 the inverse has a pole."""

    @property
    def label(self) -> str:
        return "" if self.lam is None else "log" if self.lam == 0 else f"Box-Cox {self.lam:g}"

    def apply(self, values: Floats) -> Floats:
        if self.lam is None:
            return values
        bad = values < 0 if self.lam > 0 else values <= 0
        if count := np.count_nonzero(bad):
            what = "Logs need" if self.lam == 0 else f"{self.label} needs"
            raise ModelError(
                f"{what} positive values, and {count:,} of these {'is' if count == 1 else 'are'} "
                f"{'' if self.lam > 0 else 'zero or '}negative "
                f"(the lowest is {np.nanmin(values):g}).",
                hint="Model the series without a transform.",
            )
        return np.log(values) if self.lam == 0 else (values**self.lam - 1) / self.lam

    def errors(self, values: Floats, expected: Floats) -> Floats:
        """Return the errors on this scale; NaN where a forecast has no place on it."""
        if self.lam is not None:
            expected = np.where(expected > 0, expected, np.nan)
        return self.apply(values) - self.apply(expected)

    def invert(self, values: Floats) -> Floats:
        if self.lam is None:
            return values
        with np.errstate(divide="ignore", over="ignore"):
            if self.lam == 0:
                back = np.exp(values)
            else:
                back = np.maximum(self.lam * values + 1, 0) ** (1 / self.lam)
        return np.asarray(np.minimum(back, self.ceiling))


def make_transform(values: Floats, lam: float | Literal["auto"] | None, period: int) -> Transform:
    """Return the transform that was asked for, with its inverse bounded for these values."""
    if lam == "auto":
        return Transform(choose_lambda(values, period))
    if lam is None or lam >= 0:
        return Transform(lam)
    transform = Transform(lam, 1000 * float(np.nanmax(values)))
    if np.nanmax(np.abs(lam * transform.apply(values) + 1)) < 1e-9:
        raise ModelError(
            f"Box-Cox {lam:g} rounds values this large to one number.",
            hint="Use a lambda nearer to 0, or a larger unit.",
        )
    return transform


def given_transform(values: Floats, spec: ModelSpec, period: int) -> Transform:
    """Return the transform that the user asked for, if any."""
    transform = make_transform(values, 0.0 if spec.log else spec.box_cox, period)
    transform.apply(values)
    return transform


def suits_logs(values: Floats, period: int) -> bool:
    """Say whether the series has a strong season that grows with its level.

    This is the test of the range-mean plot: the size of each season is regressed on its level.
    A trend alone does not earn logs, which would carry it on as a rate of growth that seldom holds.
    """
    turns = min(len(values) // period, 40)
    if period < 2 or turns < 4 or not np.nanmin(values) > 0:
        return False
    logs = np.log(bridge(values)[-turns * period :])
    changes = np.diff(logs)
    # A seasonal difference removes the season, and doubles the variance of the rest.
    if np.var(changes[period:] - changes[:-period]) / 2 >= (1 - STRONG_SEASON) * np.var(changes):
        return False
    seasons = np.exp(logs - logs.max()).reshape(turns, period)
    levels, sizes = np.log(seasons.mean(axis=1)), seasons.std(axis=1)
    if np.ptp(levels) < np.log(LEAST_GROWTH) or not sizes.min() > 0:
        return False
    (power, _), covariance = np.polyfit(levels, np.log(sizes), 1, cov=True)
    return bool(power - np.sqrt(covariance[0, 0]) > PROPORTIONAL)


def choose_lambda(values: Floats, period: int) -> float | None:
    """Return the λ from 0 to 1 that best evens out the spread of seasons (Guerrero, 1993).

    None means no transform: λ = 1, too few values to tell, or values that are not all positive.
    """
    length = max(2, period)
    count = len(values) // length
    if count < 3 or np.nanmin(values) <= 0:
        return None
    blocks = (bridge(values) / np.nanmax(values))[-count * length :].reshape(count, length)
    level, spread = blocks.mean(axis=1), blocks.std(axis=1)
    if spread.max() < 1e-12:
        return None

    def unevenness(lam: float) -> float:
        ratios = spread / level ** (1 - lam)
        return round(float(ratios.std() / ratios.mean()), 9)

    best = min((step / 20 for step in range(20, -1, -1)), key=unevenness)
    return None if best == 1 else best
