"""A requests.Session that answers as Yahoo does, so that yfinance's own parser runs."""

import json
import time
from functools import partial

import pandas as pd
import requests

ZONE = "America/New_York"
NOT_FOUND = {"code": "Not Found", "description": "No data found, symbol may be delisted"}


def seconds(text):
    return int(pd.Timestamp(text, tz=ZONE).timestamp())


def chart(times, closes, traded, factor=1.0):
    """An answer for a New York share that last traded at `traded`."""
    hours = {"timezone": "EST", "gmtoffset": -18000}
    session = hours | {
        "start": seconds(f"{traded[:10]} 9:30"),
        "end": seconds(f"{traded[:10]} 16:00"),
    }
    meta = {
        "currency": "USD",
        "exchangeName": "NMS",
        "instrumentType": "EQUITY",
        "exchangeTimezoneName": ZONE,
        "regularMarketTime": seconds(traded),
        "currentTradingPeriod": {"regular": session},
        "validRanges": ["1d", "max"],
    }
    quote = dict.fromkeys(("open", "high", "low", "close"), closes) | {"volume": [9] * len(closes)}
    adjusted = [close and close * factor for close in closes]
    result = {
        "meta": meta,
        "timestamp": [seconds(str(each)) for each in times],
        "indicators": {"quote": [quote], "adjclose": [{"adjclose": adjusted}]},
    }
    return {"chart": {"result": [result], "error": None}}


class FakeYahoo(requests.Session):
    """Set `answer` to a chart, a page of text, or an exception to raise."""

    def __init__(self, monkeypatch):
        super().__init__()
        import yfinance

        self.answer, self.status, self.charts = None, 200, []
        self._monkeypatch = monkeypatch
        monkeypatch.setattr(yfinance.data.SingletonMeta, "_instances", {})
        monkeypatch.setattr(yfinance, "Ticker", partial(yfinance.Ticker, session=self))

    def set_clock(self, text):
        self._monkeypatch.setattr(time, "time", lambda: float(seconds(text)))

    def request(self, method, url, params=None, **_):
        if isinstance(self.answer, Exception):
            raise self.answer
        response = requests.Response()
        response.url, response.status_code, body = url, 200, "crumb"
        if "/v8/finance/chart" in url:
            self.charts.append(dict(params))
            response.status_code = self.status
            body = self.answer if isinstance(self.answer, str) else json.dumps(self.answer)
        elif "/v7/finance/quote" in url:
            body = json.dumps({"quoteResponse": {"result": [], "error": None}})
        response._content = body.encode()
        return response
