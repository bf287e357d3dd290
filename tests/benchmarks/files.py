"""Time the file reader against `pandas.read_csv` with date parsing, and time a panel's loaders.

python tests/benchmarks/files.py [ROWS]
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from tsterm.analysis.opening import open_dataset
from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec

GERMAN = {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y %H:%M"}


def cpu_seconds(job: Callable[[], object]) -> float:
    """Return the least of three runs."""
    runs = []
    for _ in range(3):
        start = time.process_time()
        job()
        runs.append(time.process_time() - start)
    return min(runs)


def files(rows: int) -> Iterator[tuple[str, str, dict]]:
    """Yield a name, a file's text, and the options that pandas needs to read it."""
    walk = (1e4 + np.random.default_rng(0).normal(size=rows).cumsum()).round(2)
    times = pd.date_range("2015-01-01", periods=rows, freq="min", name="time")
    frame = pd.DataFrame({"close": walk}, times)
    yield "two columns", frame.to_csv(), {}
    bars = frame.assign(open=walk + 1, high=walk + 2, low=walk - 2, volume=np.arange(rows) % 977)
    yield "six columns", bars.to_csv(float_format="%.2f"), {}
    gappy = frame.mask(frame > np.quantile(walk, 0.99)).to_csv(na_rep="null")
    yield "title and gaps", "Prices in €\n" + gappy, {"skiprows": 1}
    yield "decimal commas", frame.to_csv(**GERMAN), GERMAN


def panel(path: Path, count: int = 10_000, months: int = 100) -> None:
    dates = pd.date_range("2000-01-01", periods=months, freq="MS")
    index = pd.MultiIndex.from_product([[f"item{n}" for n in range(count)], dates])
    values = np.random.default_rng(0).normal(size=len(index)).round(3)
    pd.Series(values, index.set_names(["unique_id", "ds"]), name="y").to_csv(path)
    loaders = {item.name: item.load for item in open_dataset(DataSpec(str(path))).items}
    parsing = cpu_seconds(lambda: open_dataset(DataSpec(str(path))))
    loading = cpu_seconds(lambda: [load() for load in loaders.values()])
    print(f"{count:,} series: {parsing:.2f} s to parse, then {1e3 * loading / count:.2f} ms each")


def main(rows: int) -> None:
    print(f"{rows:,} rows, CPU seconds   tsterm  pandas  ratio")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.csv"
        for name, text, options in files(rows):
            path.write_text(text, encoding="utf-8")
            plain = partial(pd.read_csv, path, parse_dates=["time"], **options)
            read = partial(load, DataSpec(str(path)))
            np.testing.assert_allclose(read().values[-1], plain()["close"].dropna().iloc[-1])
            ours, theirs = cpu_seconds(read), cpu_seconds(plain)
            print(f"{name:28}{ours:8.2f}{theirs:8.2f}{ours / theirs:7.2f}")
        panel(path)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
