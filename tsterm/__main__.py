"""The `tsterm` command."""

import gc
import sys

from tsterm.cli.main import run


def main() -> None:
    # Loading pandas and numba makes many objects and no garbage, so collections would only slow
    # the start, and the last one the exit.
    gc.set_threshold(50_000)
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
