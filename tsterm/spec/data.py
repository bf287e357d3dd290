"""Which data the user asked for."""

from dataclasses import dataclass
from typing import Literal

from tsterm.spec.notation import NAMES, choice, text
from tsterm.spec.option import option

_COLUMN = text("NAME", "a column's name, or its position from 1")
_DATE = text("DATE", "a date, such as 2015-01-31, or a time back from the last value, such as -7d")


@dataclass(frozen=True)
class DataSpec:
    """A place to read from, and which part of it to take. None leaves a choice to the reader."""

    location: str = "sample:air"
    """A path, `-`, `sample:NAME`, `yahoo:SYMBOL`, a bare upper-case symbol, or `sim:...`."""
    column: str | None = option(None, _COLUMN, "the column of values: a name, or a position from 1")
    time_column: str | None = option(None, _COLUMN, "the column of times")
    series: str | None = option(
        None, text("ID", "a series' id"), "one series of a long or wide panel"
    )
    sheet: str | None = option(None, text("NAME", "a sheet's name"), "the sheet of a workbook")
    start: str | None = option(None, _DATE, "the first time to use, or -7d for the last 7 days")
    end: str | None = option(None, _DATE, "the last time to use, or -1d to drop the last day")
    resample: str | None = option(
        None, text("STEP", "a step, such as monthly"), "a coarser step: monthly, ..."
    )
    aggregate: Literal["mean", "sum", "last", "count", "min", "max", "p95"] | None = option(
        None,
        choice("mean", "sum", "last", "count", "min", "max", "p95"),
        "how values that share a step combine",
    )
    fill: Literal["zero", "gap", "last"] | None = option(
        None, choice("zero", "gap", "last"), "what a step with no row holds: no sales, or missing"
    )
    key_columns: tuple[str, ...] = option(
        (), NAMES, "the columns that tell series apart, such as store,item in order lines"
    )
    by: tuple[str, ...] = option((), NAMES, "total a panel's forecasts by group, such as region")
    rate: bool = option(False, None, "take a counter's increase a second, across its resets")
    interval: str | None = option(
        None, text("BAR", "a bar size, such as 1wk"), "a ticker's bars: 1h, 1wk, ..."
    )
    day_first: bool | None = option(
        None, None, "read 03/04 as 3 April, or as March 4", opposite="--month-first"
    )
    decimal: Literal["point", "comma"] | None = option(
        None, choice("point", "comma"), "the decimal mark"
    )
    encoding: str | None = option(
        None, text("NAME", "an encoding, such as cp1252"), "a text file's encoding, such as cp1252"
    )
    regressors: tuple[str, ...] = option(
        (),
        NAMES,
        "what explains the series: columns, orders@3 for a lag, weather.csv:rain or yahoo:SPY",
    )
