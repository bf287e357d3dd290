"""The series that a source names, whether it is read or drawn."""

from dataclasses import replace
from functools import partial

from tsterm.data.calendar.assembly import assemble
from tsterm.data.dataset import Dataset, Item
from tsterm.data.series import Series
from tsterm.engine.simulation.sampler import Sampler, name_of, order_of
from tsterm.errors import DataError
from tsterm.sources.registry import is_file, load, open_reading
from tsterm.spec import process_options
from tsterm.spec.data import DataSpec


def open_dataset(source: DataSpec) -> Dataset:
    """Return every series of a file. Any other source is one series, read when it is asked for."""
    if not is_file(source.location):
        return Dataset((Item((source.location,), source.location, partial(open_series, source)),))
    from tsterm.sources.files.datasets import dataset_of

    return dataset_of(open_reading(source))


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
