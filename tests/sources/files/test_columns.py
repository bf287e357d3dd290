import numpy as np
import pytest

from tests.sources.files.reader import check, noted, read, refusal
from tsterm.errors import UsageError


def table(header, rest):
    """Put 5, 7 and 6 where the row has {v}, and the row's number where it has {n}."""
    rows = (f"2020-01-0{n}," + rest.format(n=n, v=v) for n, v in enumerate((5, 7, 6), 1))
    return "\n".join(filter(None, [header, *rows]))


@pytest.mark.parametrize(
    ("header", "rest", "price"),
    [
        ("Date,Open,High,Low,Close,Adj Close,Volume", "1,9,1,{v},2,100", True),
        ("Date,PREV. CLOSE,ltp,close", "1.{n},2.{n},{v}", True),
        ("Date,Open,High,Low,Price", "1.{n},9,1,{v}", True),
        ("Datum,Erster,Hoch,Schlusskurs", "1.{n},9,{v}", True),
        ("", "5.5,9.{n},1.{n},{v},100", True),
        ("date,row,sales", "{n},{v}", False),
        ("date,station_id,LATITUDE,rain", "44,51.5,{v}", False),
        ("date,year,month,height,rain", "2020,1,25,{v}", False),
        ("REF_DATE,UOM_ID,COORDINATE,other,VALUE", "17,1.1,3.{n},{v}", False),
        ("date,T,RH", "{v},8{v}", False),
        ("date,price,sales", "{v},2", False),
    ],
)
def test_the_default_column_is_the_one_a_person_would_pick(header, rest, price):
    series = read(table(header, rest))
    check(series, [5, 7, 6], "2020-01-01", "2020-01-03")
    assert series.is_price == price
    assert noted(series, "--column or the open dialog picks another")


@pytest.mark.parametrize("wanted", ["Adj Close", "adj_close", " ADJ CLOSE", "3"])
def test_a_column_by_name_or_position(wanted):
    assert read(table("Date,Close,Adj Close", "1,{v}"), column=wanted).values.tolist() == [5, 7, 6]


def test_a_wrong_column_is_refused_with_the_right_ones():
    text = table("Date,Close,Note", "{v},fine")
    assert "'Date', 'Close' and 'Note'" in refusal(text, column="Clsoe")
    assert "does not hold numbers: it starts with 'fine'" in refusal(text, column="Note")


def test_an_empty_close_is_not_replaced_by_another_column():
    assert "'Close' has no values" in refusal(table("Date,Open,Close", "{v},"))


def test_the_time_column_can_be_named():
    text = "ordered,shipped,n\n2020-01-01,2020-02-01,5\n2020-01-02,2020-02-02,7"
    check(read(text), [5, 7], "2020-01-01", "2020-01-02")
    check(read(text, time_column="shipped"), [5, 7], "2020-02-01", "2020-02-02")


def test_two_rows_of_names_reach_each_ticker():
    text = table("Price,Close,Close,Open,Open\nTicker,AA,BB,AA,BB\nDate,,,,", "1.{n},{v},2,3")
    for options in ({"series": "BB"}, {"column": "BB"}, {"column": "Close BB"}):
        assert read(text, **options).values.tolist() == [5, 7, 6]


def test_regressors_run_on_into_the_future():
    text = """
        date,promo,temp,units
        2020-01-04,no,4.5,
        2020-01-03,yes,3.5,6
        2020-01-02,no,2.5,7
        2020-01-01,yes,1.5,5
    """
    series = read(text, regressors=("temp", "promo"))
    check(series, [5, 7, 6], "2020-01-01", "2020-01-03")
    np.testing.assert_array_equal(series.regressors["temp"], [1.5, 2.5, 3.5, 4.5])
    np.testing.assert_array_equal(series.regressors["promo"], [1, 0, 1, 0])
    assert not noted(series, "missing")
    with pytest.raises(UsageError, match="both the series and a regressor"):
        read(text, column="temp", regressors=("temp",))


def test_escape_codes_and_markup_in_names_stay_text():
    series = read(table("\x1b]0;title\x07\ndate,[red]a\x1b[2Jb", "{v}"))
    assert series.name == "[red]a [2Jb"
    assert all(note.isprintable() for note in series.notes)
