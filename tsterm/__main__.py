"""The `tsterm` command."""

import sys

from tsterm.cli.main import run


def main() -> None:
    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
