import numpy as np
import pytest

from tsterm.engine.models.terms.slopes import Deviations
from tsterm.engine.stats.size import typical_size
from tsterm.engine.stats.turns import in_turns, median_of_rows


@pytest.mark.parametrize("length", [1, 2, 11, 120])
def test_the_typical_size_is_a_quantile(length):
    errors = np.random.default_rng(length).normal(size=length)
    assert typical_size(errors) == pytest.approx(np.quantile(np.abs(errors), 0.7), rel=1e-12)


def test_the_median_of_each_phase_skips_gaps_and_a_partial_turn():
    values = np.random.default_rng(0).normal(size=45)
    values[[3, 10, 20]] = np.nan
    expected = [np.nanmedian(values[phase::7]) for phase in range(7)]
    assert median_of_rows(in_turns(values, 7).T).tolist() == expected


def test_a_regression_leaves_the_errors_of_least_squares_even_with_an_empty_column():
    random = np.random.default_rng(0)
    target, columns = random.normal(size=60), random.normal(size=(60, 3)) * [1, 1e-3, 0]
    expected = target - columns @ np.linalg.lstsq(columns, target)[0]
    errors = Deviations(target, columns, np.ones(4), 60).errors([0, 1, 2])
    assert errors == pytest.approx(expected, abs=1e-8)
