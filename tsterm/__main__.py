"""The `tsterm` command."""

import gc
import os
import sys
from contextlib import suppress

from tsterm.cli.main import run


def main() -> None:
    # Loading pandas and numba makes many objects and no garbage, so collections would only slow
    # the start, and the last one the exit.
    gc.set_threshold(50_000)
    # The matrices are small, so idle BLAS threads would only spin on the cores that fits use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _fill_closed_streams()
    code = run(sys.argv[1:])
    gc.freeze()
    if code:
        # An orderly exit would wait for threads that are still fitting, or reading a pipe.
        for stream in sys.stdout, sys.stderr:
            with suppress(OSError):
                stream.flush()
        os._exit(code)


def _fill_closed_streams() -> None:
    """Put the null device on each closed descriptor, or the next file opened would take its place.

    Standard output gets it read-only, so that a result with nowhere to go is an error.
    """
    for name, access, mode in (
        ("stdin", os.O_RDONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))
    # Textual draws on this one.
    vars(sys)["__stderr__"] = sys.stderr


if __name__ == "__main__":
    main()
