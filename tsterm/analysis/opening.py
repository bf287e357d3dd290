"""The series that a source names, whether it is read or drawn."""

from dataclasses import replace

from tsterm.analysis import processes
from tsterm.engine.simulation import Sampler, name_of, order_of
from tsterm.errors import DataError
from tsterm.series import Series
from tsterm.sources.calendars import assemble
from tsterm.sources.load import load
from tsterm.sources.source import Source


def open_series(source: Source) -> Series:
    """Draw a `sim:` location; read a file, a pipe, a sample or a ticker."""
    if (process := processes.from_location(source.location)) is None:
        return load(source)
    if source.regressors:
        raise DataError("A simulated series has no regressors.", "Leave out --regressors.")
    series = assemble(Sampler(process).draw(), None, f"simulated {name_of(process)}", source)
    period = process.period if process.kind == "sine" else order_of(process).period
    return replace(series, calendar=replace(series.calendar, period=period))
