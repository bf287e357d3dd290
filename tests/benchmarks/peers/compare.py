"""Time tsterm's public API beside its peers, by wall clock, and compare their likelihoods.

    python -m venv peers && peers/bin/pip install statsmodels statsforecast skforecast rustima
    python tests/benchmarks/peers/compare.py peers/bin/python [WORKLOAD ...]

R joins in if Rscript and its forecast package are installed.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec

HERE = Path(__file__).parent
PEERS = ("statsmodels", "statsforecast", "skforecast", "rustima")
PATIENCE = 45
"""Seconds after which a peer is stopped, and shown as slower than that."""


def monthly_panel(count, length=96):
    random = np.random.default_rng(1)
    month = np.arange(length) % 12
    season = random.normal(size=(count, 12))[:, month] * random.uniform(0, 4, (count, 1))
    level = random.normal(0.1, 0.5, (count, length)).cumsum(axis=1)
    return 100 + season + level + random.normal(size=(count, length))


def heavy_tailed_returns(length=3000):
    """Draw a GARCH(1,1) with Student's t errors, as daily returns have."""
    errors = np.random.default_rng(18).standard_t(4, length) / np.sqrt(2)
    returns, variance = np.empty(length), 1e-4
    for t, error in enumerate(errors):
        returns[t] = np.sqrt(variance) * error
        variance = 2e-6 + 0.08 * returns[t] ** 2 + 0.9 * variance
    return returns


def inputs():
    prices = np.log(load(DataSpec("sample:sp500")).values)
    air = np.log(load(DataSpec("sample:air")).values)
    demand = pd.read_csv(HERE.parents[1] / "data/taylor.csv")["value"].to_numpy(float)
    return {
        "grid": np.diff(np.log(load(DataSpec("sample:sp500", start="2007")).values[:2170])),
        "heavy_tails": heavy_tailed_returns(),
        "airline": air,
        "automatic": air,
        # Centring changes no exact likelihood. Far from zero, R's approximate one is 0.07 too high.
        "long_season": demand - demand.mean(),
        "backtest": prices[-2000:],
        "batch": monthly_panel(20),
    }


def run(command):
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return {"seconds": PATIENCE, "logliks": [], "stopped": True}
    if done.returncode:
        print(done.stderr[-400:], file=sys.stderr)
    return json.loads(done.stdout.splitlines()[-1]) if done.stdout.strip() else None


def shortfall(ours, theirs):
    pairs = zip(ours["logliks"], theirs["logliks"], strict=False)
    return max((peer - own for own, peer in pairs if peer is not None), default=0.0)


def main(peer_python, *chosen):
    commands = {"tsterm": [sys.executable, HERE / "workloads.py"]}
    commands |= {name: [peer_python, HERE / "workloads.py"] for name in PEERS}
    if shutil.which("Rscript"):
        commands["R"] = ["Rscript", HERE / "workloads.R"]
    leads, sound = [], True
    with tempfile.TemporaryDirectory() as folder:
        for workload, data in inputs().items():
            if chosen and workload not in chosen:
                continue
            np.savetxt(Path(folder) / f"{workload}.txt", data)
            results = {
                name: run([*start, name, workload, folder]) for name, start in commands.items()
            }
            ours = results.pop("tsterm")
            print(f"{workload}: tsterm {1000 * ours['seconds']:.2f} ms")
            results = {name: result for name, result in results.items() if result}
            for name, result in results.items():
                ratio, gap = result["seconds"] / ours["seconds"], shortfall(ours, result)
                more = ">" if result.get("stopped") else " "
                print(f"  {name:14}{more}{ratio:7.0f} times as long; its best lead {gap:+.3f}")
                # Automatic choices that differ in their differencing cannot be compared.
                sound &= gap <= 0.05 or workload == "automatic"
            leads.append(min(result["seconds"] for result in results.values()) / ours["seconds"])
    mean = statistics.geometric_mean(leads)
    print(f"Against the fastest peer: least {min(leads):.0f}, geometric mean {mean:.0f}")
    return 0 if sound and min(leads) >= 25 else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
