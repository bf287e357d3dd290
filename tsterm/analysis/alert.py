"""The state of a series, as a monitoring plugin gives it."""

from dataclasses import dataclass
from enum import IntEnum

import pandas as pd

from tsterm.analysis import anomalies, limits
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.limits import CrossingForecast
from tsterm.data.calendar.spans import covered
from tsterm.engine.anomalies.incidents import Incident
from tsterm.errors import DataError, ModelError
from tsterm.spec.alert import AlertSpec
from tsterm.spec.duration import Duration

CLOCK_SKEW = pd.Timedelta(5, "min")
"""Another machine's clock may be this far ahead."""


class State(IntEnum):
    """Each is its exit code."""

    OK = 0
    WARNING = 1
    CRITICAL = 2
    UNKNOWN = 3


@dataclass(frozen=True)
class Breach:
    limit: float
    rising: bool
    since: int


@dataclass(frozen=True)
class Findings:
    breach: Breach | None = None
    incident: Incident | None = None
    outlook: CrossingForecast | None = None
    """For the limit that is likeliest to be crossed."""
    refusal: str = ""
    """Why one of the checks could not be made."""

    @property
    def state(self) -> State:
        if self.breach or self.incident:
            return State.CRITICAL
        if self.outlook and self.outlook.crossing.chance > limits.LIKELY:
            return State.WARNING
        return State.UNKNOWN if self.refusal else State.OK


def check(analysis: Analysis, alert: AlertSpec, now: pd.Timestamp) -> Findings:
    """Make the checks, cheapest first. `now` has the local time zone. Stale data is refused."""
    if alert.stale:
        _require_fresh(analysis, alert.stale, now)
    given = [(alert.above, True), (alert.below, False)]
    bounds = [(limit, rising) for limit, rising in given if limit is not None]
    for limit, rising in bounds:
        if (since := limits.passed_since(analysis.series, limit, rising)) is not None:
            return Findings(Breach(limit, rising, since))
    outlook, refusal = None, ""
    try:
        if alert.anomaly and (incident := _abnormal_now(analysis)):
            return Findings(incident=incident)
    except DataError as error:
        refusal = str(error)
    try:
        if bounds and (within := alert.within or analysis.spec.forecast.horizon):
            if isinstance(within, Duration) and analysis.series.times is None:
                raise DataError(f"--within {within} needs dates.", "Give a number of steps.")
            ahead = analysis.varied(horizon=within)
            outlooks = [limits.within_horizon(ahead, *bound) for bound in bounds]
            outlook = max(outlooks, key=lambda each: each.crossing.chance)
    except (DataError, ModelError) as error:
        refusal = str(error)
    return Findings(outlook=outlook, refusal=refusal)


def _abnormal_now(analysis: Analysis) -> Incident | None:
    if covered(analysis.series, analysis.spec.model.exclude, "--exclude")[-1]:
        raise DataError("The last value is left out by --exclude, so it cannot be judged.")
    return anomalies.ongoing(analysis)


def _require_fresh(analysis: Analysis, stale: Duration, now: pd.Timestamp) -> None:
    series = analysis.series
    if series.times is None:
        raise DataError(
            f"--stale needs dates, and {series.name} has none.", "Name a --time-column."
        )
    last, label = series.times[-1], series.label(len(series) - 1)
    # A time with no zone is local, unless that would put it in the future and UTC does not.
    clocks = [now] if last.tz else [now.tz_localize(None), now.tz_convert(None)]
    now = next((clock for clock in clocks if last <= clock + CLOCK_SKEW), clocks[0])
    if last > now + CLOCK_SKEW:
        raise DataError(
            f"The last value is dated {label}, in the future, so its age is not known.",
            "Write the times with their zone.",
        )
    if analysis.spec.data.resample and (following := series.future(1)) is not None:
        last = following[0]  # A step is dated by its start, and holds rows up to its end.
    if (age := (now - last).total_seconds()) > stale.seconds:
        raise DataError(
            f"The data is stale: its last value, of {label}, is {Duration.near(age).words} old."
        )
