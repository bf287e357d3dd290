"""The series itself: what was read, and how it looks before and after differencing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from tsterm.analysis import anomalies, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats, Series
from tsterm.errors import DataError, ModelError
from tsterm.views.drivers.marks import range_actions, shades
from tsterm.views.model.fit import model_notes
from tsterm.views.risk.anomalies import marks
from tsterm.views.shapes import (
    Axis,
    Chart,
    Column,
    Layer,
    Line,
    Points,
    Rule,
    Section,
    Sentence,
    Table,
    Value,
)

MOST_MARKED = 200_000
"""In a longer series, finding the anomalies would hold up the other panes. Page 5 has them."""


def describe(analysis: Analysis) -> Section:
    series, values = analysis.series, analysis.series.values
    missing = int(np.count_nonzero(np.isnan(values)))
    dated = series.times is not None
    facts: dict[str, Value] = {
        "name": series.name,
        "n": len(values) - missing,
        "missing": missing,
        "start": series.label(0).replace(" ", "T") if dated else None,
        "end": series.label(len(values) - 1).replace(" ", "T") if dated else None,
        "first": float(values[0]),
        "last": float(values[-1]),
        "min": float(np.nanmin(values)),
        "max": float(np.nanmax(values)),
        "frequency": series.calendar.frequency,
        "period": analysis.training.cycle,
    }
    shown = [(k, f"{v:,.10g}" if isinstance(v, int | float) else v) for k, v in facts.items()]
    listing = Table((Column("fact", ""), Column("value", "")), [row for row in shown if row[1]])
    record = Table(tuple(Column(key) for key in facts), [tuple(facts.values())])
    return Section("Data", (listing,), record, facts)


def notes(analysis: Analysis) -> Section:
    """What was picked, dropped, assumed or simplified."""
    said = [*analysis.series.notes, *model_notes(analysis)]
    return Section("Notes", tuple(map(Sentence, said or ["Every row was read as it stands."])))


def raw(analysis: Analysis) -> Section:
    """The data alone, which needs no model."""
    return Section("Series", (_data_chart(analysis, ()),))


def plot(analysis: Analysis) -> Iterator[Section]:
    """The data, and below it the series as modelled. Each draft needs more than the last."""
    if analysis.spec.model.automatic and not modelling.is_prepared(analysis):
        yield raw(analysis)
    try:
        lower, allowed = _modelled_charts(analysis), _outlier_marks(analysis)
    except ModelError:
        # The panes that need the model say what is wrong with it.
        lower, allowed = (), []
    yield Section("Series", (_data_chart(analysis, allowed), *lower))
    with suppress(DataError):
        if len(analysis.series) <= MOST_MARKED and (found := anomalies.incidents(analysis)):
            yield Section("Series", (_data_chart(analysis, [*allowed, *marks(found)]), *lower))


def _line(series: Series, values: Floats, other: bool = False) -> Line:
    return Line(np.arange(float(len(series))), values, "other" if other else "data")


def _outlier_marks(analysis: Analysis) -> list[Layer]:
    """Mark where the ARIMA has a term for an outlier or a shift, as its notes say."""
    at = [each.position for each in modelling.prepared_data(analysis).regression.outliers]
    if not at:
        return []
    return [Points(np.array(at, float), analysis.series.values[at], "warn", "allowed for", "cross")]


def _data_chart(analysis: Analysis, marked: Sequence[Layer]) -> Chart:
    series = analysis.series
    layers = (*shades(analysis), _line(series, series.values), *marked)
    return Chart(layers, Axis("time", series.times), range_actions=range_actions(analysis))


def _modelled_charts(analysis: Analysis) -> tuple[Chart, ...]:
    prepared, series = modelling.prepared_data(analysis), analysis.series
    order, regression = prepared.order, prepared.regression
    steps = {
        prepared.transform.label: prepared.transform.label,
        "detrended": regression.trend,
        "cycles removed": regression.fourier,
        "drivers removed": regression.exogenous and regression.exogenous.past,
        "outliers removed": regression.outliers,
        f"d={order.d}": order.d,
        f"D={order.D}": order.D,
    }
    if not (done := [step for step, applies in steps.items() if applies]):
        return ()
    line = _line(series, modelling.modelled(analysis), other=True)
    layers = (Rule(0.0), line) if order.lost else (line,)
    return (Chart(layers, Axis("time", series.times), f"as modelled: {', '.join(done)}"),)
