"""The forecast before and after a change to the future, and the difference in its total."""

from collections.abc import Iterator

import numpy as np

from tsterm.analysis import forecasting
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.drivers.what_if import before
from tsterm.spec import arguments
from tsterm.spec.edits import Shown, assign
from tsterm.spec.spec import Spec
from tsterm.views import future_steps
from tsterm.views.actions import Action
from tsterm.views.drivers import marks
from tsterm.views.shapes import Chart, Column, Layer, Line, Section, Sentence, Table
from tsterm.wording import figure

HOW = "Set a regressor's future, or mark an event ahead, to see both forecasts here."


def plot(analysis: Analysis) -> Section:
    series, now, other = analysis.series, forecasting.forecast(analysis).point, before(analysis)
    steps, n = len(now), len(series)
    x = future_steps.positions(series, steps)
    opening = future_steps.recent(series, max(steps // 2, 8), steps)
    layers: list[Layer] = [
        *marks.shades(analysis, steps, opening[0]),
        Line(np.arange(float(n)), series.values),
    ]
    said, table, data = Sentence(HOW, "muted"), None, None
    if other:
        was = forecasting.forecast(other.analysis).point
        name = "kept" if other.kept else "as it stands"
        layers.append(Line(x, np.append(series.values[-1], was), "other", name))
        said = Sentence(_difference(analysis, float(was.sum()), float(now.sum()), steps))
        columns = (Column(key, style="shared") for key in ("before", "after", "difference"))
        cells = (was.tolist(), now.tolist(), (now - was).tolist())
        rows = list(zip(future_steps.times(series, steps), *cells, strict=True))
        table = Table((Column("time"), *columns), rows)
        totals = {"before": float(was.sum()), "after": float(now.sum())}
        data = totals | {"difference": float((now - was).sum()), "steps": table}
    label = "what if" if other else "forecast"
    chart = Chart(
        (*layers, Line(x, np.append(series.values[-1], now), "model", label)),
        future_steps.axis(series, steps),
        opening=opening,
        range_actions=marks.range_actions(analysis),
    )
    return Section("What if", (chart, said), table, {"what_if": data}, list(_actions(analysis)))


def _difference(analysis: Analysis, was: float, now: float, steps: int) -> str:
    span = future_steps.span(analysis.series, steps)
    if np.isclose(was, now, rtol=1e-9, atol=0):
        return f"The total over {span} stays at {figure(now)}."
    share = f" ({abs(now / was - 1):.1%})" if was > 0 else ""
    return (
        f"The total over {span} {'rises' if now > was else 'falls'} by {figure(abs(now - was), 3)}"
        f"{share}, from {figure(was)} to {figure(now)}."
    )


def _actions(analysis: Analysis) -> Iterator[Action]:
    series = analysis.series
    for column in series.regressor_columns:
        yield marks.set_future(series, column)
    yield Action("keep this forecast", _keep)
    if analysis.spec.model.settings:
        yield Action("clear the typed values", assign(set=()))


def _keep(spec: Spec, shown: Shown) -> Spec:
    pin = arguments.to_pin(spec) or f"--model {spec.model.chosen}"
    pins = [*(other for other in spec.backtest.pins if other != pin), pin]
    return arguments.from_keywords({"pins": pins}, spec)
