import threading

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
    ("interval", "rule", "last"), [("1wk", "W-MON", "2024-11-18"), ("monthly", "MS", "2024-10-01")]
)
def test_an_unfinished_week_or_month_is_left_out(yahoo, interval, rule, last):
    starts = pd.date_range("2024-01-01", "2024-11-27", freq=rule)
    yahoo.answer = chart(starts, [1.0] * len(starts), "2024-11-27 16:00")
    assert acme(interval=interval).label(-1) == last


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
    yahoo.answer = chart(later, [*CLOSES, 1.0], "2024-11-29 16:00", factor=0.25)
    yahoo.set_clock("2024-11-29 18:00")
    assert list(acme().values) == [close / 4 for close in [*CLOSES, 1.0]]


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
