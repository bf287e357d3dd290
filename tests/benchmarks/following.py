"""Follow one row a second at 160×45, and measure the CPU, the terminal's bytes and the memory.

    python -m tests.benchmarks.following [--seconds 120] [--history 3600] [--page 1]

Three metrics arrive through a pipe, after so many rows of history. Measuring starts once the
first verdict is on the screen.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.tui.terminal import Terminal
from tsterm.config import cache_dir
from tsterm.engine import warmup

SIZE = (160, 45)
START = 1_800_000_000


def rows():
    draw, load, second = np.random.default_rng(0), 0.0, 0
    while True:
        load = 0.9 * load + draw.normal()
        cpu = 40 + 10 * np.sin(second * np.pi / 30) + 2 * load
        yield f"{START + second},{cpu:.2f},{2000 + second / 50 + load:.1f},{draw.poisson(30)}\n"
        second += 1


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def follow(seconds, history, page):
    feed = rows()
    with Terminal("-", "--follow", size=SIZE, stdin=subprocess.PIPE) as terminal:
        pipe, pid = terminal.process.stdin, terminal.process.pid
        pipe.write(
            "".join(["time,cpu,memory,requests\n", *(next(feed) for _ in range(history))]).encode()
        )
        pipe.flush()
        terminal.expect(r"AICc -?\d", seconds=300)
        terminal.send(str(page))
        while terminal.read(quiet=2.0) or "ing…" in terminal.text:
            pass
        began, spent, sent = time.monotonic(), cpu_seconds(pid), len(terminal.received)
        memory, counts = [], set()
        for second in range(1, seconds + 1):
            os.write(pipe.fileno(), next(feed).encode())
            while time.monotonic() < began + second:
                terminal.read(quiet=0.1)
            counts.update(re.findall(r"([\d,]+) obs", terminal.text))
            if second % max(seconds // 6, 1) == 0:
                memory.append(f"{megabytes(pid):.0f}")
        print(f"Share of a core      {(cpu_seconds(pid) - spent) / seconds:.1%}")
        print(f"To the terminal      {(len(terminal.received) - sent) / seconds / 1000:.1f} kB/s")
        print(f"Updates              {len(counts)} in {seconds} s")
        print(f"Resident memory, MB  {' '.join(memory)}")
        return terminal.text


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--seconds", 120), ("--history", 3600), ("--page", 1)):
        parser.add_argument(name, type=int, default=default)
    given = parser.parse_args()
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_dir() / "kernel"))
    if not warmup.is_compiled():
        warmup.compile_engine()
    with tempfile.TemporaryDirectory() as private:
        os.environ |= {"XDG_STATE_HOME": private, "XDG_CONFIG_HOME": private}
        follow(**vars(given))
