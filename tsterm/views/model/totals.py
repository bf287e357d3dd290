"""The forecast added up by period."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from tsterm.analysis import totals as adding
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.holdout import known_part
from tsterm.analysis.totals import Periods, Totals
from tsterm.views import future_steps
from tsterm.views.shapes import Column, Section, Sentence, Table, Value

FROM_MEANS = "A total adds up the mean of each step, since medians do not add."


def table(analysis: Analysis) -> Section:
    """Totals by the period that was asked for, or else by one that suits the horizon."""
    known = known_part(analysis)
    found = adding.totals(known)
    times = future_steps.times(known.series, int(found.periods.stops[-1]))
    whole = totals_table(found, times)
    by = f"by {found.periods.step.unit}" if found.periods.step else "whole horizon"
    parts = (for_reading(whole), Sentence(FROM_MEANS, "muted"))
    return Section(f"Totals · {by}", parts, whole, {"totals": whole})


def if_asked(analysis: Analysis) -> Section:
    return table(analysis) if analysis.spec.forecast.total else Section("", ())


def totals_table(found: Totals, times: Sequence[Value]) -> Table:
    """Return a row a period. `start` and `end` are the times of its first and last step."""
    runs = found.periods
    widest = list(found.numbers)[-2:]
    columns = (
        Column("start"),
        Column("end"),
        *(Column(key, None, "shared", key not in ("forecast", *widest)) for key in found.numbers),
        Column("period"),
        Column("so_far", "so far", "shared", optional=True),
        Column("year_ago", "year ago", "shared"),
    )
    cells = (
        [times[start] for start in runs.starts],
        [times[stop - 1] for stop in runs.stops],
        *(values.tolist() for values in found.numbers.values()),
        list(period_names(runs, times)),
        found.so_far.tolist(),
        found.year_ago.tolist(),
    )
    return Table(columns, list(zip(*cells, strict=True)))


def for_reading(whole: Table) -> Table:
    """Lead with each period's name in place of its dates, and leave out the empty columns."""
    keys = [column.key for column in whole.columns]
    numbers = [
        at
        for at, column in enumerate(whole.columns)
        if column.style == "shared" and not pd.isna(np.array([row[at] for row in whole.rows])).all()
    ]
    kept = [keys.index("period"), *numbers]
    rows = [tuple(row[at] for at in kept) for row in whole.rows]
    return Table(tuple(whole.columns[at] for at in kept), rows)


def period_names(runs: Periods, times: Sequence[Value]) -> Iterator[str]:
    """Name a whole year, quarter or month as people do, and any other run by its ends."""
    for start, stop, is_whole in zip(runs.starts, runs.stops, runs.is_whole, strict=True):
        first, months = times[start], runs.step.months if runs.step and is_whole else 0
        if isinstance(first, pd.Timestamp) and months in (1, 3, 12):
            names = {1: f"{first:%b %Y}", 3: f"{first.year} Q{first.quarter}", 12: f"{first.year}"}
            yield names[months]
        else:
            yield span_name(times, start, stop)


def span_name(times: Sequence[Value], start: int, stop: int) -> str:
    first, last = times[start], times[stop - 1]
    if not (isinstance(first, pd.Timestamp) and isinstance(last, pd.Timestamp)):
        return f"observations {first} to {last}"
    spacing = np.min(np.diff(np.array(times[:3]))) if len(times) > 1 else pd.Timedelta(days=1)
    form = "%b %Y" if spacing >= pd.Timedelta(days=28) else "%Y-%m-%d"
    form = "%Y" if spacing >= pd.Timedelta(days=365) else form
    has_whole_days = first == first.normalize() and (last + spacing).day != last.day
    if spacing < pd.Timedelta(days=1) and not has_whole_days:
        form = "%Y-%m-%d %H:%M"
    return " to ".join(dict.fromkeys((first.strftime(form), last.strftime(form))))
