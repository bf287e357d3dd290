"""CPU time of the default forecast beside that of Chronos-2, a pretrained model, in one run.

    python -m venv chronos && chronos/bin/pip install chronos-forecasting pandas pyarrow
    python tests/benchmarks/peers/pretrained.py chronos/bin/python WINDOWS.parquet

The file has a row for each problem: its `task`, the `start` and `step` of its dates, and the lists
`past` and `future`. Each forecaster takes the problems one at a time in a process of its own, after
one of each task that is not timed. The weights are amazon/chronos-2, from huggingface.co.
"""

import json
import subprocess
import sys
import time

import pandas as pd


def ours():
    import tsterm

    def forecast(window):
        times = pd.date_range(window.start, periods=len(window.past), freq=window.step)
        tsterm.analyze(pd.Series(window.past, times)).forecast(len(window.future))

    return forecast


def theirs():
    import torch
    from chronos import Chronos2Pipeline

    # More threads would finish sooner, but spend more CPU time.
    torch.set_num_threads(1)
    pipeline = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")

    def forecast(window):
        past = torch.tensor(window.past, dtype=torch.float32)
        pipeline.predict_quantiles([past], len(window.future), [0.025, 0.1, 0.5, 0.9, 0.975])

    return forecast


def seconds(forecast, windows):
    for window in windows.groupby("task").head(1).itertuples():
        forecast(window)
    spent = []
    for window in windows.itertuples():
        began = time.process_time()
        forecast(window)
        spent.append(time.process_time() - began)
    return spent


def main(peer_python, path):
    table = pd.read_parquet(path, columns=["task"])
    for name, python in ("ours", sys.executable), ("theirs", peer_python):
        done = subprocess.run([python, __file__, name, path], stdout=subprocess.PIPE, check=True)
        table[name] = json.loads(done.stdout.splitlines()[-1])
    means = 1000 * table.groupby("task", sort=False).mean()
    means.loc["mean of the tasks"] = means.mean()
    means = means.set_axis(["tsterm, ms", "Chronos-2, ms"], axis=1)
    print(means.assign(ratio=means.iloc[:, 1] / means.iloc[:, 0]).round(1).to_string())


if __name__ == "__main__":
    if forecaster := {"ours": ours, "theirs": theirs}.get(sys.argv[1]):
        print(json.dumps(seconds(forecaster(), pd.read_parquet(sys.argv[2]))))
    else:
        main(*sys.argv[1:])
