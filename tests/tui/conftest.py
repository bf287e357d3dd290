from pathlib import Path

import pytest
from pytest_textual_snapshot import SVGImageExtension

from tsterm.engine import warmup
from tsterm.errors import DataError
from tsterm.sources.yahoo import tickers

SNAPSHOTS = Path(__file__).parents[2] / "snapshots"
SVGImageExtension.dirname = classmethod(
    lambda cls, *, test_location: str(SNAPSHOTS / test_location.basename)
)


@pytest.fixture(scope="session", autouse=True)
def compiled_kernel():
    if not warmup.is_compiled():
        warmup.compile_engine()


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No key can reach Yahoo, or write outside the test's own folder."""

    def refuse(symbol, source):
        raise DataError(f"There is no network for {symbol}.", "Try again later.")

    monkeypatch.setattr(tickers, "read_ticker", refuse)
    monkeypatch.chdir(tmp_path)
