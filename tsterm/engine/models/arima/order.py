"""The orders of a seasonal ARIMA model, and its differencing."""

from typing import NamedTuple

from tsterm.data.series import Floats
from tsterm.errors import ModelError

LONGEST_LAG = 1100
"""The furthest that a model may look back. Gaps and forecasts take memory in its square."""


class Order(NamedTuple):
    p: int = 0
    d: int = 0
    q: int = 0
    P: int = 0
    D: int = 0
    Q: int = 0
    period: int = 1

    def __str__(self) -> str:
        seasonal = f"({self.P},{self.D},{self.Q})[{self.period}]" if self.is_seasonal else ""
        return f"ARIMA({self.p},{self.d},{self.q}){seasonal}"

    @property
    def is_seasonal(self) -> bool:
        return bool(self.P or self.D or self.Q)

    @property
    def n_arma(self) -> int:
        return self.p + self.q + self.P + self.Q

    @property
    def lost(self) -> int:
        """Observations that the differencing uses up."""
        return self.d + self.period * self.D

    @property
    def names(self) -> tuple[str, ...]:
        counts = {"ar": self.p, "ma": self.q, "sar": self.P, "sma": self.Q}
        return tuple(f"{kind}{i + 1}" for kind, count in counts.items() for i in range(count))

    def needs(self, terms: int) -> int:
        """Return the fewest values that reach one season back and leave the AICc defined.

        A model with no ARMA terms is let off one, so that three values get a forecast.
        """
        season = self.period + 1 if self.P or self.Q else 0
        return self.lost + max(self.n_arma + terms + (3 if self.n_arma else 2), season)

    def require(self, present: int, terms: int) -> None:
        """Refuse a model that is too large for the data, or for the kernel."""
        if present < self.needs(terms):
            extra = f" with {terms} regression term{'s' * (terms > 1)}" if terms else ""
            less = "Use fewer terms" if terms > max(self.n_arma, 1) else "Lower the order"
            raise ModelError(
                f"{self}{extra} needs at least {self.needs(terms)} values, "
                f"and the series has {present}.",
                hint=f"{less} or load a longer series.",
            )
        reach = max(self.p + self.period * self.P + self.lost, self.q + self.period * self.Q)
        if reach > LONGEST_LAG:
            raise ModelError(
                f"{self} looks back {reach} steps, and the limit is {LONGEST_LAG}.",
                hint="Use Fourier terms for a long season, or resample to a coarser step.",
            )


def difference(values: Floats, d: int, D: int = 0, period: int = 1) -> Floats:
    """Return (1 - B)^d (1 - B^period)^D values, along the first axis, without the lost rows."""
    for lag in [period] * D + [1] * d:
        values = values[lag:] - values[:-lag]
    return values
