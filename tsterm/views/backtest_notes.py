"""How a backtest was run, and what its scores should not be taken for."""

from collections.abc import Mapping
from dataclasses import replace

from tsterm.analysis import options, trials
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import Backtest, Rival
from tsterm.errors import TstermError
from tsterm.wording import counted


def name_of(rival: Rival) -> str:
    """Name a pin by its orders, followed by its other options."""
    if rival.trial is None:
        return rival.name
    spec = options.from_pin(rival.name)
    orders = str(spec.order or (0, 0, 0)) + str(spec.seasonal or "")
    name = "automatic" if spec.automatic else f"ARIMA{orders.replace(' ', '')}"
    rest = options.option_words(replace(spec, order=None, seasonal=None), ["Model"])
    return " ".join([name, *(word.removeprefix("--") for word in rest)])


def method_notes(analysis: Analysis, result: Backtest) -> list[str]:
    series, at, window = analysis.series, result.origins, trials.window(analysis)
    span = f"{series.label(at.stops[0] - 1)} to {series.label(at.stops[-1] - 1)}"
    apart = f", {at.stride} steps apart" if at.stride > 1 else ""
    data = f"the last {window:,} values" if window else "all the values up to it"
    notes = [f"The origins run from {span}{apart}. At each, the model was refitted to {data}."]
    if analysis.spec.automatic:
        choices = sorted(result.trial.labels.items())
        made = (f"{label} at {series.label(at.stops[row] - 1)}" for row, label in choices)
        notes.append(f"The model was chosen from earlier data alone: {'; '.join(made)}.")
    return notes


def caveats(analysis: Analysis, result: Backtest, left_out: Mapping[str, TstermError]) -> list[str]:
    spec, trial, count = analysis.spec, result.trial, len(result.origins)
    said = []
    if not spec.automatic:
        said.append(
            "The order was given: if it was picked on all this data, the scores flatter it."
        )
    elif any(not options.from_pin(pin).automatic for pin in spec.pins):
        said.append("A pinned order that was picked on all this data is flattered by its scores.")
    if names := ", ".join(analysis.series.regressors):
        said.append(f"These scores used the real future values of {names}.")
    if spec.origins and count < spec.origins:
        said.append(f"The series has room for {count:,} of the {spec.origins:,} origins asked for.")
    if trial.failures:
        cause = trial.failures[max(trial.failures)].cause
        failed = counted(len(trial.failures), "origin")
        said.append(f"The model failed at {failed}, which no score counts. {cause}")
    said += [f"The pin {pin} is left out. {failure.cause}" for pin, failure in left_out.items()]
    return said
