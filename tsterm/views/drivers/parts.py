"""The forecast, drawn as the sum of its parts."""

from itertools import cycle

import numpy as np

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.drivers.parts import parts
from tsterm.views import future_steps
from tsterm.views.drivers import marks
from tsterm.views.shapes import Chart, Column, Layer, Line, Rule, Section, Table, Tone

TONES: tuple[Tone, ...] = ("third", "good", "warn", "bad")


def plot(analysis: Analysis) -> Section:
    """Above, the forecast and its level. Below, what the season and each cause add to that."""
    split, series = parts(analysis), analysis.series
    steps, n = len(split.forecast), len(series)
    x, axis = np.arange(float(n), n + steps), future_steps.axis(series, steps)
    opening = future_steps.recent(series, max(steps // 2, 8), steps)
    whole: list[Layer] = [
        *marks.shades(analysis, steps, opening[0]),
        Line(np.arange(float(n)), series.values),
        Line(x, split.level, "other", "level"),
        Line(
            np.append(n - 1, x), np.append(series.values[-1], split.forecast), "model", "forecast"
        ),
    ]
    charts = [
        Chart(tuple(whole), axis, opening=opening, range_actions=marks.range_actions(analysis))
    ]
    added: list[Layer] = [Line(x, split.season, "muted", "season")] if split.season.any() else []
    acting = {name: path for name, path in split.causes.items() if path.any()}
    added += [Line(x, path, tone, name) for (name, path), tone in zip(acting.items(), cycle(TONES))]
    if added:
        charts.append(Chart((Rule(0.0), *added), axis, "added to the level", opening=opening))

    columns = {"forecast": split.forecast, "level": split.level, "season": split.season}
    for name, path in split.causes.items():
        columns[f"column {name}" if name in (*columns, "time") else name] = path
    rows = zip(
        future_steps.times(series, steps), *(c.tolist() for c in columns.values()), strict=True
    )
    table = Table((Column("time"), *(Column(key, style="shared") for key in columns)), list(rows))
    title = f"Parts of the forecast · {future_steps.span(series, modelling.horizon(analysis))}"
    return Section(title, tuple(charts), table, {"parts": table})
