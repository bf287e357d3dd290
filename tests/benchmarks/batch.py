"""Time and peak memory of `tsterm batch` on monthly series: python tests/benchmarks/batch.py [N]

The series get the default forecast, and totals over 20 groups. `N --no-groups` leaves those out,
as version 0.1.0 needs.

It runs a tenth of the series and then all, to show how each grows. Memory is read from Linux's
/proc, as the proportional set size of the command and its workers, which counts shared pages once.
"""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

MONTHS = 120
GROUPS = 20


def write_panel(path, count):
    """Write seeded series with a wandering level, noise and, for most, a season."""
    random = np.random.default_rng(0)
    shape = (count, MONTHS)
    level = 100 + random.normal(0.1, 1, shape).cumsum(axis=1)
    strength = random.choice([0, 3, 10], (count, 1))
    season = strength * np.tile(random.normal(size=(count, 12)), MONTHS // 12)
    frame = {
        "id": np.repeat([f"s{number}" for number in range(count)], MONTHS),
        "region": np.repeat([f"r{number % GROUPS}" for number in range(count)], MONTHS),
        "date": np.tile(pd.date_range("2015", periods=MONTHS, freq="MS"), count),
        "value": (level + season + random.normal(0, 2, shape)).ravel().round(2),
    }
    pd.DataFrame(frame).to_csv(path, index=False)


def megabytes(pid):
    with suppress(OSError, TypeError):
        own = int(re.search(r"Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own / 1024 + sum(map(megabytes, children))
    return 0


def measure(count, folder, options):
    panel, output = folder / f"{count}.csv", folder / f"{count}.parquet"
    write_panel(panel, count)
    began, peak = time.perf_counter(), 0
    words = [sys.executable, "-m", "tsterm", "batch", panel, "--horizon", "12", "-o", output]
    words += options
    with subprocess.Popen(words) as command:
        while command.poll() is None:
            peak = max(peak, megabytes(command.pid))
            time.sleep(0.2)
    seconds = time.perf_counter() - began
    done = pd.read_parquet(output)["series"].loc[lambda names: names.str.match(r"s\d")].nunique()
    print(f"{done:,} of {count:,} series of {MONTHS} months: {seconds:.1f} s, peak {peak:,.0f} MB")
    return seconds, peak


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    options = [] if "--no-groups" in sys.argv else ["--by", "region"]
    with tempfile.TemporaryDirectory() as name:
        measure(2, Path(name), options)  # Compiles the kernel, if it has to be.
        few, many = (measure(size, Path(name), options) for size in (count // 10, count))
    print(f"Ten times the series: {many[0] / few[0]:.1f}× time, {many[1] / few[1]:.2f}× memory")
