"""How an exported forecast has done since: its error, its bias and its bands."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.panel.tracking import Tracking, actuals_for, alone, track
from tsterm.data.series import Series
from tsterm.engine.progress import Progress
from tsterm.errors import DataError
from tsterm.sources.issued import read_issued
from tsterm.sources.registry import is_file
from tsterm.spec import edits
from tsterm.spec.data import DataSpec
from tsterm.views.actions import Action, Question
from tsterm.views.shapes import Axis, Band, Chart, Column, Layer, Line, Section, Sentence, Table
from tsterm.wording import counted

_ALWAYS_HELD = ("held80", "held95")
_CHOOSE = Action(
    "choose the forecast's file",
    Question(
        "Track a forecast",
        "The path of a forecast that was exported, for one series or a batch.",
        lambda path: edits.assign(forecast=path or None),
    ),
)


def score(analysis: Analysis) -> Section:
    """The file that the Spec names, against this series or all those of its panel."""
    if (path := analysis.spec.backtest.issued) is None:
        said = "Export a forecast now. Once the actual values are in, press enter here to score it."
        return Section("Track", (Sentence(said, "muted"),), actions=(_CHOOSE,))
    try:
        written = Path(path).expanduser().stat().st_mtime_ns
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error
    inputs = path, written, analysis.series, analysis.spec.data, analysis.progress
    return replace(scored(analysis.step(_tracked, *inputs)), actions=(_CHOOSE,))


def _tracked(path: str, _: int, series: Series, source: DataSpec, progress: Progress) -> Tracking:
    issued = read_issued(path)
    if not issued.names or source.location == "-" or not is_file(source.location):
        dataset = alone(replace(series, name=source.series or series.name))
    else:
        dataset = actuals_for(issued, replace(source, series=None))
    return track(issued, {source.location: dataset}, source.fill == "zero", progress.check)


def scored(found: Tracking) -> Section:
    overall, each = found.scores(by_series=False).iloc[0], found.scores(by_series=True)
    each = each.sort_values("missed", ascending=False, kind="stable")
    levels = [f"held{level}" for level in found.issued.levels]
    columns = (
        Column("name", "series"),
        Column("steps", optional=True),
        Column("actual", style="shared"),
        Column("forecast", style="shared"),
        Column("wape", "error", "percent"),
        Column("bias", style="percent"),
        *(Column(key, f"{key[4:]}% held", "percent", key != levels[-1]) for key in levels),
    )
    cells = [[name or found.issued.title for name in each.index]]
    cells += [each[column.key].tolist() for column in columns[1:]]
    table = Table(columns, list(zip(*cells, strict=True)))
    data = {
        key: float(overall.get(key, math.nan)) for key in ("wape", "bias", *_ALWAYS_HELD, *levels)
    }
    whole = {**data, "steps": int(overall["steps"]), "series": table, "notes": list(found.notes)}
    said = Sentence(_in_words(overall, len(each), found.issued.levels))
    notes = (Sentence(note, "muted") for note in found.notes)
    parts = (said, table) if len(each) > 1 else (said, _chart(found), table)
    return Section(f"Track · {found.issued.title}", (*parts, *notes), table, whole)


def _in_words(overall: "pd.Series[float]", count: int, levels: list[str]) -> str:
    over = counted(int(overall["steps"]), "forecast")
    if count > 1:
        over += f" of {count:,} series"
    if math.isnan(overall["wape"]):
        said = f"Over {over}, every actual value was zero, so there is no error in percent."
    else:
        bias = overall["bias"]
        side = f"{abs(bias):.1%} too {'high' if bias > 0 else 'low'}" if bias else "exact"
        said = f"Over {over}, the error was {overall['wape']:.1%}, and the total was {side}."
    bands = [f"the {level}% band held {overall[f'held{level}']:.0%}" for level in levels]
    return f"{said} Of the actual values, {' and '.join(bands)}." if bands else said


def _chart(found: Tracking) -> Chart:
    rows = found.rows
    x = np.arange(float(len(rows)))
    layers: list[Layer] = [
        Band(x, rows[f"lo{level}"].to_numpy(), rows[f"hi{level}"].to_numpy(), f"{level}%")
        for level in reversed(found.issued.levels)
    ]
    layers.append(Line(x, rows["forecast"].to_numpy(), "model", "forecast"))
    layers.append(Line(x, rows["actual"].to_numpy(), "data", "actual"))
    times = None if rows["clock"].isna().any() else pd.DatetimeIndex(rows["clock"])
    return Chart(tuple(layers), Axis("time", times))
