"""How past forecasts are made and compared."""

from dataclasses import dataclass
from typing import Literal

from tsterm.spec.duration import Duration, steps_or_duration
from tsterm.spec.notation import choice, number, text, whole
from tsterm.spec.option import option


@dataclass(frozen=True)
class BacktestSpec:
    origins: int | None = option(None, whole(1, 100_000), "forecast from the last N origins")
    window: int | Duration | None = option(
        None, steps_or_duration(3, 10_000_000), "fit to a sliding window (default: expanding)"
    )
    pins: tuple[str, ...] = option(
        (),
        text("OPTIONS", "a model's options", blank=True),
        'a rival model, such as "--order 1,1,0 --log"; may be repeated',
        spelling="--pin",
        repeats=True,
    )
    """Each is written as its options, so a blank one is the automatic model."""
    issued: str | None = option(
        None,
        text("FILE", "the path of an exported forecast"),
        "an exported forecast to track: its error, bias and bands against the actual values",
        name="forecast",
    )
    cost: float = option(5.0, number(0, 1_000, "BP"), "basis points paid on each trade")
    reselect: int | None = option(
        None,
        whole(1, 10_000_000),
        "let the trading strategy choose its order again every N steps; 1 for each window",
    )
    sizing: Literal["equal", "volatility"] = option(
        "equal",
        choice("equal", "volatility"),
        "the strategy's positions: all one size, or smaller when the forecast volatility is high",
    )
