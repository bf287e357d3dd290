"""Time the dashboard as a user meets it, in a pseudo-terminal.

    python -m tests.benchmarks.dashboard [launch] [first] [keys] [sent] [search] [memory]

Launch times are given as multiples of importing statsmodels' ARIMA, measured in the same run.
"""

import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.tui.terminal import Terminal
from tsterm.config import cache_dir
from tsterm.engine import warmup

SIZE = (160, 45)
PLOT = "[\u2801-\u28ff]{8}"
REPEATS = 5
ALL_PANES = range(2, SIZE[1] - 2)
ABOVE_THE_TABLE = range(2, 18)
"""The series as modelled, and the forecast. The status line goes on to wait for the backtest."""
DOWN, UP = "\x1b[B", "\x1b[A"


def import_seconds():
    def once():
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import statsmodels.tsa.arima.model"], check=True)
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(REPEATS))


def panes(terminal, rows):
    """Return the cells of these rows, with their colours."""
    return [dict(terminal.screen.buffer[y]) for y in rows]


def record(terminal, quiet, rows=ALL_PANES):
    """Return when a plot was first on screen, and when the panes last changed.

    Bytes are timed as they come and interpreted afterwards, so that pyte takes no CPU meanwhile.
    """
    first = last = None
    for moment, data in terminal.listen(quiet):
        before = panes(terminal, rows)
        terminal.show(data)
        if panes(terminal, rows) != before:
            last = moment
            first = first or (moment if re.search(PLOT, terminal.text) else None)
    return first, last


def settle(terminal):
    terminal.expect(r"AICc -?\d")
    while terminal.read(quiet=1.0) or re.search("ing…|cancels", terminal.text):
        pass


def launch_once(quiet, env=None):
    with Terminal(size=SIZE, env=env) as terminal:
        first, last = record(terminal, quiet)
        while re.search("Waiting|Compiling", terminal.text):
            last = record(terminal, quiet)[1] or last
        return first - terminal.began, last - terminal.began


def report_launch(name, seconds, yardstick):
    print(f"{name:<44}{seconds:7.2f} s  {seconds / yardstick:5.2f} × the import")


def launch():
    yardstick, runs = import_seconds(), [launch_once(quiet=3.0) for _ in range(REPEATS)]
    first, complete = np.median(runs, axis=0)
    report_launch("Launch to the first plot", first, yardstick)
    report_launch("Launch to a complete page 1", complete, yardstick)


def first():
    with tempfile.TemporaryDirectory() as empty:
        plot, complete = launch_once(quiet=3.0, env={"NUMBA_CACHE_DIR": empty})
    yardstick = import_seconds()
    report_launch("First ever launch, to the first plot", plot, yardstick)
    report_launch("First ever launch, to a complete page 1", complete, yardstick)


def report_keys(name, seconds):
    middle, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print(f"{name:<44}median {middle:4.0f} ms  worst {worst:4.0f} ms  of {len(seconds)}")


def keys():
    """Each press of p or q brings a model that was not on screen before."""
    for name, presses, rows in (
        ("p and q, every pane", "pppqPPPqpppqPPP", ALL_PANES),
        ("h, every pane", "hhhhh", ALL_PANES),
        ("d and l, series and forecast", "DlddlD", ABOVE_THE_TABLE),
        ("d and l, every pane", "DlddlD", ALL_PANES),
    ):
        with Terminal("sample:sp500", "--log", "--order", "0,1,0", size=SIZE) as terminal:
            delays = []
            for key in presses:
                settle(terminal)
                began = time.perf_counter()
                terminal.send(key)
                delays.append(record(terminal, 0.8, rows)[1] - began)
            report_keys(f"S&P 500: {name}", delays)


def sent():
    """Count the bytes from a press of p until the screen is still, in true colour."""
    for words in (["sample:air"], ["sample:sp500", "--log", "--order", "0,1,0"]):
        with Terminal(*words, size=SIZE) as terminal:
            sizes = []
            for _ in range(3):
                settle(terminal)
                terminal.send("p")
                sizes.append(f"{len(terminal.read(quiet=2.0)) / 1000:.0f}")
        print(f"{f'Sent for each of three p, {words[0]}':<44}{', '.join(sizes)} kB")


def search():
    """Move the focus while searches run on a long seasonal series. Each `i` starts another."""
    source = "sim:arima:ar=0.5:ma=0.3:sar=0.6:period=24:n=1000000"
    with Terminal(source, "--period", "24", size=SIZE) as terminal:
        terminal.expect(r"AICc -?\d")
        delays = []
        for count in range(60):
            if count % 10 == 0:
                terminal.send("i")
                terminal.read()
            began = time.perf_counter()
            terminal.send("\t")
            pieces = []
            while not (answers := [moment for moment, data in pieces if "╭".encode() in data]):
                pieces += terminal.listen(0.03)
            delays.append(answers[0] - began)
            terminal.show(b"".join(data for _, data in pieces))
        report_keys("A million points, answer during a search", delays)


def memory():
    chance = random.Random(0)
    presses = [*"pPpPqQqQdDlhHcuia12345+-\t", DOWN, UP]
    with Terminal("sample:sp500", "--log", size=SIZE) as terminal:
        settle(terminal)
        for count in range(1, 2001):
            terminal.send(chance.choice(presses))
            terminal.listen(0.03)
            if count % 250 == 0:
                status = Path(f"/proc/{terminal.process.pid}/status").read_text()
                megabytes = int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024
                print(f"Resident memory after {count:>5,} keys {megabytes:18.0f} MB")


if __name__ == "__main__":
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_dir() / "kernel"))
    if not warmup.is_compiled():
        warmup.compile_engine()
    parts = {part.__name__: part for part in (launch, first, keys, sent, search, memory)}
    with tempfile.TemporaryDirectory() as private:
        os.environ |= {"XDG_STATE_HOME": private, "XDG_CONFIG_HOME": private}
        for name in sys.argv[1:] or parts:
            parts[name]()
