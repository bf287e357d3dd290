"""An exported forecast, set against what then happened."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from tsterm.analysis.opening import open_dataset, open_series
from tsterm.data.calendar.durations import step_seconds
from tsterm.data.dataset import Dataset, Item
from tsterm.data.series import Floats, Series
from tsterm.errors import DataError, TstermError
from tsterm.sources.beside import OTHER_STEP
from tsterm.sources.issued import Issued
from tsterm.sources.registry import is_file, open_reading
from tsterm.spec.data import DataSpec
from tsterm.wording import counted, printable

_SHORTEST_MONTH = np.timedelta64(28, "D")
_OTHER_SCALE = 4
"""A month holds over four weeks, and a week seven days."""
_SAME_READING = (
    "Read the data as it was read for the forecast, with its --resample and --aggregate."
)


@dataclass(frozen=True, eq=False)
class Tracking:
    issued: Issued
    rows: pd.DataFrame
    """Those of its rows that have an `actual` value by now."""
    notes: tuple[str, ...] = ()

    def scores(self, by_series: bool) -> pd.DataFrame:
        """Return `steps`, `actual`, `forecast`, `wape`, `bias`, and `held80` and the like."""
        rows = self.rows
        actual, miss = rows["actual"], rows["forecast"] - rows["actual"]
        sums = {"steps": 1, "actual": actual, "forecast": rows["forecast"]}
        sums |= {"size": actual.abs(), "missed": miss.abs(), "bias": miss}
        held = {}
        for level in self.issued.levels:
            low, high = rows[f"lo{level}"], rows[f"hi{level}"]
            is_inside = ((low <= actual) & (actual <= high)).astype(float)
            held[f"held{level}"] = is_inside.where(low.notna() & high.notna())
        keys = rows["series"] if by_series else np.zeros(len(rows))
        found = pd.DataFrame(sums).groupby(keys, sort=False).sum()
        size = found.pop("size").replace(0, np.nan)
        found = found.assign(wape=found["missed"] / size, bias=found["bias"] / size)
        return found.join(pd.DataFrame(held, rows.index).groupby(keys, sort=False).mean())


def actuals_for(issued: Issued, source: DataSpec) -> Dataset:
    """Read a source so as to find the series that a forecast is of."""
    if not issued.names or not is_file(source.location):
        return alone(open_series(source))
    if not (source.key_columns or source.series):
        # One new month has a row a series, which shows no keys. The forecast's names do.
        for name in issued.names[:3]:
            keys = open_reading(replace(source, series=name.rpartition(":")[2])).panel.keys
            if keys:
                return open_dataset(
                    replace(source, key_columns=tuple(str(k.position) for k in keys))
                )
    return open_dataset(source)


def alone(series: Series) -> Dataset:
    return Dataset((Item((series.name,), series.name, lambda: series),))


def track(
    issued: Issued,
    datasets: Mapping[str, Dataset],
    absent_is_zero: bool = False,
    check: Callable[[], None] = lambda: None,
    is_part: bool = False,
) -> Tracking:
    """Score a forecast on the datasets of some sources. A series that they lack is left out.

    If the user has picked a part of the data, the other series are not missed.
    """
    rows, actual = issued.rows, np.full(len(issued.rows), np.nan)
    finders = [_Finder(source, dataset, issued.names) for source, dataset in datasets.items()]
    columns = {key: rows[key].to_numpy() for key in ("clock", "observation", "step")}
    columns["instant"] = rows["instant"].dt.tz_localize(None).to_numpy()
    absent, failures, ends = [], [], []
    usual = np.full(len(rows), np.nan)
    for name, at in rows.groupby("series", sort=False).indices.items():
        check()
        matches = ((f.dataset, item) for f in finders if (item := f.find(str(name), len(finders))))
        if (match := next(matches, None)) is None:
            absent.append(str(name))
            continue
        try:
            series = match[1].load()
            actual[at] = _actuals(
                {key: each[at] for key, each in columns.items()}, series, match[0]
            )
            usual[at] = np.nanmean(np.abs(series.values)) if _has_short_steps(series) else np.nan
            ends.append(series.label(len(series) - 1))
        except TstermError as failure:
            failures.append((str(name), failure))
    if absent and absent_is_zero and not is_part:
        is_due = rows["clock"].isin(rows["clock"][~np.isnan(actual)])
        actual[is_due & rows["series"].isin(absent)] = 0.0
    if np.isnan(actual).all():
        raise _nothing_to_score(issued, absent, failures, ends)
    _require_one_scale(rows, usual)
    scored = rows.assign(actual=actual)[~np.isnan(actual)]
    notes = _notes(issued, scored, [] if is_part else absent, failures, absent_is_zero)
    return Tracking(issued, scored, tuple(notes))


def _has_short_steps(series: Series) -> bool:
    return 0 < (step_seconds(series) or 0) < pd.Timedelta(_SHORTEST_MONTH).total_seconds()


def _require_one_scale(rows: pd.DataFrame, usual: Floats) -> None:
    """A forecast of one step does not show its length, except by its size beside the data."""
    is_known = ~np.isnan(usual)
    if rows["clock"].nunique() == 1 and is_known.any():
        size, level = rows["forecast"][is_known].abs().sum(), usual[is_known].sum()
        if size > _OTHER_SCALE * level > 0:
            raise DataError(
                f"The forecast is {size / level:,.0f} times the data's usual value, so it seems "
                "to be of a longer step.",
                _SAME_READING,
            )


class _Finder:
    """Finds a dataset's series by the name that an export gave it."""

    def __init__(self, source: str, dataset: Dataset, names: Sequence[str]) -> None:
        self.dataset, self._source, self._names = dataset, source, names
        self._by_name = {printable(item.name): item for item in dataset.items}
        self._by_label: dict[str, list[Item]] = {}
        for item in dataset.items:
            for label in set(item.key):
                self._by_label.setdefault(printable(label), []).append(item)
        origins = {name.partition(":")[0] for name in names if ":" in name}
        self._is_renamed = len(origins) == 1

    def find(self, name: str, sources: int) -> Item | None:
        name, items = printable(name), self.dataset.items
        if item := self._named(name):
            return item
        # A batch of several sources writes `SOURCE` or `SOURCE:ID`.
        if len(items) == 1 and not self.dataset.key_names:
            is_only = sources == 1 and len(self._names) <= 1
            return items[0] if is_only or self._is_source(name) else None
        for colon in (at for at, letter in enumerate(name) if letter == ":"):
            is_ours = self._is_source(name[:colon]) or (self._is_renamed and sources == 1)
            if is_ours and (item := self._named(name[colon + 1 :])):
                return item
        return None

    def _named(self, name: str) -> Item | None:
        """A key may have gained a column since: `north` is `north/tea` if that is the only one."""
        if name in self._by_name:
            return self._by_name[name]
        first, *others = name.split("/")
        found = [item for item in self._by_label.get(first, []) if set(others) <= set(item.key)]
        return found[0] if len(found) == 1 else None

    def _is_source(self, name: str) -> bool:
        return PurePath(name).name == PurePath(printable(self._source)).name


def _actuals(rows: Mapping[str, np.ndarray], series: Series, dataset: Dataset) -> Floats:
    """Return the series' value at the time of each row, or NaN."""
    wanted = rows["clock"]
    if np.isnat(wanted).all():
        return _by_number(rows, series)
    if series.times is None:
        raise DataError("The forecast has dates, and the data has none.", "Name a --time-column.")
    known = series.times.tz_localize(None).to_numpy()
    if series.times.tz is not None and not np.isnat(rows["instant"]).any():
        wanted, known = rows["instant"], series.times.tz_convert(None).to_numpy()
    steps = [np.diff(times).min() for times in (wanted, known) if len(times) > 1]
    # A month is the same month whichever of its days it is dated by.
    unit = "M8[M]" if steps and min(steps) >= _SHORTEST_MONTH else "M8[us]"
    wanted, known = wanted.astype(unit), known.astype(unit)
    during = known[(known >= wanted.min()) & (known <= wanted.max())]
    is_finer = 2 * np.count_nonzero(np.isin(during, wanted)) < len(during)
    # A weekend may part any two rows, so the data's own calendar says how long its step is.
    own_step = np.timedelta64(round(step_seconds(series) or 0), "s")
    if is_finer or (len(steps) == 2 and own_step > OTHER_STEP * steps[0]):
        raise DataError(
            f"The data is {series.calendar.frequency}, and the forecast has another step.",
            _SAME_READING,
        )
    order = np.argsort(known, kind="stable")
    at = order[np.minimum(np.searchsorted(known[order], wanted), len(known) - 1)]
    values = np.where(known[at] == wanted, series.values[at], np.nan)
    if dataset.absent_is_zero and dataset.span:
        opening = dataset.span.start.tz_localize(None).to_datetime64().astype(unit)
        values[(wanted >= opening) & (wanted < known[0])] = 0.0
    return values


def _by_number(rows: Mapping[str, np.ndarray], series: Series) -> Floats:
    numbers = rows["observation"]
    if np.isnan(numbers).any() and len(series) <= len(numbers):
        numbers = rows["step"]  # The data can only be the new values alone.
    if np.isnan(numbers).any():
        raise DataError(
            "The forecast has no dates, so it does not say where in the data it starts.",
            "Give --start the number of the first observation that it forecast.",
        )
    at = numbers.astype(np.int64) - 1
    is_known = (at >= 0) & (at < len(series))
    return np.where(is_known, series.values[np.where(is_known, at, 0)], np.nan)


def _nothing_to_score(
    issued: Issued,
    absent: Sequence[str],
    failures: Sequence[tuple[str, TstermError]],
    ends: Sequence[str],
) -> TstermError:
    if failures and not ends:
        return failures[0][1]
    if not ends:
        return DataError(
            f"The data has none of the series of {issued.title}, such as {absent[0]!r}.",
            "Read it as it was read for the forecast, with the same --key-columns and --column.",
        )
    first = issued.rows["clock"].min()
    start = "" if pd.isna(first) else f", which starts at {str(first).removesuffix(' 00:00:00')}"
    return DataError(
        f"The data ends at {max(ends)} and has no value for any time of {issued.title}{start}.",
        "Give a source with the actual values of those times.",
    )


def _notes(
    issued: Issued,
    scored: pd.DataFrame,
    absent: Sequence[str],
    failures: Sequence[tuple[str, TstermError]],
    absent_is_zero: bool,
) -> Iterator[str]:
    if absent:
        lacks = f"The data lacks {len(absent):,} of the series, such as {absent[0]!r}"
        left_out = ", which are left out. If they sold nothing, add --fill zero."
        yield lacks + (", which are taken as zero." if absent_is_zero else left_out)
    if failures:
        name, failure = failures[0]
        yield f"{len(failures):,} of the series could not be scored, such as {name!r}: {failure}"
    waiting = int(issued.rows["series"].isin(scored["series"]).sum()) - len(scored)
    if waiting:
        yield f"There is no actual value yet for {counted(waiting, 'more forecast')}."
