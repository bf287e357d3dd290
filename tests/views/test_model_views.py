"""The views of page 1 that need only the model."""

import math
from dataclasses import replace

import pytest

from tests.views.parts import layers_of, words_of
from tsterm.analysis.analysis import Analysis
from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import Spec
from tsterm.views.catalog import section
from tsterm.views.shapes import Heat, Points

AIR = load(DataSpec("sample:air"))
AIRLINE = Analysis(AIR, Spec.of(log=True, order=(0, 1, 1), seasonal=(0, 1, 1)))


def test_the_equation_is_that_of_box_and_jenkins():
    equation = "(1 − B)(1 − B¹²) log y = (1 − 0.40B)(1 − 0.56B¹²) ε"
    assert equation in words_of(section("fit.coefficients", AIRLINE))


def test_the_table_marks_the_best_and_weighs_the_rest():
    table = section("orders.table", AIRLINE)
    assert table.first(Heat).current == table.first(Heat).best == (0, 1)
    rows = {row[:2]: row for row in table.table.rows}
    assert rows[0, 1][4] == pytest.approx(-483.204, abs=0.001)
    lowest = min(row[4] for row in rows.values())
    assert rows[1, 1][6] == pytest.approx(math.exp((lowest - rows[1, 1][4]) / 2))


def test_the_read_out_weighs_a_fit_against_the_best_sound_one():
    cells = section("orders.table", AIRLINE).first(Heat).cells
    best, other, flawed = cells[0][1], cells[1][1], cells[2][3]
    assert flawed.flagged and flawed.value < best.value and "rel. lik." not in flawed.detail[0]
    assert best.detail[0].endswith("rel. lik. 1.00")
    assert other.detail[0].endswith(f"{math.exp((best.value - other.value) / 2):.2f}")


def test_an_outlier_is_marked_and_named_by_date():
    values = AIR.values.copy()
    values[100] /= 10
    analysis = Analysis(replace(AIR, values=values), Spec.of(log=True))
    assert any(
        "outlier at 1957-05-01" in note
        for note in section("fit.coefficients", analysis).data["notes"]
    )
    assert any(100 in marks.x for marks in layers_of(section("series.plot", analysis), Points))


def test_the_choice_gives_its_reasons_and_ranks_the_runners_up():
    choice = section("choice.reasons", Analysis(AIR, Spec.of(log=True)))
    assert [reason[:5] for reason in choice.data["reasons"][:2]] == ["D = 1", "d = 1"]
    scores = [row[1] for row in choice.table.rows]
    assert scores == sorted(scores)
