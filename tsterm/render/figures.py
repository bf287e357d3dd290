"""Numbers and times, written for reading."""

import math
import statistics
from collections.abc import Callable, Sequence
from datetime import datetime
from numbers import Integral

import numpy as np

MISSING = "–"


def number(value: float, digits: int = 4) -> str:
    """Write one number to so many significant digits, and never round its whole part."""
    if not math.isfinite(value):
        return MISSING if math.isnan(value) else "∞" if value > 0 else "-∞"
    if value and not 1e-5 <= abs(value) < 1e15:
        return f"{value:.{digits - 1}g}"
    text = fixed(value, max(0, digits - 1 - exponent(value)))
    return text.rstrip("0").rstrip(".") if "." in text else text


def fixed(value: float, decimals: int) -> str:
    return f"{value:z,.{decimals}f}"


def exponent(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value else 0


def time_writer(times: Sequence[datetime]) -> Callable[[datetime], str]:
    """Return the shortest ISO form that loses nothing of these times."""
    if not any(time.hour or time.minute or time.second or time.microsecond for time in times):
        return lambda time: time.date().isoformat()
    detail = "seconds" if any(time.second for time in times) else "minutes"
    detail = "milliseconds" if any(time.microsecond for time in times) else detail
    return lambda time: time.replace(tzinfo=None).isoformat(" ", detail)


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float | datetime) and value != value)


def column_writer(values: Sequence[object], style: str, digits: int) -> Callable[[object], str]:
    """Return what writes the cells of a column, given a sample of them."""
    present = [value for value in values if not is_missing(value)]
    write_time = time_writer([value for value in present if isinstance(value, datetime)])
    floats = [value for value in present if isinstance(value, float) and math.isfinite(value)]
    write_float = _STYLES.get(style) or _aligned(floats, digits, one_unit=style == "shared")
    mixed = style == "auto" and any(isinstance(value, str | datetime) for value in present)

    def write(value: object) -> str:
        if is_missing(value):
            return MISSING
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        if isinstance(value, Integral):
            return f"{value:,}" if abs(int(value)) > 9999 else str(value)
        if isinstance(value, float):
            alone = mixed or not abs(value) < 1e15
            return number(value, digits + 2 * mixed) if alone else write_float(value)
        return write_time(value) if isinstance(value, datetime) else str(value)

    return write


def _aligned(values: Sequence[float], digits: int, one_unit: bool) -> Callable[[float], str]:
    """Give a column one count of decimals, enough for its small numbers as well as its large.

    Numbers in `one_unit` are all written as the typical one is. In other columns a large
    number sheds the decimals that only the small ones need.
    """
    sizes = [abs(value) for value in values if value] or [1.0]
    if max(sizes) < 1e-4:
        return lambda value: f"{value:.{digits - 2}e}" if value else "0"
    small = statistics.median(sizes) if one_unit else min(sizes)
    decimals = max(0, digits - 1 - exponent(max(sizes)))
    decimals = max(decimals, min(digits - 2 - exponent(small), digits))
    exact = (
        n for n in range(decimals) if all(math.isclose(round(size, n), size) for size in sizes)
    )
    decimals = next(exact, decimals)
    ragged = not one_unit and exponent(max(sizes)) + 1 + decimals > digits + 2

    def write(value: float) -> str:
        if not one_unit and 0 < abs(value) < 10.0**-decimals:
            return f"{value:.1e}"
        if ragged:
            return fixed(value, min(decimals, max(0, digits - 1 - exponent(value))))
        return fixed(value, decimals)

    return write


_STYLES: dict[str, Callable[[float], str]] = {
    "criterion": lambda value: f"{value:z.2f}",
    "percent": lambda value: f"{value:z,.{2 if 0 < abs(value) < 0.01 else 1}%}",
    "p_value": lambda value: "<0.001" if value < 0.001 else f"{value:.3f}",
}
