import numpy as np
import pytest

from tests.render.reading import shown, steps
from tsterm.render.figures import column_writer
from tsterm.render.section import Viewport
from tsterm.views.columns import table_of
from tsterm.views.shapes import Column, Table

ENDS = (Column("lower", optional=True), Column("upper", optional=True))
TERMS = Table((Column("term"), Column("estimate"), *ENDS), [("mean", 1234.5, 1111.1, 1357.9)])


@pytest.mark.parametrize(
    ("values", "style", "texts"),
    [
        ([450.42, 25.7, np.nan], "auto", ["450.4", "25.7", "–"]),
        ([700.12, -0.4018], "auto", ["700.120", "-0.402"]),
        ([0.5, 2e-7], "auto", ["0.5000", "2.0e-07"]),
        ([0.0004, 0.25], "p_value", ["<0.001", "0.250"]),
        ([0.953], "percent", ["95.3%"]),
    ],
)
def test_a_column_shares_its_decimals_and_hides_no_small_number(values, style, texts):
    assert list(map(column_writer(values, style, 4), values)) == texts


def test_a_narrow_table_drops_both_ends_of_an_interval():
    assert shown(TERMS, width=40)[0].split() == ["term", "estimate", "lower", "upper"]
    assert shown(TERMS, width=22)[0].split() == ["term", "estimate"]


@pytest.mark.parametrize("width", range(5, 30))
def test_a_number_is_whole_or_absent(width):
    assert set(shown(TERMS, width=width)[1].split()) <= {"mean", "1,234", "1,111", "1,358"}


def test_long_text_wraps():
    text = "the optimiser did not converge"
    lines = shown(Table((Column("p"), Column("status")), [(1, text)]), width=18)
    assert " ".join(lines[1:]).split() == ["1", *text.split()]


def test_a_million_rows_scroll_to_their_end():
    lines = shown(table_of({"x": steps(10**6)}), viewport=Viewport(scroll=10**9))
    assert (lines[0].strip(), lines[-1].strip()) == ("x", "999,999")


def test_one_wide_number_in_a_long_table_is_not_cut():
    values = np.ones(5000)
    values[1234] = 123456789
    table = table_of({"a": values, "b": values})
    assert shown(table, width=15, viewport=Viewport(scroll=1230))[5].strip() == "123,456,789"


def test_columns_in_one_unit_share_their_decimals():
    columns = (*(Column(key, style="shared") for key in ("low", "high")), Column("other"))
    assert shown(Table(columns, [(995.3, 1174.2, 995.3)]))[1].split() == ["995", "1,174", "995.3"]
