"""The Python twin of the command line: a method a command, from the same views."""

from typing import Any

from tsterm.api.keywords import taking
from tsterm.api.panel import batch, track
from tsterm.api.study import Study
from tsterm.spec.process_options import SETTINGS, from_settings, to_location
from tsterm.spec.spec import OPTIONS

__all__ = ["Study", "analyze", "batch", "simulate", "track"]


@taking(OPTIONS.values())
def analyze(data: Any = "sample:air", **options: Any) -> Study:
    """Open a SOURCE, a path, a pandas Series or DataFrame, or an array of numbers."""
    return Study(data, **options)


@taking(SETTINGS.values())
def simulate(kind: str = "arima", **settings: Any) -> Study:
    """Draw from `arima`, `noise`, `walk`, `steps` or `sine`: `simulate(ar=(1.8, -0.9), seed=7)`."""
    return analyze(to_location(from_settings({"kind": kind, **settings})))
