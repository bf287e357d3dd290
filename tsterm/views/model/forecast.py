"""The forecast, as a fan of bands and as numbers."""

from collections.abc import Iterator

import numpy as np

from tsterm.analysis import forecasting, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.holdout import holdout
from tsterm.data.series import Floats
from tsterm.engine.models.bounds import FittedBounded
from tsterm.engine.models.forecast import Forecast
from tsterm.views import future_steps
from tsterm.views.drivers.marks import range_actions, shades
from tsterm.views.drivers.words import driver_notes
from tsterm.views.model import next_values
from tsterm.views.model.fit import model_data, model_notes
from tsterm.views.risk.threshold import answer
from tsterm.views.shapes import (
    Band,
    Chart,
    Column,
    Layer,
    Line,
    Part,
    Rule,
    Section,
    Sentence,
    Table,
)
from tsterm.wording import figure


def plot(analysis: Analysis) -> Section:
    """Recent history and the forecast. Zooming out shows the rest of the series."""
    known, actual = _split(analysis)
    ahead, series, spec = forecasting.forecast(known), known.series, analysis.spec
    steps = len(ahead.point)
    layers = (*shades(known, steps), *_layers(known, ahead, actual))
    can_log = (
        spec.display.log_axis and min(np.nanmin(analysis.series.values), ahead.point.min()) > 0
    )
    history = max(2 * steps, min(3 * modelling.period(known), 10 * steps), 40)
    chart = Chart(
        layers,
        future_steps.axis(series, steps),
        _caption(known),
        log_y=bool(can_log),
        opening=future_steps.recent(series, history, steps),
        range_actions=range_actions(analysis),
    )
    said = []
    if actual is not None:
        said.append(_holdout_score(ahead, actual, max(spec.forecast.levels)))
    if spec.forecast.threshold is not None:
        said.append(answer(known, spec.forecast.threshold).sentence)
    if spec.display.log_axis and not can_log:
        said.append(Sentence("A log axis needs positive values, so this one is linear.", "warn"))
    parts: tuple[Part, ...] = (
        next_values.ribbon(series, ahead, max(spec.forecast.levels)),
        chart,
        *said,
    )
    return Section(_title(known, ahead, actual), parts, _table(known, ahead, actual))


def numbers(analysis: Analysis) -> Section:
    known, actual = _split(analysis)
    ahead, threshold = forecasting.forecast(known), analysis.spec.forecast.threshold
    table = _table(known, ahead, actual)
    data: dict[str, object] = {"forecast": table, "notes": list(_notes(known, ahead, actual))}
    if threshold is not None:
        data["threshold"] = answer(known, threshold).data
    return Section(_title(known, ahead, actual), (table,), table, data)


def arima(analysis: Analysis) -> Section:
    """The ARIMA model of the same data, which the blend of a long series does without."""
    return Section("Model", (), data={"model": model_data(modelling.arima(_split(analysis)[0]))})


def _split(analysis: Analysis) -> tuple[Analysis, Floats | None]:
    """Return what to forecast from, and the values held out, if any are."""
    if not analysis.spec.forecast.holdout:
        return analysis, None
    parts = holdout(analysis)
    return parts.known, parts.actual


def _layers(known: Analysis, ahead: Forecast, actual: Floats | None) -> Iterator[Layer]:
    """Yield the layers from back to front."""
    values, spec = known.series.values, known.spec
    x = future_steps.positions(known.series, len(ahead.point))

    def joined(path: Floats) -> Floats:
        return np.concatenate([values[-1:], path])

    for level in reversed(spec.forecast.levels):
        lower, upper = ahead.band(level)
        yield Band(x, joined(lower), joined(upper), f"{level:g}%")
    if spec.display.paths:
        yield from (
            Line(x, joined(path), "muted")
            for path in forecasting.paths(known, spec.display.paths).T
        )
    if spec.forecast.threshold is not None:
        yield Rule(spec.forecast.threshold, tone="warn", label=f"{spec.forecast.threshold:,.10g}")
    yield Line(np.arange(float(len(values))), values)
    yield Line(x, joined(ahead.point), "model", _name(known))
    if actual is not None:
        yield Line(x, joined(actual), "data", "held out")


def _table(known: Analysis, ahead: Forecast, actual: Floats | None) -> Table:
    columns, values = [Column("time"), Column("forecast", style="shared")], [ahead.point]
    levels = known.spec.forecast.levels
    for level in levels:
        inner = level != max(levels)
        columns += [Column(f"{side}{level:g}", None, "shared", inner) for side in ("lo", "hi")]
        values += ahead.band(level)
    if actual is not None:
        columns.append(Column("actual", style="shared"))
        values.append(actual)
    columns += [Column(name.lower(), name, "shared", optional=True) for name in ahead.members]
    values += ahead.members.values()
    times = future_steps.times(known.series, len(ahead.point))
    return Table(tuple(columns), list(zip(times, *(v.tolist() for v in values), strict=True)))


def _title(known: Analysis, ahead: Forecast, actual: Floats | None) -> str:
    kind = "Forecast" if actual is None else "Hold-out"
    return f"{kind} · {future_steps.span(known.series, len(ahead.point))}"


def _name(known: Analysis) -> str:
    """Say which point forecast it is, where the mean and the median may differ."""
    if forecasting.gives_mean(known):
        return "mean"
    return "median" if modelling.fitted(known).transform.label else "forecast"


def _caption(known: Analysis) -> str:
    garch = forecasting.volatility(known)
    return f"{garch.name} bands" if garch else ""


def _holdout_score(ahead: Forecast, actual: Floats, level: float) -> Sentence:
    seen = ~np.isnan(actual)
    lower, upper = ahead.band(level)
    inside = np.count_nonzero((lower <= actual) & (actual <= upper))
    error = figure(float(np.abs(actual - ahead.point)[seen].mean()), 3)
    return Sentence(f"MAE {error} · {inside:,} of {seen.sum():,} in the {level:g}% band")


def _notes(known: Analysis, ahead: Forecast, actual: Floats | None) -> Iterator[str]:
    if actual is not None:
        yield f"The model has not seen the last {future_steps.span(known.series, len(actual))}."
    model = modelling.fitted(known)
    yield from (
        model_notes(known)
        if known.spec.model.chosen == "arima"
        else (*model.notes, *driver_notes(known))
    )
    if forecasting.gives_mean(known):
        yield "The forecast is the mean, so its steps add up to the expected total."
    elif (scale := model.transform.label) and not ahead.members:
        yield f"The forecast is the median, transformed back from the {scale} scale."
    if ahead.members:
        shares = ", ".join(f"{member.name} {member.weight:.0%}" for member in model.members)
        yield f"The forecast is a blend ({shares}), with bands from its own past errors."
    if isinstance(model, FittedBounded):
        yield from model.bounds_in_words(len(ahead.point), max(known.spec.forecast.levels))
    if garch := forecasting.volatility(known):
        yield f"The bands follow the volatility of the moment, by {garch.label}."
