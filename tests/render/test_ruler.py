import pandas as pd
import pytest

from tsterm.render.ruler import Ruler, name_of, ticks_of
from tsterm.views.shapes import Axis


def ticks(times, columns=50):
    return ticks_of(Ruler(-0.5, len(times) - 0.5, columns), Axis("time", times))


@pytest.mark.parametrize(
    ("start", "count", "step", "labels"),
    [
        ("1949-01-01", 144, "MS", "1950|1952|1954|1956|1958|1960"),
        ("1700-01-01", 309, "YS", "1700|1750|1800|1850|1900|1950|2000"),
        ("2023-09-15", 150, "B", "Oct|Nov|Dec|2024|Feb|Mar|Apr"),
        ("2024-03-02", 28, "D", "Mar 4|Mar 11|Mar 18|Mar 25"),
        ("2024-03-04 10:05", 288, "5min", "12:00|18:00|Mar 5|06:00"),
    ],
)
def test_ticks_fall_on_the_calendar(start, count, step, labels):
    times = pd.date_range(start, periods=count, freq=step)
    assert [label for _, label in ticks(times)] == labels.split("|")


def test_a_tick_stands_over_its_own_time_in_the_local_zone():
    times = pd.date_range("2024-06-01 20:00", periods=48, freq="h", tz="America/New_York")
    assert (4, "Jun 2") in ticks(times, columns=48)


def test_lags_tick_at_seasons_and_undated_steps_count_from_one():
    seasonal = ticks_of(Ruler(0.5, 36.5, 20), Axis("lag", period=12))
    assert [label for _, label in seasonal] == ["12", "24", "36"]
    assert (9, "10") in ticks_of(Ruler(-0.5, 39.5, 40), Axis("time"))
    assert name_of(0, Axis("time")) == "no. 1"
