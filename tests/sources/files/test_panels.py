import numpy as np
import pytest

from tests.sources.files.reader import check, noted, read, refusal
from tsterm.analysis.opening import open_dataset
from tsterm.errors import DataError
from tsterm.sources.files.read import contents
from tsterm.spec.data import DataSpec

LONG = """Entity,Code,Year,output
France,FRA,2001,1.5
France,FRA,2002,2.5
France,FRA,2003,3.5
Spain,ESP,2001,5
Spain,ESP,2002,7
Spain,ESP,2003,6
"""
MONTHS = "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec"


def loaders_of(source):
    return {item.name: item.load for item in open_dataset(source).items}


def saved(tmp_path, text, **options):
    (tmp_path / "data.csv").write_text(text)
    return DataSpec(str(tmp_path / "data.csv"), **options)


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        "Country,Code,2001,2002,2003\nFrance,FRA,1,2,3\nSpain,ESP,5,7,6",
        "Country,2001 [YR2001],2002 [YR2002],2003 [YR2003]\nFrance,1,..,3\nSpain,5,7,6",
        "Country,2003,2002,2001,Total\nFrance,1,2,3,6\nSpain,6,7,5,18",
        "unit,geo\\time\t2001 \t2002 \t2003 \nPC,France\t: \t2 \t3 \nPC,Spain\t5 \t7 b\t6 p",
        "State,Country,Lat,1/1/01,1/1/02,1/1/03\n,Spain,40.5,5,7,6\nIsles,Spain,28.1,1,1,1\n"
        ",Peru,9.2,2,2,2",
        "year,France,Spain\n2001,1,5\n2002,2,7\n2003,3,6",
    ],
)
def test_a_series_by_its_name_in_any_shape(text):
    check(read(text, series="spain", day_first=True), [5, 7, 6], "2001-01-01", "2003-01-01")


def test_any_label_finds_a_series_and_a_panel_needs_one():
    assert read(LONG, series="ESP").name == "Spain output"
    assert "2 series, by 'Entity'. Pick one with --series: 'France' or 'Spain'" in refusal(LONG)
    assert "no series 'Italy'" in refusal(LONG, series="Italy")
    assert "no series 'Italy'" in refusal("year,v\n2001,5\n2002,7", series="Italy")


def test_several_keys():
    rows = (
        f"2020-01-0{day},{store},{item},{100 * store + 10 * item + day}"
        for day in (1, 2, 3)
        for store in (1, 2)
        for item in (1, 2)
    )
    text = "\n".join(["date,store,item,sales", *rows])
    assert read(text, series="2/1").values.tolist() == [211, 212, 213]
    assert "fits 3 series" in refusal(text, series="2")


def test_series_that_share_no_time_are_still_apart():
    rows = (f"{name},{2000 + 3 * k + n},{n}.5" for k, name in enumerate("AB") for n in range(3))
    check(read("\n".join(["unique_id,ds,y", *rows]), series="B"), [0.5, 1.5, 2.5], "2003", "2005")


def test_undated_panels():
    check(read("unique_id,ds,y\nA,1,1\nA,2,2\nB,1,5\nB,2,7", series="B"), [5, 7])
    header = "id," + ",".join(f"d_{n}" for n in range(1, 13))
    check(read(f"{header}\nA{',1' * 12}\nB{',5,7' * 6}", series="B"), [5, 7] * 6)


@pytest.mark.parametrize(
    ("header", "separator"),
    [(f"Year,{MONTHS},Annual\n", ","), (f"{MONTHS}\n", " "), ("2001,2002\n", " "), ("", "\t")],
)
def test_year_by_month_grids(header, separator):
    values = np.arange(24) % 7 + 0.5
    total = ",99" if "Annual" in header else ""
    rows = (f"{2001 + n},{','.join(map(str, values[12 * n :][:12]))}{total}\n" for n in (0, 1))
    check(read((header + "".join(rows)).replace(",", separator)), values, "2001-01", "2002-12")


def test_a_grid_as_r_prints_it_and_on_its_side():
    printed = """
             Qtr1 Qtr2 Qtr3 Qtr4
        1960              12   13
        1961   14   15   16   17
        1962   18   19   20   21
        1963   22
    """
    check(read(printed), np.arange(12, 23), "1960-07-01", "1963-01-01")
    rows = (f"{month},{n},{n + 12},{n + 24}" for n, month in enumerate(MONTHS.split(",")))
    check(read("\n".join(["Month,2001,2002,2003", *rows])), np.arange(36), "2001-01", "2003-12")


def test_a_column_of_a_grid_can_be_asked_for():
    text = f"Year,{MONTHS},Annual\n2001{',1' * 12},5\n2002{',2' * 12},7"
    check(read(text, column="Annual"), [5, 7], "2001", "2002")


@pytest.mark.parametrize(
    "text",
    [
        "Title,GDP\n2019,40\n2020,50\n2019 Q4,5\n2020 Q1,7\n2020 Q2,6",
        ",Mkt\n201910,5\n201911,7\n201912,6\n\n Annual factors\n,Mkt\n  2019,40\n  2020,50",
    ],
)
def test_the_finest_block_is_the_default(text):
    assert read(text).values.tolist() == [5, 7, 6]
    assert noted(read(text), "left out 2 yearly")
    check(read(text, series="yearly"), [40, 50], "2019", "2020")


def test_tables_of_the_same_times_are_series():
    text = (
        "Means\n,Food\n202001,1\n202002,2\n202003,4\n\nMedians\n,Food\n202001,5\n202002,7\n202003,6"
    )
    check(read(text), [1, 2, 4], "2020-01", "2020-03")
    check(read(text, series="table 2"), [5, 7, 6], "2020-01", "2020-03")


def test_a_bad_series_fails_only_in_its_own_loader(tmp_path):
    loaders = loaders_of(saved(tmp_path, LONG + "Peru,PER,2001,NA\nPeru,PER,2002,NA"))
    assert list(loaders) == ["France", "Spain", "Peru"]
    with pytest.raises(DataError, match="'Peru' has no values"):
        loaders["Peru"]()
    check(loaders["Spain"](), [5, 7, 6], "2001", "2003")


@pytest.mark.parametrize(
    ("header", "ids"),
    [("date,north,south,store_id", ["north", "south"]), ("date,Open,Close,Volume", ["Close"])],
)
def test_columns_as_series(tmp_path, header, ids):
    source = saved(tmp_path, f"{header}\n2020-01-01,1.5,5,9\n2020-01-02,2.5,7,9")
    assert list(loaders_of(source)) == ids


def test_contents_lists_the_choices_that_a_load_would_ask_for(tmp_path):
    found = contents(saved(tmp_path, LONG))
    assert (found.series, found.columns) == (("France", "Spain"), ("output",))
    assert (found.column, found.time_column, found.rows) == ("output", "Year", 6)
    assert found.preview[0] == ("France", "FRA", "2001", "1.5")
    assert "--series" in found.problem
    assert contents(saved(tmp_path, LONG, series="Spain")).problem is None


def test_contents_previews_a_file_with_ambiguous_dates(tmp_path):
    found = contents(saved(tmp_path, "date,v\n01/02/2020,5\n01/03/2020,7"))
    assert (found.header, found.columns) == (("date", "v"), ("v",))
    assert "--day-first" in found.problem
