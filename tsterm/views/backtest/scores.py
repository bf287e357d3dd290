"""The backtest's scores, its forecasts over what happened, and its errors by horizon."""

import math
from dataclasses import asdict
from itertools import cycle

import numpy as np

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import Backtest, Rival, backtest, pinned
from tsterm.data.series import Series
from tsterm.engine.evaluation.accuracy import Accuracy, held
from tsterm.engine.evaluation.origins import Positions
from tsterm.views import future_steps
from tsterm.views.backtest import by_step, verdict
from tsterm.views.backtest.notes import caveats, method_notes, name_of
from tsterm.views.shapes import (
    Axis,
    Chart,
    Column,
    Layer,
    Line,
    Part,
    Points,
    Rule,
    Section,
    Sentence,
    Table,
    Tone,
)
from tsterm.wording import counted

MEASURES = (
    Column("mae", "MAE"),
    Column("rmse", "RMSE"),
    Column("smape", "sMAPE", optional=True),
    Column("mase", "MASE"),
)
SCORES = (
    Column("forecast", ""),
    *MEASURES,
    Column("p_value", "p vs model", "p_value", optional=True),
)
PIN_TONES: tuple[Tone, ...] = ("third", "good", "warn", "bad")
LEGIBLE_STEPS = 100
"""About so many steps can be told apart in a pane. Zooming out shows the earlier ones."""
MOST_PATHS = 12
"""More forecasts than this in one plot run together, so it opens on the latest."""


def scores(analysis: Analysis) -> Section:
    result = backtest(analysis)
    pins, left_out = pinned(analysis)
    rivals, at = [*pins, *result.baselines], result.origins
    measured = {"model": _measures(result.accuracy) | {"p_value": None}}
    for rival in rivals:
        p_value = rival.test.p_value if rival.test else None
        measured[rival.key] = _measures(rival.accuracy) | {"p_value": p_value}
    rows = [(key, *numbers.values()) for key, numbers in measured.items()]
    names = ["this model", *(name_of(rival) for rival in rivals)]
    shown = [(name, *row[1:]) for name, row in zip(names, rows, strict=True)]

    test = result.best.test
    notes = [*caveats(analysis, result, left_out), *method_notes(analysis, result)]
    parts: tuple[Part, ...] = (
        verdict.in_full(result),
        *verdict.doubts(result),
        Table(SCORES, shown, ["model", *_tones(rivals, result)]),
        *(Sentence(text, "muted") for text in (*verdict.evidence(result), *notes)),
    )
    data = {
        "origins": len(at),
        "horizon": at.horizon,
        "stride": at.stride,
        "scores": measured,
        "verdict": result.verdict,
        "bands_fail": result.bands_fail,
        "latest_miss": result.latest_miss,
        "best_baseline": result.best.key,
        "diebold_mariano": test and {"loss": "absolute error", **asdict(test)},
        "notes": notes,
    }
    reach = future_steps.span(analysis.series, at.horizon)
    title = f"Backtest · {counted(len(at), 'origin')} · {reach} ahead"
    return Section(title, parts, Table(SCORES, rows), data)


def plot(analysis: Analysis) -> Section:
    """As many of the forecasts as do not overlap, over what happened."""
    result, series = backtest(analysis), analysis.series
    at, n = result.origins, len(series)
    rows = np.arange(len(at))[:: -math.ceil(at.horizon / at.stride)][::-1]
    targets = at.targets[rows]
    x, y, opening = targets, result.rolling.median[rows], None
    if at.horizon > 1:
        # Each path leaves from the last value that it knew, and a NaN parts it from the next.
        last = at.stops[rows] - 1
        x = np.column_stack([last, x, x[:, -1]])
        y = np.column_stack([series.values[last], y, np.full(len(rows), np.nan)])
        shown = min(MOST_PATHS, max(LEGIBLE_STEPS // at.horizon, 2))
        opening = (float(last[-shown]), n - 1.0) if len(rows) > shown else None
    start = max(0, targets[0, 0] - 1 - (n - targets[0, 0]) // 6)
    layers: list[Layer] = [
        Line(np.arange(float(start), n), series.values[start:], "data", "actual"),
        Line(x.ravel().astype(float), y.ravel(), "model", "forecast"),
    ]
    if len(misses := targets[held(result.actual, *result.band)[rows] == 0]):
        layers.append(Points(misses.astype(float), series.values[misses], "bad", "outside 95%"))
    axis = Axis("time", series.times)
    chart = Chart(tuple(layers), axis, log_y=analysis.spec.display.log_axis, opening=opening)
    return Section("Past forecasts", (chart,), _forecasts(series, result, rows))


def horizons(analysis: Analysis) -> Section:
    """Every measure at each step ahead, and a chart of the absolute error."""
    result = backtest(analysis)
    pins, steps = pinned(analysis)[0], range(1, result.origins.horizon + 1)
    scored = {"model": result.accuracy} | {r.key: r.accuracy for r in (*pins, *result.baselines)}
    rows = [(key, h, *_measures(each, h).values()) for key, each in scored.items() for h in steps]
    table = Table((Column("forecast", ""), Column("step"), *MEASURES), rows)
    if len(steps) == 1:
        return _lead(analysis, result, table)
    x, rivals = by_step.pooled(np.array(steps, float)), [*pins, result.best]
    lines = (
        Line(x, by_step.pooled(rival.accuracy.mae[1:]), tone, name_of(rival))
        for rival, tone in zip(rivals, _tones(rivals, result), strict=True)
    )
    layers: tuple[Layer, ...] = (
        Rule(0.0),
        *lines,
        Line(x, by_step.pooled(result.accuracy.mae[1:]), "model", "this model"),
    )
    chart = Chart(layers, Axis("lag"), by_step.pooling(len(steps)))
    return Section("MAE by steps ahead", (chart,), table, {"by_horizon": table})


def _lead(analysis: Analysis, result: Backtest, table: Table) -> Section:
    """With one step there is no curve by horizon, so show when the model gained and lost."""
    actual, best = result.actual[:, 0], result.best
    saved = np.abs(actual - best.median[:, 0]) - np.abs(actual - result.rolling.median[:, 0])
    line = Line(result.origins.stops.astype(float), np.nancumsum(saved), "model")
    chart = Chart((Rule(0.0), line), Axis("time", analysis.series.times))
    return Section(
        f"Error saved against {name_of(best)}, summed", (chart,), table, {"by_horizon": table}
    )


def _measures(accuracy: Accuracy, step: int = 0) -> dict[str, float | None]:
    return {column.key: float(getattr(accuracy, column.key)[step]) for column in MEASURES}


def _tones(rivals: list[Rival], result: Backtest) -> list[Tone]:
    pins = cycle(PIN_TONES)
    return [next(pins) if r.rolling else "other" if r is result.best else "plain" for r in rivals]


def _forecasts(series: Series, result: Backtest, rows: Positions) -> Table:
    targets = result.origins.targets[rows]
    times = targets.ravel() + 1 if series.times is None else series.times[targets.ravel()]
    steps = np.tile(np.arange(1, targets.shape[1] + 1), len(rows))
    grids = (grid[rows].ravel() for grid in (result.actual, result.rolling.median, *result.band))
    columns = ("time", "step", "actual", "forecast", "lo95", "hi95")
    cells = (column.tolist() for column in (times, steps, *grids))
    return Table(tuple(map(Column, columns)), list(zip(*cells, strict=True)))
