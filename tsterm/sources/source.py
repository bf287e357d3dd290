"""Which data the user asked for. Light to import, because `--help` reads it."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Source:
    """A place to read from, and which part of it to take. None leaves a choice to the reader."""

    location: str = "sample:air"
    """A path, `-`, `sample:NAME`, `yahoo:SYMBOL`, a bare upper-case symbol, or `sim:...`."""
    column: str | None = None
    time_column: str | None = None
    series: str | None = None
    sheet: str | None = None
    start: str | None = None
    end: str | None = None
    resample: str | None = None
    aggregate: Literal["mean", "sum", "last"] | None = None
    interval: str | None = None
    day_first: bool | None = None
    decimal: Literal["point", "comma"] | None = None
    regressors: tuple[str, ...] = ()
