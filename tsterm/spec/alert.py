"""What `alert` checks. It is no part of the Spec, as it shapes no other result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tsterm.errors import UsageError
from tsterm.spec.duration import DURATION, Duration, steps_or_duration
from tsterm.spec.forecast import LONGEST_HORIZON
from tsterm.spec.notation import number
from tsterm.spec.option import option, options_of


@dataclass(frozen=True)
class AlertSpec:
    above: float | None = option(None, number(), "critical if the last value is over X")
    below: float | None = option(None, number(), "critical if the last value is under X")
    within: int | Duration | None = option(
        None,
        steps_or_duration(1, LONGEST_HORIZON, "DURATION"),
        "warning if a limit is more likely than not to be crossed in this time, such as 7d",
    )
    anomaly: bool = option(False, None, "critical if the series is abnormal now")
    stale: Duration | None = option(None, DURATION, "unknown if the last value is older than this")

    @property
    def has_limit(self) -> bool:
        return self.above is not None or self.below is not None


ALERT_OPTIONS = tuple(options_of("alert", AlertSpec))


def alert_of(given: Mapping[str, Any]) -> AlertSpec:
    """Read the checks, as text or as Python values, and refuse those that check nothing."""
    alert = AlertSpec(**{each.name: each.parse(given.get(each.name)) for each in ALERT_OPTIONS})
    if alert.within and not alert.has_limit:
        raise UsageError("--within needs a limit to cross.", "Add --above or --below.")
    if not (alert.has_limit or alert.anomaly or alert.stale):
        raise UsageError(
            "There is nothing to check.", "Give --above, --below, --anomaly or --stale."
        )
    if alert.above is not None and alert.below is not None and alert.below >= alert.above:
        raise UsageError("No value is under --above and over --below.", "Swap them.")
    return alert
