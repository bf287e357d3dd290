"""The `tsterm` command."""

import gc
import os
import sys

from tsterm.cli.main import run


def main() -> None:
    # Loading pandas and numba makes many objects and no garbage, so collections would only slow
    # the start, and the last one the exit.
    gc.set_threshold(50_000)
    # The matrices are small, so idle BLAS threads would only spin on the cores that fits use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
