"""Compiling the kernel once, away from the dashboard. Importing this does not load numba."""

import os
import subprocess
import sys
import zlib
from functools import cache
from pathlib import Path

from tsterm.config import cache_dir


@cache
def kernel_dir() -> Path:
    """Return the cache folder for this copy of the kernel.

    Numba notices a change only in the file of the function that Python calls, so the folder is
    named after all of the kernel's files.
    """
    files = sorted((Path(__file__).parent / "models/arima/kernel").glob("*.py"))
    stamp = zlib.crc32(f"{sys.version}{[(f, f.stat().st_mtime) for f in files]}".encode())
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_dir() / "kernel") / f"{stamp:08x}"


def is_compiled() -> bool:
    return any(kernel_dir().glob("*/*.nbc"))


def compile_kernel() -> None:
    """Fill the cache from a child process, because compiling holds the GIL for seconds.

    If the child fails, the first fit compiles in this process instead.
    """
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__]
    subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, check=False)


if __name__ == "__main__":
    import numpy as np

    from tsterm.engine.models.arima.fit import fit_arima
    from tsterm.engine.models.arima.order import Order

    fit_arima(np.sin(np.arange(9.0) ** 2), Order(p=1))
