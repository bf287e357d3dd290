"""The settings file, as the dashboard takes it."""

import re
from pathlib import Path

import pytest

from tsterm.config import settings_path
from tsterm.errors import UsageError
from tsterm.render.theme import built_in
from tsterm.tui.state.preferences import read_preferences

MANUAL = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()


def write(text, name="settings.toml"):
    path = settings_path().parent / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_the_examples_of_the_manual_work():
    settings, theme = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    write(settings)
    write(theme, "themes/mine.toml")
    preferences = read_preferences()
    assert not preferences.mistakes and preferences.appearance.theme.name == "fjord"
    assert (preferences.defaults.model.criterion, preferences.defaults.forecast.levels) == (
        "bic",
        (85, 95),
    )
    assert preferences.keymap.keys("down") == ["j", "down"]
    assert preferences.themes["mine"].colours["accent"] == "#e0af68"


def test_the_manual_names_every_theme_and_role():
    assert all(f"`{name}`" in MANUAL for name in (*built_in(), *built_in()["dark"].colours))


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ("thme = 'light'", "thme"),
        ("theme = 'lihgt'", "lihgt"),
        ("ascii = 'yes'", "true or false"),
        ("keys = 3", "section"),
        ("[defaults]\nhorizon = -1", "horizon"),
        ("[defaults]\nhorizn = 1", "Try horizon"),
        ("[defaults]\nlevels = {a = 1}", "levels"),
        ("[defaults]\nlocation = 5", "location"),
        ("[keys]\nlog = 1", "in quotes"),
    ],
)
def test_a_mistake_is_named_and_the_rest_applies(mistake, named):
    write(f"mouse = false\n{mistake}\n")
    preferences = read_preferences()
    assert named in " ".join(preferences.mistakes) and not preferences.mouse


def test_a_file_that_is_not_toml_gives_the_defaults_and_the_line():
    write("ascii = true\ntheme = light\n")
    preferences = read_preferences()
    assert (
        "line 2" in " ".join(preferences.mistakes) and preferences.appearance.theme.name == "dark"
    )


def test_the_flag_beats_the_settings_which_beat_the_last_theme():
    assert read_preferences(last_theme="ember").appearance.theme.name == "ember"
    write("theme = 'light'")
    assert read_preferences(last_theme="ember").appearance.theme.name == "light"
    assert read_preferences("fjord").appearance.theme.name == "fjord"
    with pytest.raises(UsageError, match="no theme"):
        read_preferences("nope")


@pytest.mark.parametrize(
    ("term", "colours"),
    [
        *((term, "truecolor") for term in ("alacritty", "xterm-ghostty", "foot", "wezterm")),
        ("xterm-256color", "256"),
        ("linux", "16"),
    ],
)
def test_a_terminal_is_known_by_its_name_where_ssh_dropped_colorterm(monkeypatch, term, colours):
    monkeypatch.setenv("COLORTERM", "")
    monkeypatch.setenv("TERM", term)
    assert read_preferences().appearance.colours == colours
