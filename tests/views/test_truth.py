from dataclasses import replace

import pytest

from tests.classics import opened
from tests.views.parts import words_of
from tsterm.engine.progress import Progress
from tsterm.errors import Cancelled
from tsterm.views.catalog import section


def test_a_non_invertible_ma_is_compared_through_its_equivalent():
    shown = section("truth.estimates", opened("sim:ma=1,-1:n=2000"))
    assert [row[1] for row in shown.table.rows] == pytest.approx([0, -0.381966, 0], abs=1e-6)
    assert "invertible equivalent: θ = (0, −0.382)" in words_of(shown)


def test_covers_means_that_the_interval_holds_the_truth():
    rows = [
        row
        for seed in range(40)
        for row in section("truth.estimates", opened(f"sim:ar=0.9:n=40:seed={seed}")).table.rows
    ]
    assert {row[3] for row in rows} == {True, False}
    assert all(covers == (lower <= true <= upper) for _, true, _, covers, lower, upper, _ in rows)


def test_an_abandoned_experiment_goes_on_where_it_stopped():
    analysis, seen = opened("sim:ar=0.5:n=50 --draws 30"), []
    progress = Progress(lambda: len(seen) == 12, lambda task, done, total: seen.append(done))
    with pytest.raises(Cancelled):
        section("truth.experiment", replace(analysis, progress=progress))
    resumed = []
    progress = Progress(listener=lambda task, done, total: resumed.append(done))
    shown = section("truth.experiment", replace(analysis, progress=progress))
    assert resumed == list(range(11, 30))
    assert (
        shown.table.rows
        == section("truth.experiment", opened("sim:ar=0.5:n=50 --draws 30")).table.rows
    )
