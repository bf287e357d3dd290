"""Whether a step with no row was a zero or a gap, judged from the rows that there are."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tsterm.data.calendar.steps import Stamps
from tsterm.data.series import Floats

_SALES = (
    "sales?|sold|qty|quantity|units|orders|ordered|revenue|turnover|shipped|shipments|bookings"
    "|transactions|invoiced|purchases|umsatz|absatz|menge|ventes|quantit[eé]|ventas|cantidad|vendas"
)
_AMOUNTS = "amount|total|demand|count|profit|cost|spend|volume|betrag|montant|importe"
_LEVELS = (
    "price|rate|ratio|index|share|percent|pct|level|stock|inventory|balance|rating|score|rank"
    "|temp|temperature|humidity|pressure|speed|cpu|load|latency|mean|average|avg"
)

NEAR_ZERO = 3
"""A fall to zero is ordinary if it is no more than so many usual changes from step to step."""
SEVERAL_RUNS = 3
"""An outage or two leave as many runs of absent steps. Slow sales leave more."""
SCATTERED = 0.1
"""Slow sales also leave at least this many runs for each absent step, or else for each row."""
LONGEST_LULL = 48
"""One run of more steps than this, which is also most of what is absent, is an outage."""
FEW_ONES = 0.5
"""Poisson counts have more ones and twos than this for each zero, or else for each other count."""
MANY_ABSENT = 0.2
"""Above this share of the steps, a wrong guess would move a forecast by a quarter or more."""
RARE_ZEROS = 0.1
"""Zeros written for fewer than this share of the absent steps are returns that cancelled a sale."""
RARE_RETURNS = 0.1
"""Sales are below zero in no more than this share of their rows."""


@dataclass(frozen=True, eq=False)
class Presence:
    """The steps that have a value, ordered by series and then by time."""

    series: Stamps
    """The number of each value's series."""
    slots: Stamps
    """The number of each value's step."""
    values: Floats


def _names(name: str, words: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).casefold()
    return re.search(rf"\b({words})\b", spaced) is not None


def is_a_level(name: str) -> bool:
    """Say whether a name is that of a price, a stock or a reading, whose sum means nothing."""
    return _names(name, _LEVELS)


def adds_up(name: str) -> bool:
    """Say whether a column's name is that of an amount, whose rows are summed and not averaged."""
    return _names(name, f"{_SALES}|{_AMOUNTS}") and not is_a_level(name)


def judge(
    seen: Presence, name: str, within_a_day: bool, are_blanks: bool = False
) -> Literal["zero", "gap"] | None:
    """Return what the absent steps hold, or None if there are many and the data cannot tell.

    Empty cells, as in a pivot table, are as often missing values, so a name alone is not enough.
    """
    values = seen.values
    same_series = np.diff(seen.series) == 0
    skipped = np.where(same_series, np.diff(seen.slots) - 1, 0)
    absent, runs = int(skipped.sum()), np.flatnonzero(skipped)
    if not absent or is_a_level(name) or np.mean(values < 0) > RARE_RETURNS:
        return "gap"
    is_sales = _names(name, _SALES)
    if np.count_nonzero(values == 0) > absent * (1 if is_sales else RARE_ZEROS):
        return "gap"  # Whoever wrote these zeros would have written the others too.
    is_panel, are_counts = not same_series.all(), not (values % 1).any()
    are_many = absent > MANY_ABSENT * (absent + len(values))
    are_scattered = len(runs) >= max(SEVERAL_RUNS, SCATTERED * min(absent, len(values)))
    if is_sales and ((is_panel and not are_blanks) or (are_many and are_scattered)):
        return "zero"
    is_long_outage = skipped.max() > max(absent / 2, LONGEST_LULL)
    # Within a day, small whole numbers are more often a sensor's than a till's.
    is_lull = adds_up(name) or (not within_a_day and (are_scattered or are_many))
    if are_counts and is_lull and not is_long_outage and _reaches_zero(values, absent):
        return "zero"
    if not (are_many and are_scattered) or _fall_to_zero(seen, runs, are_counts) > NEAR_ZERO:
        return "gap"
    if are_counts or adds_up(name):
        return "zero"
    if within_a_day or are_blanks:
        return "gap"
    return "zero" if is_panel else None


def _reaches_zero(counts: Floats, absent: int) -> bool:
    """Counts that are often zero are often one or two as well, or one or two packs."""
    if counts.max() >= 2**53:
        return False
    pack = np.gcd.reduce(counts.astype(np.int64)) if np.ptp(counts) else 1
    return bool(np.count_nonzero(counts <= 2 * pack) >= FEW_ONES * min(absent, len(counts)))


def _fall_to_zero(seen: Presence, runs: Stamps, are_counts: bool) -> float:
    """Return the typical value beside an absence, in its own series' usual changes."""
    same_series = np.diff(seen.series) == 0
    owners = seen.series[1:][same_series]
    moved = np.bincount(owners, np.abs(np.diff(seen.values))[same_series])
    usual = moved / np.maximum(np.bincount(owners), 1)
    # An item that always sells one at a time never changes, yet is one sale from zero.
    least = 1.0 if are_counts else np.finfo(np.float64).tiny ** 0.5
    beside = np.abs(seen.values[runs] + seen.values[runs + 1]) / 2
    return float(np.median(beside / np.maximum(usual[seen.series[runs]], least)))
