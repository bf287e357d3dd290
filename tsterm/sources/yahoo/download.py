"""Download bars from Yahoo Finance. This is the only module that reaches the network."""

import logging
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tsterm.config import cache_dir
from tsterm.errors import DataError

REQUEST_SECONDS = 10
DEADLINE_SECONDS = 25
"""For the whole download, which can take many requests."""

_FEED_DELAY = pd.Timedelta(minutes=20)
_COLUMNS = ["Open", "High", "Low", "Close", "Adj Close", "Volume"]


@dataclass(frozen=True)
class BarSize:
    """One of Yahoo's intervals."""

    name: str
    length: pd.Timedelta | pd.DateOffset
    reach: int | None = None
    """How many days back Yahoo serves bars shorter than a day."""


@dataclass(frozen=True, eq=False)
class Bars:
    """One whole answer from Yahoo, in which all prices are adjusted alike."""

    frame: pd.DataFrame
    currency: str
    exchange: str
    """Yahoo's code, such as NMS."""
    since: float
    """The start that was asked for. This and the next two are seconds since 1970."""
    fetched: float
    expires: float
    unfinished: bool
    """Whether a bar that was still forming was left out."""


def download(symbol: str, size: BarSize, since: float) -> Bars:
    """Return the finished bars from `since` until now."""
    answer: Future[Bars] = Future()

    def work() -> None:
        try:
            answer.set_result(_bars(symbol, size, since))
        # An answer in an unforeseen shape can make yfinance raise anything.
        except Exception as error:
            answer.set_exception(error)

    # A daemon, so that a stalled connection never holds up quitting.
    threading.Thread(target=work, daemon=True).start()
    try:
        return answer.result(DEADLINE_SECONDS)
    except DataError:
        raise
    except Exception as error:
        raise _explained(error, symbol, size) from error


def _bars(symbol: str, size: BarSize, since: float) -> Bars:
    import yfinance

    yfinance.config.debug.hide_exceptions = False
    logging.getLogger("yfinance").disabled = True
    # Failed answers are kept there too, and would make a retry fail without a request.
    yfinance.data.YfData.cache_get.cache_clear()
    if yfinance.cache._TzDBManager.get_location() != (folder := str(cache_dir() / "yfinance")):
        yfinance.set_tz_cache_location(folder)
    ticker = yfinance.Ticker(symbol)
    now = time.time()
    frame = ticker.history(
        start=pd.Timestamp(int(since), unit="s", tz="UTC"),
        interval=size.name,
        auto_adjust=False,
        actions=False,
        timeout=REQUEST_SECONDS,
    )
    frame = frame.reindex(columns=_COLUMNS).dropna(subset="Close").astype(np.float64)
    if frame.empty:
        raise _no_data(symbol, size)
    facts = ticker.history_metadata
    finish = _finish(frame.index[-1], size, facts)
    unfinished = now < finish
    frame = frame.iloc[: len(frame) - unfinished]
    if frame.empty:
        raise _no_data(symbol, size)
    expires = min(finish if unfinished else np.inf, now + (60 if size.reach else 4 * 3600))
    if not size.reach:
        frame = frame.tz_localize(None)
    return Bars(
        frame, facts["currency"] or "", facts["exchangeName"], since, now, expires, unfinished
    )


def _finish(start: pd.Timestamp, size: BarSize, facts: Any) -> float:
    """Return when the bar that begins at `start` takes its last trade."""
    session = facts["currentTradingPeriod"]["regular"]
    close, traded = session["end"], facts["regularMarketTime"]
    if traded is not None and traded < close:
        close += _FEED_DELAY
    end = start + size.length
    if size.name == "1wk" and facts["instrumentType"] != "CRYPTOCURRENCY":
        end -= pd.Timedelta(days=2)
    if size.reach or size.name == "1d":
        end = min(end, close) if start < session["end"] else end
    return float(end.timestamp())


def _no_data(symbol: str, size: BarSize) -> DataError:
    return DataError(
        f"Yahoo has no {size.name} prices for {symbol} in that range.",
        "Try an earlier --start or another --interval.",
    )


def _explained(error: Exception, symbol: str, size: BarSize) -> DataError:
    from yfinance import exceptions

    if isinstance(error, exceptions.YFRateLimitError):
        return DataError("Yahoo is limiting requests from this address.", "Wait a few minutes.")
    if isinstance(error, exceptions.YFPricesMissingError) and "delisted" not in (
        error.yahoo_reason or ""
    ):
        return _no_data(symbol, size)
    if isinstance(error, exceptions.YFTickerMissingError):
        return DataError(
            f"Yahoo does not know the symbol {symbol}.",
            "Check it; outside the US it needs a suffix, as in VOD.L. For a file, give its path.",
        )
    if isinstance(error, OSError) and not isinstance(error, ValueError):
        return DataError("Yahoo cannot be reached.", "Check the network or proxy, and try again.")
    return DataError("Yahoo sent an answer that holds no prices.", "It may be down: try later.")
