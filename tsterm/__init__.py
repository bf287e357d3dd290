"""Time-series analysis in the terminal, on a fast exact ARIMA engine."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tsterm.api import analyze, batch, simulate, track

__all__ = ["analyze", "batch", "simulate", "track"]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    # Every command imports this package, and `--help` must not wait for pandas.
    if name not in __all__:
        raise AttributeError(f"module 'tsterm' has no attribute {name!r}")
    from tsterm import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
