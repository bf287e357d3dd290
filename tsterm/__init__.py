"""Time-series analysis in the terminal, on a fast exact ARIMA engine."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tsterm.api import Study

__version__ = "0.1.0"


def analyze(data: Any = "sample:air", **options: Any) -> "Study":
    """Open a SOURCE, a path, a pandas Series or DataFrame, or an array of numbers.

    Keywords mirror the options of the command line: `order=(0, 1, 1)`, `log=True`, and so on.
    """
    # Imported here, because every command imports this package, and `--help` needs no pandas.
    from tsterm.api import Study

    return Study(data, **options)


def simulate(kind: str = "arima", **settings: Any) -> "Study":
    """Draw from `arima`, `noise`, `walk`, `steps` or `sine`: `simulate(ar=(1.8, -0.9), seed=7)`.

    Keywords mirror the options of `tsterm simulate`.
    """
    from tsterm.spec.process_options import from_settings, to_location

    return analyze(to_location(from_settings({"kind": kind, **settings})))
