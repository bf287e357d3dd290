import numpy as np
import pandas as pd
import pytest

from tests.classics import classic, opened
from tests.views.parts import words_of
from tsterm.analysis import season
from tsterm.analysis.analysis import Analysis
from tsterm.sources.memory import from_data
from tsterm.spec.data import DataSpec
from tsterm.views.catalog import section


def analysed(values, times=None):
    return Analysis(from_data(pd.Series(values, times), DataSpec()))


def test_components_add_up_on_the_log_scale():
    shown = section("season.decomposition", opened("sample:air --log"))
    keys = [column.key for column in shown.table.columns]
    assert keys == ["time", "value", "trend", "season_12", "remainder"]
    time, value, *parts = shown.table.rows[-1]
    assert (time, value) == (pd.Timestamp("1960-12-01"), np.log(432))
    assert sum(parts) == pytest.approx(value)
    assert list(shown.table.rows[2:4]) == list(shown.table.rows)[2:4]


def test_undated_demand_gets_its_day_and_its_week():
    data = section("season.components", analysed(classic("taylor"))).data
    assert (data["method"], data["periods"]) == ("MSTL", [48, 336])


@pytest.mark.parametrize("source", ["sample:sp500", "sim:walk", "sample:air --period 1"])
def test_no_season_is_made_up(source):
    analysis = opened(source)
    assert section("season.components", analysis).data["periods"] == []
    assert "No season" in words_of(section("season.periodogram", analysis))
    assert "no season" in words_of(section("season.subseries", analysis))


def test_a_season_that_does_not_fit_twice_is_left_out_with_a_note():
    data = section("season.components", opened("sample:air --end 1950-06-01")).data
    assert data["periods"] == []
    assert "more than 24 values" in data["notes"][0]


def test_subseries_start_in_january_wherever_the_data_does():
    shown = section("season.subseries", opened("sample:air --log --start 1949-05-01"))
    assert [row[:2] for row in shown.table.rows[3:5]] == [("Apr", 11), ("May", 12)]
    assert "Highest: Jul" in words_of(shown)


@pytest.mark.parametrize(
    ("step", "peak", "name"),
    [
        ("h", lambda times: times.hour == 17, "17:00"),
        ("D", lambda times: times.day_of_week == 4, "Fri"),
        ("QS", lambda times: times.quarter == 3, "Q3"),
    ],
)
def test_parts_of_the_season_are_named_by_the_calendar(step, peak, name):
    times = pd.date_range("2001-04-01", periods=320, freq=step)[5:]
    values = 5.0 * peak(times) + np.random.default_rng(0).normal(size=len(times))
    assert f"Highest: {name}" in words_of(section("season.subseries", analysed(values, times)))


def test_the_dashboard_takes_the_latest_values_and_the_command_all(monkeypatch):
    monkeypatch.setattr(season, "RECENT", 60)
    analysis = opened("sample:air").varied(log=False)
    recent = section("season.components", analysis)
    assert recent.table.rows[0][:2] == (pd.Timestamp("1956-01-01"), 284)
    assert "latest 60" in recent.data["notes"][0]
    assert len(section("season.decomposition", analysis).table.rows) == 144


def test_gaps_do_not_count_towards_two_seasons():
    values = np.random.default_rng(0).normal(size=61)
    values[np.arange(61) % 5 > 0] = np.nan
    values[1:4] = 0.5
    shown = section("season.decomposition", analysed(values).varied(period=12))
    assert shown.data["periods"] == [] and "left out" in shown.data["notes"][0]


def test_rounding_is_not_taken_for_a_highest_month():
    flat = analysed(np.full(40, 0.1), pd.date_range("2020", periods=40, freq="MS"))
    assert "No part" in words_of(section("season.subseries", flat))
