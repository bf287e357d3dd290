from typing import get_args

import numpy as np
import pytest

from tsterm.config import config_dir
from tsterm.errors import UsageError
from tsterm.render.lettering import to_ascii
from tsterm.render.theme import built_in, find_theme, load_themes
from tsterm.views.shapes import Tone


def luminance(colour):
    """As WCAG 2 defines it."""
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def own(name, text):
    (folder := config_dir() / "themes").mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.toml").write_text(text)


@pytest.mark.parametrize("theme", built_in().values(), ids=built_in())
def test_every_tone_is_legible(theme):
    assert set(theme.colours) == set(built_in()["dark"].colours) >= set(get_args(Tone))
    for tone in () if theme.ansi else get_args(Tone):
        low, high = sorted(luminance(theme.colours[role]) for role in (tone, "background"))
        assert (high + 0.05) / (low + 0.05) >= 4.5, tone


def test_a_users_theme_needs_only_what_it_changes():
    own("mine", 'dark = false\n[colours]\ndata = "#112233"')
    assert find_theme("mine").colours == {**built_in()["light"].colours, "data": "#112233"}


@pytest.mark.parametrize("text", ["[colours", '[colours]\ndata = "teal"', '[colours]\nx = "red"'])
def test_a_faulty_theme_is_named_and_the_rest_load(text):
    own("faulty", text)
    themes, (mistake,) = load_themes()
    assert "faulty.toml" in mistake and themes.keys() == built_in().keys()
    with pytest.raises(UsageError, match="Choose from dark"):
        find_theme("faulty")


def test_ascii_spells_out_symbols():
    assert to_ascii("(1 − B¹²) σ² ≤ λ · café") == "(1 - B^12) sigma^2 <= lambda - cafe"
