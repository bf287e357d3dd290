import logging
import threading

import numpy as np
import pandas as pd
import pytest
import requests

from tests.sources.fake_yahoo import NOT_FOUND, ZONE, FakeYahoo, chart, seconds
from tsterm.config import cache_dir
from tsterm.errors import DataError, UsageError
from tsterm.sources.registry import load
from tsterm.sources.yahoo import download as downloads
from tsterm.sources.yahoo.tickers import EXCHANGES
from tsterm.spec.data import DataSpec

DAYS = pd.bdate_range("2024-10-01 09:30", "2024-11-27 09:30", normalize=False)
CLOSES = [100.0 + day for day in range(len(DAYS))]


@pytest.fixture
def yahoo(monkeypatch):
    fake = FakeYahoo(monkeypatch)
    fake.answer = chart(DAYS, CLOSES, "2024-11-27 16:00", factor=0.5)
    fake.set_clock("2024-11-27 18:00")
    return fake


def acme(**choices):
    return load(DataSpec("ACME", **choices))


def test_the_default_is_ten_years_of_adjusted_daily_closes(yahoo, capfd):
    series = acme()
    assert list(series.values) == [close / 2 for close in CLOSES]
    assert series.name == "ACME adjusted close" and series.is_ticker and series.is_price
    assert series.label(0) == "2024-10-01"
    assert yahoo.charts[-1]["interval"] == "1d"
    assert yahoo.charts[-1]["period1"] <= seconds("2014-11-27")
    assert capfd.readouterr() == ("", "")


def test_older_bars_come_only_on_request(yahoo):
    days = pd.bdate_range("2014-10-01 09:30", "2024-11-27 09:30", normalize=False)
    yahoo.answer = chart(days, [1.0] * len(days), "2024-11-27 16:00")
    assert acme().label(0) == "2014-11-28"
    assert acme(start="2014").label(0) == "2014-10-01"


def test_the_future_skips_thanksgiving_and_the_weekend(yahoo):
    assert list(acme().future(2)) == list(pd.to_datetime(["2024-11-29", "2024-12-02"]))


def test_a_range_includes_its_last_day_in_another_column(yahoo):
    series = acme(column="close", start="2024-10-02", end="2024-10-04")
    assert list(series.values) == CLOSES[1:4] and series.name == "ACME close"


def test_an_unfinished_bar_is_left_out_until_the_close(yahoo):
    yahoo.answer = chart(DAYS, CLOSES, "2024-11-27 15:00")
    yahoo.set_clock("2024-11-27 15:00")
    series = acme()
    assert series.label(-1) == "2024-11-26" and "unfinished" in series.notes[-1]
    yahoo.answer = chart(DAYS, CLOSES, "2024-11-27 16:00")
    yahoo.set_clock("2024-11-27 16:30")
    assert acme().label(-1) == "2024-11-27"


@pytest.mark.parametrize(
    ("interval", "now", "first", "last", "close"),
    [
        ("1wk", "2024-11-27", "2024-09-30", "2024-11-18", "2024-11-22"),
        ("1wk", "2024-11-22", "2024-09-30", "2024-11-18", "2024-11-22"),
        ("monthly", "2024-11-27", "2024-10-01", "2024-10-01", "2024-10-31"),
    ],
)
def test_weeks_start_on_monday_and_one_that_is_forming_is_left_out(
    yahoo, interval, now, first, last, close
):
    days = DAYS[DAYS.normalize() <= now]
    yahoo.answer = chart(days, CLOSES[: len(days)], f"{now} 16:00")
    yahoo.set_clock(f"{now} 18:00")
    series = acme(interval=interval)
    assert (series.label(0), series.label(-1)) == (first, last)
    assert series.values[-1] == CLOSES[DAYS.get_loc(f"{close} 9:30")]


def test_a_delayed_feed_does_not_finish_a_bar(yahoo):
    bars = pd.date_range(DAYS[-1], "2024-11-27 11:00", freq="5min")
    yahoo.answer = chart(bars, [1.0] * len(bars), "2024-11-27 11:02")
    yahoo.set_clock("2024-11-27 11:17")
    assert acme(interval="5m").times[-1] == pd.Timestamp("2024-11-27 10:55", tz=ZONE)


PRICES = 1455 * np.exp(np.cumsum(np.random.default_rng(0).normal(0, 0.01, len(DAYS))))


@pytest.mark.parametrize("in_pounds", [[-1], [5, 20, 21], slice(15)])
def test_pounds_among_pence_are_repaired(yahoo, in_pounds):
    served = PRICES.copy()
    served[in_pounds] /= 100
    yahoo.answer = chart(DAYS, list(served), "2024-11-27 16:00")
    yahoo.answer["chart"]["result"][0]["meta"]["currency"] = "GBp"
    series = acme()
    np.testing.assert_allclose(series.values, PRICES)
    assert "GBp" in series.notes[0] and "Repaired" in series.notes[1]


@pytest.mark.parametrize(("split", "factor"), [(4, 4), (4, 1), (None, 3)])
def test_only_a_split_that_was_left_unadjusted_is_adjusted(yahoo, split, factor):
    served = PRICES * np.where(np.arange(len(DAYS)) < 20, factor, 1)
    yahoo.answer = chart(DAYS, list(served), "2024-11-27 16:00")
    if split:
        day = seconds(str(DAYS[20]))
        event = {"date": day, "numerator": split, "denominator": 1, "splitRatio": f"{split}:1"}
        yahoo.answer["chart"]["result"][0]["events"] = {"splits": {str(day): event}}
    np.testing.assert_allclose(acme().values, PRICES if split else served)


def test_hourly_futures_are_forecast_only_while_their_market_is_open(yahoo):
    def is_open(hours):  # From Sunday 18:00 to Friday 17:00, less an hour each day.
        day, hour = hours.day_of_week, hours.hour
        return (hour != 17) & (day != 5) & ~((day == 4) & (hour > 17)) & ~((day == 6) & (hour < 18))

    hours = pd.date_range("2024-09-10", "2024-10-25", freq="h")
    hours = hours[is_open(hours)]
    past = hours[hours <= "2024-10-11 14:00"]
    yahoo.answer = chart(past, [1.0] * len(past), "2024-10-11 15:00")
    yahoo.answer["chart"]["result"][0]["meta"] |= {
        "exchangeName": "CME",
        "instrumentType": "FUTURE",
    }
    yahoo.set_clock("2024-10-11 15:10")
    assert list(acme(interval="1h").future(150)) == list(hours[len(past) :][:150].tz_localize(ZONE))


def test_yfinance_keeps_its_settings_and_its_corrupt_cache_does_no_harm(yahoo, tmp_path):
    import yfinance

    folder = yfinance.cache._TzDBManager.get_location()
    (tmp_path / "tkr-tz.db").write_bytes(b"corrupt" * 999)
    yfinance.set_tz_cache_location(str(tmp_path))
    try:
        assert len(acme()) == len(DAYS)
        assert yfinance.cache._TzDBManager.get_location() == str(tmp_path)
    finally:
        yfinance.set_tz_cache_location(folder)
    assert yfinance.config.debug.hide_exceptions and not logging.getLogger("yfinance").disabled


def test_a_range_of_over_a_century_is_never_asked_for(yahoo):
    acme(start="1900")
    assert yahoo.charts[-1]["period1"] > seconds("1924-11-28")


def test_hourly_bars_continue_through_a_holiday_and_an_early_close(yahoo):
    bars = [day + pd.Timedelta(hours=hour) for day in DAYS[-8:] for hour in range(7)]
    yahoo.answer = chart(bars, [1.0] * len(bars), "2024-11-27 16:00")
    expected = [f"2024-11-29 {hour}:30" for hour in range(9, 13)] + ["2024-12-02 9:30"]
    for _ in ("downloaded", "cached"):
        series = acme(interval="1h")
        assert len(series) == len(bars)
        assert list(series.future(5)) == [pd.Timestamp(each, tz=ZONE) for each in expected]


def test_a_single_session_continues_on_the_next_open_morning(yahoo):
    bars = pd.date_range(DAYS[-1], periods=78, freq="5min")
    yahoo.answer = chart(bars, [1.0] * 78, "2024-11-27 16:00")
    assert acme(interval="5m").future(1)[0] == pd.Timestamp("2024-11-29 9:30", tz=ZONE)


def test_a_second_load_makes_no_request(yahoo):
    first = acme()
    yahoo.charts.clear()
    assert list(acme(start="2024-11").values) == list(first.values[23:])
    assert not yahoo.charts


def test_a_refresh_after_a_split_replaces_every_price(yahoo):
    acme()
    later = [*DAYS, pd.Timestamp("2024-11-29 09:30")]
    yahoo.answer = chart(later, [*CLOSES, 140.0], "2024-11-29 16:00", factor=0.25)
    yahoo.set_clock("2024-11-29 18:00")
    assert list(acme().values) == [close / 4 for close in [*CLOSES, 140.0]]


def test_offline_the_saved_prices_are_served_with_their_age(yahoo):
    acme()
    yahoo.answer = requests.ConnectionError()
    yahoo.set_clock("2024-11-30 19:00")
    assert "Yahoo cannot be reached. These prices were saved 3 days ago." in acme().notes


def test_a_damaged_cache_is_downloaded_again(yahoo):
    acme()
    (file,) = (cache_dir() / "tickers").iterdir()
    file.write_bytes(file.read_bytes()[:200])
    assert len(acme()) == len(DAYS)


@pytest.mark.parametrize(
    ("answer", "status", "message"),
    [
        ({"chart": {"result": None, "error": NOT_FOUND}}, 404, "does not know the symbol ACME"),
        ("Too Many Requests", 429, "limiting requests"),
        (requests.Timeout(), 0, "cannot be reached"),
        ("<html>Error</html>", 500, "may be down"),
        (chart(DAYS, [None] * len(DAYS), "2024-11-27 16:00"), 200, "no 1d prices"),
    ],
)
def test_each_failure_has_its_message_and_a_retry_can_succeed(
    yahoo, answer, status, message, capfd
):
    good, yahoo.answer, yahoo.status = yahoo.answer, answer, status
    with pytest.raises(DataError, match=message):
        acme()
    yahoo.answer, yahoo.status = good, 200
    assert len(acme()) == len(DAYS)
    assert capfd.readouterr() == ("", "")


def test_a_stalled_download_meets_the_deadline(yahoo, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(downloads, "_bars", lambda *_: released.wait())
    monkeypatch.setattr(downloads, "DEADLINE_SECONDS", 0.01)
    with pytest.raises(DataError, match="cannot be reached"):
        acme()
    released.set()


def test_mistakes_are_caught_before_any_request(yahoo):
    with pytest.raises(UsageError, match="bar size"):
        acme(interval="7m")
    with pytest.raises(DataError, match="only 7 days"):
        acme(interval="1m", end="2020")
    with pytest.raises(DataError, match="not a ticker"):
        load(DataSpec("yahoo:my data/x"))
    assert not yahoo.charts


def test_every_exchange_has_a_calendar():
    import exchange_calendars

    assert set(EXCHANGES.values()) <= set(exchange_calendars.get_calendar_names())
