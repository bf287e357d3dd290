"""The series that a source names, whether it is read or drawn."""

from dataclasses import replace

from tsterm.data.calendar.assembly import assemble
from tsterm.data.series import Series
from tsterm.engine.simulation.sampler import Sampler, name_of, order_of
from tsterm.errors import DataError
from tsterm.sources.registry import load
from tsterm.spec import process_options
from tsterm.spec.data import DataSpec


def open_series(source: DataSpec) -> Series:
    """Draw a `sim:` location; read a file, a pipe, a sample or a ticker."""
    if (process := process_options.from_location(source.location)) is None:
        return load(source)
    if source.regressors:
        raise DataError("A simulated series has no regressors.", "Leave out --regressors.")
    series = assemble(Sampler(process).draw(), None, f"simulated {name_of(process)}", source)
    # A cycle that is not a whole number of steps is found from the values, as it is in a file.
    is_whole_sine = process.kind == "sine" and not process.period % 1
    period = int(process.period) if is_whole_sine else order_of(process).period
    return replace(series, calendar=replace(series.calendar, period=period))
