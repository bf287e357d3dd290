"""Downloaded bars on disk: a file for each symbol and bar size, always replaced whole.

A split or a dividend changes every earlier adjusted price, so new bars are never appended.
"""

import io
import json
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from tsterm.atomic import write_atomically
from tsterm.config import cache_dir
from tsterm.data.calendar.steps import to_stamps, to_times
from tsterm.sources.yahoo.download import BarSize, PriceBars


def stored(symbol: str, size: BarSize) -> PriceBars | None:
    """Return the last download, or None if there is none that can be read."""
    try:
        with np.load(io.BytesIO(_path(symbol, size).read_bytes())) as file:
            facts = json.loads(str(file["facts"]))
            times = to_times(file["stamps"], facts.pop("zone"))
            return PriceBars(pd.DataFrame(file["prices"], times, facts.pop("columns")), **facts)
    except (OSError, EOFError, ValueError, LookupError, TypeError, BadZipFile):
        return None


def store(symbol: str, size: BarSize, bars: PriceBars) -> None:
    times = pd.DatetimeIndex(bars.frame.index)
    facts = {name: value for name, value in vars(bars).items() if name != "frame"}
    facts |= {"zone": times.tz and str(times.tz), "columns": list(bars.frame.columns)}
    content = io.BytesIO()
    np.savez(content, facts=json.dumps(facts), stamps=to_stamps(times), prices=bars.frame)
    # A full or read-only disk costs the next load its speed, and this one nothing.
    with suppress(OSError):
        write_atomically(_path(symbol, size), content.getvalue())


def _path(symbol: str, size: BarSize) -> Path:
    return cache_dir() / "tickers" / f"{quote(symbol, safe='')}_{size.name}.npz"
