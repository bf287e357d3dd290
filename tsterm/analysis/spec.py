"""What the user chose. Light to import, because `--help` reads it."""

from dataclasses import dataclass, field
from typing import Literal

from tsterm.sources.source import Source

Triple = tuple[int, int, int]


@dataclass(frozen=True)
class Spec:
    """Every choice that shapes a result. None leaves a choice to the data."""

    source: Source = field(default_factory=Source)

    log: bool | None = None
    box_cox: float | Literal["auto"] | None = None
    order: Triple | None = None
    seasonal: Triple | None = None
    period: int | None = None
    diff: int | None = None
    seasonal_diff: int | None = None
    constant: bool | None = None
    trend: bool = False
    fourier: tuple[tuple[float, int], ...] | None = None
    """Pairs of a cycle's length in steps and its number of harmonics."""
    outliers: bool | None = None
    model: Literal["arima", "blend"] = "arima"
    criterion: Literal["aicc", "aic", "bic"] = "aicc"
    max_p: int = 5
    max_q: int = 5

    horizon: int | None = None
    levels: tuple[float, ...] = (80.0, 95.0)
    log_axis: bool = False
    paths: int = 0
    holdout: bool = False
    threshold: float | None = None
    seed: int = 0

    lags: int | None = None
    lag_zero: bool = False
    method: Literal["yule-walker", "mle"] = "yule-walker"
    adf_lags: int | None = None
    adf_trend: bool = False
    draws: int = 1000
    """Repeats of the experiment on a simulated process."""

    origins: int | None = None
    window: int | None = None
    """The length of a sliding backtest window; None expands."""
    pins: tuple[str, ...] = ()
    """Models to compare in the backtest, each written as its options."""
    cost: float = 5.0
    """Basis points paid on each trade."""

    garch: Literal["arch", "garch", "gjr"] = "garch"
    errors: Literal["normal", "t"] = "normal"
    garch_bands: bool = False

    @property
    def automatic(self) -> bool:
        return self.order is None and self.seasonal is None
