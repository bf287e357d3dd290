"""Each page and dialog, reached by keys. Look at a new snapshot before accepting it."""

from dataclasses import replace

import pytest

from tests.tui.driving import AIRLINE, User, dashboard
from tsterm.render.appearance import Appearance
from tsterm.tui.state.preferences import Preferences

SMALL, MEDIUM, LARGE = (80, 24), (120, 35), (160, 45)
PRICES = "sample:sp500 --start 2015 --log --order 0,1,1"


@pytest.fixture
def looks_right(snap_compare):
    def compare(app, size, *steps):
        async def drive(pilot):
            user = User(pilot)
            await user.settle()
            for keys in steps:
                await user.press(*keys.split())

        return snap_compare(app, terminal_size=size, run_before=drive)

    return compare


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
@pytest.mark.parametrize("page", "12345")
def test_page(looks_right, page, size):
    assert looks_right(dashboard(PRICES if page == "5" else AIRLINE), size, page)


def test_first_sight(looks_right):
    assert looks_right(dashboard(), MEDIUM)


def test_seasonal_keys_and_a_cursor(looks_right):
    assert looks_right(dashboard(AIRLINE), (140, 42), "s p", "down right", "tab tab + + left left")


def test_ten_years_on_a_log_axis(looks_right):
    assert looks_right(dashboard(AIRLINE), MEDIUM, "h " * 8 + "L", "ctrl+p f o r e c a s t enter z")


def test_the_blend_in_full(looks_right):
    assert looks_right(dashboard(), SMALL, "ctrl+p f o r e c a s t enter z", "shift+tab space")


def test_years_of_daily_data(looks_right):
    shop = "sample:shop --order 1,0,0 --seasonal 1,1,0 --max-p 2 --max-q 1"
    assert looks_right(dashboard(shop), (200, 60))


def test_options(looks_right):
    assert looks_right(dashboard(AIRLINE), LARGE, ", down down")


def test_help(looks_right):
    assert looks_right(dashboard(AIRLINE), SMALL, "?")


def test_palette(looks_right):
    assert looks_right(dashboard(AIRLINE), SMALL, "ctrl+p s e a s down")


def test_refused_prompt(looks_right):
    assert looks_right(dashboard(AIRLINE), SMALL, "O 1 , 2 enter")


def test_light_theme(looks_right):
    assert looks_right(dashboard(AIRLINE), MEDIUM, "ctrl+t l i g h t enter")


def test_ascii_without_colour(looks_right):
    plain = Preferences(replace(Appearance(), colours="none", ascii=True))
    assert looks_right(dashboard(AIRLINE, preferences=plain), MEDIUM)
