"""Compiling the engine once, away from the dashboard. Importing this does not load numba."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tsterm.engine import code_cache
from tsterm.errors import TstermError


def _marker() -> Path:
    return code_cache.root() / f"{code_cache.stamp(Path(__file__).parent.rglob('*.py'))}.ready"


def is_compiled() -> bool:
    return _marker().exists()


def compile_engine() -> None:
    """Fill the cache from a child process, because compiling holds the GIL for seconds.

    If the child fails or has nowhere to write, the first fit compiles in this process instead.
    """
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__]
    subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, check=False)


def _run_every_forecaster() -> None:
    import numpy as np

    from tsterm.data.series import Calendar, Series
    from tsterm.engine.models.base import Training
    from tsterm.engine.models.chosen import fit_chosen
    from tsterm.spec.forecasters import FORECASTERS
    from tsterm.spec.model import ModelSpec

    time = np.arange(400.0)
    series = Series(5 + np.sin(time**2) + time % 4, calendar=Calendar(period=4, cycles=(4, 28)))
    for name in FORECASTERS:
        with suppress(TstermError):
            fit_chosen(Training(series, ModelSpec(forecaster=name))).forecast(7).band(95)


if __name__ == "__main__":
    code_cache.root().mkdir(parents=True, exist_ok=True)
    _run_every_forecaster()
    _marker().touch()
