import pytest

from tests.classics import opened
from tests.views.parts import words_of
from tsterm.errors import UsageError
from tsterm.views.catalog import section


def test_a_unit_root_is_named():
    shown = section("process.roots", opened("sim:ar=0.5,0.5"))
    assert words_of(shown).startswith("Not stationary: AR roots 1 and −2")
    assert shown.data["stationary"] is False
    assert [row[1] for row in shown.table.rows] == pytest.approx([1, -2])


def test_complex_roots_cycle_about_the_mean_of_the_intercept():
    shown = section("process.roots", opened("sim:ar=1.8,-0.9:intercept=70"))
    assert shown.data["stationary"] is True
    assert "every 19.5 steps" in words_of(shown)
    assert "a mean of 700." in words_of(shown)


@pytest.mark.parametrize("source", ["walk", "steps", "sine", "drift=1", "sar=1", "ar=-1.01"])
def test_what_is_not_stationary(source):
    assert section("process.roots", opened(f"sim:{source}")).data["stationary"] is False


def test_real_data_has_no_known_process():
    with pytest.raises(UsageError, match="not simulated"):
        section("process.roots", opened("sample:air"))
