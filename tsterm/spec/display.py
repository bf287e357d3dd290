"""Choices that change a picture, and no number."""

from dataclasses import dataclass

from tsterm.spec.notation import whole
from tsterm.spec.option import option


@dataclass(frozen=True)
class DisplaySpec:
    log_axis: bool = option(False, None, "draw on a log axis")
    paths: int = option(0, whole(0, 100), "simulated paths to draw")
    lag_zero: bool = option(False, None, "draw lag 0 in the correlograms too")
