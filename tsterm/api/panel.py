"""Many series from Python: `batch` forecasts them, and `track` scores a forecast afterwards."""

import io
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd

from tsterm.analysis.opening import open_dataset
from tsterm.analysis.panel import batch as running
from tsterm.analysis.panel import tracking
from tsterm.analysis.panel.plan import Plan
from tsterm.api.data import labelled
from tsterm.api.keywords import taking
from tsterm.api.result import Result
from tsterm.data.dataset import Dataset
from tsterm.errors import DataError, UsageError
from tsterm.export.answer import Answer
from tsterm.export.endings import form_of
from tsterm.export.files import check_target, save
from tsterm.export.streams import STREAMS, clock_rows, open_stream
from tsterm.sources.files.datasets import dataset_of
from tsterm.sources.issued import Issued, issued_in, read_issued
from tsterm.sources.memory import frame_reading, from_data
from tsterm.spec.arguments import from_keywords
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import PARTS
from tsterm.views.backtest.track import scored
from tsterm.views.watchlist import batch as view


class Forecasts:
    """The results of a batch, as DataFrames."""

    def __init__(self, batch: running.Batch, results: list[running.BatchResult]) -> None:
        self._batch, self._results, self._summary = batch, results, view.BatchSummary(batch)
        for result in results:
            self._summary.add(result)

    def __repr__(self) -> str:
        return f"<{self._summary.in_a_line.removesuffix('.')}>"

    @property
    def forecasts(self) -> pd.DataFrame:
        """A row for each series and step."""
        return self._frames["forecasts"]

    @property
    def groups(self) -> pd.DataFrame:
        """With `by`, a row for each group and step, and then those of the grand total."""
        return self._frames["groups"]

    @property
    def totals(self) -> pd.DataFrame:
        """With `total`, a row for each series or group, and period."""
        return self._frames["totals"]

    @property
    def review(self) -> pd.DataFrame:
        """With `review=True`, a row for each series or group, with the most at stake first."""
        return self._frames["review"].sort_values("at_stake", ascending=False, ignore_index=True)

    @property
    def failures(self) -> dict[str, str]:
        """Why a series has no forecast, by its name."""
        return {r.name: str(r.plan) for r in self._results if not isinstance(r.plan, Plan)}

    @property
    def notes(self) -> list[str]:
        return self._summary.notes

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write what `tsterm batch -o` would. For a full report, give `review` and `by` first."""
        target, file = Path(path).expanduser(), io.BytesIO()
        if (form := form_of(target.name)) not in STREAMS:
            raise UsageError(f"A batch cannot be {target.name}.", f"Use {', '.join(STREAMS)}.")
        for source in self._batch.sources:
            check_target(target, overwrite, source)
        stream = open_stream(str(form), file, self._batch)
        for result in self._results:
            stream.add(result)
        stream.close()
        save(target, file.getvalue(), overwrite)

    @cached_property
    def _frames(self) -> dict[str, pd.DataFrame]:
        headers = view.sheet_headers(self._batch)
        rows: dict[str, list[tuple[object, ...]]] = {name: [] for name in headers}
        for result in self._results:
            if isinstance(result.plan, Plan):
                for name, columns in view.sheet_rows(result, result.plan, self._batch):
                    rows[name] += clock_rows(columns, headers[name])
        return {
            name: pd.DataFrame(rows[name], columns=list(kinds)).astype(
                {key: float for key, kind in kinds.items() if kind == "number"}
            )
            for name, kinds in headers.items()
        }


@taking(option for part in ("data", "model", "forecast", "backtest") for option in PARTS[part])
def batch(
    data: Any,
    *,
    review: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    **options: Any,
) -> Forecasts:
    """Forecast every series of a DataFrame, a SOURCE or a list of SOURCEs.

    More than one of `workers` starts processes, so a script needs `if __name__ == "__main__":`.
    """
    spec = from_keywords(options)
    job = running.Batch(sources_of(data, spec.data), spec, view.explain, review)
    results = list(job.run(workers, scheduler))
    if not any(isinstance(result.plan, Plan) for result in results):
        raise DataError("No series could be forecast.", str(results[0].plan))
    return Forecasts(job, results)


@taking(PARTS["data"])
def track(data: Any, forecast: Any, **options: Any) -> Result:
    """Score an exported forecast, a file or a DataFrame, against the actual values in `data`.

    The result has `wape`, `bias`, `held80` and `held95`, and a row for each of its `series`.
    """
    source, issued = from_keywords(options).data, _issued(forecast)
    if isinstance(data, str | os.PathLike):
        at = os.fspath(data)
        datasets = {at: tracking.actuals_for(issued, replace(source, location=at))}
    elif issued.names:
        datasets = {at: open_it() for at, open_it in sources_of(data, source).items()}
    else:
        datasets = {"": tracking.alone(from_data(*labelled(data, source)))}
    return tracked(issued, datasets, bool(source.series), source.fill == "zero")


def tracked(
    forecast: Any, datasets: Mapping[str, Dataset], is_part: bool, absent_is_zero: bool = False
) -> Result:
    found = tracking.track(_issued(forecast), datasets, absent_is_zero, is_part=is_part)
    return Result(partial(Answer, (scored(found),), list(found.notes)))


def _issued(forecast: Any) -> Issued:
    if isinstance(forecast, Forecasts):
        forecast = forecast.forecasts
    if isinstance(forecast, pd.DataFrame):
        return issued_in(forecast, "the forecast")
    if isinstance(forecast, str | os.PathLike):
        return read_issued(os.fspath(forecast))
    if not isinstance(forecast, Issued):
        raise UsageError("The forecast must be a file's path or a DataFrame.")
    return forecast


def sources_of(data: Any, source: DataSpec) -> dict[str, Callable[[], Dataset]]:
    named = [data] if isinstance(data, str | os.PathLike) else data
    if isinstance(named, list | tuple) and all(isinstance(n, str | os.PathLike) for n in named):
        if not named:
            raise UsageError("The list of sources is empty.")
        places = map(os.fspath, named)
        return {at: partial(open_dataset, replace(source, location=at)) for at in places}
    data, source = labelled(data, source)
    if isinstance(data, pd.DataFrame):
        return {"-": lambda: dataset_of(frame_reading(data, source))}
    series = from_data(data, source)
    return {"-": lambda: tracking.alone(series)}
