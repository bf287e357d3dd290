"""A panel's forecasts, through the Python API."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsterm
from tsterm.errors import DataError

MONTHS = pd.date_range("2021-01-01", periods=48, freq="MS")
NEXT = list(pd.date_range("2025-01-01", periods=3, freq="MS"))


def long(columns, name="sold", times=MONTHS, keep_zeros=False):
    """Return a row for each `region/item` and month, less those that sold nothing."""
    frame = pd.DataFrame(columns, times).rename_axis("month").melt(ignore_index=False)
    frame = frame[frame.value.notna() & (keep_zeros | (frame.value != 0))].reset_index()
    frame[["region", "item"]] = frame.pop("variable").str.split("/", expand=True)
    return frame.rename(columns={"value": name})[["region", "item", "month", name]]


def steady(seed, level=100, count=48):
    return np.random.default_rng(seed).normal(level, 5, count).round()


@pytest.fixture(scope="module")
def shop():
    at, slow = np.arange(48), np.random.default_rng(1).poisson(0.5, 48)
    slow[[0, 44]], slow[45:] = 1, 0
    columns = {
        "north/tea": steady(0),
        "north/pots": slow,
        "north/mugs": steady(2) * (at < 40),
        "north/eggs": steady(3) * (at % 12 == 3),
        "south/tea": steady(4) + 80 * (at >= 45),
        "south/mugs": steady(5) + 60 * (at == 47),
        "south/pots": np.where(at == 47, 30, 0),
    }
    return tsterm.batch(long(columns), horizon=3, review=True, by="region", total="all")


def test_every_series_is_forecast_from_the_panels_end(shop):
    assert not shop.failures
    assert all(list(rows.time) == NEXT for _, rows in shop.forecasts.groupby("series"))
    first = shop.forecasts.groupby("series").first()
    assert (first.model["north/mugs"], first.hi95["north/mugs"]) == ("ended", 0)
    assert first.forecast["south/pots"] == 30 and first.lo95["south/pots"] >= 0
    assert 0.2 < first.forecast["north/pots"] < 1


def test_flags_mark_what_changed_and_nothing_else(shop):
    review = shop.review.query("level == 'series'").set_index("series")
    flags = review["flags"].dropna().str.split().str[0].to_dict()
    assert flags == {
        "north/mugs": "ended",
        "south/tea": "jumped",
        "south/mugs": "outside",
        "south/pots": "new",
    }
    assert review.at_stake.is_monotonic_decreasing


def test_groups_are_sums_of_means_and_add_up_to_the_total(shop):
    means = shop.forecasts.groupby(["region", "time"])["mean"].sum()
    groups = shop.groups.set_index(["series", "time"]).forecast
    np.testing.assert_allclose(groups[["north", "south"]], means)
    np.testing.assert_allclose(groups["Total"], means.groupby("time").sum())
    totals = shop.totals.groupby("level")[["forecast", "year_ago"]].sum()
    np.testing.assert_allclose(totals, [totals.iloc[0]] * 3)


def test_a_note_that_many_series_share_is_given_once_with_a_count():
    columns = {
        f"r{n % 2}/i{n // 2}": steady(n) * (np.arange(48) < 48 - 9 * (n > 1)) for n in range(6)
    }
    columns["r0/i0"][7] = 0
    found = tsterm.batch(long(columns), order=(0, 0, 0), horizon=1)
    assert sum("as zero" in note for note in found.notes) == 1
    assert "4 series: It ended after 2024-03-01, and is forecast at zero." in found.notes
    assert not found.forecasts.notes.str.contains("as zero").any()


@pytest.mark.parametrize("common", [0.0, 0.9])
def test_a_groups_band_allows_for_what_its_series_have_in_common(common):
    random, times = np.random.default_rng(0), pd.date_range("1970", periods=600, freq="MS")
    noise = np.sqrt(common) * random.normal(size=(600, 1))
    noise = noise + np.sqrt(1 - common) * random.normal(size=(600, 9))
    frame = pd.DataFrame(100 + noise, times).add_prefix("shop ")
    found = tsterm.batch(frame, order=(0, 0, 0), horizon=4, by="all", total="all")
    total = found.totals.iloc[-1]
    deviation = np.sqrt(4 * (9 + 72 * common))
    assert (total.hi95 - total.lo95) / 2 == pytest.approx(1.96 * deviation, rel=0.08)


def test_a_late_reading_is_forecast_from_the_same_month_and_a_lost_one_not_at_all():
    walks = 50 + np.random.default_rng(0).normal(size=(4, 48)).cumsum(axis=1)
    walks[1, 46:] = walks[2, 30:] = np.nan
    frame = long(dict(zip(["a/x", "a/y", "b/x", "b/y"], walks, strict=True)), "temperature")
    found = tsterm.batch(frame, order=(0, 1, 0), horizon=3).forecasts.set_index("series")
    alone = tsterm.analyze(frame, series="a/y", order=(0, 1, 0)).forecast(5)
    assert list(found.time) == NEXT * 4
    np.testing.assert_allclose(found.hi95["a/y"], alone.hi95[2:])
    assert found.forecast["b/x"].isna().all() and set(found.model["b/x"]) == {"ended"}


def test_an_outlier_that_a_series_model_allows_for_is_noted():
    columns = {"a/x": steady(0), "a/y": steady(1) + 900 * (np.arange(48) == 20)}
    (note,) = tsterm.batch(long(columns), order=(0, 0, 0), outliers=True, horizon=1).notes
    assert note.startswith("y: The model allows for an outlier at 2022-09-01")


def test_series_of_different_eras_keep_their_own_ends():
    at = np.arange(48.0)
    eras = {f"a/{n}": np.where(at < 48 - 12 * n, steady(n) + 0.5, np.nan) for n in range(3)}
    found = tsterm.batch(long(eras, "value"), order=(0, 0, 0), horizon=1, by="all")
    assert list(found.forecasts.time.dt.year) == [2025, 2024, 2023]
    assert "different times" in found.failures["Total"]


def test_a_total_row_in_the_data_is_not_added_to_its_parts():
    columns = {"north/tea": steady(0), "south/tea": steady(1), "Total/tea": steady(0) + steady(1)}
    found = tsterm.batch(long(columns), order=(0, 0, 0), horizon=1, by="all")
    assert found.groups.forecast.item() == pytest.approx(columns["Total/tea"].mean())


@pytest.mark.parametrize("across", [False, True])
def test_the_empty_cells_of_a_pivot_table_sold_nothing(tmp_path, across):
    counts = np.random.default_rng(0).poisson(0.6, (48, 5))
    counts[0] = 1
    table = pd.DataFrame(counts, MONTHS.strftime("%Y-%m"), list("abcde")).rename_axis("month")
    pivot = table.where(table > 0)
    (pivot.T.rename_axis("part") if across else pivot).to_csv(tmp_path / "pivot.csv")
    found = tsterm.batch(tmp_path / "pivot.csv", order=(0, 0, 0), horizon=1)
    np.testing.assert_allclose(found.forecasts.forecast, table.mean(), rtol=1e-4)
    assert len(found.notes) == 1 + across


def test_an_empty_cell_among_absent_rows_is_missing_and_a_range_keeps_its_zeros():
    frame = long({"a/x": steady(0), "a/y": steady(1) * (np.arange(48) % 5 == 0)})
    frame.loc[10, "sold"] = np.nan
    assert np.isnan(tsterm.analyze(frame, series="x").series.iloc[10])
    assert list(tsterm.analyze(frame, series="y", start="2024-08").series > 0) == [0, 0, 1, 0, 0]


def order_lines(seed, count=900):
    random = np.random.default_rng(seed)
    seconds = np.sort(random.integers(0, 730 * 86400, count))
    return pd.DataFrame(
        {
            "Order ID": [f"A-{number}" for number in range(count)],
            "Created": pd.Timestamp("2023") + pd.to_timedelta(seconds, "s"),
            "Store": random.choice(["Leeds", "York"], count),
            "Category": random.choice(["Tea", "Mugs", "Pots"], count, p=[0.8, 0.17, 0.03]),
            "Amount": random.uniform(2, 40, count).round(2),
        }
    )


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.integers(0, 100), st.booleans())
def test_order_lines_become_the_panel_that_pandas_gives(seed, whole_days):
    lines = order_lines(seed)
    if whole_days:
        lines["Created"] = lines.Created.dt.normalize()
    months = lines.Created.dt.to_period("M").dt.to_timestamp()
    expected = lines.pivot_table("Amount", months, ["Store", "Category"], "sum", fill_value=0)
    for store, category in expected:
        options = {"key_columns": "Store,Category", "series": f"{store}/{category}"}
        series = tsterm.analyze(lines, resample="monthly", **options).series
        assert series.index[-1] == expected.index[-1]
        np.testing.assert_allclose(series, expected[store, category][series.index])


def test_order_lines_are_split_by_whatever_label_is_asked_for():
    lines, options = order_lines(0), {"resample": "monthly", "aggregate": "sum", "order": (0, 0, 0)}
    assert set(tsterm.batch(lines, by="Store", **options).forecasts.series) == {"Leeds", "York"}
    mugs = tsterm.analyze(lines, series="mugs", **options).series
    assert mugs.sum() == pytest.approx(lines.Amount[lines.Category == "Mugs"].sum())
    (note,) = [note for note in tsterm.batch(lines, **options).notes if "together" in note]
    assert "--key-columns splits them by 'Store' and 'Category'" in note
    with pytest.raises(DataError, match="holds the times"):
        tsterm.batch(lines, by="Created", **options)
