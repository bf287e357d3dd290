"""One series' part in a batch: its forecast as plain columns, light to send between processes."""

from dataclasses import dataclass

import pandas as pd

from tsterm.analysis import forecasting, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.spec.spec import Spec
from tsterm.views.model.fit import model_notes


@dataclass(frozen=True, eq=False)
class Entry:
    model: str
    times: pd.DatetimeIndex | None
    numbers: dict[str, Floats]
    """By `number_keys`, each with a value for every step."""
    notes: tuple[str, ...]

    @property
    def steps(self) -> range:
        return range(1, len(self.numbers["forecast"]) + 1)


def number_keys(spec: Spec) -> list[str]:
    return [
        "forecast",
        *(f"{side}{level:g}" for level in spec.forecast.levels for side in ("lo", "hi")),
    ]


def entry(analysis: Analysis) -> Entry:
    series, spec = analysis.series, analysis.spec
    ahead, model = forecasting.forecast(analysis), modelling.arima(analysis)
    columns = [
        ahead.median,
        *(limit for level in spec.forecast.levels for limit in ahead.band(level)),
    ]
    label = ", ".join(
        filter(None, (model.label, model.transform.label, "blend" * bool(ahead.members)))
    )
    return Entry(
        label,
        series.future(len(ahead.median)),
        dict(zip(number_keys(spec), columns, strict=True)),
        (*series.notes, *model_notes(analysis)),
    )
