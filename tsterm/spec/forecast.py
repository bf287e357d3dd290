"""What is asked of a forecast."""

from dataclasses import dataclass

from tsterm.spec.notation import LEVELS, number, text, whole
from tsterm.spec.option import option


@dataclass(frozen=True)
class ForecastSpec:
    horizon: int | None = option(None, whole(1, 100_000), "steps to forecast")
    levels: tuple[float, ...] = option((80.0, 95.0), LEVELS, "the levels of the bands, in percent")
    total: str | None = option(
        None,
        text("PERIOD|all", "a period, such as quarterly, or all"),
        "add up the forecast by period, for a budget: monthly, quarterly, yearly, ... or all",
    )
    holdout: bool = option(False, None, "hold out the last points and forecast them")
    threshold: float | None = option(
        None, number(), "a level whose chance of being crossed is wanted"
    )
    seed: int = option(0, whole(0, 2**32 - 1), "the seed of simulated paths")
