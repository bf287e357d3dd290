import numpy as np
import pytest

from tests.sources.files.reader import check, noted, read, refusal

BODY = "2020-01-01,5\n2020-01-02,7\n2020-01-03,6\n"


@pytest.mark.parametrize(
    "text",
    [
        "Daily sales\n\nDate,Close\n" + BODY,
        "Exported by,Ann\nExported on,2024-05-01\nRows,3\nDate,Close\n" + BODY,
        "2024-05-01\nDate,Close\n" + BODY,
        '# A 5" gauge, "roughly\n# Date,Close\n' + BODY,
        "lat,lon,zone\n52.5,13.4,GMT\n\nDate,Close\n" + BODY,
        "Date,Close\n,USD\n" + BODY,
        "When,Prices\nDate,Close\n" + BODY,
        "Date,Close\n" + BODY + "Total,18\n\nSource: a shop, 2020\n",
        "Date,Close\n" + BODY.replace("7\n", "7\nDate,Close\n\n# moved\n,\n"),
        "```csv\nDate,Close\n" + BODY + "```\n",
        "Date,Close,\n" + BODY.replace("\n", ",\n") + ",,\n,,\n",
        'Date, Close\n2020-01-01, "5"\n2020-01-02, "7"\n2020-01-03, "6"',
        "sep=;\nDate;Close\n" + BODY.replace(",", ";"),
        "Date,Close\r\r\n" + BODY.replace("\n", "\r\r\n"),
        "Date,Close\r" + BODY.replace("\n", "\r"),
        "| Date | Close |\n|---|---|\n"
        + "".join(f"|{r.replace(',', '|')}|\n" for r in BODY.split()),
        "  Date       Close\n" + BODY.replace(",", "     "),
        "Date\tClose\n" + BODY.replace(",", "\t\t"),
        "# Date Close\n" + BODY.replace(",", " "),
        '"Date","Close"\n"1",2020-01-01,5\n"2",2020-01-02,7\n"3",2020-01-03,6',
        '"Date" "Close"\n"1" 2020-01-01 5\n"2" 2020-01-02 7\n"3" 2020-01-03 6',
        'Date,Close,Note\n2020-01-01,5,"two\nlines"\n2020-01-02,7\n2020-01-03,6,a;b c',
        "Price,Close,Open\nTicker,A,A\nDate,,\n" + BODY.replace("\n", ",1\n"),
    ],
)
def test_whatever_surrounds_the_data(text):
    series = read(text)
    check(series, [5, 7, 6], "2020-01-01", "2020-01-03")
    assert series.name == "data close"


@pytest.mark.parametrize(
    "text",
    [
        "5\n7\n6",
        "value\n5\n7\n6\n\n\n",
        "value\n\n5\n\n7\n\n6",
        '"","x"\n"1",5\n"2",7\n"3",6',
        ",0\n0,5\n1,7\n2,6",
        "1,5\n2,7\n3,6",
        "Label,Sales\nWeek 10,5\nWeek 11,7\nWeek 12,6",
        "t,y\n3,6\n2,7\n1,5",
        "id,amount\n101,5\n205,7\n309,6\nTotal,18",
        "Data,Trend\n5,1.5\n7,2.5\n6,3.5",
        "Month,Sales\nJan,5\nFeb,7\nMar,6",
        "```\n5\n7\n6\n```",
        "procs --memory--\n free cache\n 5 1\n 7 1\nprocs --memory--\n free cache\n 6 1",
    ],
)
def test_undated(text):
    check(read(text), [5, 7, 6])


def test_a_gap_in_a_single_column_keeps_its_place():
    check(read("value\n5\n\n6\nNA\n7\noops\n8"), [5, np.nan, 6, np.nan, 7, np.nan, 8])


def test_a_series_along_one_line():
    check(read("5, 7, 6, 8, 5, 7, 6, 9"), [5, 7, 6, 8, 5, 7, 6, 9])


def test_commas_inside_a_single_column():
    check(read("value\n12,5\n13\n11,25"), [12.5, 13, 11.25])
    assert "--decimal comma" in refusal("12,5\n13,1\n11,25")
    check(read("12,5\n13,1\n11,25", decimal="comma"), [12.5, 13.1, 11.25])


def test_blank_cells_in_aligned_text_stay_in_their_column():
    text = """
        A station, 25 metres above the sea, as read at 9 in the morning each day
           yyyy  mm   tmax    tmin    rain
                      degC    degC      mm
           2020   1    8.9     3.3    85.0
           2020   2            2.2    26.0
           2020   3   14.2     ---    14.0*
           2020   4   15.4     5.1    35.0  Provisional
    """
    check(read(text, column="rain"), [85, 26, 14, 35], "2020-01-01", "2020-04-01")
    check(read(text), [8.9, np.nan, 14.2, 15.4], "2020-01-01", "2020-04-01")


def test_a_timestamp_with_a_blank_in_a_table_parted_by_blanks():
    series = read("timestamp load\n2020-01-01 10:00:00 5\n2020-01-01 11:00:00 7")
    check(series, [5, 7], "2020-01-01 10:00", "2020-01-01 11:00")
    assert series.name == "load"


def test_skipped_rows_are_counted():
    series = read("A title\nand more\n\nDate,Close\n" + BODY + "Total,18")
    assert noted(series, "2 rows above the data, starting with row 1: 'A title'")
    assert noted(series, "1 row below the data, starting with row 8: 'Total 18'")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,v\n2020-01-01,999.5\n2020-01-02,1,234.5\n2020-01-03,7", "Row 3 has more cells"),
        ("date,v\n2020-01-01,12,5\n2020-01-02,13,5", "Row 2 has more cells"),
        ('date,v\n2020-01-01,1\n2020-01-02,"2\n2020-01-03,3\n2020-01-04,4', "opens a quote"),
        ('date,v\n2020-01-01,1\n"2020-01-02,2\n2020-01-03,3\n2020-01-04,4', "opens a quote"),
        ("", "empty"),
        ("date,value\n", "no rows with numbers"),
        ("date\n2020-01-01\n2020-01-02", "no column of values"),
        ("<!DOCTYPE html><html>404</html>", "web page"),
        (bytes(range(256)) * 4, "not a table"),
    ],
)
def test_refusals_name_their_cause(text, cause):
    assert cause in refusal(text)
