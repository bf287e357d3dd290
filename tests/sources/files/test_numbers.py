import numpy as np
import pytest

from tests.sources.files.reader import noted, read, refusal

nan = np.nan


def table(cells, separator=","):
    rows = (f'2020-{day:02}-01{separator}"{cell}"' for day, cell in enumerate(cells.split("|"), 1))
    return "\n".join([f"date{separator}v", *rows])


@pytest.mark.parametrize(
    ("cells", "separator", "values"),
    [
        ("1,234.5|987|-.5", ",", [1234.5, 987, -0.5]),
        ("1,234|2,345|3,456", ",", [1234, 2345, 3456]),
        ("1,459|1,479|1,502", ";", [1.459, 1.479, 1.502]),
        ("1.234|2.345|3.456", ",", [1.234, 2.345, 3.456]),
        ("1.234|0.345|3.456", ";", [1.234, 0.345, 3.456]),
        ("1.234,5|1.300|12,25", ",", [1234.5, 1300, 12.25]),
        ("987|1.020|1.300", ";", [987, 1020, 1300]),
        ("1 234,5|1\u00a0300|1\u202f000\u202f000", ";", [1234.5, 1300, 1e6]),
        ("1'234.5|1’300.25|7", ";", [1234.5, 1300.25, 7]),
        ("1,23,456.50|12,34,567|5", ",", [123456.5, 1234567, 5]),
        ("$1,200.50|-$3|($4.50)|$-2|$ (7)", ",", [1200.5, -3, -4.5, -2, -7]),
        ("12,5 €|13 €|−1,5 €", ";", [12.5, 13, -1.5]),
        ("4.5%|-0.25%|+1 %", ",", [4.5, -0.25, 1]),
        ("163.05K|1.1M|950|2B", ",", [163050, 1.1e6, 950, 2e9]),
        ("21.5 °C|22 °C|-1 °C", ",", [21.5, 22, -1]),
        ("273.1 K|274 K", ",", [273.1, 274]),
        ("7.1|7.2 p|7.3*|7.4 (r)|7.5 be", ",", [7.1, 7.2, 7.3, 7.4, 7.5]),
        ("1,5E-3|2e2|3-", ";", [0.0015, 200, -3]),
        ("1|１２．５|3", ",", [1, 12.5, 3]),
        ("1|NA|..|#N/A|-|inf||2", ",", [1, nan, nan, nan, nan, nan, nan, 2]),
        ("1|2|?0.2|about 5|1.2.3|12abc|3|4|5", ",", [1, 2, nan, nan, nan, nan, 3, 4, 5]),
        ("1.5|-999|2.5|3.5", ",", [1.5, nan, 2.5, 3.5]),
        ("-150|-99|200|30", ",", [-150, -99, 200, 30]),
        ("850.5|999.9|1010|990", ",", [850.5, 999.9, 1010, 990]),
    ],
)
def test_forms(cells, separator, values):
    np.testing.assert_array_equal(read(table(cells, separator)).values, values)


def test_a_mark_that_cannot_be_told_is_asked_for():
    text = table("1.234|2.345", ";")
    assert "--decimal point or --decimal comma" in refusal(text)
    assert read(text, decimal="point").values.tolist() == [1.234, 2.345]
    assert read(text, decimal="comma").values.tolist() == [1234, 2345]


def test_another_column_settles_the_mark():
    text = "date;count;rate\n2020-01-01;1.234;0,5\n2020-01-02;2.345;0,75"
    assert read(text, column="count").values.tolist() == [1234, 2345]


def test_mixed_units_are_refused():
    assert "mixes units: 'ms' and 's'" in refusal(table("900 ms|950 ms|1.2 s"))


def test_missing_cells_are_counted_and_strange_ones_quoted():
    series = read(table("1|NA|NA|?0.2|5|-999|6|7"))
    assert noted(series, "3 cells of 'v' as missing ('NA', '-999')")
    assert noted(series, "1 cell of 'v' ('?0.2'), starting with row 5")


def test_every_digit_is_kept():
    values = [0.1 + 0.2, 1e-300 / 3, 24.288583755493164]
    assert read(table("|".join(map(repr, values)))).values.tolist() == values


@pytest.mark.parametrize(("other", "doubted"), [(0, True), (-2, False)])
def test_minus_one_is_kept_and_named_when_it_may_be_a_code(other, doubted):
    cells = [other, *(-1 if n % 5 == 0 else n * 7 % 97 for n in range(100))]
    series = read("\n".join(["v", *map(str, cells)]))
    assert series.values.tolist() == cells
    assert bool(noted(series, "only negative value, and it fills 20")) == doubted
