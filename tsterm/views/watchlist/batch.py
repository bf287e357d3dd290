"""A batch's results as columns, which every format and the Python API share."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.panel.batch import Batch, BatchResult
from tsterm.analysis.panel.plan import Plan
from tsterm.analysis.totals import band_keys
from tsterm.spec.spec import OPTIONS, Spec
from tsterm.views.model.fit import model_notes
from tsterm.views.model.totals import period_names
from tsterm.views.shapes import Value

Kind = Literal["text", "whole", "time", "number"]
Columns = dict[str, Any]
"""Each holds a value for every row. One of times is a DatetimeIndex, or None if undated."""

MOST_KINDS_OF_NOTE = 100
_OWN_KEYS = (
    *("series", "step", "time", "model", "notes", "error", "flags", "mean", "level", "period"),
    *("start", "end", "so_far", "year_ago", "options", "total", "at_stake", "verdict"),
)


def explain(analysis: Analysis) -> Sequence[str]:
    """Return the notes on the model that makes the forecast, without fitting another."""
    if analysis.spec.model.chosen == "arima":
        return model_notes(analysis)
    return modelling.fitted(analysis).notes


def number_keys(spec: Spec) -> list[str]:
    return ["forecast", *band_keys(spec.forecast.levels)]


def header(batch: Batch) -> dict[str, Kind]:
    """Return the columns of the one long table that CSV and Parquet hold."""
    kinds: dict[str, Kind] = {"series": "text", "step": "whole", "time": "time"}
    kinds |= dict.fromkeys(number_keys(batch.spec), "number")
    kinds |= {"model": "text", "notes": "text"}
    if batch.reviewed:
        kinds |= {"error": "number", "flags": "text"}
    if batch.spec.data.by or batch.spec.forecast.total:
        kinds |= {"mean": "number"}
    if batch.spec.data.by:
        kinds |= {"level": "text"}
    if batch.spec.forecast.total:
        kinds |= {"period": "text", "end": "time", "year_ago": "number"}
    if batch.has_choices:
        kinds |= {"options": "text"}
    return kinds | dict.fromkeys(label_keys(batch).values(), "text")


def label_keys(batch: Batch) -> dict[str, str]:
    """Name a column for each key, clear of the names that the numbers have."""
    taken = {*number_keys(batch.spec), *_OWN_KEYS}
    return {name: f"key {name}" if name in taken else name for name in batch.label_names}


def step_columns(result: BatchResult, plan: Plan, batch: Batch) -> Columns:
    """Return a row a step. The notes are on the first alone."""
    count = len(plan.steps)
    columns: Columns = {key: [value] * count for key, value in _about(result, plan, batch).items()}
    columns |= {"step": list(plan.steps), "time": plan.times, "mean": plan.mean.tolist()}
    columns |= {key: values.tolist() for key, values in plan.numbers.items()}
    return columns | {"notes": [" ".join(plan.notes) or None] + [None] * (count - 1)}


def total_columns(result: BatchResult, plan: Plan, batch: Batch) -> Columns | None:
    """Return a row a period. `start` and `time` are its first step, and `end` is its last."""
    if (found := plan.totals) is None:
        return None
    runs, count = found.periods, len(found.periods.starts)
    columns: Columns = {key: [value] * count for key, value in _about(result, plan, batch).items()}
    columns |= {key: values.tolist() for key, values in found.numbers.items()}
    starts = None if plan.times is None else plan.times[runs.starts]
    return columns | {
        "period": list(period_names(runs, times_of(plan))),
        "start": starts,
        "time": starts,
        "end": None if plan.times is None else plan.times[runs.stops - 1],
        "mean": columns["forecast"],
        "so_far": found.so_far.tolist(),
        "year_ago": found.year_ago.tolist(),
    }


def review_columns(result: BatchResult, plan: Plan, batch: Batch) -> Columns | None:
    """Return one row."""
    if (found := plan.review) is None:
        return None
    row = _about(result, plan, batch) | {
        "total": found.total,
        "year_ago": found.year_ago,
        "at_stake": found.at_stake,
        "verdict": found.verdict,
    }
    return {key: [value] for key, value in row.items()}


def sheet_headers(batch: Batch) -> dict[str, dict[str, Kind]]:
    """Return the columns of the separate tables that a workbook and the Python API hold."""
    whole, numbers = header(batch), dict.fromkeys(number_keys(batch.spec), "number")
    names = ["series", *label_keys(batch).values()]
    kinds: dict[str, Any] = whole | dict.fromkeys(("total", "at_stake", "so_far"), "number")
    kinds |= {"year_ago": "number", "start": "time", "end": "time"}
    level, mean, options = ([key] if key in whole else [] for key in ("level", "mean", "options"))
    steps = ["step", "time", *numbers, *mean, "model", "notes", *options]
    sheets = {
        "forecasts": [*names, *steps],
        "groups": [*names, "level", "step", "time", *numbers],
        "totals": [*names, *level, "period", "start", "end", *numbers, "so_far", "year_ago"],
        "review": [*names, *level, "total", "year_ago", "error", "at_stake", "flags", "verdict"],
    }
    return {name: {key: kinds.get(key, "text") for key in keys} for name, keys in sheets.items()}


def sheet_rows(result: BatchResult, plan: Plan, batch: Batch) -> Iterator[tuple[str, Columns]]:
    """Yield what a result adds to each of those tables."""
    yield "forecasts" if result.level == "series" else "groups", step_columns(result, plan, batch)
    for name, find in (("totals", total_columns), ("review", review_columns)):
        if columns := find(result, plan, batch):
            yield name, columns


def times_of(plan: Plan) -> Sequence[Value]:
    """Return the time of each step, or for undated data its number, counting on from the data."""
    if plan.times is None:
        return [plan.observed + step for step in plan.steps]
    return list(plan.times)


def own_options(spec: Spec, shared: Spec) -> str:
    """Return the options that were chosen for one series and not for all."""
    own = (o for o in OPTIONS.values() if o.name != "series" and o.of(spec) != o.of(shared))
    return shlex.join(word for o in own if o.of(spec) != o.default for word in o.words(o.of(spec)))


def _about(result: BatchResult, plan: Plan, batch: Batch) -> dict[str, Any]:
    about: dict[str, Any] = {"series": result.name, "model": plan.model, "level": result.level}
    if plan.review:
        about |= {"error": plan.review.error, "flags": " ".join(plan.review.flags) or None}
    if result.spec and batch.has_choices:
        about["options"] = own_options(result.spec, batch.spec) or None
    return about | {key: result.labels.get(name) for name, key in label_keys(batch).items()}


class BatchSummary:
    """What a batch has come to: how many series it forecast, and each kind of note, once."""

    def __init__(self, batch: Batch) -> None:
        self.forecast = self.failed = self.ended = 0
        self._batch = batch
        self._counts = Counter[str]()
        self._examples: dict[str, tuple[str, str, bool]] = {}

    def add(self, result: BatchResult) -> None:
        if not isinstance(result.plan, Plan):
            self.failed += result.level == "series"
            return
        if result.level == "series":
            self.forecast += 1
            self.ended += result.plan.ended is not None
        for note in dict.fromkeys(result.plan.notes):
            # Notes that differ only in their numbers, dates and names are printed as one.
            kind = re.sub(r"'[^']*'|-?\d[\d,.:-]*|s\b|the first ", "", note)
            if kind in self._counts or len(self._counts) < MOST_KINDS_OF_NOTE:
                name, first, is_same = self._examples.get(kind, (result.name, note, True))
                self._examples[kind] = name, first, is_same and note == first
                self._counts[kind] += 1

    @property
    def notes(self) -> list[str]:
        notes = list(self._batch.notes)
        for kind, count in self._counts.most_common():
            name, note, is_same = self._examples[kind]
            who = f"{count:,} series" if is_same else f"{name} (and {count - 1:,} more like it)"
            notes.append(f"{who if count > 1 else name}: {note}")
        return notes

    @property
    def in_a_line(self) -> str:
        line = f"Forecast {self.forecast:,} series"
        if self.ended:
            line += f", of which {self.ended:,} {'has' if self.ended == 1 else 'have'} ended"
        if self.failed:
            line += f"; {self.failed:,} failed"
        return f"{line}."
