"""A random process with known coefficients."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["arima", "noise", "walk", "steps", "sine"]


@dataclass(frozen=True)
class Process:
    """y = mean + drift·t + u, where φ(B) Φ(Bᵐ) (1 − B)ᵈ (1 − Bᵐ)ᴰ u = intercept + θ(B) Θ(Bᵐ) ε.

    `noise` has none of these terms and `walk` has d = 1. `steps` is a walk whose ε is +1 with
    chance `up` and otherwise −1. `sine` adds a wave of `period` steps to the noise.
    """

    kind: Kind = "arima"
    ar: tuple[float, ...] = ()
    ma: tuple[float, ...] = ()
    diff: int = 0
    sar: tuple[float, ...] = ()
    sma: tuple[float, ...] = ()
    seasonal_diff: int = 0
    period: float = 12
    """Whole, except for a sine."""
    mean: float = 0.0
    """The level about which it moves, or from which it starts if it is not stationary."""
    intercept: float = 0.0
    drift: float = 0.0
    up: float = 0.5
    amplitude: float = 1.0
    sigma: float = 1.0
    n: int = 200
    seed: int = 0

    @property
    def is_seasonal(self) -> bool:
        return bool(self.sar or self.sma or self.seasonal_diff)
