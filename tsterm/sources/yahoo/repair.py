"""Mend the errors that Yahoo is known to serve: pence among pounds, and unadjusted splits."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from tsterm.data.series import Floats
from tsterm.errors import DataError

_SUSPECT_JUMP = np.log(1.8)
"""From one close to the next. A 2-for-1 split gives this on all but the wildest day."""
_OF_A_SPLIT = 0.7
"""A jump of this share of a split, on a log scale, may be that split."""
_PLAIN_SPLIT = np.log(1.25)
"""A smaller split cannot be told from an ordinary day's move."""
_CHANGE_OF_UNIT = np.log(50)
_CHANGED = 0.005
"""A close that moves by a smaller share than this was only rounded."""


def repaired(
    served: pd.DataFrame, history: Callable[..., pd.DataFrame]
) -> tuple[pd.DataFrame, int]:
    """Return the bars without those errors, and how many closes were changed.

    yfinance's repair is slow and makes more requests, so it is asked only where prices jump.
    """
    if not _is_suspect(served):
        return served, 0
    try:
        with np.errstate(all="ignore"):
            frame = history(repair=True).dropna(subset="Close")
    # Its further requests can fail in any way, and most jumps are real.
    except Exception as error:
        if (np.abs(_jumps(served["Close"])) > _CHANGE_OF_UNIT).any():
            raise DataError(
                "Yahoo's prices jump a hundredfold, as between pence and pounds, "
                "and could not be repaired.",
                "Try again later.",
            ) from error
        frame = served
    frame = _adjusted_for_splits(frame)
    before = served.reindex(frame.index)[["Close", "Adj Close"]]
    changed = ~np.isclose(frame[before.columns], before, rtol=_CHANGED) & before.notna()
    return frame, int(changed.any(axis=1).sum())


def _adjusted_for_splits(frame: pd.DataFrame) -> pd.DataFrame:
    """Adjust where a price falls by a split on its very day.

    yfinance does so only for daily bars, and only if the volume bears it out.
    """
    frame = frame.astype({"Volume": float})
    splits = frame["Stock Splits"].to_numpy(float)
    for day in np.flatnonzero(splits[1:] > 0) + 1:
        before, after = frame["Close"].to_numpy(float)[day - 1 : day + 1]
        size = abs(np.log(splits[day]))
        is_plain = size >= _PLAIN_SPLIT and min(before, after) > 0
        if is_plain and abs(np.log(before / after / splits[day])) < (1 - _OF_A_SPLIT) * size:
            earlier = frame.index[:day]
            frame.loc[earlier, ["Open", "High", "Low", "Close", "Adj Close"]] /= splits[day]
            frame.loc[earlier, "Volume"] *= splits[day]
    return frame


def _is_suspect(frame: pd.DataFrame) -> bool:
    splits = frame["Stock Splits"].to_numpy(float)
    least = np.min(_OF_A_SPLIT * np.abs(np.log(splits[splits > 0])), initial=_SUSPECT_JUMP)
    return any((np.abs(_jumps(frame[name])) >= least).any() for name in ("Close", "Adj Close"))


def _jumps(prices: "pd.Series[float]") -> Floats:
    """Return the log of each price over the one before."""
    return np.diff(np.log(prices[prices > 0].to_numpy(float)))
