"""Download bars from Yahoo Finance. This is the only module that reaches the network."""

import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from tsterm.errors import DataError
from tsterm.sources.yahoo.repair import repaired
from tsterm.sources.yahoo.settings import borrowed_settings

REQUEST_SECONDS = 10
DEADLINE_SECONDS = 25
"""For the whole download, which can take many requests."""

COLUMNS = ["Open", "High", "Low", "Close", "Adj Close", "Volume"]

_FEED_DELAY = pd.Timedelta(minutes=30)
"""The longest by which Yahoo delays an exchange's prices."""
_INTRADAY_SECONDS, _DAILY_SECONDS = 60, 4 * 3600
"""How long an answer is used without another request."""
_FACTS = (
    *("currency", "exchangeName", "exchangeTimezoneName"),
    *("currentTradingPeriod", "regularMarketTime"),
)


@dataclass(frozen=True)
class BarSize:
    """One of Yahoo's intervals."""

    name: str
    length: pd.Timedelta | pd.DateOffset
    reach: int | None = None
    """How many days back Yahoo serves bars shorter than a day."""
    period: str | None = None
    """For a bar that is built from daily ones, pandas' name of its period."""


@dataclass(frozen=True, eq=False)
class PriceBars:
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
    mended: int = 0
    """How many closes were served in the wrong unit, or unadjusted."""
    exchange_zone: str = "UTC"


def download(symbol: str, size: BarSize, since: float) -> PriceBars:
    """Return the finished bars from `since` until now."""
    answer: Future[PriceBars] = Future()

    def work() -> None:
        try:
            answer.set_result(_bars(symbol, size, since))
        # An answer in an unforeseen shape can make yfinance raise anything.
        except Exception as error:
            answer.set_exception(error)

    try:
        with borrowed_settings():
            # A daemon, so that a stalled connection never holds up quitting.
            threading.Thread(target=work, daemon=True).start()
            return answer.result(DEADLINE_SECONDS)
    except DataError:
        raise
    except Exception as error:
        raise _explained(error, symbol, size) from error


def _bars(symbol: str, size: BarSize, since: float) -> PriceBars:
    import yfinance

    # Failed answers are kept there too, and would make a retry fail without a request.
    yfinance.data.YfData.cache_get.cache_clear()
    ticker = yfinance.Ticker(symbol)
    now = time.time()
    history = partial(
        ticker.history,
        start=pd.Timestamp(int(since), unit="s", tz="UTC"),
        interval=size.name,
        auto_adjust=False,
        timeout=REQUEST_SECONDS,
    )
    served = history().dropna(subset="Close")
    if served.empty:
        raise _no_data(symbol, size)
    facts = {name: ticker.history_metadata[name] for name in _FACTS}
    frame, mended = repaired(served, history)
    if mended:  # The repair may have settled on pounds where Yahoo said pence.
        facts["currency"] = ticker.history_metadata.get("currency", facts["currency"])
    frame = frame.reindex(columns=COLUMNS).astype(np.float64)
    finish = _finish(frame.index[-1], size, facts)
    unfinished = now < finish
    frame = frame.iloc[: len(frame) - unfinished]
    if frame.empty:
        raise _no_data(symbol, size)
    lasts = _INTRADAY_SECONDS if size.reach else _DAILY_SECONDS
    expires = min(finish if unfinished else np.inf, now + lasts)
    return PriceBars(
        frame if size.reach else frame.tz_localize(None),
        facts["currency"] or "",
        facts["exchangeName"],
        since,
        now,
        expires,
        unfinished,
        mended,
        facts["exchangeTimezoneName"],
    )


def _finish(start: pd.Timestamp, size: BarSize, facts: Any) -> float:
    """Return when the bar that begins at `start` can be trusted to have its last trade."""
    close, traded = facts["currentTradingPeriod"]["regular"]["end"], facts["regularMarketTime"]
    end = min(start + size.length, close) if start < close else start + size.length
    # On a delayed feed the clock runs ahead of the trades.
    if traded is None or traded < end:
        end += _FEED_DELAY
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
