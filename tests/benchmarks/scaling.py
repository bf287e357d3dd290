"""Time every command through the API and the command line, as the series grows.

    python tests/benchmarks/scaling.py [LENGTH ...]

The series is an ARIMA(1,1,1) with a weekly season, whole or with 1% of it missing.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import tsterm
from tsterm.views.catalog import REPORTS

COMMANDS = [command for command in REPORTS if command != "relate"]
"""That one needs a second series."""
LENGTHS = (150, 5_000, 100_000, 1_000_000)


def draw(n, missing):
    random = np.random.default_rng(n)
    walk = lfilter([1, 0.3], [1, -0.5], random.normal(size=n)).cumsum()
    values = 5000 + walk + 3 * np.sin(2 * np.pi * np.arange(n) / 7)
    values[1:-1][random.random(n - 2) < missing] = np.nan
    return values


def through_api(command, values):
    start = time.perf_counter()
    tsterm.analyze(values, period=7).run(command)
    return time.perf_counter() - start


def through_command_line(command, path):
    """Return the seconds and the peak megabytes of the whole process."""
    words = [sys.executable, "-m", "tsterm", command, path, "--period", "7"]
    start = time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main(lengths):
    cases = [(n, missing) for n in lengths for missing in (0, 0.01)]
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        # A child inherits its parent's peak memory, so these run while the parent is small.
        for n, missing in cases:
            path = Path(folder) / "series.csv"
            pd.DataFrame({"value": draw(n, missing)}).to_csv(path, index=False, na_rep="NA")
            for command in COMMANDS:
                rows[command, missing, n] = through_command_line(command, path)
    for command in COMMANDS:
        through_api(command, draw(200, 0))
        for n, missing in cases:
            rows[command, missing, n] += (through_api(command, draw(n, missing)),)
    table = pd.DataFrame(rows, index=["process s", "peak MB", "API s"]).T
    table = table.rename_axis(["command", "missing", "n"]).sort_index()
    table["API growth"] = table["API s"] / table["API s"].groupby(level=[0, 1]).shift()
    print(table.round(3).to_string())


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]] or LENGTHS)
