"""The forecast that a what-if is compared with."""

from dataclasses import dataclass, replace

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.calendar.spans import covered
from tsterm.spec import arguments


@dataclass(frozen=True, eq=False)
class Before:
    analysis: Analysis
    kept: bool
    """Whether the user kept it. Otherwise it is this one without what was typed for the future."""


def before(analysis: Analysis) -> Before | None:
    """Return the last forecast that was kept and differs from this one, or else the untyped one."""
    spec, steps = analysis.spec, modelling.horizon(analysis)
    for pin in reversed(spec.backtest.pins):
        if (kept := arguments.from_pin(pin, spec)).model != spec.model:
            return Before(replace(analysis, spec=kept).varied(horizon=steps), kept=True)
    events = spec.model.events
    past = tuple(e for e in events if covered(analysis.series, [e.span], "--event").any())
    if not spec.model.settings and past == events:
        return None
    return Before(analysis.varied(set=(), event=past, horizon=steps), kept=False)
