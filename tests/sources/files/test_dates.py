import numpy as np
import pandas as pd
import pytest

from tests.sources.files.reader import check, noted, read, refusal


def dated(cells, name="date"):
    return f"{name};value\n" + "".join(f"{cell};{n}.5\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "first", "last"),
    [
        ("2020/1/30|2020/1/31|2020/2/1", "2020-01-30", "2020-02-01"),
        ("2020.01.30|2020.01.31|2020.02.01", "2020-01-30", "2020-02-01"),
        ("01.02.2020|02.02.2020|03.02.2020", "2020-02-01", "2020-02-03"),
        ("1/30/20|1/31/20|2/1/20", "2020-01-30", "2020-02-01"),
        ("30/01/20|31/01/20|01/02/20", "2020-01-30", "2020-02-01"),
        ("98-01-30|98-01-31|98-02-01", "1998-01-30", "1998-02-01"),
        ("20-01-30|20-01-31|20-02-01", "2020-01-30", "2020-02-01"),
        ("30-Dec-99|31-Dec-99|1-Jan-00", "1999-12-30", "2000-01-01"),
        ("02 Jan 97|03 Jan 97|04 Jan 97", "1997-01-02", "1997-01-04"),
        ("13-Jan-17|14-Jan-17|15-Jan-17", "2017-01-13", "2017-01-15"),
        ("30JAN2020|31JAN2020|01FEB2020", "2020-01-30", "2020-02-01"),
        ("Monday, March 1st, 2021|Tuesday, March 2nd, 2021", "2021-03-01", "2021-03-02"),
        ("1. März 2021|2. März 2021|3. März 2021", "2021-03-01", "2021-03-03"),
        ("2020年1月30日|2020年1月31日|2020年2月1日", "2020-01-30", "2020-02-01"),
        ("20200130|20200131|20200201", "2020-01-30", "2020-02-01"),
        ("43860|43861|43862", "2020-01-30", "2020-02-01"),
        ("Nov-49|Dec-49|Jan-50", "1949-11-01", "1950-01-01"),
        ("Nov-01|Dec-01|Jan-02", "2001-11-01", "2002-01-01"),
        ("déc. 2019|janv. 2020|févr. 2020", "2019-12-01", "2020-02-01"),
        ("2019 NOV|2019 DEC|2020 JAN", "2019-11-01", "2020-01-01"),
        ("2019M11|2019M12|2020M01", "2019-11-01", "2020-01-01"),
        ("11/2019|12/2019|01/2020", "2019-11-01", "2020-01-01"),
        ("201911|201912|202001", "2019-11-01", "2020-01-01"),
        ("1871.09|1871.1|1871.11", "1871-09-01", "1871-11-01"),
        ("1949|1949.08333333333|1949.16666666667", "1949-01-01", "1949-03-01"),
        ("1979.042|1979.125|1979.208", "1979-01-01", "1979-03-01"),
        ("1960.5|1960.75|1961", "1960-07-01", "1961-01-01"),
        ("2019Q3|2019Q4|2020Q1", "2019-07-01", "2020-01-01"),
        ("Q3 2019|Q4 2019|Q1 2020", "2019-07-01", "2020-01-01"),
        ("3Q19|4Q19|1Q20", "2019-07-01", "2020-01-01"),
        ("2019-T3|2019-T4|2020-T1", "2019-07-01", "2020-01-01"),
        ("2019 III|2019 IV|2020 I", "2019-07-01", "2020-01-01"),
        ("2019-H1|2019-H2|2020-H1", "2019-01-01", "2020-01-01"),
        ("2020-W52|2020-W53|2021-W01", "2020-12-21", "2021-01-04"),
        ("1600|1601|1602", "1600-01-01", "1602-01-01"),
        ("2010/11|2011/12|2012/13", "2010-01-01", "2012-01-01"),
        ("FY2010|FY2011|FY2012", "2010-01-01", "2012-01-01"),
        ("1577836800|1577840400|1577844000", "2020-01-01", "2020-01-01 02:00"),
        ("1577836800000|1577840400000000|1577844000", "2020-01-01", "2020-01-01 02:00"),
        ("-86400|0|86400|172800|259200", None, None),
        ("2020013122|2020013123|2020020100", "2020-01-31 22:00", "2020-02-01"),
        ("20200131 230000|20200131 230100", "2020-01-31 23:00", "2020-01-31 23:01"),
        ("1/31/2020 11:00 PM|2/1/2020 12:00 AM", "2020-01-31 23:00", "2020-02-01"),
        ("2020-01-31 11-AM|2020-01-31 12-PM", "2020-01-31 11:00", "2020-01-31 12:00"),
        ("2020-01-31 23:00|2020-01-31 24:00", "2020-01-31 23:00", "2020-02-01"),
        ("2020-01-30 00:00:00 UTC|2020-01-31 00:00:00 UTC", "2020-01-30", "2020-01-31"),
        ("2020-01-30T00:00:00.000Z|2020-01-31T00:00:00.000Z", "2020-01-30", "2020-01-31"),
        ("2020-01-30T00:00+09:00|2020-01-31T00:00+09:00", "2020-01-30", "2020-01-31"),
        ("Thu Jan 30 00:00:00 UTC 2020|Fri Jan 31 00:00:00 UTC 2020", "2020-01-30", "2020-01-31"),
        ("30/Jan/2020:00:00:00 +0100|31/Jan/2020:00:00:00 +0100", "2020-01-30", "2020-01-31"),
        (
            "01.01.2020 00:00 - 01.01.2020 01:00|01.01.2020 01:00 - 01.01.2020 02:00",
            "2020-01-01",
            "2020-01-01 01:00",
        ),
        ("2020-01-05 - 2020-01-11|2020-01-12 - 2020-01-18", "2020-01-05", "2020-01-12"),
        ("2019.3|2019.4|2020.1|2020.2", "2019-07-01", "2020-04-01"),
        ("20193|20194|20201|20202", "2019-07-01", "2020-04-01"),
        ("202052|202053|202101", "2020-12-21", "2021-01-04"),
        ("11.2019|12.2019|01.2020", "2019-11-01", "2020-01-01"),
        ("11/19|12/19|01/20", "2019-11-01", "2020-01-01"),
        ("30012020|31012020|1022020", "2020-01-30", "2020-02-01"),
        ("191230|191231|200101", "2019-12-30", "2020-01-01"),
        ("1-11|1-12|2-01", None, None),
        ("Jan 01|Jan 02|Jan 03", None, None),
        ("10:00|10:05|10:10", None, None),
    ],
)
def test_forms(cells, first, last):
    cells = cells.split("|")
    check(read(dated(cells)), np.arange(len(cells)) + 0.5, first, last)


def test_an_order_that_cannot_be_told_is_asked_for():
    text = dated(["01/02/2020", "01/03/2020", "01/04/2020"])
    assert "--day-first or --month-first" in refusal(text)
    check(read(text, day_first=True), [0.5, 1.5, 2.5], "2020-02-01", "2020-04-01")
    check(read(text, day_first=False), [0.5, 1.5, 2.5], "2020-01-02", "2020-01-04")


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y"])
def test_first_days_of_months_show_their_order_by_their_even_steps(form):
    months = pd.date_range("2001-01-01", periods=30, freq="MS")
    assert read(dated(months.strftime(form))).times.equals(months)


def test_mixed_orders_and_a_wrong_option_are_refused():
    assert "mix two orders" in refusal(dated(["13/01/2020", "01/14/2020", "01/15/2020"]))
    assert "'13/01/2020' cannot be read month first" in refusal(
        dated(["12/01/2020", "13/01/2020"]), day_first=False
    )


def test_two_digit_years_run_on_through_a_century():
    months = pd.date_range("1900-01-01", "2020-12-01", freq="MS")
    assert read(dated(months.strftime("%b-%y"))).times.equals(months)


def test_offsets_keep_the_hours_of_a_clock_change_apart():
    hours = pd.date_range("2021-10-30 20:00", periods=12, freq="h", tz="Europe/Paris")
    series = read(dated(hour.isoformat() for hour in hours))
    assert [time.isoformat() for time in series.times] == [hour.isoformat() for hour in hours]


def test_a_clock_change_without_offsets_loses_no_hour():
    hours = pd.date_range("2021-11-06 12:00", periods=48, freq="h", tz="America/New_York")
    series = read(dated(hours.strftime("%Y-%m-%d %H:%M")))
    np.testing.assert_array_equal(series.values, np.arange(48) + 0.5)


def test_daily_bars_keep_their_dates_through_a_clock_change():
    days = pd.date_range("2021-03-10", periods=9, tz="America/New_York")
    assert read(dated(map(str, days))).times.equals(days.tz_localize(None))


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("year,month,v\n2019,12,5\n2020,1,7\n2020,2,6", "2019-12-01", "2020-02-01"),
        ("Year,Month,v\n2019,December,5\n2020,January,7\n2020,February,6", "2019-12", "2020-02"),
        ("Jahr;Monat;v\n2019;Dezember;5\n2020;Januar;7\n;Februar;6", "2019-12", "2020-02"),
        ("Year,Quarter,v\n2019,4,5\n2020,1,7\n2020,2,6", "2019-10-01", "2020-04-01"),
        ("Year,Period,v\n2019,M12,5\n2019,M13,9\n2020,M01,7\n2020,M02,6", "2019-12", "2020-02"),
        ("year,week,v\n2020,53,5\n2021,1,7\n2021,2,6", "2020-12-28", "2021-01-11"),
        ("YEAR,DOY,v\n2020,366,5\n2021,1,7\n2021,2,6", "2020-12-31", "2021-01-02"),
        ("day,month,year,v\n31,12,2020,5\n1,1,2021,7\n2,1,2021,6", "2020-12-31", "2021-01-02"),
        ("year,month,day,v\n2019,6,15,5\n2020,6,15,7\n2021,6,15,6", "2019-06-15", "2021-06-15"),
        (
            "No,year,month,day,hour,v\n1,2010,1,1,22,5\n2,2010,1,1,23,7\n3,2010,1,2,0,6",
            "2010-01-01 22:00",
            "2010-01-02",
        ),
        (
            "Date;Time;v;;\n30/03/2004;22.00.00;5;;\n30/03/2004;23.00.00;7;;\n31/03/2004;00.00.00;6;;",
            "2004-03-30 22:00",
            "2004-03-31",
        ),
        (
            "<TICKER>,<PER>,<DATE>,<TIME>,<CLOSE>\nA,5,20200102,95500,5\nA,5,20200102,100000,7\n"
            "A,5,20200102,100500,6",
            "2020-01-02 09:55",
            "2020-01-02 10:05",
        ),
        ("1749;11;1749.873;5.0\n1749;12;1749.958;7.0\n1750;01;1750.042;6.0", "1749-11", "1750-01"),
        ("1818 1 1 5.0\n1818 1 2 7.0\n1818 1 3 6.0", "1818-01-01", "1818-01-03"),
        ("30 Jan 2020 5\n31 Jan 2020 7\n1 Feb 2020 6", "2020-01-30", "2020-02-01"),
        (
            "1/31/20 11:00 PM 5\n2/1/20 12:00 AM 7\n2/1/20 1:00 AM 6",
            "2020-01-31 23:00",
            "2020-02-01 01:00",
        ),
        ("SEAS YR v\nNDJ 1950 5\nDJF 1951 7\nJFM 1951 6", "1950-12-01", "1951-02-01"),
        ("Nov 1949 5\nDec 1949 7\nJan 1950 6", "1949-11-01", "1950-01-01"),
    ],
)
def test_dates_split_over_columns(text, first, last):
    check(read(text), [5, 7, 6], first, last)


def test_years_are_known_by_their_even_steps_under_any_name():
    check(read("kg,Rok\n5,1978\n7,1979\n6,1980"), [5, 7, 6], "1978", "1980")


def test_hours_numbered_from_one_stay_within_their_day():
    text = "date,hour,load\n" + "".join(f"2020-01-01,{h},{h % 7}.5\n" for h in range(1, 25))
    check(read(text), np.arange(1, 25) % 7 + 0.5, "2020-01-01", "2020-01-01 23:00")


def test_a_bad_date_is_dropped_and_named_but_many_are_refused():
    days = list(pd.date_range("2021-02-01", periods=20).strftime("%Y-%m-%d"))
    series = read(dated([*days[:5], "2021-02-31", *days[6:]]))
    assert np.isnan(series.values[5])
    assert noted(series, "1 row with no readable date, starting with '2021-02-31' in row 7")
    assert "5 rows with values" in refusal(dated([*days[:5], *["soon"] * 5, *days[10:]]))


def test_a_bad_date_at_either_end_is_named_too():
    days = list(pd.date_range("2021-02-01", periods=20).strftime("%Y-%m-%d"))
    series = read(dated(["2021-01-32", *days, "2021-02-30"]))
    assert series.name == "data"
    assert noted(series, "2021-01-32")
    assert noted(series, "2021-02-30")


@pytest.mark.parametrize(
    "text",
    [
        "sales,cost\n1950,3\n2010,4\n1987,2\n1990,9",
        "response time,bytes\n1950,3\n2010,4\n1987,2\n1990,9",
        "1950\n2010\n1987\n1990",
    ],
)
def test_values_that_look_like_years_stay_values(text):
    check(read(text), [1950, 2010, 1987, 1990])
