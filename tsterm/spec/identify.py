"""The choices behind the correlograms and the tests."""

from dataclasses import dataclass
from typing import Literal

from tsterm.spec.duration import Duration, steps_or_duration
from tsterm.spec.notation import choice, text, whole
from tsterm.spec.option import option

MOST_LAGS = 5_000


@dataclass(frozen=True)
class IdentifySpec:
    lags: int | Duration | None = option(
        None, steps_or_duration(1, MOST_LAGS), "lags in the correlograms, or a time such as 2d"
    )
    plain_limits: bool = option(
        False, None, "draw the textbook limits ±1.96/√n, not widened for volatility clustering"
    )
    test_lags: int | None = option(
        None, whole(1, 5_000), "the lag of the Ljung-Box test (default: 10, or two seasons)"
    )
    other: str | None = option(
        None,
        text("COLUMN|SOURCE", "a column, a file or a ticker"),
        "a second series, to test for a lead and for cointegration: a column, a file or a ticker",
        spelling="--with",
    )
    method: Literal["yule-walker", "mle"] = option(
        "yule-walker", choice("yule-walker", "mle"), "how `ar` fits"
    )
    adf_lags: int | None = option(
        None, whole(0, 200), "lagged differences in the ADF test (default: by AIC)"
    )
    adf_trend: bool = option(False, None, "test for stationarity about a linear trend")
    draws: int = option(
        1000, whole(10, 100_000), "repeats of the experiment on a simulated process"
    )
