"""A series in the course of being mended."""

from dataclasses import dataclass, field

from tsterm.data.series import Floats, Series
from tsterm.engine.models.blend.scenarios import Scenario

SEARCHED = 600
"""Episodes are looked for among so many values, the latest. Older ones no longer matter."""
NEGLIGIBLE = 0.02
"""A future less likely than this would not reach a 95% band."""


@dataclass(eq=False)
class Draft:
    series: Series
    period: int
    values: Floats
    scenarios: tuple[Scenario, ...] = ()
    notes: list[str] = field(default_factory=list)
    """Every change to the values is told in one."""

    def chance_of_return(self, steps: int) -> float:
        """Return the chance that a change which has lasted so long is undone.

        It is nearly even after two steps, and one in thirty after twelve. Data finer than weeks
        counts in seasons, since a few hours or days are no more than an outage or a holiday.
        """
        lasted = steps / self.period if self.series.is_finer_than_weeks else steps
        return float(min(0.45 * (2 / lasted) ** 1.5, 0.9))
