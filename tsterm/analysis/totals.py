"""A forecast added up by period, with bands that allow for errors carrying from step to step."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tsterm.analysis import forecasting
from tsterm.analysis.analysis import Analysis
from tsterm.data.calendar.absence import adds_up, is_a_level
from tsterm.data.calendar.steps import DAY, WEEK, Stamps, Step, to_stamps
from tsterm.data.dataset import PanelSpan
from tsterm.data.series import Floats, Series
from tsterm.engine.models.forecast import Forecast, band_probabilities
from tsterm.engine.models.totals import total_quantiles
from tsterm.errors import UsageError

ALL = "all"
MOST_ROWS = 12
"""Totals that nobody asked for take the finest period that needs no more rows than this."""
FEWEST_STEPS = 3
_USUAL_PERIODS = ("hourly", "daily", "weekly", "monthly", "quarterly", "yearly")
_SLACK = 1.2
"""Months differ in length, so a step may be this much longer than a period and still fit it."""


@dataclass(frozen=True, eq=False)
class Periods:
    """Runs of forecast steps, each within one period of the calendar."""

    step: Step | None
    """None for the whole horizon."""
    starts: NDArray[np.intp]
    stops: NDArray[np.intp]
    is_whole: NDArray[np.bool_]
    """Whether the run is all of its period."""


@dataclass(frozen=True, eq=False)
class Totals:
    periods: Periods
    numbers: dict[str, Floats]
    """`forecast`, which is the sum of the means, then the bands: `lo80`, `hi80` and so on."""
    year_ago: Floats
    """What the same steps came to a year earlier, where that is known."""
    so_far: Floats
    """What the period has come to before the forecast starts; NaN if it starts with it."""


def band_keys(levels: Sequence[float]) -> list[str]:
    return [f"{side}{level:g}" for level in levels for side in ("lo", "hi")]


def totals(analysis: Analysis) -> Totals:
    """Return the totals by the period that was asked for, or else by one that suits the horizon."""
    ahead, chosen = forecasting.forecast(analysis), analysis.spec.forecast
    period = chosen.total or usual_period(analysis.series, len(ahead.median))
    return analysis.step(totals_of, ahead, analysis.series, period, chosen.levels)


def can_be_totalled(series: Series) -> bool:
    """Say whether a sum of the series means something, and is worth showing unasked."""
    if series.is_price or series.times is None or is_a_level(series.name):
        return False
    return adds_up(series.name) or bool(np.nanmin(series.values) >= 0)


def totals_of(
    ahead: Forecast,
    series: Series,
    period: str,
    levels: Sequence[float],
    span: PanelSpan | None = None,
) -> Totals:
    """Add up a forecast, less the first steps that a late series needs to catch up."""
    skipped = span.steps_behind(series) if span else 0
    runs = periods_of(series, period, len(ahead.median) - skipped, skipped)
    return with_history(
        runs, sums_from(ahead, (runs.starts + skipped).tolist(), levels), series, span
    )


def sums_from(ahead: Forecast, starts: Sequence[int], levels: Sequence[float]) -> dict[str, Floats]:
    """Return `forecast` and the bands of the steps from each start up to the next."""
    limits = total_quantiles(ahead, starts, band_probabilities(levels)).T
    numbers = {"forecast": np.add.reduceat(ahead.mean, starts)}
    return numbers | dict(zip(band_keys(levels), limits, strict=True))


def first_year(ahead: Forecast, series: Series, levels: Sequence[float]) -> dict[str, Floats]:
    """Return the one total of the horizon, or of its first year if it is longer."""
    steps = steps_in_a_year(series, len(ahead.mean))
    sums = sums_from(ahead, [0, steps] if steps < len(ahead.mean) else [0], levels)
    return {key: values[:1] for key, values in sums.items()}


def with_history(
    runs: Periods, numbers: dict[str, Floats], series: Series, span: PanelSpan | None = None
) -> Totals:
    """Set totals beside what the series itself has come to."""
    skipped = span.steps_behind(series) if span else 0
    so_far = np.full(len(runs.starts), np.nan)
    if runs.step and series.times is not None and not skipped:
        first = runs.step.floor(_clock(series.future(1)))[0]
        if (begun := _clock(series.times) >= first).any():
            so_far[0] = series.values[begun].sum()
    before = year_ago(series, runs.starts + skipped, runs.stops + skipped, span)
    return Totals(runs, numbers, before, so_far)


def periods_of(series: Series, period: str, steps: int, skipped: int = 0) -> Periods:
    """Split the steps ahead by the period that each one's date falls in."""
    if period.strip().lower() == ALL:
        return Periods(None, np.array([0]), np.array([steps]), np.array([True]))
    step = Step.parse(period, "total by")
    if series.times is None or (ahead := series.future(skipped + steps + 1)) is None:
        raise UsageError(f"Data without dates has no {step.frequency} totals.", "Use --total all.")
    times = np.append(_clock(series.times[-1:]), _clock(ahead))[skipped:]
    if np.diff(times).min() > _SLACK * step.length:
        raise UsageError(
            f"The data is {series.calendar.frequency}, so it has no {step.frequency} totals.",
            "Give --total a longer period, or all.",
        )
    opens = np.diff(step.floor(times)) != 0
    starts = np.union1d(0, np.flatnonzero(opens[:-1]))
    stops = np.append(starts[1:], steps)
    return Periods(step, starts, stops, opens[starts] & opens[stops])


def usual_period(series: Series, steps: int) -> str:
    if series.times is None or (ahead := series.future(steps)) is None:
        return ALL
    for period in _USUAL_PERIODS:
        count = len(np.unique(Step.parse(period).floor(_clock(ahead))))
        if 1 < count <= min(MOST_ROWS, steps / FEWEST_STEPS + 1):
            return period
    return ALL


def year_ago(
    series: Series, starts: NDArray[np.intp], stops: NDArray[np.intp], span: PanelSpan | None = None
) -> Floats:
    """Return the sums of the steps a year before these runs of steps ahead, or NaN.

    A series that joined its panel late had nothing until then.
    """
    sums = np.full(len(starts), np.nan)
    if series.times is None or (ahead := series.future(int(stops[-1]))) is None:
        return sums
    known, first = _clock(series.times), _clock(ahead[:1])[0]
    spacing = first - known[-1]
    # Weeks are set beside the same weeks, which fall a day earlier in the year.
    year = pd.Timedelta(weeks=52) if spacing % WEEK == 0 and spacing < 27 * DAY else None
    earlier = _clock(ahead.tz_localize(None) - (year or pd.DateOffset(years=1)))
    leeway = min(spacing // 2, 4 * DAY)
    since = _clock(pd.DatetimeIndex([span.start]))[0] if span else known[0]
    for run, (start, stop) in enumerate(zip(starts, stops, strict=True)):
        opening, closing = earlier[start] - leeway, earlier[stop - 1] + leeway
        if since <= earlier[start] + leeway and closing < first:
            sums[run] = series.values[(known >= opening) & (known < closing)].sum()
    return sums


def steps_in_a_year(series: Series, steps: int) -> int:
    """Return how many of the steps ahead lie within a year of the last value."""
    if series.times is None or (ahead := series.future(steps)) is None:
        return steps
    return max(int(np.count_nonzero(ahead - series.times[-1] <= pd.Timedelta(days=366))), 1)


def _clock(times: pd.DatetimeIndex | None) -> Stamps:
    assert times is not None
    return to_stamps(times.tz_localize(None) if times.tz else times)
