"""What is asked of a forecast."""

from dataclasses import dataclass
from typing import Literal

from tsterm.spec.duration import Duration, steps_or_duration
from tsterm.spec.notation import LEVELS, choice, number, text, whole
from tsterm.spec.option import option

LONGEST_HORIZON = 100_000


@dataclass(frozen=True)
class ForecastSpec:
    horizon: int | Duration | None = option(
        None,
        steps_or_duration(1, LONGEST_HORIZON),
        "how far to forecast: steps, or a time such as 8w",
    )
    levels: tuple[float, ...] = option((80.0, 95.0), LEVELS, "the levels of the bands, in percent")
    total: str | None = option(
        None,
        text("PERIOD|all", "a period, such as quarterly, or all"),
        "add up the forecast by period, for a budget: monthly, quarterly, yearly, ... or all",
    )
    point: Literal["median", "mean"] | None = option(
        None,
        choice("median", "mean"),
        "what the forecast holds (default: the median, or the mean for intermittent demand)",
    )
    holdout: bool = option(False, None, "hold out the last points and forecast them")
    threshold: float | None = option(
        None, number(), "a limit, such as a full disk: when will it be crossed?"
    )
    seed: int = option(0, whole(0, 2**32 - 1), "the seed of simulated paths")
