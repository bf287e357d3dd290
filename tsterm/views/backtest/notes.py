"""How a backtest was run, and what its scores should not be taken for."""

from collections.abc import Mapping
from itertools import groupby

from tsterm.analysis import cross_validation
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import Backtest, Rival
from tsterm.errors import TstermError
from tsterm.spec import arguments
from tsterm.spec.forecasters import BASELINES
from tsterm.wording import counted

SPOKEN = {"mean": "the mean", "weekly naive": "last week"}


def name_of(rival: Rival) -> str:
    """Name a baseline as it is spoken of, and a pin by its orders and its other options."""
    if rival.rolling is None:
        return SPOKEN.get(rival.name, rival.name)
    spec = arguments.from_pin(rival.name)
    orders = str(spec.model.order or (0, 0, 0)) + str(spec.model.seasonal or "")
    name = "automatic" if spec.model.automatic else f"ARIMA{orders.replace(' ', '')}"
    if spec.model.automatic and spec.model.forecaster:
        name, spec = spec.model.forecaster, spec.varied(model=None)
    rest = arguments.option_words(spec.varied(order=None, seasonal=None), ["model"])
    return " ".join([name, *(word.removeprefix("--") for word in rest)])


def method_notes(analysis: Analysis, result: Backtest) -> list[str]:
    series, at, window = analysis.series, result.origins, cross_validation.window(analysis)
    span = f"{series.label(at.stops[0] - 1)} to {series.label(at.stops[-1] - 1)}"
    apart = f", {at.stride} steps apart" if at.stride > 1 else ""
    data = f"the last {window:,} values" if window else "all the values up to it"
    notes = [f"The origins run from {span}{apart}. At each, the model was refitted to {data}."]
    if analysis.spec.model.chosen not in ("arima", *BASELINES):
        notes.append("Its choices, weights and bands came from earlier data alone.")
    elif analysis.spec.model.automatic and analysis.spec.model.chosen == "arima":
        choices = sorted(result.rolling.labels.items())
        firsts = (next(same) for _, same in groupby(choices, key=lambda choice: choice[1]))
        made = (f"{label} from {series.label(at.stops[row] - 1)}" for row, label in firsts)
        notes.append(f"The model was chosen from earlier data alone: {'; '.join(made)}.")
    return notes


def caveats(analysis: Analysis, result: Backtest, left_out: Mapping[str, TstermError]) -> list[str]:
    spec, rolling, count = analysis.spec, result.rolling, len(result.origins)
    said = []
    if not spec.model.automatic:
        said.append(
            "The order was given: if it was picked on all this data, the scores flatter it."
        )
    elif any(not arguments.from_pin(pin).model.automatic for pin in spec.backtest.pins):
        said.append("A pinned order that was picked on all this data is flattered by its scores.")
    columns = (analysis.series.regressor(name).column for name in analysis.series.regressors)
    if names := ", ".join(dict.fromkeys(columns)):
        said.append(f"These scores used the real future values of {names}.")
    if spec.backtest.origins and count < spec.backtest.origins:
        said.append(
            f"The series has room for {count:,} of the {spec.backtest.origins:,} origins asked for."
        )
    if rolling.failures:
        cause = rolling.failures[max(rolling.failures)].cause
        failed = counted(len(rolling.failures), "origin")
        said.append(f"The model failed at {failed}, which no score counts. {cause}")
    said += [f"The pin {pin} is left out. {failure.cause}" for pin, failure in left_out.items()]
    return said
