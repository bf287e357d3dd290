"""The model of volatility, and what is asked of it."""

from dataclasses import dataclass
from typing import Literal

from tsterm.spec.notation import choice
from tsterm.spec.option import option


@dataclass(frozen=True)
class RiskSpec:
    garch: Literal["constant", "arch", "garch", "gjr", "egarch"] = option(
        "garch", choice("garch", "gjr", "egarch", "arch", "constant"), "the model of volatility"
    )
    errors: Literal["normal", "t"] = option(
        "normal", choice("normal", "t"), "the distribution of its shocks"
    )
    garch_bands: bool = option(False, None, "let the forecast's bands follow volatility")
