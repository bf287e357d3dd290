"""Expected values are from forecast::mstl, version 8.20."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classics import classic
from tsterm.engine.progress import Progress
from tsterm.engine.stats.decomposition import decompose


def test_one_season_is_as_in_r():
    parts, at = decompose(np.log(classic("air")), (12,), Progress()), [0, 69, 143]
    assert parts.trend[at] == pytest.approx([4.815459439, 5.517292063, 6.198952583])
    assert parts.seasons[12][at] == pytest.approx([-0.09067117384, -0.07649487975, -0.1127019025])
    assert parts.strength(parts.seasons[12]) == pytest.approx(0.96445397)


def test_two_seasons_are_as_in_r():
    parts, at = decompose(classic("taylor"), (336, 48), Progress()), [0, 1999, 4031]
    assert parts.trend[at] == pytest.approx([30213.46374, 29814.56312, 29905.46187])
    assert parts.seasons[48][at] == pytest.approx([-5816.189213, 3797.224720, -3983.406729])
    assert parts.seasons[336][at] == pytest.approx([-1767.813354, -6382.421565, -1905.209216])


def test_a_gap_does_not_flatten_the_season():
    season = np.resize([0.0, 0, 0, 0, 0, 12], 120) - 2
    values = season + 0.1 * np.arange(120)
    values[[35, 41, 77]] = np.nan
    parts = decompose(values, (6,), Progress())
    assert parts.seasons[6] == pytest.approx(season, abs=0.2)
    assert np.array_equal(np.isnan(parts.remainder), np.isnan(values))


@given(st.integers(8, 300))
def test_without_a_season_the_trend_of_a_line_is_the_line(n):
    line = 3 + 0.5 * np.arange(n)
    parts = decompose(line, (), Progress())
    assert parts.trend == pytest.approx(line)
    assert parts.strength(parts.trend) == pytest.approx(1)


def test_a_constant_has_no_strength():
    parts = decompose(np.full(40, 7.0), (4,), Progress())
    assert parts.strength(parts.seasons[4]) == parts.strength(parts.trend) == 0
